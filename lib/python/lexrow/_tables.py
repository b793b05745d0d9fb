"""The kinds of string table, each as a native table and a way to pick words out of it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexrow import _native
from lexrow._context import Context
from lexrow._libraries import NUMPY, Library


class Table:
    """Keeps alive the memory that `native` points to."""

    library: Library = NUMPY
    native: _native.Words | _native.Strings
    count: int

    def take(self, positions: Any) -> Any:
        raise NotImplementedError

    def argsort(self, descending: bool, context: Context | None) -> Any:
        order = self.library.empty((self.count,), self.library.index_type)
        view = self.library.view(order)
        with self.library.borrow(context) as native:
            _native.argsort(native, self.native, view.array(), descending)
        return order

    def sort(self, descending: bool, context: Context | None) -> Any:
        return self.take(self.argsort(descending, context))

    def find_distinct(self, descending: bool, context: Context | None) -> tuple[Any, Any]:
        """Where each distinct word first occurs, and how often it does."""
        library = self.library
        first, counts = (library.empty((self.count,), library.index_type) for _ in range(2))
        views = library.view(first), library.view(counts)
        with library.borrow(context) as native:
            distinct = _native.count_distinct(
                native, self.native, views[0].array(), views[1].array(), descending
            )
        return first[:distinct], library.copy(counts[:distinct])


class MatrixTable(Table):
    """Words of one width: a 2D uint8 array of any library, or a 1D NumPy array of type S."""

    native: _native.Words

    def __init__(self, words: Any, library: Library) -> None:
        self.library, self._words, self.count = library, words, len(words)
        matrix = words[:, None].view(np.uint8) if words.ndim == 1 else words
        self._view = library.view(matrix)
        if self._view.type_name != "uint8":
            raise TypeError(f"a matrix of words must hold uint8, not {self._view.type_name}")
        if self._view.row_stride() is None:
            self._view = library.view(library.copy(matrix))
        self.native = self._view.words()

    def take(self, positions: Any) -> Any:
        return self._words[positions]

    def sort(self, descending: bool, context: Context | None) -> Any:
        result = self.library.empty(self._words.shape, self._words.dtype)
        view = self.library.view(result)
        with self.library.borrow(context) as native:
            _native.sort(native, self.native, view.address, descending)
        return result


class ListTable(Table):
    """A list of str or of bytes. A result holds the same objects."""

    def __init__(self, words: list[Any]) -> None:
        self._words = words
        self._bytes, self._offsets = pack(words)
        self.count = len(self._offsets) - 1
        offsets = NUMPY.view(self._offsets).array()
        self.native = _native.Strings(self._bytes.ctypes.data, offsets, self.count)

    def take(self, positions: Any) -> Any:
        return _native.take(self._words, positions)


class TextArrayTable(ListTable):
    """A 1D NumPy array of str, or of str or bytes objects."""

    def __init__(self, words: NDArray[Any]) -> None:
        super().__init__(words.tolist())
        self._array = words

    def take(self, positions: Any) -> Any:
        return self._array[positions]


def pack(words: list[Any]) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The bytes and the offsets of Arrow's layout."""
    offsets = np.empty(len(words) + 1, np.int64)
    return np.frombuffer(_native.pack(words, offsets), np.uint8), offsets
