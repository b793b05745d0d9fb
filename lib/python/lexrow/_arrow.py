"""PyArrow's arrays: joining their chunks, and picking values. It is imported only for them."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import compute

from lexrow import _native
from lexrow._context import Context
from lexrow._libraries import NUMPY, exports_arrow, is_instance, is_pandas_array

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
    try:
        if is_instance(column, "polars", "Series"):
            return pa.chunked_array([_from_polars(column)])
        if hasattr(column, "__arrow_c_stream__"):
            return pa.chunked_array(column)
        array = pa.array(column) if exports_arrow(column) else pa.array(column, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError) as error:
        raise TypeError(f"the values are not of one type that has an order: {error}") from error
    is_series = is_pandas_array(column) and hasattr(column, "index")
    return pa.chunked_array([array]) if is_series and isinstance(array, pa.Array) else array


def holds_words(kind: Any) -> bool:
    if pa.types.is_dictionary(kind) or pa.types.is_run_end_encoded(kind):
        return not is_ordered(kind) and holds_words(kind.value_type)
    if isinstance(kind, pa.BaseExtensionType):
        return holds_words(kind.storage_type)
    return kind in _WIDENED or kind in _LARGE or bool(pa.types.is_fixed_size_binary(kind))


def is_ordered(kind: Any) -> bool:
    return bool(pa.types.is_dictionary(kind) and kind.ordered)


def check_order(kind: Any) -> None:
    """An extension type orders as its storage, unless that is opaque or has parts."""
    if isinstance(kind, pa.BaseExtensionType):
        has_order = kind.extension_name != "arrow.opaque" and not kind.storage_type.num_fields
        parts = [kind.storage_type]
    else:
        tests = pa.types.is_map, pa.types.is_union, pa.types.is_interval
        has_order, parts = not any(test(kind) for test in tests), _parts(kind)
    if not has_order:
        raise TypeError(f"values of type {kind} have no order that lexrow knows")
    for part in parts:
        check_order(part)


def may_lack_values(array: Any) -> bool:
    kind = array.type
    if pa.types.is_dictionary(kind):
        return bool(array.null_count) or may_lack_values(array.dictionary)
    return bool(array.null_count or pa.types.is_floating(kind) or kind.num_fields)


def one_array(column: Any) -> Any:
    """One array whose values lie back to back, and whose bitmap shows all its nulls."""
    if isinstance(column, pa.Array) and column.type.id in _STRING_IDS:
        return column
    if pa.types.is_run_end_encoded(column.type):
        column = compute.run_end_decode(column)
    chunks = _chunks(column)
    kind = column.type
    if pa.types.is_dictionary(kind):
        if any(chunk.dictionary.null_count for chunk in chunks):
            return one_array(decoded(column))
        if len(chunks) > 1:  # Together the chunks may have more values than a small code numbers.
            column = column.cast(pa.dictionary(pa.int32(), kind.value_type, kind.ordered))
    elif kind in _WIDENED and (kind not in _SMALL or (len(chunks) > 1 and column.nbytes >= 2**31)):
        column = column.cast(_WIDENED[kind])
    elif kind.num_fields:
        column = column.cast(_without_views(kind))
    if isinstance(column, pa.Array):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def words_of(column: Any) -> Any:
    """Words in one chunk and without an extension type, chunked if they came so."""
    if column.type.id in _STRING_IDS and isinstance(column, pa.Array):
        return column
    check_order(column.type)
    is_extension = isinstance(column.type, pa.BaseExtensionType)
    words = one_array(column.cast(column.type.storage_type) if is_extension else column)
    return pa.chunked_array([words]) if isinstance(column, pa.ChunkedArray) else words


def decoded(words: Any) -> Any:
    """Of a dictionary array, its values."""
    if not pa.types.is_dictionary(words.type):
        return words
    values = _WIDENED.get(words.type.value_type, words.type.value_type)
    return words.cast(pa.dictionary(words.type.index_type, values)).cast(values)


def ordered_codes(column: Any) -> tuple[NDArray[Any], Any]:
    """Of an ordered dictionary, the codes with -1 for a null, and the categories."""
    categories = _categories(column)
    codes = pa.chunked_array([chunk.indices for chunk in _chunks(column)], column.type.index_type)
    if categories.null_count:
        codes = compute.if_else(categories.is_valid().take(codes), codes, None)
    return np.asarray(codes.cast(pa.int32()).fill_null(-1)), categories


def numbers_of(column: Any) -> Any:
    """A masked array, if the column holds numbers, or dates or time spans with no time zone."""
    kind = column.type
    is_plain = pa.types.is_primitive(kind) and not getattr(kind, "tz", None)
    if not is_plain or pa.types.is_time(kind) or pa.types.is_interval(kind) or kind == pa.null():
        return None
    if not column.null_count or pa.types.is_temporal(kind):  # NumPy has NaT for those.
        return np.ma.array(np.asarray(column))
    zero = pa.scalar(np.zeros(1, kind.to_pandas_dtype())[0])
    return np.ma.array(np.asarray(column.fill_null(zero)), mask=np.asarray(column.is_null()))


def objects_of(column: Any) -> list[Any]:
    """Python's own dates and times have no nanoseconds, and must not lose any."""
    objects: list[Any] = column.to_pylist()
    if "[ns" in str(column.type):
        values = decoded(one_array(column))
        if not pa.array(objects, values.type).equals(values):
            raise TypeError(f"values of type {column.type} compare only with others of that type")
    return objects


