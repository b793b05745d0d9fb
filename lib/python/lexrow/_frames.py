"""The kinds of table: their columns, picking their rows, and joining them end to end."""

import functools
import importlib.util
import itertools
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from textwrap import shorten
from typing import Any

import numpy as np

from lexrow._context import Context
from lexrow._gather import take, take_columns
from lexrow._libraries import (
    exports_arrow,
    is_arrow_array,
    is_instance,
    is_pandas_array,
    library_of,
    other_library,
)

# pandas calls a frame of more arrays fragmented, and warns when a column is added to it.
_MOST_SEPARATE_COLUMNS = 100


@contextmanager
def naming(name: Any) -> Iterator[None]:
    """Adds the column's name, if it has one, to a TypeError."""
    try:
        yield
    except TypeError as error:
        if name is None:
            raise
        raise TypeError(f"column {name!r}: {error}") from error


class Frame:
    """A dict of columns, and the base of the others."""

    def __init__(self, table: Any) -> None:
        self.table = table

    def names(self) -> list[Any]:
        return list(self.table)

    def columns(self) -> list[Any]:
        return list(self.table.values())

    @functools.cached_property
    def name_counts(self) -> Counter[Any]:
        return Counter(self.names())

    def column(self, name: Any) -> Any:
        if name not in self.name_counts:
            names = self.names()
            listed = ", ".join(map(repr, names[:20])) + ", ..." * (len(names) > 20)
            raise KeyError(f"there is no column {name!r}; the columns are {listed}")
        if self.name_counts[name] > 1:
            raise ValueError(f"several columns are named {name!r}")
        return self.table[name]

    def select(self, names: list[Any]) -> Any:
        return {name: self.table[name] for name in names}

    def take(self, positions: Any, context: Context | None) -> Any:
        return dict(
            zip(self.names(), take_columns(self.columns(), positions, context), strict=True)
        )

    def concatenate(self, tables: Sequence[Any]) -> Any:
        """All have this one's kind, column names and types."""
        return {name: concatenate([table[name] for table in tables]) for name in self.table}


class Single(Frame):
    """One column, whose name is None."""

    def names(self) -> list[Any]:
        return [None]

    def columns(self) -> list[Any]:
        return [self.table]

    def column(self, name: Any) -> Any:
        return self.table

    def select(self, names: list[Any]) -> Any:
        return self.table

    def take(self, positions: Any, context: Context | None) -> Any:
        taken = take(self.table, positions, context)
        if not holds_arrow_words(taken):
            return taken
        from lexrow import _arrow

        return _arrow.decoded(taken)

    def concatenate(self, tables: Sequence[Any]) -> Any:
        if len({(type(t) is list, exports_arrow(t), library_of(t).place) for t in tables}) > 1:
            raise TypeError("the tables must be of one kind, and on one device")
        return concatenate(tables)


class _Records(Frame):
    """A structured NumPy array."""

    def names(self) -> list[Any]:
        return list(self.table.dtype.names)

    def columns(self) -> list[Any]:
        return [self.table[name] for name in self.names()]

    def select(self, names: list[Any]) -> Any:
        return self.table[names]

    def take(self, positions: Any, context: Context | None) -> Any:
        return take(self.table, positions, context)

    def concatenate(self, tables: Sequence[Any]) -> Any:
        return np.concatenate(tables)


class _Arrow(Frame):
    def names(self) -> list[Any]:
        return list(self.table.column_names)

    def columns(self) -> list[Any]:
        return list(self.table.columns)

    def select(self, names: list[Any]) -> Any:
        return self.table.select(names)

    def take(self, positions: Any, context: Context | None) -> Any:
        columns, schema = take_columns(self.columns(), positions, context), self.table.schema
        # Strings of 2 GiB or more come back as large ones.
        fields = [field.with_type(c.type) for field, c in zip(schema, columns, strict=True)]
        schema = sys.modules["pyarrow"].schema(fields, schema.metadata)
        return type(self.table).from_arrays(columns, schema=schema)

    def concatenate(self, tables: Sequence[Any]) -> Any:
        pa = sys.modules["pyarrow"]
        # Promotion matches columns by name, so it refuses a name that occurs twice.
        is_same = all(table.schema == self.table.schema for table in tables)
        promotion = "none" if is_same else "permissive"
        joined = pa.concat_tables(map(pa.table, tables), promote_options=promotion)
        if isinstance(self.table, pa.Table):
            return joined
        columns = [column.combine_chunks() for column in joined.columns]
        return pa.RecordBatch.from_arrays(columns, schema=joined.schema)


class _Pandas(Frame):
    def names(self) -> list[Any]:
        return list(self.table.columns)

    def columns(self) -> list[Any]:
        return [column.array for _, column in self.table.items()]

    def column(self, name: Any) -> Any:
        if name is not None and name not in self.name_counts and name in self.table.index.names:
            return self.table.index.get_level_values(name)
        return super().column(name)

    def select(self, names: list[Any]) -> Any:
        levels = [name for name in names if name not in self.name_counts]
        return (self.table.reset_index(levels) if levels else self.table)[names]

    def take(self, positions: Any, context: Context | None) -> Any:
        pd, table = sys.modules["pandas"], self.table
        if len(table.columns) >= _MOST_SEPARATE_COLUMNS:
            return table.take(positions)
        index = take(table.index, positions, context)
        arrays = take_columns(self.columns(), positions, context)
        # A series keeps its type, where pandas would infer another for an array of objects.
        columns = (pd.Series(a, index, a.dtype, copy=False) for a in arrays)
        result = table._constructor(dict(enumerate(columns)), index=index, copy=False)
        result.columns = table.columns
        return result.__finalize__(table, method="take")

    def concatenate(self, tables: Sequence[Any]) -> Any:
        return sys.modules["pandas"].concat(tables)


