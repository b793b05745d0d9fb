"""The kinds of table of words that the calls accept."""

import importlib.util
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from lexrow import _gather
from lexrow._context import Context
from lexrow._keys import Key, exports_arrow, is_pandas_array, key_of, list_key
from lexrow._libraries import NUMPY, other_library


def table_of(words: Any) -> Any:
    """The words as a list, an Arrow array or an array of a library: the kind of the results."""
    if isinstance(words, list):
        return words
    if is_pandas_array(words) and importlib.util.find_spec("pyarrow") is None:
        return np.asarray(words, object)
    if exports_arrow(words) or is_pandas_array(words):
        from lexrow import _arrow

        return _arrow.words_of(words)
    is_numpy = other_library(words) is None
    if is_numpy and not isinstance(words, np.ndarray):
        if isinstance(words, str | bytes | Mapping) or not isinstance(words, Collection):
            raise TypeError(f"expected a list or an array of words, not {type(words).__name__}")
        return list(words)
    words = NUMPY.convert(words) if is_numpy else words
    holds_strings = words.ndim == 1 and is_numpy and words.dtype.kind in "OSTU"
    if not holds_strings and (words.ndim != 2 or "uint8" not in str(words.dtype)):
        raise TypeError(
            f"expected a 1D array of strings or a 2D array of uint8, not a {words.ndim}D array of "
            f"{words.dtype}; sort_rows and argsort_rows sort numbers"
        )
    return words


def words_key(table: Any, padded: bool = True) -> Key:
    """Unless `padded`, the zeros that fill NumPy's type S are no part of the words."""
    if isinstance(table, list):
        return list_key(table)
    if isinstance(table, np.ndarray) and table.dtype.kind in ("OTU" if padded else "OSTU"):
        # A StringDType may have any object for its missing value.
        marker = getattr(table.dtype, "na_object", None)
        words = table.tolist()
        if marker is not None and not isinstance(marker, str):
            words = [None if word is marker else word for word in words]
        return list_key(words)
    return key_of(table)


def take_words(table: Any, positions: Any, context: Context | None) -> Any:
    taken = _gather.take(table, positions, context)
    if not exports_arrow(taken):
        return taken
    from lexrow import _arrow

    return _arrow.decoded(taken)


def search_keys(table: Any, queries: Any, natural: bool) -> tuple[Key, Key]:
    """Words of type S compare as they lie only with queries that are padded to their width."""
    if _is_padded(table) and not natural:
        fitted = queries
        if isinstance(queries, list) and all(isinstance(word, str | bytes) for word in queries):
            words = [w.encode(errors="surrogatepass") if isinstance(w, str) else w for w in queries]
            if not any(word.endswith(b"\0") for word in words):
                fitted = np.array(words, "S")
        if _is_padded(fitted):
            wider = np.result_type(table, fitted)
            return key_of(table.astype(wider, copy=False)), key_of(fitted.astype(wider, copy=False))
    return words_key(table, padded=False), words_key(queries, padded=False)


def _is_padded(table: Any) -> bool:
    return isinstance(table, np.ndarray) and table.dtype.kind == "S"
