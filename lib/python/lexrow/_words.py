"""Sorting, ranking, searching and merging tables of strings."""

from typing import Any, Literal

import numpy as np

from lexrow import _native
from lexrow._context import Context
from lexrow._frames import check_alike, concatenate, frame_of
from lexrow._keys import Key, exports_arrow
from lexrow._layouts import kept
from lexrow._libraries import is_instance, library_of
from lexrow._tables import Flags, bounds_of, flags_of, merge_order, merge_tables, order_of
from lexrow._view import View
from lexrow._word_tables import search_keys, table_of, take_words, words_key

# From this many words a chunk on, a call for each chunk costs less than copying them.
_LARGE_CHUNK = 1 << 15


def argsort(
    words: Any,
    /,
    *,
    descending: bool = False,
    natural: bool = False,
    top: int | None = None,
    context: Context | None = None,
) -> Any:
    """Returns the positions of the words in sorted order, stable in both directions.

    Words compare as unsigned bytes, and text as its UTF-8, which is the order of Python's `sorted`.
    Nulls come last.

    Args:
        words: A collection of str or of bytes; a NumPy, Arrow, pandas or Polars array of strings;
            or a 2D uint8 array of NumPy, PyTorch, CuPy or JAX with a word in each row.
        descending: Puts the largest word first.
        natural: Digits compare as numbers, so that "file2" comes before "file10".
        top: Keeps only this many words, and does not sort the others.
        context: Replaces `default_context`.
    """
    words, positions = _tops_of_chunks(words, descending, natural, top, context)
    order = _order(words_key(table_of(words), not natural), descending, natural, top, context)
    return order if positions is None else positions[order]


def sort(
    words: Any,
    /,
    *,
    descending: bool = False,
    natural: bool = False,
    top: int | None = None,
    context: Context | None = None,
) -> Any:
    """Returns the words in sorted order, as a new table of the same kind. See `argsort`."""
    words, _ = _tops_of_chunks(words, descending, natural, top, context)
    table = table_of(words)
    key = words_key(table, not natural)
    library = key.library
    with library.on_device():
        if key.text is not None or exports_arrow(table) or natural or top is not None:
            return take_words(table, _order(key, descending, natural, top, context), context)
        result = library.empty(table.shape, table.dtype)
        view = library.view(result)
        with library.borrow(context) as native:
            _native.sort(native, key.values.words(), view.address, bool(descending))
        return result


def count_distinct(
    words: Any, /, *, descending: bool = False, context: Context | None = None
) -> tuple[Any, Any]:
    """Returns the distinct words in sorted order, and how often each occurs. See `argsort`."""
    table = table_of(words)
    key = words_key(table)
    if not key.is_plain:
        ranks, first = _ranks(key, descending, context)
        return take_words(table, first, context), np.bincount(ranks)
    library = key.library
    with library.on_device():
        (first, firsts), (counts, tallies) = (library.empty_positions(key.rows) for _ in range(2))
        with library.borrow(context) as native:
            distinct = _native.count_distinct(
                native, key.words(), firsts.array(), tallies.array(), bool(descending)
            )
        return take_words(table, first[:distinct], context), library.copy(counts[:distinct])


def rank(
    words: Any, /, *, descending: bool = False, context: Context | None = None
) -> tuple[Any, Any]:
    """Returns each word's number among the sorted distinct words, and those words.

    That is a dictionary encoding. Nulls share the last number. See `argsort`.
    """
    table = table_of(words)
    key = words_key(table)
    with key.library.on_device():
        ranks, first = _ranks(key, descending, context)
        return ranks, take_words(table, first, context)


def searchsorted(
    sorted_words: Any,
    queries: Any,
    /,
    side: Literal["left", "right"] = "left",
    *,
    sorter: Any = None,
    descending: bool = False,
    natural: bool = False,
    context: Context | None = None,
) -> Any:
    """Returns the place in a sorted table where each query belongs.

    Args:
        sorted_words: Any table that `argsort` takes. That it is sorted is not checked.
        queries: Another such table, or one str or bytes, which gives one int.
        side: In front of the words that equal a query, or behind them.
        sorter: The table's `argsort`, if the table itself is not sorted.
        descending, natural: As they were for the sort.
        context: Replaces `default_context`.
    """
    if side not in ("left", "right"):
        raise ValueError(f"side must be 'left' or 'right', not {side!r}")
    is_one = isinstance(queries, str | bytes)
    table, wanted = table_of(sorted_words), table_of([queries] if is_one else queries)
    key, query_key = search_keys(table, wanted, natural)
    library = key.library
    if query_key.library.place != library.place:
        raise ValueError(
            f"the queries are on {query_key.library.place}, but the words are on {library.place}"
        )
    with library.on_device():
        view = None if sorter is None else _checked_sorter(sorter, key)
    order = None if view is None else view.array()
    words, sought = ([each.column(descending, natural=natural)] for each in (key, query_key))
    places = library.positions(
        query_key.rows,
        context,
        lambda native, found: _native.search(native, words, sought, found, side == "right", order),
    )
    return int(places[0]) if is_one else places


