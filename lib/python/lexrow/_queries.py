"""Brings queries to the types of a table's keys. No value is rounded on the way."""

import bisect
import datetime
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from lexrow._frames import Single, column_of, naming, open_frame
from lexrow._keyed import Keyed
from lexrow._keys import Key, is_missing, key_of, numbers_in, objects_of, pandas_values
from lexrow._libraries import exports_arrow, is_pandas_array, other_library
from lexrow._missing import cast_exactly, in_one_unit


def compare_with_table(
    targets: Iterable["Target"], table: Keyed, queries: Any, needs_places: bool
) -> tuple[Sequence[Key], Sequence[Key], bool]:
    """The keys of both, and whether there is one query rather than a batch."""
    columns, is_one = _columns_of_queries(queries, table)
    pairs = (t.compare_with(c, needs_places) for t, c in zip(targets, columns, strict=True))
    keys, sought = zip(*pairs, strict=True)
    return keys, sought, is_one


def _columns_of_queries(queries: Any, table: Keyed) -> tuple[list[Any], bool]:
    """A column for each of the table's keys, and whether they are one query rather than a batch."""
    if isinstance(table.frame, Single):
        if _is_one_value(queries) or isinstance(queries, Mapping):
            return [_column_of_one(queries)], True
        return [column_of(queries)], False
    if isinstance(queries, Mapping) and all(map(_is_one_value, queries.values())):
        queries = tuple(queries[name] for name in table.names)
    if isinstance(queries, tuple) and len(queries) == len(table) and _is_one_value(queries[0]):
        return list(map(_column_of_one, queries)), True
    if len(table) == 1 and _is_one_value(queries):
        return [_column_of_one(queries)], True
    frame = open_frame(queries)
    if not isinstance(frame, Single):
        return Keyed(frame, table.names).columns, False
    rows = frame.table
    if isinstance(rows, list) and all(isinstance(r, tuple) and len(r) == len(table) for r in rows):
        return [[row[i] for row in rows] for i in range(len(table))], False
    if len(table) > 1:
        raise TypeError(f"the queries must be a table, or tuples of {len(table)} values")
    return [rows], False


def _is_one_value(value: Any) -> bool:
    if isinstance(value, str | bytes) or hasattr(value, "as_py"):
        return True
    return getattr(value, "ndim", 1) == 0 or not (
        isinstance(value, Iterable) or exports_arrow(value)
    )


def _column_of_one(value: Any) -> Any:
    if hasattr(value, "as_py"):  # A scalar of PyArrow.
        return [value.as_py()]
    is_number = hasattr(value, "dtype") and not isinstance(value, str | bytes)
    return value.reshape(1) if is_number else [value]


