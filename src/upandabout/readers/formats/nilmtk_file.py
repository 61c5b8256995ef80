"""The groups, attributes and pandas tables of an HDF5 file, read so that nothing leads outside the file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from upandabout.model.arrays import Floats, Ints
from upandabout.model.errors import InputError
from upandabout.readers.files import file_size
from upandabout.readers.formats.inert_pickle import NotAPickleError, plain_data
from upandabout.readers.refusals import MAX_CELLS, first_line_of, quoted, refusal

MAX_PICKLE_BYTES = 1024**2
MAX_CHUNK_BYTES = 16 * 1024**2
MAX_UNPACKING_RATIO = 1000
SLICE_BYTES = 32 * 1024**2
_MOST_ROW_BYTES = 1024
_FILTERS = {1: "zlib", 2: "shuffle", 3: "checksum", 307: "bzip2", 32001: "Blosc", 32026: "Blosc2"}
"""All built in or registered by hdf5plugin. For any other, HDF5 would go looking for a plugin."""
_TICKS_PER_SECOND = {"datetime64": 10**9, "datetime64[ns]": 10**9, "datetime64[us]": 10**6}
_TICKS_PER_SECOND |= {"datetime64[ms]": 10**3, "datetime64[s]": 1}
_POWER_TYPES = ("active", "apparent")
"""The best first."""
_CURE = "write it again with NILMTK"


class PowerColumn(NamedTuple):
    """Where a meter's table has its watts."""

    key: str
    field: str
    place: int
    is_active: bool
    rows: int
    ticks_per_second: int
    has_zone: bool


@contextmanager
def opened_store(file: Path) -> Iterator["Store"]:
    try:
        import h5py
        import hdf5plugin  # noqa: F401  Importing it registers Blosc.
    except ImportError:
        raise refusal(
            file, "is HDF5, which needs h5py and hdf5plugin; install them with pip install h5py hdf5plugin"
        ) from None
    try:
        with h5py.File(file, "r", locking=False) as root:
            yield Store(file, root)
    except InputError:
        raise
    # h5py spreads the library's complaints about a damaged file over all of these.
    except (OSError, RuntimeError, KeyError, ValueError, TypeError, OverflowError) as error:
        problem = first_line_of(error).replace("; ", ", ")
        raise refusal(file, f"is cut short or damaged ({problem}); copy or convert it again") from None


