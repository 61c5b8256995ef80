"""The plain data in a pickle, without unpickling it: nothing that it names is ever imported or called.

`pickle.Unpickler` would not do even with a harmless `find_class`. It hashes whatever a pickle offers as a
key, and a few hundred bytes of nested tuples take it years, or crash it.
"""

import codecs
import io
import pickletools
from typing import Any

_OPCODES = {opcode.code.encode("latin-1"): opcode for opcode in pickletools.opcodes}
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}
_LITERALS = ("INT", "LONG", "FLOAT", "STRING", "UNICODE", "BYTES")
_MEMO_WRITES, _MEMO_READS = ("PUT", "BINPUT", "LONG_BINPUT"), ("GET", "BINGET", "LONG_BINGET")
_LARGEST_KEY = 2**32
"""Larger numbers can be chosen so that all their hashes collide."""


class NotAPickleError(ValueError):
    pass


class Opaque:
    """Stands for anything that only running code could make: a date or a time zone, say."""


def plain_data(pickled: bytes) -> object:
    """Dicts, lists (for tuples too), text and numbers. They may share parts or hold themselves."""
    stream, machine = io.BytesIO(pickled), _Machine()
    try:
        while (opcode := _OPCODES[stream.read(1)]).name != "STOP":
            machine.step(opcode, _argument(opcode, stream))
        return machine.stack.pop()
    except (LookupError, ValueError, OverflowError, DeprecationWarning):
        raise NotAPickleError from None


def _argument(opcode: pickletools.OpcodeInfo, stream: io.BytesIO) -> Any:
    if opcode.name == "STRING":  # Python 2's, which pickletools takes for ASCII though dates are not.
        return codecs.decode(stream.readline().rstrip(b"\n")[1:-1], "unicode_escape")
    return opcode.arg.reader(stream) if opcode.arg else None


class _Machine:
    def __init__(self) -> None:
        self.stack: list[Any] = []
        self._below_marks: list[list[Any]] = []
        self._memo: dict[int, Any] = {}

    def step(self, opcode: pickletools.OpcodeInfo, argument: Any) -> None:
        name = opcode.name
        if name == "MARK":
            self._below_marks.append(self.stack)
            self.stack = []
        elif name in _MEMO_WRITES or name == "MEMOIZE":
            self._memo[(len(self._memo) if argument is None else argument) % _LARGEST_KEY] = self.stack[-1]
        elif name in _MEMO_READS:
            self.stack.append(self._memo[argument])
        elif name in _CONSTANTS or any(literal in name for literal in _LITERALS):
            self.stack.append(_CONSTANTS.get(name, argument))
        elif name == "DUP":
            self.stack.append(self.stack[-1])
        else:
            operands = self._operands(opcode)
            if opcode.stack_after:
                self.stack.append(_result(name, operands))

    def _operands(self, opcode: pickletools.OpcodeInfo) -> list[Any]:
        marked, count = [], len(opcode.stack_before)
        if pickletools.markobject in opcode.stack_before:
            marked, self.stack = self.stack, self._below_marks.pop()
            count = opcode.stack_before.index(pickletools.markobject)
        return [self.stack.pop() for _ in range(count)][::-1] + marked


def _result(name: str, operands: list[Any]) -> object:
    if "LIST" in name or "TUPLE" in name:
        return operands
    if "DICT" in name:
        return _with_items({}, operands)
    if name.startswith("SETITEM"):
        # An OrderedDict is made by a call, and then filled.
        return _with_items(operands[0] if isinstance(operands[0], dict) else {}, operands[1:])
    if name.startswith("APPEND") and isinstance(operands[0], list):
        operands[0] += operands[1:]
        return operands[0]
    return Opaque()


def _with_items(table: dict[object, object], items: list[Any]) -> dict[object, object]:
    for key, value in zip(items[::2], items[1::2], strict=True):
        if isinstance(key, str) or (isinstance(key, int) and abs(key) < _LARGEST_KEY):
            table[key] = value
    return table