class Target:
    """A key column that queries are compared with."""

    def __init__(self, name: Any, column: Any, padded: bool) -> None:
        self.name = name
        with naming(name):
            self.numbers = _numbers_of(column)
            self.column = column if self.numbers is None else self.numbers
            self.key = key_of(self.column, padded)
        if self.key.is_arrow and str(_type_of(column)[1]) in ("None", "object"):
            self.column = self.key.values  # Lists or dicts, whose type PyArrow has worked out.
        self.is_padded = padded and _is_type_s(column)

    def fit(self, queries: Any, needs_places: bool) -> Key | None:
        """The queries as a key that compares with this one, or None if its type lacks some value.
        Unless the call `needs_places`, a query that equals no row may get any."""
        key = self.key
        with naming(self.name):
            if key.library.gpu is not None or (other_library(self.column) and not key.holds_words):
                return self._fit_on_device(queries)
            if key.categories is not None:
                return self._fit_categories(queries, needs_places)
            if key.objects is not None:
                return self._fit_objects(objects_of(queries))
            if self.numbers is not None:
                return self._fit_numbers(queries)
            return self._fit_words(queries) if key.holds_words else self._fit_others(queries)

    def compare_with(self, queries: Any, needs_places: bool) -> tuple[Key, Key]:
        """Both as keys of one type. If it cannot be the column's own, the column is converted."""
        if (fitted := self.fit(queries, needs_places)) is not None:
            return self.key, fitted
        with naming(self.name):
            return self._in_common_type(queries)

    def _in_common_type(self, queries: Any) -> tuple[Key, Key]:
        parts = [self.numbers, _numbers_of(queries)]
        kinds = {None if part is None else part.dtype.kind for part in parts}
        if kinds in ({"M"}, {"m"}):
            ours, theirs = in_one_unit([part.filled("NaT") for part in parts])
            return key_of(ours), key_of(theirs)
        if kinds <= set("biuf"):
            ours, theirs = (_cast(part, np.result_type(*parts)) for part in parts)
            if ours is not None and theirs is not None:
                return key_of(ours), key_of(theirs)
        try:
            both = key_of(objects_of(self.column) + objects_of(queries))
        except TypeError as error:
            raise TypeError("the queries and the keys are not of types that compare") from error
        return both.part(0, self.key.rows), both.part(self.key.rows, both.rows)

    def _fit_on_device(self, queries: Any) -> Key:
        library = self.key.library
        if self.key.holds_words:
            key = key_of(queries, padded=False)
            if key.library.place != library.place:
                raise ValueError(
                    f"the queries are on {key.library.place}, but the table is on {library.place}"
                )
            return key
        with library.on_device():
            fitted = None
            if other_library(queries):
                fitted = cast_exactly(library.convert(queries), self.column.dtype)
            elif (numbers := _numbers_of(queries)) is not None and not np.ma.is_masked(numbers):
                # The library itself might round them to its default type.
                name = self.key.values.type_name.replace("bfloat16", "float32")
                if (exact := _cast(numbers, np.dtype(name))) is not None:
                    fitted = cast_exactly(library.convert(exact.data), self.column.dtype)
            if fitted is None:
                raise TypeError(f"not all the queries are values of {self.column.dtype}")
            return key_of(fitted)

    def _fit_categories(self, queries: Any, needs_places: bool) -> Key:
        categories = objects_of(self.key.categories)
        if is_pandas_array(queries) or exports_arrow(queries):
            key = key_of(queries)
            if key.categories is not None and objects_of(key.categories) == categories:
                return key
        numbers = {category: i for i, category in enumerate(categories)}
        values = objects_of(queries)
        codes = np.array([numbers.get(value, -1) for value in values], np.int32)
        present = np.array([not is_missing(value) for value in values], bool)
        if needs_places and (strays := np.flatnonzero(present & (codes < 0))).size:
            raise ValueError(f"{values[strays[0]]!r} is none of the ordered categories")
        return key_of(codes).where(present)

    def _fit_objects(self, values: list[Any]) -> Key:
        """A value that the column lacks gets the even number between those of its neighbours."""
        known = self.key.objects or []
        ranks = [
            -1 if is_missing(v) else bisect.bisect_left(known, v) + bisect.bisect_right(known, v)
            for v in values
        ]
        return key_of(np.ma.masked_less(np.array(ranks, np.int64), 0))

    def _fit_numbers(self, queries: Any) -> Key | None:
        numbers, dtype = _numbers_of(queries), self.numbers.dtype
        if numbers is None:
            return None
        kinds = {numbers.dtype.kind, dtype.kind}
        if len(kinds) > 1 and kinds & set("Mm"):
            raise TypeError(f"the queries hold {numbers.dtype}, but the table holds {dtype}")
        fitted = _cast(numbers, dtype)
        return None if fitted is None else key_of(fitted)

    def _fit_words(self, queries: Any) -> Key | None:
        if not self.is_padded:
            key = key_of(queries, padded=False)
            if key.library.gpu is not None:
                raise ValueError(f"the queries are on {key.library.place}, but the table is not")
            return key if key.holds_words else None
        # Words of type S compare as they lie only with queries that are padded to their width.
        if isinstance(queries, list) and all(isinstance(word, str | bytes) for word in queries):
            words = [encode_word(word) for word in queries]
            queries = words if any(word.endswith(b"\0") for word in words) else np.array(words, "S")
        if _is_type_s(queries) and queries.itemsize <= self.column.itemsize:
            return key_of(queries.astype(self.column.dtype, copy=False))
        self.key, self.is_padded = key_of(self.column, padded=False), False
        return self._fit_words(queries)

    def _fit_others(self, queries: Any) -> Key | None:
        """Such as decimals, dates with a time zone, structs and lists."""
        if _type_of(queries) == _type_of(self.column):
            key = key_of(queries)
            return key if key.objects is None else None
        if self.key.is_arrow and exports_arrow(queries):
            key = key_of(queries)
            if key.is_arrow and key.values.type == self.key.values.type:
                return key
        values = objects_of(queries)
        with suppress(TypeError, ValueError, OverflowError, NotImplementedError):
            fitted = self._of_own_type(values)
            if fitted is not None and objects_of(fitted) == values:
                return key_of(fitted)
        return None

    def _of_own_type(self, values: list[Any]) -> Any:
        dtype: Any = getattr(self.column, "dtype", None)
        if str(dtype).endswith("Int128"):
            return sys.modules["polars"].Series(values, dtype=dtype)
        if self.key.is_arrow:
            return sys.modules["pyarrow"].array(values, self.key.values.type)
        is_typed = is_pandas_array(self.column) and str(dtype) not in ("object", "category")
        return sys.modules["pandas"].array(values, dtype) if is_typed else None


