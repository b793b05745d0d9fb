"""The calls on rows as operators of PyTorch. Importing this registers them, which the first call
that `torch.compile` traces does. Each has a twin that only shapes its results."""

from collections.abc import Callable
from typing import Any

import torch

import lexrow
from lexrow._context import by_number

_FLAGS = "bool descending, bool nan_first"
_TOP = f"{_FLAGS}, SymInt? top"


def _operator(arguments: str, shaped: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    def register(function: Callable[..., Any]) -> Any:
        name = f"lexrow::{function.__name__}"
        operator = torch.library.custom_op(name, function, mutates_args=(), schema=arguments)
        operator.register_fake(shaped)
        return operator

    return register


def beside(values: Any, offsets: Any) -> Any:
    return torch.as_tensor(offsets, device=values.device)


def _rows_like(array: Any, axis: int | None, top: int | None, columns: int | None = None) -> Any:
    """As in a real result, the sorted axis is the dense one."""
    array, axis = (array.reshape(-1), 0) if axis is None else (array, axis)
    *others, length = array.movedim(axis, -1).shape
    if columns is None:
        columns = length if top is None else torch.sym_min(length, top)
    return array.new_empty((*others, columns)).movedim(-1, axis)


def _segments_like(values: Any, offsets: Any, top: int | None) -> Any:
    return values.new_empty(values.shape if top is None else (offsets.shape[0] - 1, top))


def _with_order(values: Any, return_values: bool) -> list[Any]:
    return [torch.empty_like(values, dtype=torch.int64), *[values] * return_values]


@_operator(
    f"(Tensor array, int? axis, {_TOP}, SymInt context) -> Tensor",
    lambda array, axis, _d, _n, top, _c: _rows_like(array, axis, top),
)
def sort_rows(array: Any, axis: int | None, *options: Any) -> Any:
    return lexrow.sort_rows(array.detach(), axis, **_named("top", options))


@_operator(
    f"(Tensor array, int? axis, {_TOP}, bool values, SymInt context) -> Tensor[]",
    lambda array, axis, _d, _n, top, values, _c: _with_order(_rows_like(array, axis, top), values),
)
def argsort_rows(array: Any, axis: int | None, *options: Any) -> list[Any]:
    return _listed(
        lexrow.argsort_rows(array.detach(), axis, **_named("top return_values", options))
    )


@_operator(
    f"(Tensor array, SymInt[] ranks, int? axis, {_FLAGS}, SymInt context) -> Tensor",
    lambda array, ranks, axis, *_: _rows_like(array, axis, None, len(ranks)),
)
def select_rows(array: Any, ranks: list[int], axis: int | None, *options: Any) -> Any:
    return lexrow.select_rows(array.detach(), ranks, axis, **_named("", options))


@_operator(
    f"(Tensor values, Tensor offsets, {_TOP}, SymInt context) -> Tensor",
    lambda values, offsets, _d, _n, top, _c: _segments_like(values, offsets, top),
)
def sort_segments(values: Any, offsets: Any, *options: Any) -> Any:
    return lexrow.sort_segments(values.detach(), offsets, **_named("top", options))


@_operator(
    f"(Tensor array, Tensor offsets, {_TOP}, bool values, SymInt context) -> Tensor[]",
    lambda array, offsets, _d, _n, top, values, _c: _with_order(
        _segments_like(array, offsets, top), values
    ),
)
def argsort_segments(values: Any, offsets: Any, *options: Any) -> list[Any]:
    named = _named("top return_values", options)
    return _listed(lexrow.argsort_segments(values.detach(), offsets, **named))


def _named(names: str, options: tuple[Any, ...]) -> dict[str, Any]:
    """`names` are of the options between the two flags and the context."""
    named = zip(["descending", "nan_first", *names.split()], options[:-1], strict=True)
    return {**dict(named), "context": by_number[options[-1]]}


def _listed(results: Any) -> list[Any]:
    return list(results) if isinstance(results, tuple) else [results]
