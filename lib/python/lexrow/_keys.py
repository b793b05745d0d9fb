"""A column of any library, as the native module orders it."""

import itertools
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexrow import _native
from lexrow._libraries import (
    NUMPY,
    Library,
    exports_arrow,
    is_instance,
    is_pandas_array,
    library_of,
)
from lexrow._view import View


class Order(NamedTuple):
    """Of one key."""

    descending: bool = False
    nulls_first: bool = False
    nan_first: bool = False
    natural: bool = False
    fold_case: bool = False


class Key(NamedTuple):
    """Its native forms are valid for as long as it lives."""

    values: Any  # An Arrow array, or a View: of numbers, of words, or of the offsets of `text`.
    library: Library = NUMPY
    text: View | None = None
    codes: View | None = None  # With them, the values are a dictionary.
    validity: View | None = None  # Arrow's bitmap.
    validity_offset: int = 0
    categories: Any = None  # If they are ordered, the values are positions in them.
    objects: list[Any] | None = None  # Sorted Python objects. The value 2 * i + 1 is object i.

    @property
    def is_arrow(self) -> bool:
        return not isinstance(self.values, View)

    @property
    def rows(self) -> int:
        if self.codes is not None:
            return self.codes.shape[0]
        if self.is_arrow:
            return len(self.values)
        return int(self.values.shape[0]) - (self.text is not None)

    @property
    def is_dense(self) -> bool:
        """Whether the view of the values says all about it."""
        return not self.is_arrow and self.text is self.codes is self.validity is None

    @property
    def holds_words(self) -> bool:
        if not self.is_arrow:
            return self.text is not None or len(self.values.shape) == 2
        from lexrow import _arrow

        return _arrow.holds_words(self.values.type)

    @property
    def may_lack_values(self) -> bool:
        """Whether there may be a null or NaN, whose place the values do not decide."""
        if self.validity is not None:
            return True
        if not self.is_arrow:
            return "float" in self.values.type_name
        from lexrow import _arrow

        return _arrow.may_lack_values(self.values)

    def column(self, order: Order) -> _native.Column:
        values: Any
        if self.is_arrow:
            values = _native.Arrow(*self.values.__arrow_c_array__())
        elif self.text is not None:
            count = self.values.shape[0] - 1
            values = _native.Strings(self.text.address, self.values.array(), count)
        else:
            values = self.values.words() if self.holds_words else self.values.numbers()
        if (order.natural or order.fold_case) and self.objects and type(self.objects[0]) is tuple:
            raise TypeError("natural and fold_case do not look into tuples: pass them as columns")
        return _native.Column(
            values,
            None if self.codes is None else self.codes.numbers(),
            0 if self.validity is None else self.validity.address,
            self.validity_offset,
            *order,
        )

    def part(self, start: int, stop: int) -> "Key":
        key = self._replace(validity_offset=self.validity_offset + start)
        if self.codes is not None:
            return key._replace(codes=self.codes.part(start, stop))
        if self.is_arrow:
            return key._replace(values=self.values[start:stop])
        return key._replace(values=self.values.part(start, stop + (self.text is not None)))

    def where(self, present: NDArray[np.bool_]) -> "Key":
        """The same with nulls in the other rows."""
        if present.all():
            return self
        bitmap = NUMPY.view(np.packbits(present, bitorder="little"))
        return self._replace(validity=bitmap, validity_offset=0)


def key_of(column: Any, padded: bool = True) -> Key:
    """Raises TypeError for a column whose values have no order. Unless `padded`, the zeros that
    fill NumPy's type S are no part of the words."""
    if isinstance(column, list | tuple):
        return _objects_key(column if isinstance(column, list) else list(column))
    if is_pandas_array(column):
        return _pandas_key(getattr(column, "array", column))
    if exports_arrow(column):
        return _arrow_key(column)
    if isinstance(column, np.ma.MaskedArray) and column.ndim == 1:
        mask = np.ma.getmaskarray(column)
        if column.dtype.kind in "Mm":
            mask = mask | np.isnat(column.data)
        if column.dtype.kind in "OT":
            return _objects_key(column.tolist())
        return key_of(column.data, padded).where(~mask)
    library = library_of(column)
    column = library.convert(column)
    if library is not NUMPY or column.ndim != 1:
        return _array_key(column.detach() if hasattr(column, "detach") else column, library)
    if column.dtype.kind in ("OTU" if padded else "OSTU"):
        return _objects_key(objects_of(column))
    if column.dtype.kind == "S":
        return _array_key(column[:, None].view(np.uint8), library)
    if column.dtype.kind in "Mm":
        return _array_key(column.astype(np.int64), library).where(~np.isnat(column))
    return _array_key(column, library)


def list_key(words: list[Any]) -> Key:
    offsets = np.empty(len(words) + 1, np.int64)
    data, validity = _native.pack(words, offsets)
    bitmap = NUMPY.view(np.frombuffer(validity, np.uint8)) if validity else None
    return Key(NUMPY.view(offsets), text=NUMPY.view(np.frombuffer(data, np.uint8)), validity=bitmap)


