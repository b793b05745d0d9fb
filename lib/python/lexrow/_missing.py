"""Dates, and integers with nulls, as plain integers that the sorts of rows order the same way.

NumPy would turn integers with nulls into floats, which tell large ones apart no more.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexrow._frames import frame_of
from lexrow._keys import exports_arrow, is_pandas_array
from lexrow._layouts import claim_output
from lexrow._libraries import NUMPY, is_instance, other_library

_LARGEST_EXACT = 2**53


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
            result[keys == self.missing_key] = np.nan if self.dtype.kind == "f" else "NaT"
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
    plain = np.asarray(array)
    if plain.dtype.kind in "Mm":
        return _with_sentinel(plain.astype(np.int64), np.isnat(plain), plain.dtype, missing_high)
    if plain.dtype.kind not in "fO":
        return Coded(plain, plain.dtype)
    frame = frame_of(array)
    columns = [array] if frame is None else frame.columns()
    if plain.dtype.kind == "O" and columns and all(map(_has_pandas_numbers, columns)):
        plain = array.to_numpy(np.float64, na_value=np.nan)
    if plain.dtype.kind == "O" and set(map(type, plain.flat)) == {bool, type(None)}:
        plain = plain.astype(np.float64)  # Arrow's and Polars' booleans with nulls.
    if plain.dtype.kind == "O":
        return Coded(plain, plain.dtype)
    return _encode_exactly(columns, plain, missing_high)


def _has_pandas_numbers(column: Any) -> bool:
    return is_pandas_array(column) and column.dtype.kind in "biuf"


def _encode_exactly(columns: list[Any], floats: NDArray[Any], missing_high: bool) -> Coded:
    """`floats` is the columns as NumPy converts them, which may have rounded their integers."""
    parts = [_integers_of(column) for column in columns]
    integers = [part for part in parts if part is not None]
    if not any(max(int(p.max()), -int(p.min())) > _LARGEST_EXACT for p in integers if p.size):
        return Coded(floats, floats.dtype)
    if len(integers) < len(parts) or np.result_type(*integers).kind == "f":
        raise TypeError("integers beyond 2**53 stand beside floats or integers of the other sign")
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
