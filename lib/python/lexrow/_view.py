"""Where an array's numbers lie, and how the native module is told."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from lexrow import _native

_TYPES = {**_native.Type.__members__, "bool": _native.Type.uint8}
_DLPACK_CODES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_DLPACK_BOOL = 6


class View(NamedTuple):
    """The native objects made from a view are valid for as long as the view lives."""

    owner: object
    address: int
    type_name: str
    item_size: int
    shape: Sequence[int]
    strides: Sequence[int]  # In bytes.
    memory: _native.Memory
    native_byte_order: bool = True

    @classmethod
    def of_dlpack(cls, array: Any, stream: int | None, memory: _native.Memory) -> "View":
        try:
            # A producer may otherwise export a copy, and what was written to that would be lost.
            capsule = array.__dlpack__(stream=stream, max_version=(1, 0), copy=False)
        except TypeError:  # It is older than these arguments, and never copies.
            capsule = array.__dlpack__(stream=stream)
        address, code, size, shape, strides = _native.read_dlpack(capsule)
        kind = _DLPACK_CODES.get(code, f"DLPack code {code}, bits ")
        name = "bool" if code == _DLPACK_BOOL else f"{kind}{8 * size}"
        return cls(capsule, address, name, size, shape, strides, memory)

    def row_stride(self) -> int | None:
        """The items from one row to the next, if the last axis is dense and the others make up
        evenly spaced rows. Only then can the native module use the array where it is. The rows may
        overlap, as sliding windows do."""
        columns = self.shape[-1]
        if 0 in self.shape:
            return columns
        if not self.native_byte_order or (columns > 1 and self.strides[-1] != self.item_size):
            return None
        stride, rows = columns * self.item_size, 1
        for length, step in zip(self.shape[-2::-1], self.strides[-2::-1], strict=True):
            if length == 1:
                continue
            if rows == 1 and step > 0 and step % self.item_size == 0:
                stride = step
            elif step != stride * rows:
                return None
            rows *= length
        return stride // self.item_size

    def is_dense(self) -> bool:
        return self.row_stride() == self.shape[-1]

    def is_same(self, other: "View") -> bool:
        return self[1:] == other[1:]

    def may_overlap(self, other: "View") -> bool:
        (begin, end), (other_begin, other_end) = self._bounds(), other._bounds()
        return begin < other_end and other_begin < end

    def part(self, start: int, stop: int) -> "View":
        """A range of the first axis."""
        address = self.address + start * self.strides[0]
        return self._replace(address=address, shape=(stop - start, *self.shape[1:]))

    def holds_numbers(self) -> bool:
        return self.type_name in _TYPES

    def numbers(self) -> _native.Numbers:
        return _native.Numbers(self.array(), self.shape[0], self.memory)

    def array(self) -> _native.Array:
        return self._array(math.prod(self.shape))

    def matrix(self) -> _native.Matrix:
        rows, columns, stride = self._rows()
        values = self._array(max(rows - 1, 0) * stride + columns)
        return _native.Matrix(values, rows, columns, stride, self.memory)

    def words(self) -> _native.Words:
        return _native.Words(self.address, *self._rows(), self.memory)

    def _array(self, size: int) -> _native.Array:
        if not self.holds_numbers():
            raise TypeError(f"expected integers or floats of up to 64 bits, not {self.type_name}")
        return _native.Array(self.address, _TYPES[self.type_name], size)

    def _rows(self) -> tuple[int, int, int]:
        stride = self.row_stride()
        if stride is None:
            raise ValueError("the array must have a row-major layout")
        return math.prod(self.shape[:-1]), self.shape[-1], stride

    def _bounds(self) -> tuple[int, int]:
        begin, end = self.address, self.address + self.item_size
        for length, step in zip(self.shape, self.strides, strict=True):
            begin += min(0, (length - 1) * step)
            end += max(0, (length - 1) * step)
        return begin, end