def encode_word(word: str | bytes) -> bytes:
    return word.encode(errors="surrogatepass") if isinstance(word, str) else word


def _is_type_s(column: Any) -> bool:
    return type(column) is np.ndarray and column.dtype.kind == "S"


def _type_of(column: Any) -> tuple[type, Any]:
    """Its class comes first, since the types of different libraries may not compare."""
    kind = column.dtype if hasattr(column, "dtype") else getattr(column, "type", None)
    return type(kind), kind


def _cast(numbers: Any, dtype: Any) -> Any:
    """As `cast_exactly`, for a masked array."""
    is_masked = np.ma.is_masked(numbers)
    cast = cast_exactly(numbers.filled(0) if is_masked else numbers.data, dtype)
    return None if cast is None else np.ma.array(cast, mask=numbers.mask)


def _numbers_of(column: Any) -> Any:
    """A masked array, if a column in host memory holds plain numbers, or dates or time spans with
    no time zone. Those then compare alike, whatever library they came from."""
    if is_pandas_array(column) and not hasattr(column.dtype, "pyarrow_dtype"):
        is_plain = isinstance(column.dtype, np.dtype) or column.dtype.kind in "biuf"
        is_plain = is_plain or hasattr(column.dtype, "numpy_dtype")
        return _numbers_of(pandas_values(getattr(column, "array", column))) if is_plain else None
    if is_pandas_array(column) or exports_arrow(column):
        from lexrow import _arrow

        dtype: Any = getattr(column, "dtype", None)
        is_other = hasattr(dtype, "base_type") and not (dtype.is_temporal() or dtype.is_numeric())
        return None if is_other else _arrow.numbers_of(_arrow.to_arrow(column))
    if other_library(column):
        return None
    if isinstance(column, np.ndarray) and column.dtype.kind != "O":
        return np.ma.array(column) if column.ndim == 1 and column.dtype.kind in "biufMm" else None
    objects = objects_of(column)
    first = next((value for value in objects if value is not None), None)
    if isinstance(first, datetime.date | datetime.timedelta | np.datetime64 | np.timedelta64):
        return _times_in(objects)
    return numbers_in(objects) if isinstance(first, int | float) else None


def _times_in(objects: list[Any]) -> Any:
    """A masked array, if all but the missing ones are of one type and have no time zone."""
    present = [value for value in objects if not is_missing(value)]
    if len(set(map(type, present))) != 1 or any(getattr(v, "tzinfo", None) for v in present):
        return None
    kind = (
        np.timedelta64
        if isinstance(present[0], datetime.timedelta | np.timedelta64)
        else np.datetime64
    )
    # pandas' own scalars have nanoseconds, which NumPy would not look for.
    times = [np.asarray(v.to_numpy() if hasattr(v, "to_numpy") else kind(v)) for v in present]
    values = np.array(in_one_unit(times))
    result = np.full(len(objects), "NaT", values.dtype)
    result[[not is_missing(value) for value in objects]] = values
    return np.ma.array(result)
