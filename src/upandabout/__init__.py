"""Tells from electricity readings whether someone living alone is up and about as usual."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from upandabout.model.errors import InputError

if TYPE_CHECKING:
    from upandabout.api.assessing import Result, assess, read
    from upandabout.api.evaluating import evaluate
    from upandabout.api.inspecting import inspect
    from upandabout.api.patterns import Patterns, find_patterns
    from upandabout.api.simulating import simulate

__all__ = [
    "InputError",
    "Patterns",
    "Result",
    "assess",
    "evaluate",
    "find_patterns",
    "inspect",
    "read",
    "simulate",
]
_MODULES = {
    "Result": "assessing",
    "assess": "assessing",
    "read": "assessing",
    "inspect": "inspecting",
    "Patterns": "patterns",
    "find_patterns": "patterns",
    "simulate": "simulating",
    "evaluate": "evaluating",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command starts without Polars.
    if name in _MODULES:
        return getattr(import_module(f"upandabout.api.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
