"""Sorting along one axis of a numeric array."""

import math
import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from lexrow import _native
from lexrow._context import Context
from lexrow._libraries import NUMPY, Library, library_of
from lexrow._view import View

_PLAIN_TYPES = {np.dtype(kind.name): kind for kind in _native.Type if kind.name != "bfloat16"}
_INT64 = _native.Type.int64


def sort_rows(
    array: Any,
    /,
    axis: int | None = -1,
    *,
    descending: bool = False,
    nan_first: bool = False,
    top: int | None = None,
    out: Any = None,
    context: Context | None = None,
) -> Any:
    """Sorts a NumPy, PyTorch, CuPy or JAX array along an axis, and returns the same kind of array.

    Args:
        array: Integers, booleans or floats, with any shape and strides.
        axis: None sorts the flattened array.
        descending: Puts the largest value first.
        nan_first: NaN otherwise comes last, in both directions.
        top: Keeps only this many entries of each sorted row.
        out: Receives the result, and is returned. `out=array` sorts in place.
        context: Replaces `default_context`.
    """
    options = _native.RowOptions(bool(descending), bool(nan_first))
    if (kind := _plain_type(array, axis, top, out)) is not None:
        result = np.empty_like(array)
        source, target = _native.dense_matrix(array, kind), _native.dense_matrix(result, kind)
        with NUMPY.borrow(context) as native:
            _native.sort_rows(native, source, target, options)
        return result
    return _Sort(array, options, context).run(array, axis, top, out)


def argsort_rows(
    array: Any,
    /,
    axis: int | None = -1,
    *,
    descending: bool = False,
    nan_first: bool = False,
    top: int | None = None,
    out: Any = None,
    context: Context | None = None,
) -> Any:
    """Returns the positions along an axis in sorted order, stable in both directions.

    The arguments are those of `sort_rows`. `out` may hold any 32- or 64-bit integers.
    """
    options = _native.RowOptions(bool(descending), bool(nan_first))
    if (kind := _plain_type(array, axis, top, out)) is not None:
        order = np.empty(array.shape, np.int64)
        source, target = _native.dense_matrix(array, kind), _native.dense_matrix(order, _INT64)
        with NUMPY.borrow(context) as native:
            _native.argsort_rows(native, source, target.values, options)
        return order
    return _Argsort(array, options, context).run(array, axis, top, out)


def sort_segments(
    values: Any,
    offsets: Any,
    /,
    *,
    descending: bool = False,
    nan_first: bool = False,
    out: Any = None,
    context: Context | None = None,
) -> Any:
    """Sorts each `values[offsets[i]:offsets[i + 1]]`. Values outside every segment stay put.

    The other arguments are those of `sort_rows`.
    """
    options = _native.RowOptions(bool(descending), bool(nan_first))
    library = library_of(values)
    with library.on_device():
        values, offsets = library.convert(values), library.convert(offsets)
        if values.ndim != 1 or offsets.ndim != 1 or len(offsets) == 0:
            raise ValueError("values and offsets must have one axis, and offsets an entry or more")
        in_place = False
        if out is not None:
            _claim_output(library, out, values.shape, values.dtype)
            view = library.view(out)
            in_place = view.is_dense() and view.is_same(library.view(values))
        result = out if in_place else library.copy(values)
        view, bounds = library.view(result), library.view(offsets)
        if not bounds.is_dense():
            bounds = library.view(library.copy(offsets))
        segments = _native.Segments(view.array(), bounds.array(), len(offsets) - 1, view.memory)
        with library.borrow(context) as native:
            _native.sort_segments(native, segments, options)
        if out is None or in_place:
            return result
        out[...] = result
        return out


def _plain_type(array: Any, axis: int | None, top: int | None, out: Any) -> _native.Type | None:
    """The array's type if this is the commonest call, on the rows of a dense NumPy array. That one
    skips the study of layouts, which outlasts a sort of 10,000 values."""
    if top is not None or out is not None or type(array) is not np.ndarray:
        return None
    is_plain = axis in (-1, array.ndim - 1) and array.ndim > 0 and array.size > 0
    return _PLAIN_TYPES.get(array.dtype) if is_plain and array.flags.c_contiguous else None