class Store:
    """Keys are paths from the root, such as building1/elec."""

    def __init__(self, file: Path, root: Any) -> None:
        self._file, self._root = file, root
        self._allowed_bytes = MAX_UNPACKING_RATIO * file_size(file)

    def names_in(self, key: str) -> list[str]:
        import h5py

        node = self._node(key)
        return [name for name in node if isinstance(name, str)] if isinstance(node, h5py.Group) else []

    def metadata(self, key: str) -> dict[object, object]:
        found = self._pickled(key, self._node(key), "metadata")
        return found if isinstance(found, dict) else {}

    def power_column(self, key: str) -> PowerColumn | None:
        """None if the meter measured no power."""
        group, table = self._node(key), self._table(key)
        ticks_per_second = _TICKS_PER_SECOND.get(self._text(key, table, "index_kind").decode("latin-1"))
        if not ticks_per_second or table.dtype["index"].kind != "i":
            raise self._refusal(key, f"is not indexed by time; {_CURE}")
        info = self._pickled(key, group, "info")
        index = info.get("index") if isinstance(info, dict) else None
        has_zone = isinstance(index, dict) and index.get("tz") is not None
        for power_type in _POWER_TYPES:
            for field in table.dtype.names[1:]:
                names, kind = self._pickled(key, table, f"{field}_kind"), table.dtype[field]
                names = names[: int(np.prod(kind.shape))] if isinstance(names, list) else []
                if kind.base.kind in "fiu" and (wanted := ["power", power_type]) in names:
                    place, is_active = names.index(wanted), power_type == "active"
                    return PowerColumn(key, field, place, is_active, len(table), ticks_per_second, has_zone)
        return None

    def slices(self, column: PowerColumn) -> Iterator[tuple[Ints, Floats]]:
        """Ticks and watts, in the table's order."""
        table = self._table(column.key)
        step = max(SLICE_BYTES // table.dtype.itemsize, 1)
        for start in range(0, len(table), step):
            rows = table[start : start + step]
            with np.errstate(over="ignore", invalid="ignore"):
                watts = rows[column.field].reshape(len(rows), -1)[:, column.place].astype(np.float32)
            yield rows["index"].astype(np.int64), watts

    def _refusal(self, key: str, problem: str) -> InputError:
        return refusal(f"{self._file}, /{key}", problem)

    def _node(self, key: str) -> Any:
        """None if there is none."""
        import h5py

        node = self._root
        for name in filter(None, key.split("/")):
            if not isinstance(node, h5py.Group) or not node.id.links.exists(name.encode()):
                return None
            if node.id.links.get_info(name.encode()).type != h5py.h5l.TYPE_HARD:
                raise self._refusal(key, "is a link, which is not followed; put the data itself in the file")
            node = node[name]
        return node

    def _table(self, key: str) -> Any:
        import h5py

        table = self._node(f"{key}/table")
        if not isinstance(table, h5py.Dataset):
            raise self._refusal(key, f"is not a pandas table; {_CURE}, or with format='table'")
        plan = table.id.get_create_plist()
        if plan.get_layout() == h5py.h5d.VIRTUAL or plan.get_external_count():
            raise self._refusal(key, "keeps its rows in other files; put the data itself in this one")
        for number in range(plan.get_nfilters()):
            if (code := plan.get_filter(number)[0]) not in _FILTERS:
                raise self._refusal(key, f"is packed with HDF5 filter {code}; repack it with Blosc or zlib")
        kind = table.dtype
        if table.ndim != 1 or (kind.names or ("",))[0] != "index" or kind.hasobject:
            raise self._refusal(key, f"is not a pandas table of numbers; {_CURE}")
        self._require_within_limits(key, table)
        return table

    def _require_within_limits(self, key: str, table: Any) -> None:
        rows, row_bytes = table.shape[0], table.dtype.itemsize
        if rows > MAX_CELLS or row_bytes > _MOST_ROW_BYTES:
            problem = f"has over {MAX_CELLS:,} rows, or rows of over {_MOST_ROW_BYTES:,} bytes"
            raise self._refusal(key, f"{problem}; give a shorter period, or fewer columns")
        if table.chunks and table.chunks[0] * row_bytes > MAX_CHUNK_BYTES:
            raise self._refusal(key, f"has chunks of over {MAX_CHUNK_BYTES // 1024**2} MiB; {_CURE}")
        # Counted over all the tables asked for, as many names may lead to the same one.
        self._allowed_bytes -= rows * row_bytes
        if self._allowed_bytes < 0:
            problem = f"would unpack to over {MAX_UNPACKING_RATIO:,} times the file's size"
            raise self._refusal(key, f"{problem}, which readings never do; {_CURE}")
        if table.chunks and table.id.get_num_chunks() * table.chunks[0] < rows:
            raise self._refusal(key, f"has rows that were never written; {_CURE}")

    def _text(self, key: str, node: Any, name: str) -> bytes:
        """Empty unless it is text as PyTables writes it."""
        if node is None or name not in node.attrs:
            return b""
        attribute = node.attrs.get_id(name)
        if attribute.shape != () or attribute.dtype.kind != "S":
            return b""
        if attribute.dtype.itemsize > MAX_PICKLE_BYTES:
            raise self._refusal(key, f"has over {MAX_PICKLE_BYTES // 1024**2} MiB of {name}; shorten it")
        return bytes(node.attrs[name])

    def _pickled(self, key: str, node: Any, name: str) -> object:
        try:
            return plain_data(text) if (text := self._text(key, node, name)) else None
        except NotAPickleError:
            raise self._refusal(key, f"its {quoted(name)} cannot be decoded; {_CURE}") from None