def pack(words: list[Any]) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The bytes and the offsets of Arrow's layout. A missing word is empty."""
    offsets = np.empty(len(words) + 1, np.int64)
    return np.frombuffer(_native.pack(words, offsets)[0], np.uint8), offsets


def objects_of(column: Any) -> list[Any]:
    """A column's values as Python objects. NumPy's dates stay its own, which lose no digits."""
    if isinstance(column, list | tuple):
        return list(column)
    if isinstance(column, np.ndarray) and column.dtype.kind in "Mm":
        return [None if value is np.ma.masked else value for value in column]
    if exports_arrow(column) and not is_pandas_array(column):
        if "Int128" in str(getattr(column, "dtype", "")):
            return list(column)
        from lexrow import _arrow

        return _arrow.objects_of(_arrow.to_arrow(column))
    objects: list[Any] = column.tolist()
    if getattr(column, "ndim", 1) == 2:
        return list(map(bytes, objects))
    # A StringDType may have any object for its missing value.
    marker = getattr(column.dtype, "na_object", None)
    if marker is None or isinstance(marker, str):
        return objects
    return [None if value is marker else value for value in objects]


def numbers_in(objects: list[Any]) -> Any:
    """A masked array, if all but None are integers of 64 bits, or floats, or booleans."""
    kinds = set(map(type, objects))
    if kinds - {type(None)} not in ({int}, {float}, {bool}):
        return None
    mask: Any = np.ma.nomask
    if type(None) in kinds:
        mask = [value is None for value in objects]
        objects = [False if value is None else value for value in objects]
    with suppress(OverflowError):
        return np.ma.array(np.array(objects, (kinds - {type(None)}).pop()), mask=mask)
    return None


def is_missing(value: Any) -> bool:
    """NaN and NaT of every type differ from themselves."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _array_key(array: Any, library: Library) -> Key:
    if array.ndim not in (1, 2):
        raise TypeError(f"expected a 1D array or a 2D array of uint8, not a {array.ndim}D array")
    if array.ndim == 2 and "uint8" not in str(array.dtype):
        raise TypeError(
            f"a 2D array of words must hold uint8, not {array.dtype}; sort_rows and argsort_rows "
            "sort each row"
        )
    with library.on_device():
        view = library.row_major_view(array)
    if not view.holds_numbers():
        raise TypeError(f"values of type {view.type_name} have no order that lexrow knows")
    return Key(view, library)


def _objects_key(objects: list[Any]) -> Key:
    """Objects other than words keep Python's own order. A conversion to one type could round them,
    so all but plain numbers are replaced by their ranks, which hold only within this list."""
    try:
        return list_key(objects)
    except TypeError as error:
        kinds = set(map(type, objects))
        if any(issubclass(kind, str | bytes) for kind in kinds):
            raise TypeError(f"the values are not of one type: {error}") from error
    if (numbers := numbers_in(objects)) is not None:
        return key_of(numbers)
    if any(issubclass(kind, list | dict | np.ndarray) for kind in kinds):
        return _arrow_key(objects)
    try:
        distinct = sorted(itertools.filterfalse(is_missing, set(objects)))
    except TypeError as error:
        raise TypeError(f"the values are not of one type that has an order: {error}") from error
    odd = dict(zip(distinct, itertools.count(1, 2)))
    ranks = np.fromiter(map(odd.get, objects, itertools.repeat(-1)), np.int64, len(objects))
    return key_of(ranks).where(ranks >= 0)._replace(objects=distinct)


def _ordered_key(codes: NDArray[Any], categories: Any) -> Key:
    """A code of -1 is null, and stays in the values."""
    return key_of(codes.astype(np.int32)).where(codes >= 0)._replace(categories=categories)


def _arrow_key(column: Any) -> Key:
    from lexrow import _arrow

    column = _arrow.to_arrow(column)
    if _arrow.is_ordered(column.type):
        return _ordered_key(*_arrow.ordered_codes(column))
    _arrow.check_order(column.type)
    return Key(_arrow.one_array(column))


def _pandas_key(array: Any) -> Key:
    """pandas does not always come with PyArrow, so its own types do without."""
    if is_instance(array, "pandas", "Categorical"):
        if array.ordered:
            return _ordered_key(array.codes, array.categories)
        codes = key_of(array.codes).where(array.codes >= 0)
        return key_of(array.categories)._replace(codes=codes.values, validity=codes.validity)
    if is_instance(array, "pandas.arrays", "ArrowExtensionArray"):
        return _arrow_key(array)
    if hasattr(array, "asi8"):  # Dates, with or without a time zone, time spans and periods.
        return key_of(array.asi8).where(~array.isna())
    return key_of(pandas_values(array))


def pandas_values(array: Any) -> Any:
    """The same as a NumPy array, which is masked if it has numbers and nulls."""
    if is_instance(array, "pandas.arrays", "NumpyExtensionArray") or array.dtype.kind not in "biuf":
        return np.asarray(array)
    dtype = getattr(array.dtype, "numpy_dtype", None) or array.dtype.subtype  # Masked or sparse.
    return np.ma.array(array.to_numpy(dtype, na_value=dtype.type(0)), mask=np.asarray(array.isna()))
