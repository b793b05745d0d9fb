"""lexrow beside NumPy, PyArrow, Polars, DuckDB and StringZilla, in milliseconds.

    python tools/bench/python/on_host.py [arrow] [list] [numpy] [rows]

Everyone starts from the same object, so conversions to a library's own form are timed. A peer may
leave its result in its own form. The words are those of Debian's wpolish.
"""

import sys
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import stringzilla as sz
from race import race

import lexrow

COUNT = 1_000_000
RNG = np.random.default_rng(1)


def polish_words(count: int = COUNT) -> Any:
    words = pa.array(Path("/usr/share/dict/polish").read_text("utf-8").splitlines())
    return words.take(RNG.permutation(len(words))[:count])


def as_list(result: Any) -> list[Any]:
    if isinstance(result, sz.Strs):
        return [str(word) for word in result]
    if isinstance(result, pa.Array | pa.ChunkedArray):
        return list(result.to_pylist())
    return list(result.tolist() if isinstance(result, np.ndarray) else result)


def query(words: Any, sql: str) -> list[Any]:
    return list(duckdb.from_arrow(pa.table({"w": words})).query("t", sql).to_arrow_table().columns)


def time_arrow() -> None:
    words = polish_words()
    expected = sorted(words.to_pylist())
    numbered = "select i from (select w, row_number() over () - 1 as i from t) order by w"
    race(
        "`argsort`, Arrow",
        {
            "lexrow": lambda: lexrow.argsort(words),
            "PyArrow": lambda: pc.sort_indices(words),
            "Polars": lambda: pl.Series(words).arg_sort(),
            "DuckDB": lambda: query(words, numbered)[0],
            "StringZilla": lambda: sz.Strs(words).argsort(),
        },
        lambda order: words.take(as_list(order)).to_pylist() == expected,
    )
    race(
        "`sort`, Arrow",
        {
            "lexrow": lambda: lexrow.sort(words),
            "PyArrow": lambda: words.sort(),
            "Polars": lambda: pl.Series(words).sort(),
            "DuckDB": lambda: query(words, "select w from t order by w")[0],
            "StringZilla": lambda: sz.Strs(words).sorted(),
        },
        lambda result: as_list(result) == expected,
    )

    draws = words.take(RNG.zipf(1.1, COUNT) % COUNT)

    def with_arrow() -> Any:
        return draws.value_counts().sort(by="values").flatten()

    tally = [as_list(column) for column in with_arrow()]
    race(
        "`count_distinct`, Arrow",
        {
            "lexrow": lambda: lexrow.count_distinct(draws),
            "PyArrow": with_arrow,
            "Polars": lambda: pl.Series("w", draws).value_counts().sort("w").get_columns(),
            "DuckDB": lambda: query(draws, "select w, count(*) from t group by w order by w"),
        },
        lambda result: [as_list(column) for column in result] == tally,
    )


def time_list() -> None:
    # Python caches a str's UTF-8 for some of the peers, which spares them that work after one run.
    words = polish_words().to_pylist()
    expected = sorted(words)
    race(
        "`sort`, list of `str`",
        {
            "lexrow": lambda: lexrow.sort(words),
            "`sorted`": lambda: sorted(words),
            "Polars": lambda: pl.Series(words).sort(),
            "DuckDB": lambda: query(pa.array(words), "select w from t order by w")[0],
            "StringZilla": lambda: sz.Strs(words).sorted(),
        },
        lambda result: as_list(result) == expected,
    )


def time_numpy() -> None:
    words = RNG.integers(ord("a"), ord("z") + 1, (COUNT, 32), np.uint8).view("S32")[:, 0]
    expected = sorted(words.tolist())
    race(
        "`sort`, NumPy `S32`",
        {
            "lexrow": lambda: lexrow.sort(words),
            "NumPy": lambda: np.sort(words),
            "Polars": lambda: pl.Series(pa.array(words)).sort(),
            "DuckDB": lambda: query(pa.array(words), "select w from t order by w")[0],
        },
        lambda result: as_list(result) == expected,
    )


def time_matrix(rows: int, columns: int, dtype: type[Any], axis: int = -1) -> None:
    matrix = RNG.random((rows, columns), dtype)
    job = f"{rows:,} by {columns:,} {matrix.dtype}" + (", `axis=0`" if axis == 0 else "")
    order = np.argsort(matrix, axis, stable=True)
    expected = np.take_along_axis(matrix, order, axis)
    race(
        f"`sort_rows`, {job}",
        {"lexrow": lambda: lexrow.sort_rows(matrix, axis), "NumPy": lambda: np.sort(matrix, axis)},
        lambda result: np.array_equal(result, expected),
    )
    race(
        f"`argsort_rows`, {job}",
        {
            "lexrow": lambda: lexrow.argsort_rows(matrix, axis),
            "NumPy (not stable)": lambda: np.argsort(matrix, axis),
        },
        lambda result: np.array_equal(np.take_along_axis(matrix, result, axis), expected),
    )


def time_rows() -> None:
    time_matrix(100_000, 100, np.float32)
    time_matrix(30_000, 200, np.float64)
    time_matrix(10_000, 1024, np.float32)
    time_matrix(100, 100_000, np.float32, axis=0)
    time_matrix(100, 100, np.float32)


if __name__ == "__main__":
    parts = {"arrow": time_arrow, "list": time_list, "numpy": time_numpy, "rows": time_rows}
    for name in sys.argv[1:] or parts:
        parts[name]()
