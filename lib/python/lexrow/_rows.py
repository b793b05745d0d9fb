"""Sorting along one axis of a numeric array."""

import operator
from typing import Any

import numpy as np

from lexrow import _native
from lexrow._context import Context
from lexrow._layouts import Argsort, ArgsortWithValues, Select, Sort
from lexrow._libraries import NUMPY
from lexrow._missing import encode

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
        array: Integers, booleans, floats, dates or time spans, with any shape and strides.
        axis: None sorts the flattened array.
        descending: Puts the largest value first.
        nan_first: NaN, NaT and nulls otherwise come last, in both directions.
        top: Keeps only this many entries of each sorted row, and selects them in one read.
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
    options = _native.RowOptions(bool(descending), bool(nan_first))
    if not return_values and (kind := _plain_type(array, axis, top, out)) is not None:
        order = np.empty(array.shape, np.int64)
        source, target = _native.dense_matrix(array, kind), _native.dense_matrix(order, _INT64)
        with NUMPY.borrow(context) as native:
            _native.argsort_rows(native, source, target.values, options)
        return order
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
    if coded := encode(array, descending, nan_first):
        array = coded.keys
    options = _native.RowOptions(bool(descending), bool(nan_first))
    is_single = np.ndim(ranks) == 0
    listed = [operator.index(rank) for rank in ([ranks] if is_single else ranks)]
    result = Select(array, listed, options, context).run(array, axis, None, None)
    if coded:
        result = coded.decode(result, None)
    return result.squeeze(axis or 0) if is_single else result


def _plain_type(array: Any, axis: int | None, top: int | None, out: Any) -> _native.Type | None:
    """The array's type if this is the commonest call, on the rows of a dense NumPy array. That one
    skips the study of layouts, which outlasts a sort of 10,000 values."""
    if top is not None or out is not None or type(array) is not np.ndarray:
        return None
    is_plain = axis in (-1, array.ndim - 1) and array.ndim > 0 and array.size > 0
    return _PLAIN_TYPES.get(array.dtype) if is_plain and array.flags.c_contiguous else None
