"""Arrow arrays as keys, and picking values out of them. It is imported only when one is passed."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import compute

from lexrow import _native
from lexrow._context import Context
from lexrow._keys import Key, exports_arrow, is_pandas_array
from lexrow._libraries import NUMPY, is_instance

_SMALL = pa.string(), pa.binary()
_LARGE = pa.large_string(), pa.large_binary()
_STRING_IDS = {kind.id for kind in _SMALL + _LARGE}
_WIDENED = {
    pa.string(): pa.large_string(),
    pa.string_view(): pa.large_string(),
    pa.binary(): pa.large_binary(),
    pa.binary_view(): pa.large_binary(),
    pa.binary(0): pa.large_binary(),
    pa.null(): pa.large_binary(),
}


def to_arrow(column: Any) -> Any:
    """A series gives a chunked array, whatever the version of its library."""
    if isinstance(column, pa.Array | pa.ChunkedArray):
        return column
    if is_instance(getattr(column, "dtype", None), "polars", "Object"):
        raise TypeError("Polars hands over only the addresses of Python objects: pass a list")
    try:
        if hasattr(column, "__arrow_c_stream__"):
            return pa.chunked_array(column)
        array = pa.array(column) if exports_arrow(column) else pa.array(column, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError) as error:
        raise TypeError(f"the values are not of one type that has an order: {error}") from error
    is_series = is_pandas_array(column) and hasattr(column, "index")
    return pa.chunked_array([array]) if is_series and isinstance(array, pa.Array) else array


def words_of(column: Any) -> Any:
    """The words in one chunk, chunked if they came so, and in no order of categories."""
    column = to_arrow(column)
    if column.type.id in _STRING_IDS and isinstance(column, pa.Array):
        return column
    words = _one_array(column)
    if _is_ordered(words.type):
        words = pa.DictionaryArray.from_arrays(words.indices, words.dictionary, safe=False)
    kind = words.type.value_type if pa.types.is_dictionary(words.type) else words.type
    if not _holds_words(kind):
        advice = "; sort_rows and argsort_rows sort numbers" * pa.types.is_primitive(kind)
        raise TypeError(f"expected Arrow strings or binaries, not {kind}{advice}")
    return pa.chunked_array([words]) if isinstance(column, pa.ChunkedArray) else words


def decoded(words: Any) -> Any:
    """Of a dictionary array, its values."""
    if not pa.types.is_dictionary(words.type):
        return words
    values = _WIDENED.get(words.type.value_type, words.type.value_type)
    return words.cast(pa.dictionary(words.type.index_type, values)).cast(values)


def key_of(column: Any) -> Key:
    column = _unwrapped(column)
    array = _one_array(_category_codes(column) if _is_ordered(column.type) else column)
    key = _values_key(array)
    if not array.null_count:
        return key
    bitmap = NUMPY.view(np.frombuffer(array.buffers()[0], np.uint8))
    return key._replace(validity=bitmap, validity_offset=array.offset)


def integers_of(column: Any) -> NDArray[Any] | None:
    """With 0 for a null. None if the column holds something else."""
    array = decoded(_one_array(to_arrow(column)))
    while pa.types.is_fixed_size_list(array.type):
        array = array.flatten()
    return np.asarray(array.fill_null(0)) if pa.types.is_integer(array.type) else None


def take(column: Any, positions: NDArray[np.int64], context: Context | None) -> Any:
    """No position occurs twice. Arrow's own `take` waits for each cache miss in turn, on one
    thread."""
    chunked = isinstance(column, pa.ChunkedArray)
    kind = column.type
    if pa.types.is_string_view(kind) or pa.types.is_binary_view(kind):
        return take(column.cast(_WIDENED[kind]), positions, context).cast(kind)
    if pa.types.is_run_end_encoded(kind):
        values = take(compute.run_end_decode(column), positions, context)
        return compute.run_end_encode(values, run_end_type=kind.run_end_type)
    if not gathers_natively(kind) or len(positions) == 0:
        return column.take(positions)
    array = _one_array(column)
    if pa.types.is_dictionary(kind) and pa.types.is_dictionary(array.type):
        codes, values = take(array.indices, positions, context), array.dictionary
        with suppress(pa.ArrowInvalid):  # The chunks together may need the wider codes.
            codes = codes.cast(kind.index_type)
        taken = pa.DictionaryArray.from_arrays(codes, values, ordered=kind.ordered, safe=False)
    elif pa.types.is_dictionary(kind):
        taken = take(array, positions, context).dictionary_encode().cast(kind)
    else:
        validity = array.is_valid().take(positions).buffers()[1] if array.null_count else None
        buffers = map(pa.py_buffer, _gather(array, positions, context))
        taken = pa.Array.from_buffers(array.type, len(positions), [validity, *buffers])
    return pa.chunked_array([taken]) if chunked else taken


def gathers_natively(kind: Any) -> bool:
    if kind.id in _STRING_IDS or pa.types.is_dictionary(kind):
        return True
    tests = pa.types.is_primitive, pa.types.is_decimal, pa.types.is_fixed_size_binary
    return any(test(kind) for test in tests) and kind != pa.null() and kind.bit_width >= 8


def type_name(column: Any) -> str:
    """Text has one name in all its layouts, and so have bytes."""
    kind = column.type
    if _is_ordered(kind):
        return f"ordered {_categories(column).to_pylist()}"
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return str(kind if kind == pa.null() else _WIDENED.get(kind, kind))


def concatenate(columns: Sequence[Any]) -> Any:
    """Only words may differ in their type."""
    parts = list(columns)
    if len({part.type for part in parts}) > 1:
        parts = [decoded(part) for part in parts]
        if not all(_holds_words(part.type) for part in parts):
            raise TypeError(f"the types differ: {', '.join(str(part.type) for part in parts)}")
        is_text = all(_WIDENED.get(p.type, p.type) == pa.large_string() for p in parts if len(p))
        parts = [part.cast(pa.large_string() if is_text else pa.large_binary()) for part in parts]
    words = _one_array(pa.chunked_array([c for p in parts for c in _chunks(p)], parts[0].type))
    return pa.chunked_array([words]) if isinstance(columns[0], pa.ChunkedArray) else words


def _chunks(column: Any) -> list[Any]:
    return list(column.chunks) if isinstance(column, pa.ChunkedArray) else [column]


def _holds_words(kind: Any) -> bool:
    return kind in _WIDENED or kind in _LARGE or bool(pa.types.is_fixed_size_binary(kind))


def _is_ordered(kind: Any) -> bool:
    return bool(pa.types.is_dictionary(kind) and kind.ordered)


def _categories(column: Any) -> Any:
    """Of an ordered dictionary. A stream may add categories at the end from chunk to chunk, but
    any other difference leaves them without one order."""
    parts = [chunk.dictionary for chunk in _chunks(column)]
    longest = max(parts, key=len, default=pa.nulls(0))
    # Arrow compares an array with itself at no cost, but not with a slice of itself.
    if not all(part.equals(longest) or part.equals(longest[: len(part)]) for part in parts):
        raise TypeError("the ordered categories differ from one chunk to another")
    return longest


def _category_codes(column: Any) -> Any:
    categories = _categories(column)
    codes = pa.chunked_array([chunk.indices for chunk in _chunks(column)], column.type.index_type)
    if categories.null_count:
        return compute.if_else(categories.is_valid().take(codes), codes, None)
    return codes


def _unwrapped(column: Any) -> Any:
    """The values of an extension type or of runs."""
    if isinstance(column.type, pa.BaseExtensionType):
        column = column.cast(column.type.storage_type)
    return compute.run_end_decode(column) if pa.types.is_run_end_encoded(column.type) else column


def _one_array(column: Any) -> Any:
    """One array whose values lie back to back, and whose bitmap shows all its nulls."""
    if isinstance(column, pa.Array) and column.type.id in _STRING_IDS:
        return column
    column = _unwrapped(column)
    chunks = _chunks(column)
    kind = column.type
    if pa.types.is_dictionary(kind):
        if any(chunk.dictionary.null_count for chunk in chunks):
            return _one_array(decoded(column))
        if len(chunks) > 1:  # Together the chunks may have more values than a small code numbers.
            column = column.cast(pa.dictionary(pa.int32(), kind.value_type, kind.ordered))
    elif kind in _WIDENED and (kind not in _SMALL or (len(chunks) > 1 and column.nbytes >= 2**31)):
        column = column.cast(_WIDENED[kind])
    if isinstance(column, pa.Array):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _values_key(array: Any) -> Key:
    kind = array.type
    if pa.types.is_dictionary(kind):
        return key_of(array.dictionary)._replace(codes=_values_key(array.indices).values)
    if kind.id in _STRING_IDS:
        text = np.frombuffer(array.buffers()[2] or b"", np.uint8)
        return Key(NUMPY.view(_offsets(array)), text=NUMPY.view(text))
    if pa.types.is_boolean(kind):
        return _values_key(array.cast(pa.uint8()))
    if pa.types.is_decimal(kind):
        return Key(NUMPY.view(_decimal_key(_value_bytes(array), kind.precision)))
    if pa.types.is_fixed_size_binary(kind):
        return Key(NUMPY.view(_value_bytes(array)))
    if not pa.types.is_primitive(kind) or pa.types.is_interval(kind):
        raise TypeError(f"values of type {kind} have no order that lexrow knows")
    letter = "f" if pa.types.is_floating(kind) else "iu"[pa.types.is_unsigned_integer(kind)]
    return Key(NUMPY.view(_value_bytes(array).view(f"{letter}{kind.byte_width}")[:, 0]))


def _decimal_key(values: NDArray[np.uint8], precision: int) -> NDArray[Any]:
    """A decimal is a little-endian integer. A long one becomes a word, from its sign down."""
    if precision <= 18:
        return np.ascontiguousarray(values.view(f"i{min(values.shape[1], 8)}")[:, 0])
    words = values.view(np.uint64)[:, ::-1].astype(">u8", order="C").view(np.uint8)
    words[:, 0] ^= 0x80
    return words


def _value_bytes(array: Any) -> NDArray[np.uint8]:
    width = array.type.byte_width
    data = np.frombuffer(array.buffers()[1] or b"", np.uint8)
    return data[array.offset * width : (array.offset + len(array)) * width].reshape(-1, width)


def _offsets(array: Any) -> NDArray[Any]:
    kind = np.dtype(np.int32 if array.type in _SMALL else np.int64)
    if len(array) == 0:
        return np.zeros(1, kind)
    return np.frombuffer(array.buffers()[1], kind, len(array) + 1, array.offset * kind.itemsize)


def _gather(array: Any, positions: NDArray[np.int64], context: Context | None) -> list[Any]:
    """The buffers of the result, without its bitmap."""
    picks = NUMPY.view(positions).array()
    with NUMPY.borrow(context) as native:
        if array.type.id not in _STRING_IDS:
            words = NUMPY.view(_value_bytes(array))
            data = np.empty(len(positions) * array.type.byte_width, np.uint8)
            _native.gather_words(native, words.words(), picks, data.ctypes.data)
            return [data]
        offsets = _offsets(array)
        strings = _native.Strings(
            (array.buffers()[2] or pa.py_buffer(b"")).address,
            NUMPY.view(offsets).array(),
            len(array),
        )
        data = np.empty(offsets[-1] - offsets[0], np.uint8)
        ends = np.empty(len(positions) + 1, offsets.dtype)
        written = _native.gather_strings(
            native, strings, picks, data.ctypes.data, len(data), NUMPY.view(ends).array()
        )
    data.resize(written, refcheck=False)
    return [ends, data]
