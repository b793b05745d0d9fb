"""Many look-ups in one table."""

from collections.abc import Callable
from typing import Any, Literal

from lexrow import _native
from lexrow._context import Context
from lexrow._frames import Single, column_of, open_frame
from lexrow._keyed import Flags, Keyed
from lexrow._queries import Target, compare_with_table, encode_word
from lexrow._tables import is_right

_Call = Callable[..., None]


class Index:
    """A column or a table that is checked and ordered once, for any number of look-ups.

    Answers are places in the sorted table, and `order[place]` is the position of that row. The
    index reads arrays where they lie, so they must not change. Any number of threads may use it.

    The data may be sorted or not. The arguments are those of `argsort`, and queries are as for
    `searchsorted`.
    """

    order: Any
    """The table's `argsort`. The index reads it, so it must not change."""

    def __init__(
        self,
        data: Any,
        /,
        by: Any = None,
        *,
        descending: Flags = False,
        nulls_first: Flags = False,
        natural: Flags = False,
        fold_case: Flags = False,
        context: Context | None = None,
    ) -> None:
        table = Keyed(open_frame(data), by, descending, nulls_first, natural, fold_case)
        self._table, self._context = table, context
        self._targets = [
            Target(name, column, padded=False)
            for name, column in zip(table.names, table.columns, strict=True)
        ]
        self._keys = [target.key for target in self._targets]
        library, first = table.library, self._keys[0]
        with library.on_device():
            self.order = library.empty((first.rows,), library.index_type)
            self._order = library.view(self.order)
            with library.borrow(context) as native:
                self._native = _native.Index(native, table.native(self._keys), self._order.array())
        self._starts_with_words = first.holds_words and library.gpu is None
        self._holds_words = self._starts_with_words and len(table) == 1

    def __len__(self) -> int:
        return self._keys[0].rows

    def __contains__(self, query: Any) -> bool:
        is_row = isinstance(query, list | tuple) and isinstance(self._table.frame, Single)
        found = self.contains([query] if is_row else query)
        return bool(found[0] if is_row else found)

    def searchsorted(self, queries: Any, /, side: Literal["left", "right"] = "left") -> Any:
        """Returns the place where each query belongs: in front of equal rows, or behind them."""
        right = is_right(side)
        if self._holds_words and isinstance(queries, str | bytes):
            return self._native.find_word(encode_word(queries))[right]

        def on_copy(native: _native.Context, table: Any, *rest: Any) -> None:
            _native.search(native, table, self._order.array(), *rest)

        index_type = self._table.library.index_type
        return self._look_up(queries, index_type, self._native.search, on_copy, right)

    def contains(self, queries: Any, /) -> Any:
        """Returns for each query whether a row equals it. One query gives one bool."""
        if self._holds_words and isinstance(queries, str | bytes):
            begin, end = self._native.find_word(encode_word(queries))
            return begin < end
        flag_type = self._table.library.flag_type
        return self._look_up(queries, flag_type, self._native.contains, _native.contains)

    def prefix_range(self, prefixes: Any, /) -> tuple[Any, Any]:
        """Returns where the rows whose first key starts with a prefix begin and end.

        One str or bytes gives two ints, and a column of them two arrays.
        """
        if self._starts_with_words and isinstance(prefixes, str | bytes):
            return self._native.find_prefix(encode_word(prefixes))
        if not self._keys[0].holds_words:
            raise TypeError("a prefix needs an index whose first key holds words")
        column = [prefixes] if isinstance(prefixes, str | bytes) else column_of(prefixes)
        key = self._targets[0].fit(column, needs_places=True)
        if key is None:
            raise TypeError("the prefixes must be words")
        library, sought = self._table.library, key.column(self._table.orders[0])
        begins, ends = library.fill(
            self._context, self._native.prefix_range, [sought], key.rows, *[library.index_type] * 2
        )
        return begins, ends

    def _look_up(self, queries: Any, dtype: Any, call: _Call, on_copy: _Call, *flags: bool) -> Any:
        """`on_copy` serves queries that need a wider type than a key's, and so a copy of it."""
        table = self._table
        needs_places = dtype is table.library.index_type
        keys, sought, is_one = compare_with_table(self._targets, table, queries, needs_places)
        arguments = [table.native(sought), *flags]
        if any(key is not own for key, own in zip(keys, self._keys, strict=True)):
            call, arguments = on_copy, [table.native(keys), *arguments]
        (result,) = table.library.fill(self._context, call, arguments, sought[0].rows, dtype)
        return result[0].item() if is_one else result