def merge(
    first: Any,
    /,
    *others: Any,
    by: Any = None,
    descending: Flags = False,
    nulls_first: Flags = False,
    natural: bool = False,
    context: Context | None = None,
) -> Any:
    """Merges sorted tables into a new one of the same kind. Ties keep the order of the tables.

    They are tables of words, as for `sort`, or with `by` tables of columns, as for `sort_table`.
    The flags are as they were for the sort. A table that is not sorted is an error.
    """
    if by is not None or frame_of(first):
        if by is None or natural:
            raise TypeError("tables of columns need by, and have no natural order")
        return merge_tables([first, *others], by, descending, nulls_first, context)
    tables = [table_of(words) for words in (first, *others)]
    if len({(exports_arrow(t), isinstance(t, list), library_of(t).place) for t in tables}) > 1:
        raise TypeError("the tables must be of one kind, and on one device")
    if not exports_arrow(tables[0]):  # Arrow's text and bytes may mix, and come back as bytes.
        check_alike(tables)
    (downward,) = flags_of("descending", descending, 1)
    (nulls,) = flags_of("nulls_first", nulls_first, 1)
    with library_of(first).on_device():
        whole = concatenate(tables)
        key = words_key(whole, not natural)
        parts = [
            [key.part(*bounds).column(downward, nulls, natural)]
            for bounds in bounds_of(map(len, tables))
        ]
        return take_words(whole, merge_order(key, parts, context), context)


def _checked_sorter(sorter: Any, key: Key) -> View | None:
    order = key.library.row_major_view(key.library.convert(sorter))
    if tuple(order.shape) != (key.rows,):
        raise ValueError(f"sorter must have the shape ({key.rows},), not {tuple(order.shape)}")
    if key.rows == 0:
        return None
    if not order.type_name.endswith(("int32", "int64")):
        raise TypeError(f"sorter must hold 32- or 64-bit integers, not {order.type_name}")
    return order


def _tops_of_chunks(
    words: Any, descending: bool, natural: bool, top: int | None, context: Context | None
) -> tuple[Any, Any]:
    """Cuts each large Arrow chunk down to its own top, which costs less than joining the chunks.

    Also returns the positions of the words that are left, or None if all are.
    """
    if top is None or not is_instance(words, "pyarrow", "ChunkedArray") or words.num_chunks < 2:
        return words, None
    if len(words) < words.num_chunks * max(_LARGE_CHUNK, 16 * kept(top, len(words))):
        return words, None
    tops, positions = [], []
    for chunk, (start, _) in zip(words.chunks, bounds_of(map(len, words.chunks)), strict=True):
        order = argsort(chunk, descending=descending, natural=natural, top=top, context=context)
        tops.append(take_words(chunk, order, context))
        positions.append(start + order)
    import pyarrow as pa  # It is optional, but the caller has it.

    return pa.chunked_array(tops), np.concatenate(positions)


def _order(
    key: Key, descending: bool, natural: bool, top: int | None, context: Context | None
) -> Any:
    if natural or not key.is_plain:
        return order_of(key, [key.column(descending, natural=natural)], top, context)
    return key.library.positions(
        kept(top, key.rows),
        context,
        lambda native, order: _native.argsort(native, key.words(), order, bool(descending)),
    )


def _ranks(key: Key, descending: bool, context: Context | None) -> tuple[Any, Any]:
    """Also returns where each distinct word first occurs."""
    (ranks, numbers), (first, firsts) = (key.library.empty_positions(key.rows) for _ in range(2))
    with key.library.borrow(context) as native:
        distinct = _native.rank(native, [key.column(descending)], numbers.array(), firsts.array())
    return ranks, first[:distinct]
