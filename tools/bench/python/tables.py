"""Columns, rank, membership and search beside Polars, DuckDB, PyArrow and pandas, in milliseconds.

    python tools/bench/python/tables.py [columns] [rank] [members] [search] [order]

Everyone starts from its own form of the same data, which is made beforehand. The words to search
are those of Debian's wpolish.
"""

import sys
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from race import race

import lexrow

ROWS = 2_000_000
RNG = np.random.default_rng(1)


def letters(count: int, width: int, alphabet: bytes = b"abcdefghijklmnopqrstuvwxyz") -> Any:
    matrix = RNG.choice(np.frombuffer(alphabet, np.uint8), (count, width))
    return pa.array(matrix.view(f"S{width}")[:, 0]).cast(pa.string())


def zipf(vocabulary: Any, count: int = ROWS) -> Any:
    weights = 1 / np.arange(1, len(vocabulary) + 1)
    return vocabulary.take(RNG.choice(len(vocabulary), count, p=weights / weights.sum()))


def urls(count: int = ROWS) -> Any:
    """Zipf hosts and folders, and a random page."""
    hosts, folders = zipf(letters(10_000, 9), count), zipf(letters(1000, 7), count)
    parts = "https://www.", hosts, ".com/", folders, "/", letters(count, 12), ".html"
    return pc.binary_join_element_wise(*parts, "")


def uuids() -> Any:
    groups = [letters(ROWS, width, b"0123456789abcdef") for width in (8, 4, 4, 4, 12)]
    return pc.binary_join_element_wise(*groups, "-")


def with_nulls(values: Any) -> Any:
    return pc.if_else(RNG.random(ROWS) < 0.05, None, values)


def time_columns() -> None:
    columns = {
        "city": with_nulls(zipf(letters(5000, 10))),
        "day": with_nulls(pa.array(RNG.integers(18_000, 20_000, ROWS, np.int32), pa.date32())),
        "price": with_nulls(pa.array(RNG.random(ROWS).round(4))),
    }
    table = pa.table({**columns, "row": np.arange(ROWS), "url": urls()})
    frame, by, descending = pl.DataFrame(table), list(columns), [False, False, True]
    keys = [("city", "ascending"), ("day", "ascending"), ("price", "descending")]
    options: dict[str, Any] = {"descending": descending, "nulls_last": True, "maintain_order": True}
    database = duckdb.connect()
    database.from_arrow(table).create("t")
    ordered = "from t order by city, day, price desc, row"
    expected = pc.sort_indices(table, keys).to_numpy()
    race(
        "`argsort_table`, three keys with nulls",
        {
            "lexrow": lambda: lexrow.argsort_table(table, by, descending=descending),
            "Polars": lambda: frame.select(pl.arg_sort_by(by, **options)).to_series(),
            "DuckDB": lambda: database.sql(f"select row {ordered}").fetchnumpy()["row"],
            "PyArrow": lambda: pc.sort_indices(table, keys),
        },
        lambda order: np.array_equal(order, expected),
    )
    sorted_table = table.take(expected)
    race(
        "`sort_table`, the same with two more columns",
        {
            "lexrow": lambda: lexrow.sort_table(table, by, descending=descending),
            "Polars": lambda: frame.sort(by, **options),
            "DuckDB": lambda: database.sql(ordered).to_arrow_table(),
            "PyArrow": lambda: table.sort_by(keys),
        },
        lambda result: bool(pa.table(result).cast(table.schema).equals(sorted_table)),
    )


def time_rank_of(name: str, words: Any) -> None:
    series, column = pl.Series(words), words.to_pandas()
    expected = pc.rank(words, tiebreaker="dense").to_numpy() - 1
    race(
        f"`rank`, {name}",
        {
            "lexrow": lambda: lexrow.rank(words)[0],
            "Polars": lambda: series.rank("dense") - 1,
            "pandas": lambda: pd.factorize(column, sort=True)[0],
        },
        lambda ranks: np.array_equal(ranks, expected),
    )


def time_rank() -> None:
    time_rank_of("UUIDs", uuids())
    time_rank_of("Zipf draws from 100,000 URLs", zipf(urls(100_000)))


