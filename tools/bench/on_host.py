"""The Python package's CPU back end beside NumPy, PyArrow, Polars, DuckDB and StringZilla."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from measuring import Bench

import lexrow

RNG = np.random.default_rng(1)
CPU = lexrow.Context(backend="cpu")
ONE_THREAD = lexrow.Context(backend="cpu", threads=1)


def rows(bench: Bench) -> None:
    for call, dtype, count, columns in [
        (sort, "float32", 2_000_000, 16),
        (sort, "float32", 200_000, 100),
        (sort, "float64", 30_000, 200),
        (sort, "float32", 20_000, 1024),
        (sort, "float32", 200, 20_000),
        (sort, "float32", 1, 4_000_000),
        (sort, "float32", 2, 4),
        (argsort, "float32", 16_000, 100),
        (argsort, "float32", 1600, 1024),
        (argsort, "float32", 1, 1_000_000),
        (median, "float32", 2000, 10_001),
        (top_10, "float32", 2000, 10_001),
        (top_1, "float32", 2000, 10_001),
    ]:
        matrix = RNG.random((bench.scaled(count), columns)).astype(dtype)
        job = f"{call.__name__.replace('_', ' ').capitalize()}, {count:,} × {columns:,} {dtype}"
        call(bench, f"cpu_rows/{job}", matrix)


def on_threads(call: Callable[[lexrow.Context], Any]) -> dict[str, Callable[[], Any]]:
    return {"lexrow_one_thread": lambda: call(ONE_THREAD), "lexrow": lambda: call(CPU)}


def sort(bench: Bench, job: str, matrix: Any) -> None:
    work, expected = matrix.copy(), np.sort(matrix)
    ours = on_threads(lambda context: lexrow.sort_rows(work, out=work, context=context))
    bench.race(
        job,
        {**ours, "NumPy": work.sort},
        lambda _: np.array_equal(work, expected),
        restore=lambda: np.copyto(work, matrix),
    )


def argsort(bench: Bench, job: str, matrix: Any) -> None:
    ours = on_threads(lambda context: lexrow.argsort_rows(matrix, context=context))
    peer = {"NumPy": lambda: matrix.argsort(kind="stable")}
    bench.race(job, ours | peer, equal_to(peer["NumPy"]()))
    expected = np.sort(matrix)
    bench.race(
        job.replace("cpu_rows/", "unstable/"),
        {"NumPy": matrix.argsort},
        lambda order: np.array_equal(np.take_along_axis(matrix, order, 1), expected),
    )


def median(bench: Bench, job: str, matrix: Any) -> None:
    """NumPy is spared its copy, and may spoil the matrix."""

    def partition() -> Any:
        work.partition(middle)
        return work[:, middle]

    middle, work = matrix.shape[1] // 2, matrix.copy()
    bench.race(
        job,
        on_threads(lambda context: lexrow.select_rows(work, middle, context=context))
        | {"NumPy": partition},
        equal_to(np.sort(matrix)[:, middle]),
        restore=lambda: np.copyto(work, matrix),
    )


def top_10(bench: Bench, job: str, matrix: Any) -> None:
    """NumPy is spared the order of the ten."""
    expected = np.sort(matrix)[:, :10]
    bench.race(
        job,
        on_threads(lambda context: lexrow.argsort_rows(matrix, top=10, context=context))
        | {"NumPy": lambda: matrix.argpartition(9)[:, :10]},
        lambda order: np.array_equal(np.sort(np.take_along_axis(matrix, order, 1)), expected),
    )


def top_1(bench: Bench, job: str, matrix: Any) -> None:
    ours = on_threads(lambda context: lexrow.argsort_rows(matrix, top=1, context=context))
    peer = {"NumPy": lambda: matrix.argmin(1, keepdims=True)}
    bench.race(job, ours | peer, equal_to(peer["NumPy"]()))


def equal_to(expected: Any) -> Callable[[Any], bool]:
    return lambda result: np.array_equal(result, expected)


def same_words(expected: Any) -> Callable[[Any], bool]:
    return lambda result: bool(as_arrow(result).cast(expected.type).equals(expected))


def as_arrow(words: Any) -> Any:
    if isinstance(words, pa.ChunkedArray):
        return words.combine_chunks()
    return pa.array(words if isinstance(words, pa.Array | pl.Series) else list(map(str, words)))


def letters(count: int, width: int, alphabet: bytes = b"abcdefghijklmnopqrstuvwxyz") -> Any:
    matrix = RNG.choice(np.frombuffer(alphabet, np.uint8), (count, width))
    return pa.array(matrix.view(f"S{width}")[:, 0]).cast(pa.string())


def zipf(vocabulary: Any, count: int) -> Any:
    weights = 1 / np.arange(1, len(vocabulary) + 1)
    return vocabulary.take(RNG.choice(len(vocabulary), count, p=weights / weights.sum()))


def urls(count: int) -> Any:
    """Zipf hosts and folders, and a random page."""
    hosts, folders = zipf(letters(10_000, 9), count), zipf(letters(1000, 7), count)
    parts = "https://www.", hosts, ".com/", folders, "/", letters(count, 12), ".html"
    return pc.binary_join_element_wise(*parts, "")


def columns(bench: Bench) -> None:
    count = bench.scaled(1_000_000)
    with (bench.corpora / "polish.txt").open(encoding="utf-8") as file:
        words = [file.readline()[:-1] for _ in range(count)]
    sort_words(bench, words)
    sort_table(bench, count)
    group(bench, "Polish words", pa.array(words))
    group(bench, "Zipf URLs", zipf(urls(count // 10), count))
    look_up(bench, bench.scaled(5_400_000))


def sort_words(bench: Bench, listed: list[str]) -> None:
    import duckdb
    import stringzilla

    def query(sql: str) -> Any:
        return duckdb.from_arrow(pa.table({"w": words})).query("t", sql).to_arrow_table()[0]

    words = pa.array(listed)
    is_sorted = same_words(words.sort())
    numbered = "select i from (select w, row_number() over () - 1 as i from t) order by w"
    bench.race(
        "columns/`argsort`, Polish words",
        {
            "lexrow": lambda: lexrow.argsort(words, context=CPU),
            "PyArrow": lambda: pc.sort_indices(words),
            "Polars": pl.Series(words).arg_sort,
            "DuckDB": lambda: query(numbered),
            "StringZilla": stringzilla.Strs(words).argsort,
        },
        lambda order: is_sorted(words.take(np.asarray(order))),
    )
    # Python caches a str's UTF-8 for some of the peers, which spares them that work after one run.
    bench.race(
        "columns/`sort`, the same from a list of `str`",
        {
            "lexrow": lambda: lexrow.sort(listed, context=CPU),
            "`sorted`": lambda: sorted(listed),
            "Polars": lambda: pl.Series(listed).sort(),
            "StringZilla": lambda: stringzilla.Strs(listed).sorted(),
        },
        is_sorted,
    )


def sort_table(bench: Bench, count: int) -> None:
    import duckdb

    def with_nulls(values: Any) -> Any:
        return pc.if_else(RNG.random(count) < 0.05, None, values)

    keys = {
        "city": with_nulls(zipf(letters(5000, 10), count)),
        "day": with_nulls(pa.array(RNG.integers(18_000, 20_000, count, np.int32), pa.date32())),
        "price": with_nulls(pa.array(RNG.random(count).round(4))),
    }
    table = pa.table({**keys, "row": np.arange(count), "url": urls(count)})
    frame, by, down = pl.DataFrame(table), list(keys), [False, False, True]
    orders = [("city", "ascending"), ("day", "ascending"), ("price", "descending")]
    database = duckdb.connect()
    database.from_arrow(table).create("t")
    ordered = "from t order by city, day, price desc, row"
    expected = table.sort_by(orders)
    bench.race(
        "columns/`sort`, five columns by three keys with nulls",
        {
            "lexrow": lambda: lexrow.sort(table, by, descending=down, context=CPU),
            "PyArrow": lambda: table.sort_by(orders),
            "Polars": lambda: frame.sort(by, descending=down, nulls_last=True, maintain_order=True),
            "DuckDB": lambda: database.sql(ordered).to_arrow_table(),
        },
        lambda result: pa.table(result).cast(table.schema).equals(expected),
    )


def group(bench: Bench, name: str, words: Any) -> None:
    series, column = pl.Series(words), words.to_pandas()
    bench.race(
        f"columns/`rank`, {name}",
        {
            "lexrow": lambda: lexrow.rank(words, context=CPU)[0],
            "Polars": lambda: series.rank("dense") - 1,
            "pandas": lambda: pd.factorize(column, sort=True)[0],
        },
        equal_to(pc.rank(words, tiebreaker="dense").to_numpy() - 1),
    )
    distinct = pc.unique(words)
    bench.race(
        f"columns/`unique` in input order, {name}",
        {
            "lexrow": lambda: lexrow.unique(words, input_order=True, context=CPU),
            "PyArrow": lambda: pc.unique(words),
            "Polars": lambda: series.unique(maintain_order=True),
        },
        same_words(distinct),
    )
    values = distinct.take(RNG.choice(len(distinct), 100, replace=False))
    members = pl.Series(values).implode()
    bench.race(
        f"columns/`isin`, {name} among 100",
        {
            "lexrow": lambda: lexrow.isin(words, values, context=CPU),
            "PyArrow": lambda: pc.is_in(words, values),
            "Polars": lambda: series.is_in(members),
        },
        equal_to(np.asarray(pc.is_in(words, values))),
    )


def look_up(bench: Bench, count: int) -> None:
    series = pl.Series(letters(count, 12)).unique().sort()
    words = series.to_arrow()
    places = RNG.integers(0, len(words), bench.scaled(1_000_000))
    queries = words.take(places)
    wanted = pl.Series(queries)
    bench.race(
        "columns/`searchsorted` in 5.4M random words",
        {
            "lexrow": lambda: lexrow.searchsorted(words, queries, context=CPU),
            "Polars": lambda: series.search_sorted(wanted, "left"),
        },
        equal_to(places),
    )
    index, single = lexrow.Index(words, context=CPU), queries[:1000].to_pylist()
    bench.race(
        "look_ups/From Python",
        {
            "lexrow": lambda: list(map(index.searchsorted, single)),
            "Polars": lambda: [series.search_sorted(word, "left") for word in single],
        },
        equal_to(places[:1000]),
    )
