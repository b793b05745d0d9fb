"""Sorting rows of unequal length, which lie end to end in one array."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexrow import _native
from lexrow._context import Context, number_of
from lexrow._layouts import claim_output, kept, native_type
from lexrow._libraries import Library, is_traced, library_of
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
    if coded := encode(values, descending, nan_first):
        values = coded.keys
    library = library_of(values)
    with library.on_device():
        call = _Call(library, values, offsets, descending, nan_first, top)
        if coded:
            return coded.decode(call.sort(None, context), out, call.padding())
        if out is not None:
            claim_output(library, out, call.shape, call.values.dtype)
        result = call.sort(out, context)
        if out is None or result is out:
            return result
        out[...] = result
        return out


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
    if coded := encode(values, descending, nan_first):
        values = coded.keys
    library = library_of(values)
    with library.on_device():
        call = _Call(library, values, offsets, descending, nan_first, top)
        order, found = call.argsort(return_values, context)
    if not return_values:
        return order
    return order, coded.decode(found, None, call.padding()) if coded else found


class _Call:
    """The checked arguments of one call, and the native calls that they lead to."""

    def __init__(
        self,
        library: Library,
        values: Any,
        offsets: Any,
        descending: bool,
        nan_first: bool,
        top: int | None,
    ) -> None:
        self.library = library
        self.values, offsets = library.convert(values), library.convert(offsets)
        if self.values.ndim != 1 or offsets.ndim != 1 or len(offsets) == 0:
            raise ValueError("values and offsets must have one axis, and offsets an entry or more")
        self.bounds = offsets
        self.offsets = library.row_major_view(offsets)
        self.options = _native.RowOptions(bool(descending), bool(nan_first))
        self.has_top = top is not None
        self.shape = tuple(self.values.shape)
        if top is not None:
            self.shape = (len(offsets) - 1, kept(top, sys.maxsize))
            self.options.top = self.shape[1]

    def sort(self, out: Any, context: Context | None) -> Any:
        """Returns `out` only if that is the input itself, sorted in place."""
        library = self.library
        if self.has_top:
            source, result = library.row_major_view(self.values), self._new_values()
            target = library.view(result)
            with library.borrow(context) as native:
                _native.sort_segments_into(
                    native, self._segments(source), target.array(), self.options
                )
            return result
        view = None if out is None else library.view(out)
        in_place = view is not None and view.is_dense() and view.is_same(library.view(self.values))
        result = out if in_place else self._new_values()
        source = library.view(result)
        with library.borrow(context) as native:
            _native.sort_segments(native, self._segments(source), self.options)
        return result

    def argsort(self, return_values: bool, context: Context | None) -> tuple[Any, Any]:
        library = self.library
        order = library.empty(self.shape, library.index_type)
        if not self.has_top:
            order = library.module.full_like(order, -1)
        found = self._new_values() if return_values else None
        source, positions = library.row_major_view(self.values), library.view(order)
        segments = self._segments(source)
        target = None if found is None else library.view(found)
        with library.borrow(context) as native:
            if target is None:
                _native.argsort_segments(native, segments, positions.array(), self.options)
            else:
                _native.argsort_segments_with_values(
                    native, segments, positions.array(), target.array(), self.options
                )
        return order, found

    def padding(self) -> NDArray[np.bool_] | None:
        """Where a result of `top` holds no value. Only for NumPy's arrays."""
        if not self.has_top:
            return None
        sizes: NDArray[Any] = np.diff(self.bounds)
        return np.arange(self.shape[1]) >= sizes[:, None]

    def _new_values(self) -> Any:
        """Without `top` it starts as a copy, which keeps the values outside every segment."""
        if self.has_top:
            return self.library.empty(self.shape, native_type(self.values.dtype))
        return self.library.copy(self.values)

    def _segments(self, values: View) -> _native.Segments:
        count = self.offsets.shape[0] - 1
        return _native.Segments(values.array(), self.offsets.array(), count, values.memory)
