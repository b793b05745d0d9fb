"""Sorting along one axis of a numeric array."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from lexrow import _native
from lexrow._context import Context, number_of
from lexrow._layouts import Argsort, ArgsortWithValues, Select, Sort, kept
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
    options = _native.RowOptions(bool(descending), bool(nan_first))
    if out is None and (results := _sort_dense(array, axis, options, top, context, False, True)):
        return results[0]
    if coded := encode(array, descending, nan_first):
        return coded.decode(
            Sort(coded.keys, options, context).run(coded.keys, axis, top, None), out
        )
    return Sort(array, options, context).run(array, axis, top, out)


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
    options = _native.RowOptions(bool(descending), bool(nan_first))
    if out is None and (
        results := _sort_dense(array, axis, options, top, context, True, return_values)
    ):
        return results if return_values else results[0]
    if coded := encode(array, descending, nan_first):
        array = coded.keys
    if not return_values:
        return Argsort(array, options, context).run(array, axis, top, out)
    order, values = ArgsortWithValues(array, options, context).run(array, axis, top, out)
    return order, coded.decode(values, None) if coded else values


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
        result = Select(keys, listed, options, context).run(keys, axis, None, None)
        result = coded.decode(result, None) if coded else result
    return result.squeeze(axis or 0) if is_single else result


def _sort_dense(
    array: Any,
    axis: int | None,
    options: _native.RowOptions,
    top: int | None,
    context: Context | None,
    with_order: bool,
    with_values: bool,
) -> tuple[Any, ...]:
    """The results of the commonest call, on the rows of a dense array, or else nothing. It skips
    the study of layouts, which outlasts a sort of 10,000 values, or of millions on a GPU."""
    library = library_of(array)
    if not library.is_dense(array) or top == 0 or axis not in (-1, array.ndim - 1):
        return ()
    shape, matrix = array.shape, library.dense_matrix
    if top is not None:
        options.top = columns = kept(top, shape[-1])
        shape = (*shape[:-1], columns)
    order = library.empty(shape, library.index_type) if with_order else None
    values = library.empty(shape, array.dtype) if with_values else None
    with library.borrow(context) as native:
        if order is None:
            _native.sort_rows(native, matrix(array), matrix(values), options)
            return (values,)
        if values is None:
            _native.argsort_rows(native, matrix(array), matrix(order).values, options)
            return (order,)
        _native.argsort_rows_with_values(
            native, matrix(array), matrix(order).values, matrix(values), options
        )
        return order, values