class _Sort:
    """Brings the sorted axis last, and passes on what the native module can use as it lies. Other
    layouts go through a block at a time, so that no call holds a copy of a whole large array."""

    def __init__(self, array: Any, options: _native.RowOptions, context: Context | None) -> None:
        self.library = library_of(array)
        self.options = options
        self.context = context

    def result_type(self, array: Any, out: Any) -> Any:
        return array.dtype

    def can_write(self, target: View) -> bool:
        return target.row_stride() is not None

    def call(self, native: _native.Context, source: View, target: View) -> None:
        _native.sort_rows(native, source.matrix(), target.matrix(), self.options)

    def run(self, array: Any, axis: int | None, top: int | None, out: Any) -> Any:
        library = self.library
        with library.on_device():
            array = library.convert(array)
            if axis is None:
                array, axis = array.reshape(-1), 0
            axis = normalize_axis_index(axis, array.ndim)
            kept = array.shape[axis]
            if top is not None:
                if top < 0:
                    raise ValueError(f"top must not be negative, but is {top}")
                self.options.top = kept = min(kept, operator.index(top))

            source = self._move_axis(array, axis, array.ndim - 1)
            if out is None:
                target = library.empty((*source.shape[:-1], kept), self.result_type(array, out))
                self._fill(source, target)
                return self._move_axis(target, array.ndim - 1, axis)
            shape = (*array.shape[:axis], kept, *array.shape[axis + 1 :])
            _claim_output(library, out, shape, self.result_type(array, out))
            self._fill(source, self._move_axis(library.convert(out), axis, array.ndim - 1))
            return out

    def _move_axis(self, array: Any, axis: int, to: int) -> Any:
        return array if axis == to else self.library.module.moveaxis(array, axis, to)

    def _fill(self, source: Any, target: Any) -> None:
        if 0 in target.shape:
            return
        library = self.library
        reading, writing = library.view(source), library.view(target)
        if reading.may_overlap(writing) and not self.is_in_place(reading, writing):
            source = library.copy(source)
            reading = library.view(source)
        with library.borrow(self.context) as native:
            if reading.row_stride() is not None and self.can_write(writing):
                self.call(native, reading, writing)
            else:
                for block in _blocks(source, target, library.block_size):
                    self._fill_block(native, *block)

    def is_in_place(self, source: View, target: View) -> bool:
        return source.is_same(target)

    def _fill_block(self, native: _native.Context, source: Any, target: Any) -> None:
        library = self.library
        reading, writing = library.view(source), library.view(target)
        if reading.row_stride() is None:
            reading = library.view(library.copy(source))
        if self.can_write(writing):
            self.call(native, reading, writing)
            return
        dtype = target.dtype if writing.native_byte_order else target.dtype.newbyteorder()
        staged = library.empty(target.shape, dtype)
        self.call(native, reading, library.view(staged))
        target[...] = staged


class _Argsort(_Sort):
    def result_type(self, array: Any, out: Any) -> Any:
        return getattr(out, "dtype", self.library.index_type)

    def can_write(self, target: View) -> bool:
        return target.is_dense()

    def is_in_place(self, source: View, target: View) -> bool:
        return False

    def call(self, native: _native.Context, source: View, target: View) -> None:
        _native.argsort_rows(native, source.matrix(), target.array(), self.options)


def _blocks(source: Any, target: Any, size: int) -> Iterator[tuple[Any, Any]]:
    """Matching parts of both arrays: whole rows, and at most `size` values or else one row."""
    if source.ndim == 1 or math.prod(source.shape) <= size:
        yield source, target
    elif step := size // math.prod(source.shape[1:]):
        for start in range(0, len(source), step):
            yield source[start : start + step], target[start : start + step]
    else:
        for index in range(len(source)):
            yield from _blocks(source[index], target[index], size)


def _claim_output(library: Library, out: Any, shape: tuple[int, ...], dtype: Any) -> None:
    library.claim_output(out)
    if tuple(out.shape) != tuple(shape):
        raise ValueError(f"out has the shape {tuple(out.shape)}, but needs {tuple(shape)}")
    if out.dtype != dtype:
        raise TypeError(f"out holds {out.dtype}, but the input holds {dtype}")
