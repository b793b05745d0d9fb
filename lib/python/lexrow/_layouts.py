"""Brings an array of any layout to the native sorts of rows."""

import math
import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from lexrow import _native
from lexrow._context import Context
from lexrow._libraries import Library
from lexrow._view import View


class Sort:
    """Brings the sorted axis last, and passes on what the native module can use as it lies. Other
    layouts go through a block at a time, so that no call holds a copy of a whole large array.

    Its results are an order, or values, or both. The first of them may go to `out`.
    """

    def __init__(
        self,
        library: Library,
        options: _native.RowOptions,
        context: Context | None,
        with_order: bool = False,
        with_values: bool = True,
        ranks: list[int] | None = None,
    ) -> None:
        self.library, self.options, self.context = library, options, context
        self.with_order, self.with_values, self.ranks = with_order, with_values, ranks

    def run(self, array: Any, axis: int | None, top: int | None, out: Any) -> list[Any]:
        library = self.library
        with library.on_device():
            array = library.convert(array)
            if axis is None:
                array, axis = array.reshape(-1), 0
            axis = normalize_axis_index(axis, array.ndim)
            columns = self._result_columns(array.shape[axis], top)
            last = array.ndim - 1
            source = self._move_axis(array, axis, last)
            dtype = getattr(out, "dtype", library.index_type) if self.with_order else array.dtype
            if out is None:
                targets = [library.empty((*source.shape[:-1], columns), dtype)]
            else:
                shape = (*array.shape[:axis], columns, *array.shape[axis + 1 :])
                claim_output(library, out, shape, dtype)
                targets = [self._move_axis(library.convert(out), axis, last)]
            if self.with_order and self.with_values:
                targets.append(library.empty(tuple(targets[0].shape), native_type(array.dtype)))
            self._fill(source, *targets)
            results = [self._move_axis(target, last, axis) for target in targets]
            return results if out is None else [out, *results[1:]]

    def _result_columns(self, columns: int, top: int | None) -> int:
        if top is not None:
            self.options.top = columns = kept(top, columns)
        if self.ranks is None:
            return columns
        for rank in self.ranks:
            if not -columns <= rank < columns:
                raise IndexError(f"rank {rank} is out of range for rows of {columns} values")
        self.ranks = [rank % columns for rank in self.ranks]
        return len(self.ranks)

    def _move_axis(self, array: Any, axis: int, to: int) -> Any:
        return array if axis == to else self.library.module.moveaxis(array, axis, to)

    def _can_write(self, target: View) -> bool:
        if self.with_order:
            return target.is_dense()
        return (target.row_stride() or 0) >= target.shape[-1]

    def _fill(self, source: Any, target: Any, *extra: Any) -> None:
        if 0 in target.shape:
            return
        library = self.library
        reading, writing = library.view(source), library.view(target)
        if reading.may_overlap(writing) and (self.with_order or not reading.is_same(writing)):
            source = library.copy(source)
            reading = library.view(source)
        with library.borrow(self.context) as native:
            if reading.row_stride() is not None and self._can_write(writing):
                self._call(native, reading, writing, *map(library.view, extra))
            else:
                for block in _blocks([source, target, *extra], library.block_size):
                    self._fill_block(native, *block)

    def _fill_block(self, native: _native.Context, source: Any, target: Any, *extra: Any) -> None:
        library = self.library
        reading, writing = library.row_major_view(source), library.view(target)
        if self._can_write(writing):
            self._call(native, reading, writing, *map(library.view, extra))
            return
        staged = library.empty(target.shape, native_type(target.dtype))
        self._call(native, reading, library.view(staged), *map(library.view, extra))
        target[...] = staged

    def _call(self, native: _native.Context, source: View, *targets: View) -> None:
        matrix = source.matrix()
        if self.ranks is not None:
            _native.select_rows(native, matrix, self.ranks, targets[0].matrix(), self.options)
            return
        order = targets[0].array() if self.with_order else None
        values = targets[-1].matrix() if self.with_values else None
        _native.sort_rows(native, matrix, order, values, self.options)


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
