"""A column of any library, as the native module orders it."""

import itertools
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexrow import _native
from lexrow._libraries import NUMPY, Library, is_instance, library_of
from lexrow._view import View


class Key(NamedTuple):
    """Its native forms are valid for as long as it lives."""

    values: View  # Numbers, a 2D matrix of words, or the offsets of `text`.
    library: Library = NUMPY
    text: View | None = None
    codes: View | None = None  # With them, the values are a dictionary.
    validity: View | None = None  # Arrow's bitmap.
    validity_offset: int = 0

    @property
    def rows(self) -> int:
        if self.codes is not None:
            return self.codes.shape[0]
        return self.values.shape[0] - (self.text is not None)

    @property
    def holds_words(self) -> bool:
        return self.text is not None or len(self.values.shape) == 2

    @property
    def is_plain(self) -> bool:
        """Whether `words` says all about it."""
        return self.codes is None and self.validity is None

    def words(self) -> _native.Words | _native.Strings:
        if self.text is None:
            return self.values.words()
        return _native.Strings(self.text.address, self.values.array(), self.values.shape[0] - 1)

    def column(
        self, descending: bool = False, nulls_first: bool = False, natural: bool = False
    ) -> _native.Column:
        return _native.Column(
            self.words() if self.holds_words else self.values.numbers(),
            None if self.codes is None else self.codes.numbers(),
            0 if self.validity is None else self.validity.address,
            self.validity_offset,
            bool(descending),
            bool(nulls_first),
            bool(natural),
        )

    def part(self, start: int, stop: int) -> "Key":
        key = self._replace(validity_offset=self.validity_offset + start)
        if self.codes is not None:
            return key._replace(codes=self.codes.part(start, stop))
        return key._replace(values=self.values.part(start, stop + (self.text is not None)))

    def where(self, present: NDArray[np.bool_]) -> "Key":
        """The same with nulls in the other rows."""
        if present.all():
            return self
        bitmap = NUMPY.view(np.packbits(present, bitorder="little"))
        return self._replace(validity=bitmap, validity_offset=0)


def key_of(column: Any) -> Key:
    """Raises TypeError for a column whose values have no order."""
    if is_pandas_array(column):
        return _pandas_key(getattr(column, "array", column))
    if exports_arrow(column):
        return _arrow_key(column)
    if isinstance(column, list | tuple):
        return _objects_key(list(column))
    if isinstance(column, np.ma.MaskedArray) and column.ndim == 1:
        mask = np.ma.getmaskarray(column)
        if column.dtype.kind in "Mm":
            mask = mask | np.isnat(column.data)
        if column.dtype.kind in "OT":
            return _objects_key(column.tolist())
        return key_of(column.data).where(~mask)
    library = library_of(column)
    column = library.convert(column)
    if library is not NUMPY or column.ndim != 1:
        return _array_key(column.detach() if hasattr(column, "detach") else column, library)
    if column.dtype.kind in "OTU":
        return _objects_key(column.tolist())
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


def exports_arrow(column: object) -> bool:
    return hasattr(column, "__arrow_c_array__") or hasattr(column, "__arrow_c_stream__")


def is_pandas_array(column: object) -> bool:
    return (
        is_instance(column, "pandas", "Series")
        or is_instance(column, "pandas", "Index")
        or is_instance(column, "pandas.api.extensions", "ExtensionArray")
    )


def _array_key(array: Any, library: Library) -> Key:
    if array.ndim not in (1, 2):
        raise TypeError(f"expected a 1D array or a 2D array of uint8, not a {array.ndim}D array")
    with library.on_device():
        view = library.row_major_view(array)
    if array.ndim == 2 and view.type_name != "uint8":
        raise TypeError(f"a matrix of words must hold uint8, not {view.type_name}")
    if not view.holds_numbers():
        raise TypeError(f"values of type {view.type_name} have no order that lexrow knows")
    return Key(view, library)


def _objects_key(objects: list[Any]) -> Key:
    """Objects other than words keep Python's own order. A conversion to one type could round them,
    so all but plain numbers are replaced by their ranks, which hold only within this list."""
    with suppress(TypeError):
        return list_key(objects)
    kinds = set(map(type, objects))
    if kinds <= {float, type(None)}:
        return key_of(np.array(objects, np.float64))
    if kinds == {int}:
        with suppress(OverflowError):
            return key_of(np.array(objects, np.int64))
    try:
        distinct = sorted(itertools.filterfalse(_is_missing, set(objects)))
    except TypeError as error:
        raise TypeError(f"the values are not of one type that has an order: {error}") from error
    numbers = dict(zip(distinct, itertools.count()))
    ranks = np.fromiter(map(numbers.get, objects, itertools.repeat(-1)), np.int64, len(objects))
    return key_of(ranks).where(ranks >= 0)


def _is_missing(value: Any) -> bool:
    """NaN and NaT of every type differ from themselves."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _arrow_key(column: Any) -> Key:
    from lexrow import _arrow

    return _arrow.key_of(_arrow.to_arrow(column))


def _pandas_key(array: Any) -> Key:
    """pandas does not always come with PyArrow, so its own types do without."""
    if is_instance(array, "pandas", "Categorical"):
        codes = key_of(array.codes).where(array.codes >= 0)
        if array.ordered:
            return codes
        return key_of(array.categories)._replace(codes=codes.values, validity=codes.validity)
    if is_instance(array, "pandas.arrays", "ArrowExtensionArray"):
        return _arrow_key(array)
    if hasattr(array, "asi8"):  # Dates, with or without a time zone, time spans and periods.
        return key_of(array.asi8).where(~array.isna())
    if is_instance(array, "pandas.arrays", "NumpyExtensionArray") or array.dtype.kind not in "biuf":
        return key_of(np.asarray(array))
    dtype = getattr(array.dtype, "numpy_dtype", None) or array.dtype.subtype  # Masked or sparse.
    return key_of(array.to_numpy(dtype, na_value=dtype.type(0))).where(~np.asarray(array.isna()))
