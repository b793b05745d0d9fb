"""Arrow arrays as string tables. This is imported only when one is passed."""

from typing import Any

import numpy as np
import pyarrow as pa

from lexrow import _native
from lexrow._context import Context, default_context
from lexrow._tables import Table

_SMALL = pa.string(), pa.binary()
_LARGE = pa.large_string(), pa.large_binary()
_WIDENED = {
    pa.string(): pa.large_string(),
    pa.string_view(): pa.large_string(),
    pa.binary(): pa.large_binary(),
    pa.binary_view(): pa.large_binary(),
    pa.binary(0): pa.large_binary(),
    pa.null(): pa.large_binary(),
}


class ArrowTable(Table):
    """The native table leaves out the nulls, which then go last in their own order."""

    def __init__(self, words: Any, context: Context | None) -> None:
        self._threads = (context or default_context)._threads or 0
        if not isinstance(words, pa.Array | pa.ChunkedArray):
            is_stream = hasattr(words, "__arrow_c_stream__")
            words = pa.chunked_array(words) if is_stream else pa.array(words)
        self._chunked = isinstance(words, pa.ChunkedArray)
        self._words = _flatten(words)
        self._present = self._words.drop_null() if self._words.null_count else self._words
        self.count = len(self._present)
        self.native = _describe(self._present)

    def take(self, positions: Any) -> Any:
        if isinstance(self.native, _native.Words) or len(positions) == 0:
            taken = self._words.take(positions)
        else:
            taken = _gather(self._words, positions, self._threads)
        return pa.chunked_array([taken]) if self._chunked else taken

    def argsort(self, descending: bool, context: Context | None) -> Any:
        order = super().argsort(descending, context)
        if not self._words.null_count:
            return order
        present, nulls = self._positions()
        return np.concatenate([present[order], nulls])

    def find_distinct(self, descending: bool, context: Context | None) -> tuple[Any, Any]:
        first, counts = super().find_distinct(descending, context)
        if not self._words.null_count:
            return first, counts
        present, nulls = self._positions()
        return np.append(present[first], nulls[0]), np.append(counts, len(nulls))

    def _positions(self) -> tuple[Any, Any]:
        is_null = self._words.is_null().to_numpy(zero_copy_only=False)
        return np.flatnonzero(~is_null), np.flatnonzero(is_null)


def _flatten(words: Any) -> Any:
    """One array whose words lie back to back."""
    if isinstance(words.type, pa.BaseExtensionType):
        words = words.cast(words.type.storage_type)
    if pa.types.is_dictionary(words.type):
        values = _WIDENED.get(words.type.value_type, words.type.value_type)
        words = words.cast(pa.dictionary(words.type.index_type, values)).cast(values)
    chunked = isinstance(words, pa.ChunkedArray)
    if words.type in _WIDENED:
        if words.type not in _SMALL or (chunked and words.nbytes >= 2**31):
            words = words.cast(_WIDENED[words.type])
    elif words.type not in _LARGE and not pa.types.is_fixed_size_binary(words.type):
        raise TypeError(f"expected Arrow strings or binaries, not {words.type}")
    if not chunked:
        return words
    return words.chunk(0) if words.num_chunks == 1 else words.combine_chunks()


def _describe(words: Any) -> _native.Words | _native.Strings:
    addresses = [0 if buffer is None else buffer.address for buffer in words.buffers()]
    if pa.types.is_fixed_size_binary(words.type):
        width = words.type.byte_width
        start = addresses[1] + words.offset * width
        return _native.Words(start, len(words), width, width, _native.Memory.host)
    size, kind = (4, _native.Type.int32) if words.type in _SMALL else (8, _native.Type.int64)
    offsets = _native.Array(addresses[1] + words.offset * size, kind, len(words) + 1)
    return _native.Strings(addresses[2], offsets, len(words))


def _gather(words: Any, positions: Any, threads: int) -> Any:
    _, offset_buffer, data_buffer = words.buffers()
    kind = np.dtype(np.int32 if words.type in _SMALL else np.int64)
    offsets = np.frombuffer(offset_buffer, kind, len(words) + 1, words.offset * kind.itemsize)
    data = np.frombuffer(data_buffer or b"", np.uint8)
    out_offsets = np.empty(len(positions) + 1, kind)
    out_data = np.empty(offsets[-1] - offsets[0], np.uint8)
    _native.gather(data, offsets, positions, out_data, out_offsets, threads)
    out_data.resize(out_offsets[-1], refcheck=False)
    validity = words.is_valid().take(positions).buffers()[1] if words.null_count else None
    buffers = [validity, pa.py_buffer(out_offsets), pa.py_buffer(out_data)]
    return pa.Array.from_buffers(words.type, len(positions), buffers)
