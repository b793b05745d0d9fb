"""What all calls on tables and columns start from: the data, its keys, and their order."""

from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from lexrow import _native
from lexrow._context import Context
from lexrow._frames import Frame, Single, naming
from lexrow._keys import Key, Order, key_of
from lexrow._libraries import library_of

Flags = bool | Sequence[bool]


class Keyed:
    """A table or a single column, and how its rows compare."""

    def __init__(
        self,
        frame: Frame,
        by: Any,
        descending: Flags = False,
        nulls_first: Flags | None = False,
        natural: Flags = False,
        fold_case: Flags = False,
    ) -> None:
        if isinstance(frame, Single) and by is not None:
            raise TypeError(f"by names the columns of a table, not {type(frame.table).__name__}")
        self.frame = frame
        self.names = list_names(frame.names() if by is None else by, frame.name_counts)
        self.check_columns(self.names)
        self.columns = list(map(frame.column, self.names))
        self.library = library_of(self.columns[0])
        self._nulls_are_placed = nulls_first is not None
        nulls = flags_of("nulls_first", False if nulls_first is None else nulls_first, len(self))
        self.orders = list(
            map(
                Order,
                flags_of("descending", descending, len(self)),
                nulls,
                nulls,  # NumPy and pandas spell a missing float as NaN.
                flags_of("natural", natural, len(self)),
                flags_of("fold_case", fold_case, len(self)),
            )
        )

    def __len__(self) -> int:
        """The number of keys."""
        return len(self.names)

    def check_columns(self, placed: Sequence[Any]) -> None:
        """Only a dict can hold columns that do not fit together. Those in `placed` must lie on the
        device of the first key."""
        if type(self.frame) is not Frame:
            return
        first, columns = self.names[0], self.frame.table
        for name, column in [(first, self.frame.column(first)), *columns.items()]:
            is_sized = hasattr(column, "__len__") and getattr(column, "ndim", 1) > 0
            if not is_sized or isinstance(column, str | bytes):
                raise TypeError(
                    f"column {name!r} is a single {type(column).__name__}, not an array"
                )
            if len(column) != len(columns[first]):
                rows = f"{len(column)} rows, but {first!r} has {len(columns[first])}"
                raise ValueError(f"column {name!r} has {rows}")
        wanted = library_of(columns[first]).place
        for name in placed:
            if (place := library_of(self.frame.column(name)).place) != wanted:
                raise ValueError(f"column {name!r} is on {place}, but {first!r} is on {wanted}")

    def keys(self) -> list[Key]:
        keys = []
        for name, column, order in zip(self.names, self.columns, self.orders, strict=True):
            with naming(name):
                keys.append(key_of(column, padded=not order.natural))
        return keys

    def native(self, keys: Sequence[Key]) -> list[_native.Column]:
        """Valid while the keys live."""
        return list(map(Key.column, keys, self.orders))

    def take(self, positions: Any, context: Context | None) -> Any:
        self.check_columns(self.frame.names())
        with self.library.on_device():
            return self.frame.take(positions, context)

    def take_keys(self, positions: Any, context: Context | None) -> Any:
        keys = type(self.frame)(self.frame.select(list(dict.fromkeys(self.names))))
        with self.library.on_device():
            return keys.take(positions, context)

    def place_missing_values(
        self, tables: Sequence[Sequence[Key]], sorter: _native.Array | None, context: Context | None
    ) -> bool:
        """Sets the order to the one in which all the tables are sorted, and returns False if there
        is none. Libraries differ in where they put nulls, and Polars counts NaN as the largest
        number. Tables that can have neither are not read."""
        if not any(key.may_lack_values for keys in tables for key in keys):
            return True
        choices = [self.orders]
        if not self._nulls_are_placed:
            choices.append([o._replace(nulls_first=True, nan_first=True) for o in self.orders])
        choices += [[o._replace(nan_first=o.descending) for o in orders] for orders in choices]
        with self.library.borrow(context) as native:
            for orders in dict.fromkeys(map(tuple, choices)):
                columns = (list(map(Key.column, keys, orders)) for keys in tables)
                if all(_native.is_sorted(native, table, sorter) for table in columns):
                    self.orders = list(orders)
                    return True
        return False


def flags_of(name: str, flags: Flags, count: int) -> list[bool]:
    if isinstance(flags, bool):
        return [flags] * count
    given = np.asarray(flags)
    if given.dtype.kind in "SU":  # "ascending" would count as true.
        raise TypeError(f"{name} takes True or False, not {flags!r}")
    listed = [bool(flags)] * count if given.ndim == 0 else list(map(bool, given))
    if len(listed) != count:
        raise ValueError(f"{name} has {len(listed)} values, but there are {count} keys")
    return listed


def list_names(by: Any, names: Container[Any]) -> list[Any]:
    """A tuple may be one name, as under a pandas MultiIndex."""
    is_list = by not in names if isinstance(by, tuple) else isinstance(by, list) or np.ndim(by) > 0
    listed = list(by) if is_list else [by]
    if not listed:
        raise ValueError("by names no column")
    return listed