def integers_of(column: Any) -> NDArray[Any] | None:
    """With 0 for a null. None if the column holds something else."""
    array = decoded(one_array(to_arrow(column)))
    while pa.types.is_fixed_size_list(array.type):
        array = array.flatten()
    return np.asarray(array.fill_null(0)) if pa.types.is_integer(array.type) else None


def take(column: Any, positions: NDArray[np.int64], context: Context | None) -> Any:
    """No position occurs twice. Arrow's own `take` waits for each cache miss in turn, on one
    thread."""
    chunked = isinstance(column, pa.ChunkedArray)
    kind = column.type
    if (plain := _without_views(kind)) != kind:  # Arrow cannot take views.
        return _with_views(take(column.cast(plain), positions, context), kind)
    if pa.types.is_run_end_encoded(kind):
        values = take(compute.run_end_decode(column), positions, context)
        return compute.run_end_encode(values, run_end_type=kind.run_end_type)
    if not gathers_natively(kind) or len(positions) == 0:
        return column.take(positions)
    array = one_array(column)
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
    if is_ordered(kind):
        return f"ordered {_categories(column).to_pylist()}"
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return str(kind if kind == pa.null() else _WIDENED.get(kind, kind))


def concatenate(columns: Sequence[Any]) -> Any:
    """Only words may differ in their type."""
    parts = list(columns)
    if len({part.type for part in parts}) > 1:
        parts = [decoded(part) for part in parts]
        if not all(holds_words(part.type) for part in parts):
            raise TypeError(f"the types differ: {', '.join(str(part.type) for part in parts)}")
        is_text = all(_WIDENED.get(p.type, p.type) == pa.large_string() for p in parts if len(p))
        parts = [part.cast(pa.large_string() if is_text else pa.large_binary()) for part in parts]
    words = one_array(pa.chunked_array([c for p in parts for c in _chunks(p)], parts[0].type))
    return pa.chunked_array([words]) if isinstance(columns[0], pa.ChunkedArray) else words


def _chunks(column: Any) -> list[Any]:
    return list(column.chunks) if isinstance(column, pa.ChunkedArray) else [column]


def _parts(kind: Any) -> list[Any]:
    if pa.types.is_dictionary(kind):
        return [kind.value_type]
    return [kind.field(i).type for i in range(kind.num_fields)]


def _without_views(kind: Any) -> Any:
    if pa.types.is_string_view(kind) or pa.types.is_binary_view(kind):
        return _WIDENED[kind]
    fields = [kind.field(i) for i in range(kind.num_fields)]
    fields = [field.with_type(_without_views(field.type)) for field in fields]
    if pa.types.is_struct(kind):
        return pa.struct(fields)
    if pa.types.is_large_list(kind):
        return pa.large_list(*fields)
    if pa.types.is_list(kind) or pa.types.is_fixed_size_list(kind):
        return pa.list_(*fields, getattr(kind, "list_size", -1))
    return kind


def _with_views(column: Any, kind: Any) -> Any:
    """PyArrow 18 to 21 at least cast short strings to views with a null buffer, and crash when they
    export that. A trip through the IPC format gives them an empty one."""
    table, stream = pa.table([column.cast(kind)], [""]), pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table)
    views = pa.ipc.open_stream(stream.getvalue()).read_all()[0]
    return views if isinstance(column, pa.ChunkedArray) else views.combine_chunks()


def _from_polars(series: Any) -> Any:
    """Up to version 1.32, a series' own stream has the wrong types for dates and categories."""
    pl = sys.modules["polars"]
    if series.dtype == pl.Object:
        raise TypeError("Polars hands over only the addresses of Python objects: pass a list")
    if str(series.dtype) in ("Int128", "UInt128"):  # Arrow has none, so they become two halves.
        radix = pl.Series([2**32], dtype=series.dtype)
        high = series // radix // radix
        low = (series - high * radix * radix).cast(pl.UInt64)
        high = high.cast(pl.Int64 if series.dtype == pl.Int128 else pl.UInt64)
        halves = high.to_arrow(), low.to_arrow()
        return pa.StructArray.from_arrays(halves, ["high", "low"], mask=halves[0].is_null())
    if series.dtype == pl.Enum:
        codes, categories = series.to_physical().to_arrow(), series.dtype.categories.to_arrow()
        return pa.DictionaryArray.from_arrays(codes, categories, ordered=True, safe=False)
    return series.to_arrow()


def _categories(column: Any) -> Any:
    """Of an ordered dictionary. A stream may add categories at the end from chunk to chunk, but
    any other difference leaves them without one order."""
    parts = [chunk.dictionary for chunk in _chunks(column)]
    longest = max(parts, key=len, default=pa.nulls(0))
    # Arrow compares an array with itself at no cost, but not with a slice of itself.
    if not all(part.equals(longest) or part.equals(longest[: len(part)]) for part in parts):
        raise TypeError("the ordered categories differ from one chunk to another")
    return longest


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
