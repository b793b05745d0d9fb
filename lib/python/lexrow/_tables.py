"""Ordering the rows of tables by several columns."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from lexrow import _native
from lexrow._context import Context
from lexrow._frames import Frame, check_alike, frame_of, naming
from lexrow._keys import Key, key_of
from lexrow._layouts import kept
from lexrow._libraries import library_of

Flags = bool | Sequence[bool]


def argsort_table(
    table: Any,
    /,
    by: Any,
    *,
    descending: Flags = False,
    nulls_first: Flags = False,
    top: int | None = None,
    context: Context | None = None,
) -> Any:
    """Returns the positions of a table's rows in sorted order, stable in both directions.

    Args:
        table: A PyArrow table or record batch, a pandas or Polars DataFrame, or a dict of NumPy,
            PyTorch or CuPy arrays.
        by: The name of a column, or a list of names. Each holds words, numbers, booleans, dates,
            times, decimals or categories.
        descending: Puts the largest value first. One value, or one for each name.
        nulls_first: Nulls and NaN otherwise come last, in both directions. One value, or one for
            each name.
        top: Keeps only this many rows, and does not sort the others.
        context: Replaces `default_context`.
    """
    frame = _frame_of(table)
    names = list_names(by, frame.names())
    _check_columns(frame, names, all_places=False)
    keys = _keys_of(frame, names)
    columns = columns_of(keys, descending, nulls_first)
    return order_of(keys[0], columns, top, context)


def sort_table(
    table: Any,
    /,
    by: Any,
    *,
    descending: Flags = False,
    nulls_first: Flags = False,
    top: int | None = None,
    context: Context | None = None,
) -> Any:
    """Returns a new table of the same kind, with its rows sorted. See `argsort_table`."""
    frame = _frame_of(table)
    _check_columns(frame, list_names(by, frame.names()), all_places=True)
    order = argsort_table(
        table, by, descending=descending, nulls_first=nulls_first, top=top, context=context
    )
    return frame.take(order, context)


def merge_tables(
    tables: Sequence[Any], by: Any, descending: Flags, nulls_first: Flags, context: Context | None
) -> Any:
    frames = [_frame_of(table) for table in tables]
    names = list_names(by, frames[0].names())
    for frame in frames:
        if type(frame) is not type(frames[0]):
            raise TypeError("the tables must be of one kind")
        if odd := set(frame.names()) ^ set(frames[0].names()):
            raise ValueError(f"column {odd.pop()!r} is not in every table")
        _check_columns(frame, names, all_places=True)
    # The types of an empty table are often a library's guess.
    frames = [frame for frame in frames if len(frame.column(names[0]))] or frames[:1]
    by_name = [dict(zip(frame.names(), frame.columns(), strict=True)) for frame in frames]
    for name in by_name[0]:
        with naming(name):
            check_alike([columns[name] for columns in by_name])
    whole = _frame_of(frames[0].concatenate([frame.table for frame in frames]))
    lengths = [len(frame.column(names[0])) for frame in frames]
    keys = _keys_of(whole, names)
    parts = [
        columns_of([key.part(*bounds) for key in keys], descending, nulls_first)
        for bounds in bounds_of(lengths)
    ]
    return whole.take(merge_order(keys[0], parts, context), context)


def order_of(
    first: Key, columns: list[_native.Column], top: int | None, context: Context | None
) -> Any:
    return first.library.positions(
        kept(top, first.rows),
        context,
        lambda native, order: _native.argsort_table(native, columns, order),
    )


def merge_order(first: Key, parts: list[list[_native.Column]], context: Context | None) -> Any:
    """`first` is the first column of all the parts together."""
    return first.library.positions(
        first.rows, context, lambda native, order: _native.merge(native, parts, order)
    )


def bounds_of(lengths: Iterable[int]) -> Iterable[tuple[int, int]]:
    return itertools.pairwise(itertools.accumulate(lengths, initial=0))


def flags_of(name: str, flags: Flags, count: int) -> list[bool]:
    given = np.asarray(flags)
    if given.dtype.kind in "SU":  # "ascending" would count as true.
        raise TypeError(f"{name} takes True or False, not {flags!r}")
    listed = [bool(flags)] * count if given.ndim == 0 else list(map(bool, given))
    if len(listed) != count:
        raise ValueError(f"{name} has {len(listed)} values, but by names {count} columns")
    return listed


def list_names(by: Any, names: Sequence[Any]) -> list[Any]:
    """A tuple may be one name, as under a pandas MultiIndex."""
    is_list = by not in names if isinstance(by, tuple) else isinstance(by, list) or np.ndim(by) > 0
    listed = list(by) if is_list else [by]
    if not listed:
        raise ValueError("by names no column")
    return listed


def _frame_of(table: Any) -> Frame:
    frame = frame_of(table)
    if frame is None:
        kinds = "a PyArrow, pandas or Polars table, or a dict of arrays"
        raise TypeError(f"expected {kinds}, not {type(table).__name__}")
    return frame


def _check_columns(frame: Frame, names: list[Any], all_places: bool) -> None:
    """Only a dict can hold columns that do not fit together. The keys must lie on one device, and
    with `all_places` the other columns too."""
    if type(frame) is not Frame:
        return
    first = frame.column(names[0])
    for name, column in itertools.chain([(names[0], first)], frame.table.items()):
        is_sized = hasattr(column, "__len__") and getattr(column, "ndim", 1) > 0
        if not is_sized or isinstance(column, str | bytes):
            raise TypeError(f"column {name!r} is a single {type(column).__name__}, not an array")
        if len(column) != len(first):
            rows = f"{len(column)} rows, but {names[0]!r} has {len(first)}"
            raise ValueError(f"column {name!r} has {rows}")
        place, wanted = library_of(column).place, library_of(first).place
        if place != wanted and (all_places or name in names):
            raise ValueError(f"column {name!r} is on {place}, but {names[0]!r} is on {wanted}")


def _keys_of(frame: Frame, names: list[Any]) -> list[Key]:
    keys = []
    for name in names:
        with naming(name):
            keys.append(key_of(frame.column(name)))
    return keys


def columns_of(keys: Sequence[Key], descending: Flags, nulls_first: Flags) -> list[_native.Column]:
    directions = flags_of("descending", descending, len(keys))
    places = flags_of("nulls_first", nulls_first, len(keys))
    return [key.column(*flags) for key, *flags in zip(keys, directions, places, strict=True)]
