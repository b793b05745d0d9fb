"""Dates, and integers with nulls, as plain integers that the sorts of rows order the same way.

NumPy would turn integers with nulls into floats, which tell large ones apart no more. No conversion
here changes a value.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexrow._frames import frame_of
from lexrow._keys import key_of, objects_of
from lexrow._layouts import claim_output
from lexrow._libraries import (
    NUMPY,
    exports_arrow,
    is_arrow_array,
    is_instance,
    is_pandas_array,
    library_of,
    other_library,
)

_LARGEST_EXACT = 2**53
_MIXED_TIMES = "dates or time spans stand beside values of another kind"
_WOULD_ROUND = "integers beyond 2**53 stand beside floats or integers of the other sign"


@dataclass(frozen=True)
class Coded:
    """`keys` has the values, or their places in `distinct`, and `missing_key` for a missing one."""

    keys: NDArray[Any]
    dtype: np.dtype[Any]  # Of a result.
    missing_key: int | None = None
    distinct: NDArray[Any] | None = None

    def decode(self, keys: NDArray[Any], out: Any, padding: NDArray[np.bool_] | None = None) -> Any:
        """Entries where `padding` is set hold no key, and come back as 0."""
        values = keys if self.distinct is None else self.distinct.take(keys, mode="clip")
        result: Any = values.astype(self.dtype, copy=False)
        if self.missing_key is not None and self.dtype.kind in "iu":
            if out is not None:
                raise TypeError("out cannot hold both nulls and integers beyond 2**53")
            result = np.ma.array(result, mask=keys == self.missing_key)
        elif self.missing_key is not None:
            missing = np.array(None).astype(self.dtype)  # NaN, NaT or None.
            result[keys == self.missing_key] = missing
        if padding is not None:
            result[padding] = np.zeros((), self.dtype)
        if out is None:
            return result
        claim_output(NUMPY, out, result.shape, result.dtype)
        out[...] = result
        return out


def encode(array: Any, descending: bool, nan_first: bool) -> Coded | None:
    """None for an array that can be sorted as its library has it."""
    if isinstance(array, np.ndarray) and (array.dtype.kind not in "Mm" or np.ma.isMA(array)):
        return None
    if other_library(array):
        return None
    missing_high = bool(descending) == bool(nan_first)
    is_list = isinstance(array, list | tuple)
    columns = [] if is_list else frame_of(array).columns()
    for column in filter(is_arrow_array, columns):
        from lexrow._arrow import check_order

        check_order(column.type)
    if any(map(_is_ordered, columns)):
        return _encode_categories(columns, np.shape(array), missing_high)
    plain = np.asarray(array)
    if plain.dtype.kind in "Mm":
        plain = _exact_times(array, columns, plain)
        return _with_sentinel(plain.astype(np.int64), np.isnat(plain), plain.dtype, missing_high)
    if is_instance(array, "polars", "DataFrame") and any(t.is_temporal() for t in array.dtypes):
        raise TypeError(_MIXED_TIMES)  # Polars hands them over as plain numbers.
    if is_list and plain.dtype.kind == "f":
        _refuse_rounding(array, plain)
    if is_list or plain.dtype.kind not in "fO":
        return Coded(plain, plain.dtype)
    if plain.dtype.kind == "O" and columns and all(map(_has_pandas_numbers, columns)):
        plain = array.to_numpy(np.float64, na_value=np.nan)
    if plain.dtype.kind == "O" and set(map(type, plain.flat)) == {bool, type(None)}:
        plain = plain.astype(np.float64)  # Arrow's and Polars' booleans with nulls.
    if plain.dtype.kind == "O":
        return Coded(plain, plain.dtype)
    return _encode_exactly(columns, plain, missing_high)


def cast_exactly(values: Any, dtype: Any) -> Any:
    """The array of any library in another type, or None if that would change a value."""
    if values.dtype == dtype:
        return values
    library = library_of(values)
    with np.errstate(all="ignore"), suppress(OverflowError):
        cast = library.cast(values, dtype)
        same = (library.cast(cast, values.dtype) == values) | ((cast != cast) & (values != values))
        if getattr(dtype, "kind", "") != "M":  # Signed and unsigned integers wrap there and back.
            same &= (cast < 0) == (values < 0)
        if same.all():
            return cast
    return None


def in_one_unit(parts: Sequence[Any]) -> list[Any]:
    """Dates or time spans, in the finest of their units that holds them all."""
    units = {part.dtype for part in parts}
    for unit in sorted(units, key=lambda unit: -sum(np.can_cast(u, unit) for u in units)):
        cast = [cast_exactly(part, unit) for part in parts]
        if all(part is not None for part in cast):
            return cast
    raise TypeError(f"no one unit holds all the values: {', '.join(sorted(map(str, units)))}")


def _is_ordered(column: Any) -> bool:
    kind = column.type if is_arrow_array(column) else getattr(column, "dtype", None)
    return bool(getattr(kind, "ordered", False)) or is_instance(kind, "polars", "Enum")


def _encode_categories(columns: list[Any], shape: tuple[int, ...], missing_high: bool) -> Coded:
    keys = list(map(key_of, columns))
    orders = [None if key.categories is None else objects_of(key.categories) for key in keys]
    if any(order != orders[0] for order in orders):
        raise TypeError("ordered categories stand beside values of another order")
    codes = np.stack([key.values.owner for key in keys], -1).reshape(shape)
    categories = np.asarray(keys[0].categories)
    missing = codes < 0
    if not missing.any():
        return Coded(codes, categories.dtype, None, categories)
    codes[missing] = key = len(categories) if missing_high else -1
    return Coded(codes, categories.dtype, key, categories if len(categories) else None)


def _leaves(nested: Any) -> Iterator[NDArray[Any]]:
    for item in nested:
        yield from _leaves(item) if isinstance(item, list | tuple) else [np.asarray(item)]


def _exact_times(array: Any, columns: list[Any], times: NDArray[Any]) -> NDArray[Any]:
    """`times` is as NumPy converts them: to the finest unit, in which distant dates overflow."""
    parts = [np.asarray(column) for column in columns] or list(_leaves(array))
    if all(part.dtype == times.dtype for part in parts):
        return times
    if any(part.dtype.kind != times.dtype.kind for part in parts):
        raise TypeError(_MIXED_TIMES)
    parts = in_one_unit(parts)
    joined = np.stack(parts, -1) if columns else np.concatenate([part.ravel() for part in parts])
    return joined.reshape(times.shape)


def _refuse_rounding(nested: Any, floats: NDArray[Any]) -> None:
    if (np.abs(floats) >= np.float64(_LARGEST_EXACT)).any():
        integers = (part for part in _leaves(nested) if part.dtype.kind in "iu")
        if any(cast_exactly(part, floats.dtype) is None for part in integers):
            raise TypeError(_WOULD_ROUND)


def _has_pandas_numbers(column: Any) -> bool:
    return is_pandas_array(column) and column.dtype.kind in "biuf"


def _encode_exactly(columns: list[Any], floats: NDArray[Any], missing_high: bool) -> Coded:
    """`floats` is the columns as NumPy converts them, which may have rounded their integers."""
    parts = [_integers_of(column) for column in columns]
    integers = [part for part in parts if part is not None]
    if not any(max(int(p.max()), -int(p.min())) > _LARGEST_EXACT for p in integers if p.size):
        return Coded(floats, floats.dtype)
    if len(integers) < len(parts) or np.result_type(*integers).kind == "f":
        raise TypeError(_WOULD_ROUND)
    values = np.stack(integers, -1).reshape(floats.shape)
    return _with_sentinel(values, np.isnan(floats), values.dtype, missing_high)


def _integers_of(column: Any) -> NDArray[Any] | None:
    """With 0 for a null. None if the column holds something else."""
    if _has_pandas_numbers(column):
        kind = column.dtype.kind
        return None if kind == "f" else column.to_numpy("u8" if kind == "u" else "i8", na_value=0)
    if is_instance(column, "polars", "Series") and not column.dtype.is_nested():
        return np.asarray(column.fill_null(0)) if column.dtype.is_integer() else None
    if exports_arrow(column) or is_pandas_array(column):
        from lexrow._arrow import integers_of

        return integers_of(column)
    return None


def _with_sentinel(
    values: NDArray[Any], missing: NDArray[np.bool_], dtype: np.dtype[Any], missing_high: bool
) -> Coded:
    """Changes `values`."""
    if not missing.any():
        return Coded(values, dtype)
    distinct = None
    limits = np.iinfo(values.dtype)
    if ((values == (limits.max if missing_high else limits.min)) & ~missing).any():
        distinct, values = np.unique(values, return_inverse=True)
        values, limits = values.reshape(missing.shape), np.iinfo(values.dtype)
    values[missing] = key = limits.max if missing_high else limits.min
    return Coded(values, dtype, key, distinct)