def time_members_of(name: str, words: Any) -> None:
    series = pl.Series(words)
    expected = pc.unique(words).cast(pa.large_string())
    race(
        f"`unique` in input order, {name}",
        {
            "lexrow": lambda: lexrow.unique(words, input_order=True),
            "Polars": lambda: series.unique(maintain_order=True),
            "PyArrow": lambda: pc.unique(words),
        },
        lambda found: bool(pa.array(found).cast(expected.type).equals(expected)),
    )
    rising = expected.sort()
    race(
        f"`unique` in any order, {name}",
        {"lexrow": lambda: lexrow.unique(words), "Polars": series.unique},
        lambda found: bool(pa.array(found).cast(expected.type).sort().equals(rising)),
    )
    for count in 100, len(expected) // 2:
        time_isin(name, words, expected.take(RNG.choice(len(expected), count, replace=False)))


def time_isin(name: str, words: Any, values: Any) -> None:
    values = values.cast(words.type)
    series, members = pl.Series(words), pl.Series(values).implode()
    expected = np.asarray(pc.is_in(words, values))
    race(
        f"`isin`, {name} among {len(values):,}",
        {
            "lexrow": lambda: lexrow.isin(words, values),
            "Polars": lambda: series.is_in(members),
            "PyArrow": lambda: pc.is_in(words, values),
        },
        lambda found: np.array_equal(found, expected),
    )


def time_members() -> None:
    time_members_of("UUIDs", uuids())
    time_members_of("Zipf URLs", zipf(urls(100_000)))
    time_members_of("Zipf words", zipf(letters(50_000, 7)))


def time_search() -> None:
    words = pa.array(Path("/usr/share/dict/polish").read_text("utf-8").splitlines())
    words = lexrow.count_distinct(words)[0]
    expected = RNG.integers(0, len(words), 1_000_000)
    queries = words.take(expected)
    series, wanted = pl.Series(words), pl.Series(queries)
    race(
        "`searchsorted`, a million words in `wpolish`",
        {
            "lexrow": lambda: lexrow.searchsorted(words, queries),
            "PyArrow `index_in`": lambda: pc.index_in(queries, words),
            "Polars": lambda: series.search_sorted(wanted, "left"),
        },
        lambda places: np.array_equal(places, expected),
    )
    index, single = lexrow.Index(words), queries[:1000].to_pylist()
    race(
        "`Index.searchsorted`, a thousand calls of one word",
        {
            "lexrow": lambda: list(map(index.searchsorted, single)),
            "Polars": lambda: [series.search_sorted(word, "left") for word in single],
        },
        lambda places: np.array_equal(places, expected[:1000]),
    )


def time_order() -> None:
    words = urls()
    expected = pc.sort_indices(words).to_numpy()
    race(
        "`argsort`, the smallest 100 URLs",
        {
            "lexrow": lambda: lexrow.argsort(words, top=100),
            "PyArrow `select_k`": lambda: pc.bottom_k_unstable(words, 100),
        },
        lambda order: np.array_equal(order, expected[:100]),
    )
    words = words.take(expected)
    series = pl.Series(words)
    race(
        "`argsort`, sorted URLs",
        {"lexrow": lambda: lexrow.argsort(words), "Polars": series.arg_sort},
        lambda order: np.array_equal(order, np.arange(ROWS)),
    )
    categories = pd.Categorical(letters(60, 8).take(RNG.integers(0, 60, ROWS)).to_pandas())
    expected = np.argsort(categories.codes, kind="stable")
    race(
        "`argsort`, a categorical of 60 values",
        {
            "lexrow": lambda: lexrow.argsort(categories),
            "pandas": lambda: categories.argsort(kind="stable"),
        },
        lambda order: np.array_equal(order, expected),
    )


if __name__ == "__main__":
    jobs = {
        "columns": time_columns,
        "rank": time_rank,
        "members": time_members,
        "search": time_search,
        "order": time_order,
    }
    for job in sys.argv[1:] or jobs:
        jobs[job]()