class _Polars(Frame):
    """Polars gathers on all its own threads."""

    def names(self) -> list[Any]:
        return list(self.table.columns)

    def columns(self) -> list[Any]:
        return list(self.table.get_columns())

    def select(self, names: list[Any]) -> Any:
        return type(self.table)(list(map(self.column, names)))

    def take(self, positions: Any, context: Context | None) -> Any:
        return self.table[positions]

    def concatenate(self, tables: Sequence[Any]) -> Any:
        return sys.modules["polars"].concat(tables, how="diagonal_relaxed")


_KINDS = (
    ("pyarrow", "Table", _Arrow),
    ("pyarrow", "RecordBatch", _Arrow),
    ("pandas", "DataFrame", _Pandas),
    ("polars", "DataFrame", _Polars),
)


def frame_of(data: Any) -> Frame:
    """Anything but a table is a single column."""
    if isinstance(data, np.ndarray):
        return _Records(data) if data.dtype.names else Single(data)
    for module, name, kind in _KINDS:
        if is_instance(data, module, name):
            return kind(data)
    return Frame(data) if isinstance(data, Mapping) else Single(data)


def open_frame(data: Any) -> Frame:
    """The same, with a single column brought to the kind that results have."""
    if is_instance(data, "pyarrow", "RecordBatchReader"):
        data = data.read_all()
    frame = frame_of(data)
    return Single(column_of(data)) if isinstance(frame, Single) else frame


def column_of(data: Any) -> Any:
    """A list, an array of some library, or a series. A series of words becomes PyArrow."""
    if isinstance(data, list | np.ndarray) or other_library(data):
        return data
    if is_instance(data, "pandas", "MultiIndex"):
        return list(data)
    is_series = is_pandas_array(data) or is_instance(data, "polars", "Series")
    if not is_series and not exports_arrow(data):
        if isinstance(data, str | bytes) or not isinstance(data, Iterable):
            raise TypeError(f"expected a list, an array or a table, not {type(data).__name__}")
        return list(data)
    if is_series and not _may_hold_words(data.dtype):
        return data
    if is_pandas_array(data) and importlib.util.find_spec("pyarrow") is None:
        return np.asarray(data, object)
    from lexrow import _arrow

    with suppress(TypeError):  # pandas may hold any objects.
        array = _arrow.to_arrow(data)
        if _arrow.holds_words(array.type):
            return _arrow.words_of(array)
        return data if is_series else array
    return data


def holds_arrow_words(column: Any) -> bool:
    if not is_arrow_array(column):
        return False
    from lexrow import _arrow

    return _arrow.holds_words(column.type)


def _may_hold_words(dtype: Any) -> bool:
    if hasattr(dtype, "base_type"):  # Polars.
        return str(dtype.base_type()) in ("String", "Binary", "Categorical", "Null", "Extension")
    return dtype.kind in "OSU" and not getattr(dtype, "ordered", False)


def check_alike(columns: Sequence[Any]) -> None:
    """Columns of different types are not joined, since a common type could round or reorder their
    values. Only strings may differ, in their width and layout."""
    names = list(dict.fromkeys(map(_type_name, columns)))
    if len([name for name in names if name.lower() != "null"]) > 1:
        raise TypeError(f"the types differ: {', '.join(shorten(name, 80) for name in names)}")


def _type_name(column: Any) -> str:
    if is_arrow_array(column):
        from lexrow import _arrow

        return _arrow.type_name(column)
    dtype: Any = getattr(column, "dtype", None)
    if is_instance(dtype, "pandas", "CategoricalDtype"):
        categories = dtype.categories
        return f"ordered {list(categories)}" if dtype.ordered else _type_name(categories)
    names = {"O": "object", "S": "bytes", "T": "object", "U": "object"}
    return "list" if dtype is None else names.get(getattr(dtype, "kind", ""), str(dtype))


def concatenate(columns: Sequence[Any]) -> Any:
    """Returns the first one's kind."""
    first = columns[0]
    if isinstance(first, list | tuple):
        return list(itertools.chain.from_iterable(columns))
    for library in "pandas", "polars":
        if is_instance(first, library, "Series"):
            return sys.modules[library].concat(columns)
    if is_pandas_array(first):
        pd = sys.modules["pandas"]
        joined = pd.concat(map(pd.Series, columns))
        return pd.Index(joined) if isinstance(first, pd.Index) else joined.array
    if exports_arrow(first):
        from lexrow import _arrow

        return _arrow.concatenate([_arrow.to_arrow(column) for column in columns])
    if any(np.ma.isMA(column) for column in columns):
        return np.ma.concatenate(columns)  # type: ignore[no-untyped-call]
    return library_of(first).module.concatenate(columns)
