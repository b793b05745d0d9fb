"""Picks values out of columns of any library, on all threads."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from lexrow import _native
from lexrow._context import Context, default_context
from lexrow._libraries import (
    NUMPY,
    exports_arrow,
    is_arrow_array,
    is_instance,
    is_pandas_array,
    library_of,
)

_FEW_POSITIONS = 1 << 14  # A library's own `take` is done with them before threads wake up.


def take_columns(columns: Sequence[Any], positions: Any, context: Context | None) -> list[Any]:
    """Those that only their own library can gather, on one thread, are taken side by side."""
    threads = (context or default_context)._threads or _native.usable_cores()
    slow = [i for i, column in enumerate(columns) if _takes_one_thread(column)]
    taken = {}
    if len(slow) > 1 and threads > 1 and len(positions) > _FEW_POSITIONS:
        with ThreadPoolExecutor(threads) as pool:
            results = pool.map(lambda i: take(columns[i], positions, context), slow)
            taken = dict(zip(slow, results, strict=True))
    return [taken[i] if i in taken else take(c, positions, context) for i, c in enumerate(columns)]


def take(column: Any, positions: Any, context: Context | None) -> Any:
    """Returns the same kind of column. No position occurs twice."""
    library = library_of(column)
    if library is not NUMPY:
        return column[library.convert(positions)]
    positions = np.asarray(positions, np.int64)
    if isinstance(column, list | tuple):
        return _native.take(column if isinstance(column, list) else list(column), positions)
    if is_instance(column, "polars", "Series"):
        return column.gather(positions)
    if is_pandas_array(column):
        return _take_pandas(column, positions, context)
    if exports_arrow(column):
        from lexrow import _arrow

        return _arrow.take(_arrow.to_arrow(column), positions, context)
    if len(positions) <= _FEW_POSITIONS or not _is_plain_memory(column):
        return np.asanyarray(column)[positions]
    taken = np.empty((len(positions), *column.shape[1:]), column.dtype)
    width = taken[:1].nbytes
    words = _native.Words(column.ctypes.data, len(column), width, column.strides[0], NUMPY.memory)
    with NUMPY.borrow(context) as native:
        _native.gather_words(native, words, NUMPY.view(positions).array(), taken.ctypes.data)
    return taken


def _take_pandas(column: Any, positions: Any, context: Context | None) -> Any:
    if is_instance(column, "pandas", "Series"):
        index, values = (
            take(column.index, positions, context),
            take(column.array, positions, context),
        )
        return type(column)(values, index, column.dtype, column.name, copy=False)
    if is_instance(column, "pandas", "RangeIndex") or is_instance(column, "pandas", "MultiIndex"):
        return column.take(positions)
    if is_instance(column, "pandas", "Index"):
        values = take(column.array, positions, context)
        return type(column)(values, dtype=column.dtype, name=column.name, copy=False)
    if is_instance(column, "pandas.arrays", "ArrowExtensionArray"):
        return column.dtype.__from_arrow__(take(column.__arrow_array__(), positions, context))
    if isinstance(column.dtype, np.dtype) or type(column).__name__ == "NumpyExtensionArray":
        return take(np.asarray(column), positions, context)
    return column.take(positions)


def _is_plain_memory(array: Any) -> bool:
    """Whether each row is some bytes in one place, which can be copied as they are."""
    if type(array) is not np.ndarray or array.dtype.hasobject or array.size == 0:
        return False
    return bool(array[:1].flags.c_contiguous and array.strides[0] > 0)


def _takes_one_thread(column: Any) -> bool:
    if is_arrow_array(column):
        from lexrow import _arrow

        return not _arrow.gathers_natively(column.type)
    if is_instance(column, "pandas.api.extensions", "ExtensionArray"):
        kinds = "ArrowExtensionArray", "NumpyExtensionArray"
        return not any(is_instance(column, "pandas.arrays", kind) for kind in kinds)
    return isinstance(column, np.ndarray) and not _is_plain_memory(column)
