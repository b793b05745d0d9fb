"""Sorting tables of strings."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from lexrow._context import Context
from lexrow._libraries import NUMPY, library_of
from lexrow._tables import ListTable, MatrixTable, Table, TextArrayTable


def argsort(words: Any, /, *, descending: bool = False, context: Context | None = None) -> Any:
    """Returns the positions of the words in sorted order, stable in both directions.

    Words compare as unsigned bytes, and text as its UTF-8, which is the order of Python's `sorted`.
    Nulls come last.

    Args:
        words: A list of str or of bytes, a NumPy array of strings, an Arrow array of strings or
            binaries, or a 2D uint8 array of NumPy, PyTorch, CuPy or JAX with a word in each row.
        descending: Puts the largest word first.
        context: Replaces `default_context`.
    """
    with _table_of(words, context) as table:
        return table.argsort(bool(descending), context)


def sort(words: Any, /, *, descending: bool = False, context: Context | None = None) -> Any:
    """Returns the words in sorted order, as a new table of the same kind. See `argsort`."""
    with _table_of(words, context) as table:
        return table.sort(bool(descending), context)


def count_distinct(
    words: Any, /, *, descending: bool = False, context: Context | None = None
) -> tuple[Any, Any]:
    """Returns the distinct words in sorted order, and how often each occurs. See `argsort`."""
    with _table_of(words, context) as table:
        first, counts = table.find_distinct(bool(descending), context)
        return table.take(first), counts


@contextmanager
def _table_of(words: Any, context: Context | None) -> Iterator[Table]:
    library = library_of(words)
    with library.on_device():
        if isinstance(words, list | tuple):
            yield ListTable(words if isinstance(words, list) else list(words))
        elif hasattr(words, "__arrow_c_array__") or hasattr(words, "__arrow_c_stream__"):
            from lexrow._arrow import ArrowTable

            yield ArrowTable(words, context)
        elif library is NUMPY and not isinstance(words, np.ndarray):
            raise TypeError(f"expected a list or an array of words, not {type(words).__name__}")
        else:
            words = library.convert(words)
            kind = words.dtype.kind if library is NUMPY and words.ndim == 1 else None
            if kind in ("O", "T", "U"):
                yield TextArrayTable(words)
            elif kind == "S" or words.ndim == 2:
                yield MatrixTable(words, library)
            else:
                raise TypeError(
                    "expected a 1D array of strings or a 2D array of uint8, "
                    f"not a {words.ndim}D array of {words.dtype}"
                )
