"""The kinds of table: their columns, picking their rows, and joining them end to end."""

import itertools
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from textwrap import shorten
from typing import Any

import numpy as np

from lexrow._context import Context
from lexrow._gather import take, take_columns
from lexrow._keys import exports_arrow, is_pandas_array
from lexrow._libraries import is_instance, library_of

# pandas calls a frame of more arrays fragmented, and warns when a column is added to it.
_MOST_SEPARATE_COLUMNS = 100


@contextmanager
def naming(name: Any) -> Iterator[None]:
    """Adds the column's name to a TypeError."""
    try:
        yield
    except TypeError as error:
        raise TypeError(f"column {name!r}: {error}") from error


class Frame:
    """A dict of columns, and the base of the others."""

    def __init__(self, table: Any) -> None:
        self.table = table

    def names(self) -> list[Any]:
        return list(self.table)

    def columns(self) -> list[Any]:
        return list(self.table.values())

    def column(self, name: Any) -> Any:
        names = self.names()
        if name not in names:
            listed = ", ".join(map(repr, names[:20])) + ", ..." * (len(names) > 20)
            raise KeyError(f"there is no column {name!r}; the columns are {listed}")
        if names.count(name) > 1:
            raise ValueError(f"several columns are named {name!r}")
        return self.table[name]

    def take(self, positions: Any, context: Context | None) -> Any:
        return dict(
            zip(self.names(), take_columns(self.columns(), positions, context), strict=True)
        )

    def concatenate(self, tables: Sequence[Any]) -> Any:
        """All have this one's kind, column names and types."""
        return {name: concatenate([table[name] for table in tables]) for name in self.table}


class _Arrow(Frame):
    def names(self) -> list[Any]:
        return list(self.table.column_names)

    def columns(self) -> list[Any]:
        return list(self.table.columns)

    def take(self, positions: Any, context: Context | None) -> Any:
        columns, schema = take_columns(self.columns(), positions, context), self.table.schema
        for i, column in enumerate(columns):  # Strings of 2 GiB or more come back as large ones.
            if column.type != schema.field(i).type:
                schema = schema.set(i, schema.field(i).with_type(column.type))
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
        if name is not None and name not in self.names() and name in self.table.index.names:
            return self.table.index.get_level_values(name)
        return super().column(name)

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


def frame_of(table: Any) -> Frame | None:
    for module, name, kind in _KINDS:
        if is_instance(table, module, name):
            return kind(table)
    return Frame(table) if isinstance(table, Mapping) else None


def check_alike(columns: Sequence[Any]) -> None:
    """Columns of different types are not joined, since a common type could round or reorder their
    values. Only strings may differ, in their width and layout."""
    names = list(dict.fromkeys(map(_type_name, columns)))
    if len([name for name in names if name.lower() != "null"]) > 1:
        raise TypeError(f"the types differ: {', '.join(shorten(name, 80) for name in names)}")


def _type_name(column: Any) -> str:
    if is_instance(column, "pyarrow", "Array") or is_instance(column, "pyarrow", "ChunkedArray"):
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
    if is_pandas_array(first) or exports_arrow(first):
        from lexrow import _arrow

        return _arrow.concatenate([_arrow.to_arrow(column) for column in columns])
    if any(np.ma.isMA(column) for column in columns):
        return np.ma.concatenate(columns)  # type: ignore[no-untyped-call]
    return library_of(first).module.concatenate(columns)
