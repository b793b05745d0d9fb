"""Brings an array of any layout to the native sorts of rows."""

import math
import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from lexrow import _native
from lexrow._context import Context
from lexrow._libraries import Library, library_of
from lexrow._view import View


class Sort:
    """Brings the sorted axis last, and passes on what the native module can use as it lies. Other
    layouts go through a block at a time, so that no call holds a copy of a whole large array."""

    def __init__(self, array: Any, options: _native.RowOptions, context: Context | None) -> None:
        self.library = library_of(array)
        self.options = options
        self.context = context

    def result_type(self, array: Any, out: Any) -> Any:
        return array.dtype

    def can_write(self, target: View) -> bool:
        return (target.row_stride() or 0) >= target.shape[-1]

    def result_columns(self, columns: int, top: int | None) -> int:
        if top is not None:
            self.options.top = columns = kept(top, columns)
        return columns

    def extra_results(self, shape: tuple[int, ...], dtype: Any) -> list[Any]:
        """New row-major arrays that the call fills besides its target."""
        return []

    def call(self, native: _native.Context, source: View, *targets: View) -> None:
        _native.sort_rows(native, source.matrix(), targets[0].matrix(), self.options)

    def run(self, array: Any, axis: int | None, top: int | None, out: Any) -> Any:
        library = self.library
        with library.on_device():
            array = library.convert(array)
            if axis is None:
                array, axis = array.reshape(-1), 0
            axis = normalize_axis_index(axis, array.ndim)
            columns = self.result_columns(array.shape[axis], top)
            last = array.ndim - 1
            source = self._move_axis(array, axis, last)
            dtype = self.result_type(array, out)
            if out is None:
                target = library.empty((*source.shape[:-1], columns), dtype)
            else:
                shape = (*array.shape[:axis], columns, *array.shape[axis + 1 :])
                claim_output(library, out, shape, dtype)
                target = self._move_axis(library.convert(out), axis, last)
            extra = self.extra_results(tuple(target.shape), array.dtype)
            self._fill(source, target, *extra)
            result = self._move_axis(target, last, axis) if out is None else out
            return (result, *(self._move_axis(x, last, axis) for x in extra)) if extra else result

    def _move_axis(self, array: Any, axis: int, to: int) -> Any:
        return array if axis == to else self.library.module.moveaxis(array, axis, to)

    def _fill(self, source: Any, target: Any, *extra: Any) -> None:
        if 0 in target.shape:
            return
        library = self.library
        reading, writing = library.view(source), library.view(target)
        if reading.may_overlap(writing) and not self.is_in_place(reading, writing):
            source = library.copy(source)
            reading = library.view(source)
        with library.borrow(self.context) as native:
            if reading.row_stride() is not None and self.can_write(writing):
                self.call(native, reading, writing, *map(library.view, extra))
            else:
                for block in _blocks([source, target, *extra], library.block_size):
                    self._fill_block(native, *block)

    def is_in_place(self, source: View, target: View) -> bool:
        return source.is_same(target)

    def _fill_block(self, native: _native.Context, source: Any, target: Any, *extra: Any) -> None:
        library = self.library
        reading, writing = library.view(source), library.view(target)
        if reading.row_stride() is None:
            reading = library.view(library.copy(source))
        if self.can_write(writing):
            self.call(native, reading, writing, *map(library.view, extra))
            return
        dtype = target.dtype if writing.native_byte_order else target.dtype.newbyteorder()
        staged = library.empty(target.shape, dtype)
        self.call(native, reading, library.view(staged), *map(library.view, extra))
        target[...] = staged


class Argsort(Sort):
    def result_type(self, array: Any, out: Any) -> Any:
        return getattr(out, "dtype", self.library.index_type)

    def can_write(self, target: View) -> bool:
        return target.is_dense()

    def is_in_place(self, source: View, target: View) -> bool:
        return False

    def call(self, native: _native.Context, source: View, *targets: View) -> None:
        _native.argsort_rows(native, source.matrix(), targets[0].array(), self.options)


class ArgsortWithValues(Argsort):
    def extra_results(self, shape: tuple[int, ...], dtype: Any) -> list[Any]:
        return [self.library.empty(shape, native_type(dtype))]

    def call(self, native: _native.Context, source: View, *targets: View) -> None:
        order, values = targets
        _native.argsort_rows_with_values(
            native, source.matrix(), order.array(), values.matrix(), self.options
        )


class Select(Sort):
    def __init__(
        self, array: Any, ranks: list[int], options: _native.RowOptions, context: Context | None
    ) -> None:
        super().__init__(array, options, context)
        self.ranks = ranks

    def result_columns(self, columns: int, top: int | None) -> int:
        for rank in self.ranks:
            if not -columns <= rank < columns:
                raise IndexError(f"rank {rank} is out of range for rows of {columns} values")
        self.ranks = [rank % columns for rank in self.ranks]
        return len(self.ranks)

    def call(self, native: _native.Context, source: View, *targets: View) -> None:
        _native.select_rows(native, source.matrix(), self.ranks, targets[0].matrix(), self.options)


def _blocks(arrays: list[Any], size: int) -> Iterator[list[Any]]:
    """Matching parts of the arrays: whole rows, and at most `size` values or else one row."""
    source = arrays[0]
    if source.ndim == 1 or math.prod(source.shape) <= size:
        yield arrays
    elif step := size // math.prod(source.shape[1:]):
        for start in range(0, len(source), step):
            yield [array[start : start + step] for array in arrays]
    else:
        for index in range(len(source)):
            yield from _blocks([array[index] for array in arrays], size)


def native_type(dtype: Any) -> Any:
    """The same type in this machine's byte order."""
    return dtype.newbyteorder("=") if isinstance(dtype, np.dtype) else dtype


def kept(top: int | None, count: int) -> int:
    """How many of `count` entries a result has."""
    if top is not None and operator.index(top) < 0:
        raise ValueError(f"top must not be negative, but is {top}")
    return count if top is None else min(count, operator.index(top))


def claim_output(library: Library, out: Any, shape: tuple[int, ...], dtype: Any) -> None:
    library.claim_output(out)
    if tuple(out.shape) != tuple(shape):
        raise ValueError(f"out has the shape {tuple(out.shape)}, but needs {tuple(shape)}")
    if out.dtype != dtype:
        raise TypeError(f"out holds {out.dtype}, but the input holds {dtype}")
