"""Sorting rows of unequal length, which lie end to end in one array."""

import sys
from typing import Any

import numpy as np

from lexrow import _native
from lexrow._context import Context, number_of
from lexrow._layouts import claim_output, kept, native_type
from lexrow._libraries import is_traced, library_of
from lexrow._missing import encode
from lexrow._view import View


def sort_segments(
    values: Any,
    offsets: Any,
    /,
    *,
    descending: bool = False,
    nan_first: bool = False,
    top: int | None = None,
    out: Any = None,
    context: Context | None = None,
) -> Any:
    """Sorts each `values[offsets[i]:offsets[i + 1]]`. Values outside every segment stay put.

    With `top`, the result has a row of `top` entries for each segment, and a shorter segment's row
    is padded with 0. The other arguments are those of `sort_rows`.
    """
    if is_traced(values):
        from lexrow import _operators

        result = _operators.sort_segments(
            values,
            _operators.beside(values, offsets),
            descending,
            nan_first,
            top,
            number_of(context),
        )
        return result if out is None else out.copy_(result)
    return _sort(values, offsets, descending, nan_first, top, out, context, False, True)[0]


def argsort_segments(
    values: Any,
    offsets: Any,
    /,
    *,
    descending: bool = False,
    nan_first: bool = False,
    top: int | None = None,
    return_values: bool = False,
    context: Context | None = None,
) -> Any:
    """Returns each segment's positions, counted from its own start, in stable sorted order.

    They are laid out as `sort_segments` lays out values, with -1 for padding and outside every
    segment. With `return_values` it returns the positions and the values at them.
    """
    if is_traced(values):
        from lexrow import _operators

        results = _operators.argsort_segments(
            values,
            _operators.beside(values, offsets),
            descending,
            nan_first,
            top,
            return_values,
            number_of(context),
        )
        return tuple(results) if return_values else results[0]
    results = _sort(values, offsets, descending, nan_first, top, None, context, True, return_values)
    return tuple(results) if return_values else results[0]


def _sort(
    values: Any,
    offsets: Any,
    descending: bool,
    nan_first: bool,
    top: int | None,
    out: Any,
    context: Context | None,
    with_order: bool,
    with_values: bool,
) -> list[Any]:
    """Returns the order, or the values, or both. `out` is for the values."""
    library, coded = library_of(values), encode(values, descending, nan_first)
    options = _native.RowOptions(bool(descending), bool(nan_first))
    with library.on_device():
        values, offsets = library.convert(coded.keys if coded else values), library.convert(offsets)
        if values.ndim != 1 or offsets.ndim != 1 or len(offsets) == 0:
            raise ValueError("values and offsets must have one axis, and offsets an entry or more")
        shape = tuple(values.shape)
        if top is not None:
            shape = (len(offsets) - 1, kept(top, sys.maxsize))
            options.top = shape[1]
        target = None if coded else out
        if target is not None:
            claim_output(library, target, shape, values.dtype)

        results = []
        if with_order:
            order = library.empty(shape, library.index_type)
            results.append(library.module.full_like(order, -1) if top is None else order)
        if with_values and top is not None:
            results.append(library.empty(shape, native_type(values.dtype)))
        elif with_values:
            # A copy keeps the values outside every segment.
            in_place = target is not None and _is_same(library.view(target), library.view(values))
            results.append(target if in_place else library.copy(values))

        views = list(map(library.view, results))
        sorts_its_result = top is None and not with_order
        source = views[0] if sorts_its_result else library.row_major_view(values)
        bounds, array = library.row_major_view(offsets), source.array()
        segments = _native.Segments(array, bounds.array(), len(offsets) - 1, source.memory)
        positions = views[0].array() if with_order else None
        found = array if sorts_its_result else views[-1].array() if with_values else None
        with library.borrow(context) as native:
            _native.sort_segments(native, segments, positions, found, options)

        if coded and with_values:
            padding = None if top is None else np.arange(shape[1]) >= np.diff(offsets)[:, None]
            results[-1] = coded.decode(results[-1], out, padding)
        elif out is not None and results[0] is not out:
            out[...] = results[0]
            return [out]
        return results


def _is_same(target: View, source: View) -> bool:
    return target.is_dense() and target.is_same(source)
