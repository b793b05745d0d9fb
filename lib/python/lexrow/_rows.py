"""Sorting along one axis of a numeric array."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from lexrow import _native
from lexrow._context import Context, number_of
from lexrow._layouts import Sort, kept
from lexrow._libraries import is_traced, library_of
from lexrow._missing import encode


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
        array: Integers, booleans, floats, dates or time spans, with any shape and strides.
        axis: None sorts the flattened array.
        descending: Puts the largest value first.
        nan_first: NaN, NaT and nulls otherwise come last, in both directions.
        top: Keeps only this many entries of each sorted row, and selects them in one read.
        out: Receives the result, and is returned. `out=array` sorts in place.
        context: Replaces `default_context`.
    """
    if is_traced(array):
        from lexrow import _operators

        result = _operators.sort_rows(array, axis, descending, nan_first, top, number_of(context))
        return result if out is None else out.copy_(result)
    return _sort(array, axis, descending, nan_first, top, out, context, False, True)[0]


def argsort_rows(
    array: Any,
    /,
    axis: int | None = -1,
    *,
    descending: bool = False,
    nan_first: bool = False,
    top: int | None = None,
    return_values: bool = False,
    out: Any = None,
    context: Context | None = None,
) -> Any:
    """Returns the positions along an axis in sorted order, stable in both directions.

    With `return_values` it returns the positions and the values at them. The other arguments are
    those of `sort_rows`. `out` receives the positions, and may hold any 32- or 64-bit integers.
    """
    if is_traced(array):
        from lexrow import _operators

        order, *values = _operators.argsort_rows(
            array, axis, descending, nan_first, top, return_values, number_of(context)
        )
        order = order if out is None else out.copy_(order)
        return (order, *values) if return_values else order
    results = _sort(array, axis, descending, nan_first, top, out, context, True, return_values)
    return tuple(results) if return_values else results[0]


def select_rows(
    array: Any,
    ranks: Any,
    /,
    axis: int | None = -1,
    *,
    descending: bool = False,
    nan_first: bool = False,
    context: Context | None = None,
) -> Any:
    """Returns the values at some ranks of each sorted row, as for medians and quantiles.

    Ranks count from 0, or from the end if negative. The result has one entry for each along the
    axis, or lacks the axis if `ranks` is a single integer. The other arguments are those of
    `sort_rows`.
    """
    is_single = isinstance(ranks, int) or (not isinstance(ranks, Sequence) and np.ndim(ranks) == 0)
    listed = [operator.index(rank) for rank in ([ranks] if is_single else ranks)]
    if is_traced(array):
        from lexrow import _operators

        result = _operators.select_rows(
            array, listed, axis, descending, nan_first, number_of(context)
        )
    else:
        coded = encode(array, descending, nan_first)
        keys = coded.keys if coded else array
        options = _native.RowOptions(bool(descending), bool(nan_first))
        (result,) = Sort(library_of(keys), options, context, ranks=listed).run(
            keys, axis, None, None
        )
        result = coded.decode(result, None) if coded else result
    return result.squeeze(axis or 0) if is_single else result


def _sort(
    array: Any,
    axis: int | None,
    descending: bool,
    nan_first: bool,
    top: int | None,
    out: Any,
    context: Context | None,
    with_order: bool,
    with_values: bool,
) -> list[Any]:
    """Returns the order, or the values, or both."""
    library, options = library_of(array), _native.RowOptions(bool(descending), bool(nan_first))
    in_place = out is array and top is None and not with_order
    is_common = in_place or (out is None and top != 0)
    if is_common and library.is_dense(array) and axis in (-1, array.ndim - 1):
        # The commonest call skips the study of layouts, which outlasts a sort of 10,000 values, or
        # of millions on a GPU.
        shape, matrix = array.shape, library.dense_matrix
        if top is not None:
            options.top = columns = kept(top, shape[-1])
            shape = (*shape[:-1], columns)
        source, results = matrix(array), []
        order = values = None
        if with_order:
            results.append(library.empty(shape, library.index_type))
            order = matrix(results[-1]).values
        if in_place:
            library.claim_output(array)
            results, values = [array], source
        elif with_values:
            results.append(library.empty(shape, array.dtype))
            values = matrix(results[-1])
        with library.borrow(context) as native:
            _native.sort_rows(native, source, order, values, options)
        return results
    sort = Sort(library, options, context, with_order, with_values)
    if not (coded := encode(array, descending, nan_first)):
        return sort.run(array, axis, top, out)
    results = sort.run(coded.keys, axis, top, out if with_order else None)
    if with_values:
        results[-1] = coded.decode(results[-1], None if with_order else out)
    return results
