"""Sorting, grouping, searching and merging the rows of a table, or the values of one column."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np

from lexrow import _native
from lexrow._context import Context
from lexrow._frames import Frame, Single, check_alike, holds_arrow_words, naming, open_frame
from lexrow._keyed import Flags, Keyed
from lexrow._keys import Key
from lexrow._layouts import kept
from lexrow._libraries import is_instance
from lexrow._queries import Target, compare_with_table
from lexrow._rows import argsort_rows, sort_rows
from lexrow._view import View

# From this many words a chunk on, a call for each chunk costs less than copying them.
_LARGE_CHUNK = 1 << 15


def argsort(
    data: Any,
    /,
    by: Any = None,
    *,
    descending: Flags = False,
    nulls_first: Flags = False,
    natural: Flags = False,
    fold_case: Flags = False,
    top: int | None = None,
    context: Context | None = None,
) -> Any:
    """Returns the positions of the rows in sorted order, stable in both directions.

    Words compare as unsigned bytes, and text as its UTF-8, which is the order of Python's `sorted`.
    Each flag is one value, or one for each key.

    Args:
        data: One column: any iterable, an array of NumPy, Arrow, PyTorch, CuPy or JAX, or a series.
            A 2D uint8 array has a word in each row. Or a table: a PyArrow table or record batch, a
            pandas or Polars DataFrame, a structured NumPy array, or a dict of columns.
        by: The name of the table's key, or a list of names; by default all its columns. A key holds
            words, numbers, booleans, dates, times, decimals, categories, structs or lists.
        descending: Puts the largest value first.
        nulls_first: Nulls and NaN otherwise come last, in both directions.
        natural: Digits in text compare as numbers, so that "file2" comes before "file10".
        fold_case: ASCII letters in text compare as upper case.
        top: Keeps only this many rows, and does not sort the others.
        context: Replaces `default_context`.
    """
    flags = descending, nulls_first, natural, fold_case
    data, positions = _tops_of_chunks(data, flags, top, context)
    table = Keyed(open_frame(data), by, *flags)
    order = _order_of(table, table.keys(), top, context)
    return order if positions is None else positions[order]


def sort(
    data: Any,
    /,
    by: Any = None,
    *,
    descending: Flags = False,
    nulls_first: Flags = False,
    natural: Flags = False,
    fold_case: Flags = False,
    top: int | None = None,
    context: Context | None = None,
) -> Any:
    """Returns a new column or table of the same kind, with its rows sorted. See `argsort`."""
    flags = descending, nulls_first, natural, fold_case
    data, _ = _tops_of_chunks(data, flags, top, context)
    table = Keyed(open_frame(data), by, *flags)
    keys = table.keys()
    if top is None and (result := _sort_in_one_step(table, keys[0], context)) is not None:
        return result
    return table.take(_order_of(table, keys, top, context), context)


argsort_table, sort_table = argsort, sort


def rank(
    data: Any,
    /,
    by: Any = None,
    *,
    descending: Flags = False,
    nulls_first: Flags = False,
    natural: Flags = False,
    fold_case: Flags = False,
    context: Context | None = None,
) -> tuple[Any, Any]:
    """Returns each row's number among the sorted distinct keys, and those keys.

    That is a dictionary encoding. Nulls share one number. See `argsort`.
    """
    table = Keyed(open_frame(data), by, descending, nulls_first, natural, fold_case)
    keys, library = table.keys(), table.library
    with library.on_device():
        ranks = library.empty((keys[0].rows,), library.index_type)
        view = library.view(ranks)
    (first,) = library.fill(context, _native.rank, [table.native(keys), view.array()], keys[0].rows)
    return ranks, table.take_keys(first, context)


def count_distinct(
    data: Any,
    /,
    by: Any = None,
    *,
    descending: Flags = False,
    nulls_first: Flags = False,
    natural: Flags = False,
    fold_case: Flags = False,
    context: Context | None = None,
) -> tuple[Any, Any]:
    """Returns the distinct keys in sorted order, and how often each occurs. See `argsort`."""
    table = Keyed(open_frame(data), by, descending, nulls_first, natural, fold_case)
    keys, library = table.keys(), table.library
    first, counts = library.fill(
        context,
        _native.count_distinct,
        [table.native(keys)],
        keys[0].rows,
        *[library.index_type] * 2,
    )
    with library.on_device():  # A copy, since a part would keep an entry for each row alive.
        return table.take_keys(first, context), library.copy(counts)


def unique(
    data: Any,
    /,
    by: Any = None,
    *,
    input_order: bool = False,
    descending: Flags = False,
    nulls_first: Flags = False,
    natural: Flags = False,
    fold_case: Flags = False,
    context: Context | None = None,
) -> Any:
    """Returns the first row of each key, sorted or else in `input_order`. See `argsort`."""
    table = Keyed(open_frame(data), by, descending, nulls_first, natural, fold_case)
    keys = table.keys()
    arguments = table.native(keys), bool(input_order)
    (first,) = table.library.fill(context, _native.unique, arguments, keys[0].rows)
    return table.take(first, context)


def isin(
    data: Any,
    values: Any,
    /,
    by: Any = None,
    *,
    natural: Flags = False,
    fold_case: Flags = False,
    context: Context | None = None,
) -> Any:
    """Returns for each row of `data` whether its key is among `values`, as an array of booleans.

    `values` is as the queries of `searchsorted`. A null equals a null, and NaN equals NaN.
    """
    table = Keyed(open_frame(data), by, natural=natural, fold_case=fold_case)
    keys, members, _ = _comparable(table, values, needs_places=False)
    columns, library = (table.native(members), table.native(keys)), table.library
    return library.fill(context, _native.contains, columns, keys[0].rows, library.flag_type)[0]


def searchsorted(
    sorted_data: Any,
    queries: Any,
    /,
    side: Literal["left", "right"] = "left",
    *,
    by: Any = None,
    sorter: Any = None,
    descending: Flags = False,
    nulls_first: Flags | None = None,
    natural: Flags = False,
    fold_case: Flags = False,
    context: Context | None = None,
) -> Any:
    """Returns the place in a sorted column or table where each query belongs.

    A call may read the whole table. For many calls on one table, see `Index`.

    Args:
        sorted_data: Anything that `argsort` takes. Its order is checked only if it may have nulls
            or NaN.
        queries: A column, or for a table another table or a list of tuples. One value, or one
            tuple for a table, gives one int.
        side: In front of the rows that equal a query, or behind them.
        sorter: The table's `argsort`, if the table itself is not sorted.
        nulls_first: By default, as the table has them.
        by, descending, natural, fold_case: As they were for the sort.
        context: Replaces `default_context`.
    """
    right = is_right(side)
    table = Keyed(open_frame(sorted_data), by, descending, nulls_first, natural, fold_case)
    keys, sought, is_one = _comparable(table, queries, needs_places=True)
    view = None if sorter is None else _checked_sorter(sorter, table, keys[0].rows)
    order = None if view is None else view.array()
    if not table.place_missing_values([keys], order, context):
        raise ValueError("the table is not sorted by these keys and flags")
    arguments = table.native(keys), order, table.native(sought), right
    (places,) = table.library.fill(context, _native.search, arguments, sought[0].rows)
    return int(places[0]) if is_one else places


def merge(
    first: Any,
    /,
    *others: Any,
    by: Any = None,
    descending: Flags = False,
    nulls_first: Flags | None = None,
    natural: Flags = False,
    fold_case: Flags = False,
    context: Context | None = None,
) -> Any:
    """Merges sorted columns or tables into a new one. Ties keep the order of the tables.

    The flags are as for `searchsorted`. A table that is not sorted is an error.
    """
    parts = [Keyed(open_frame(data), by) for data in (first, *others)]
    names = None if isinstance(parts[0].frame, Single) else parts[0].names
    with parts[0].library.on_device():
        whole = Keyed(_joined(parts), names, descending, nulls_first, natural, fold_case)
    keys = whole.keys()
    bounds = _bounds_of(len(part.columns[0]) for part in parts)
    tables = [[key.part(start, stop) for key in keys] for start, stop in bounds]
    whole.place_missing_values(tables, None, context)  # If it cannot, the merge names a row.
    columns = list(map(whole.native, tables))
    (order,) = whole.library.fill(context, _native.merge, [columns], keys[0].rows)
    return whole.take(order, context)


def is_right(side: str) -> bool:
    if side not in ("left", "right"):
        raise ValueError(f"side must be 'left' or 'right', not {side!r}")
    return side == "right"


def _order_of(table: Keyed, keys: list[Key], top: int | None, context: Context | None) -> Any:
    count = kept(top, keys[0].rows)
    return table.library.fill(context, _native.argsort, [table.native(keys)], count)[0]


def _sort_in_one_step(table: Keyed, key: Key, context: Context | None) -> Any:
    """The native sorts move plain numbers and words of one width themselves. Otherwise None."""
    (column, *_), (order, *_), library = table.columns, table.orders, table.library
    if not isinstance(table.frame, Single) or not key.is_dense or np.ma.isMA(column):
        return None
    if not key.holds_words and library.is_dense(column):
        options: Any = {"descending": order.descending, "nan_first": order.nan_first}
        if not key.may_lack_values:
            return sort_rows(column, **options, context=context)
        # Equal floats may differ in their bits, and only an argsort keeps them in order.
        return argsort_rows(column, **options, return_values=True, context=context)[1]
    if not key.holds_words or order.natural or order.fold_case:
        return None
    with library.on_device():
        result = library.empty(column.shape, column.dtype)
        view = library.view(result)
        with library.borrow(context) as native:
            _native.sort(native, key.values.words(), view.address, order.descending)
    return result


def _comparable(
    table: Keyed, queries: Any, needs_places: bool
) -> tuple[Sequence[Key], Sequence[Key], bool]:
    keys = zip(table.names, table.columns, table.orders, strict=True)
    targets = (Target(name, column, not order.natural) for name, column, order in keys)
    return compare_with_table(targets, table, queries, needs_places)


def _checked_sorter(sorter: Any, table: Keyed, rows: int) -> View | None:
    with table.library.on_device():
        order = table.library.row_major_view(table.library.convert(sorter))
    if tuple(order.shape) != (rows,):
        raise ValueError(f"sorter must have the shape ({rows},), not {tuple(order.shape)}")
    if rows == 0:
        return None
    if not order.type_name.endswith(("int32", "int64")):
        raise TypeError(f"sorter must hold 32- or 64-bit integers, not {order.type_name}")
    return order


def _joined(parts: list[Keyed]) -> Frame:
    first = parts[0].frame
    for part in parts:
        if type(part.frame) is not type(first):
            raise TypeError("the tables must be of one kind")
        if odd := part.frame.name_counts.keys() ^ first.name_counts.keys():
            raise ValueError(f"column {odd.pop()!r} is not in every table")
        part.check_columns(part.frame.names())
    # The types of an empty table are often a library's guess.
    frames = [part.frame for part in parts if len(part.columns[0])] or [first]
    if not all(isinstance(f, Single) and holds_arrow_words(f.table) for f in frames):
        by_name = [dict(zip(frame.names(), frame.columns(), strict=True)) for frame in frames]
        for name in by_name[0]:
            with naming(name):
                check_alike([columns[name] for columns in by_name])
    return type(first)(frames[0].concatenate([frame.table for frame in frames]))


def _bounds_of(lengths: Iterable[int]) -> Iterable[tuple[int, int]]:
    return itertools.pairwise(itertools.accumulate(lengths, initial=0))


def _tops_of_chunks(
    data: Any, flags: tuple[Flags, ...], top: int | None, context: Context | None
) -> tuple[Any, Any]:
    """Cuts each large chunk of Arrow words down to its own top, which costs less than joining them.

    Also returns the positions of the words that are left, or None if all are.
    """
    if top is None or not is_instance(data, "pyarrow", "ChunkedArray") or data.num_chunks < 2:
        return data, None
    is_large = len(data) >= data.num_chunks * max(_LARGE_CHUNK, 16 * kept(top, len(data)))
    if not is_large or not holds_arrow_words(data):
        return data, None
    tops, positions = [], []
    for chunk, (start, _) in zip(data.chunks, _bounds_of(map(len, data.chunks)), strict=True):
        table = Keyed(open_frame(chunk), None, *flags)
        order = _order_of(table, table.keys(), top, context)
        tops.append(table.take(order, context))
        positions.append(start + order)
    import pyarrow as pa  # It is optional, but the caller has it.

    return pa.chunked_array(tops), np.concatenate(positions)
