"""Every call on every kind of key in every container, against Python's sorted and bisect."""

import bisect
import datetime
import functools
import random
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import lexrow

NAN = float("nan")
SIZES = ["S", "M", "L", "XL"]
UTC = datetime.timezone.utc
ORDERED = pa.dictionary(pa.int8(), pa.string(), ordered=True)
RECORD = pa.struct([("a", pa.string()), ("b", pa.list_(pa.float64()))])
KEYS = {
    "text": (pa.string(), ["", "a", "A", "ab", "é", "b" * 20]),
    "int8": (pa.int8(), [-128, -1, 0, 127]),
    "int64": (pa.int64(), [-(2**63), 2**53, 2**53 + 1, 2**63 - 1]),
    "uint64": (pa.uint64(), [0, 2**63, 2**64 - 1]),
    "float": (pa.float32(), [-np.inf, -0.5, 0.0, 1.5, NAN]),
    "bool": (pa.bool_(), [False, True]),
    "date": (pa.date32(), [datetime.date(year, 1, 1) for year in (1900, 1970, 9999)]),
    "instant": (pa.timestamp("us"), [datetime.datetime(year, 1, 1) for year in (1900, 1970, 2100)]),
    "zoned": (
        pa.timestamp("ms", "UTC"),
        [datetime.datetime(y, 1, 1, tzinfo=UTC) for y in (1960, 2000)],
    ),
    "span": (pa.duration("us"), [datetime.timedelta(days) for days in (-5, 0, 5)]),
    "time": (pa.time64("ns"), [datetime.time(hour) for hour in (0, 1, 23)]),
    "decimal": (pa.decimal128(30, 1), [Decimal(v) for v in ("-0.1", "0", "7.5", 2**70)]),
    "size": (ORDERED, SIZES),
    "list": (pa.list_(pa.string()), [[], [""], ["", ""], ["a"], ["a", None], ["a\0"], [None]]),
    "pair": (pa.list_(pa.int16(), 2), [[-1, 5], [0, None], [0, 1], [None, 0], [256, -256]]),
    "struct": (
        RECORD,
        [{"a": a, "b": b} for a in ("x", "xy", None) for b in ([], [-1.0, 2.0], None)],
    ),
}


def arrow(values, kind):
    if kind == ORDERED:
        codes = [None if value is None else SIZES.index(value) for value in values]
        return pa.DictionaryArray.from_arrays(pa.array(codes, pa.int8()), SIZES, ordered=True)
    return pa.array(values[:1] + values, kind)[min(1, len(values)) :]


def polars(values, kind):
    if kind == ORDERED:
        return pl.Series(values, dtype=pl.Enum(SIZES))
    return pl.Series(pa.array(values, kind))


def pandas(values, kind):
    array = arrow(values, kind)
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        return pd.Series(pd.array(np.zeros(0, kind.to_pandas_dtype())).dtype.__from_arrow__(array))
    is_native = kind == ORDERED or pa.types.is_timestamp(kind) or kind == pa.string()
    return array.to_pandas(types_mapper=None if is_native else pd.ArrowDtype)


CONTAINERS = {
    "Arrow": arrow,
    "chunks": lambda values, kind: pa.chunked_array(
        [arrow(values[:3], kind), arrow(values[3:], kind)]
    ),
    "Polars": polars,
    "pandas": pandas,
    "list": lambda values, kind: values,
}


def listed(column):
    if isinstance(column, pd.Series):
        column = pa.array(column)
    if isinstance(column, pl.Series):
        return column.to_list()
    return column if isinstance(column, list) else column.to_pylist()


def compare(a, b, descending, nulls_first):
    """Nulls and NaN keep their place in both directions, inside structs and lists too."""
    a_level, b_level = (2 if value is None else value != value for value in (a, b))
    if a_level or b_level:
        return (b_level - a_level) if nulls_first else (a_level - b_level)
    if isinstance(a, dict):
        a, b = list(a.values()), list(b.values())
    if isinstance(a, list):
        steps = (compare(x, y, descending, nulls_first) for x, y in zip(a, b, strict=False))
        return next(filter(None, steps), 0) or compare(len(a), len(b), descending, nulls_first)
    if a in SIZES:
        a, b = SIZES.index(a), SIZES.index(b)
    return ((a > b) - (a < b)) * (-1 if descending else 1)


def same(column, values):
    return len(column) == len(values) and not any(
        compare(a, b, False, False) for a, b in zip(listed(column), values, strict=True)
    )


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("name", KEYS)
def test_one_column(name, container):
    if (name, container) == ("size", "list"):
        pytest.skip("a list has no categories")
    kind, choices = KEYS[name]
    make = functools.partial(CONTAINERS[container], kind=kind)
    for seed in range(4):
        rng = random.Random(f"{name} {container} {seed}")
        flags = {"descending": bool(seed & 1), "nulls_first": bool(seed & 2)}
        key = functools.cmp_to_key(functools.partial(compare, **flags))
        pool = [*rng.sample(choices, len(choices) - 1), *[None] * (seed > 0)]
        values = rng.choices(pool, k=40)
        data = make(values)

        order = sorted(range(40), key=lambda i: key(values[i]))
        rising = [values[i] for i in order]
        places = [bisect.bisect_left(rising, key(value), key=key) for value in values]
        starts = sorted(set(places))
        assert lexrow.argsort(data, **flags).tolist() == order
        assert same(lexrow.sort(data, **flags, top=9), rising[:9])
        ranks, distinct = lexrow.rank(data, **flags)
        assert ranks.tolist() == list(map(starts.index, places))
        assert same(distinct, [rising[start] for start in starts])
        assert lexrow.count_distinct(data, **flags)[1].tolist() == list(map(places.count, starts))
        first = sorted(order[start] for start in starts)
        assert same(lexrow.unique(data, input_order=True, **flags), [values[i] for i in first])
        ordered = lexrow.sort(data, **flags)
        assert same(lexrow.merge(ordered[::2], ordered[1::2], **flags), rising)

        queries = [*choices, None]
        begins = [bisect.bisect_left(rising, key(query), key=key) for query in queries]
        ends = [bisect.bisect_right(rising, key(query), key=key) for query in queries]
        found = [begin < end for begin, end in zip(begins, ends, strict=True)]
        index = lexrow.Index(data, **flags)
        assert index.order.tolist() == order
        for other in container, "list", "Arrow":
            sought = CONTAINERS[other](queries, kind)
            assert lexrow.searchsorted(ordered, sought, **flags).tolist() == begins, other
            assert index.searchsorted(sought, "right").tolist() == ends, other
            assert index.contains(sought).tolist() == found, other
            assert lexrow.isin(sought, data).tolist() == found, other
        assert [query in index for query in queries] == found


TABLES = {
    "dict": lambda table: {name: table[name].to_numpy() for name in table.column_names},
    "Arrow": lambda table: table,
    "pandas": lambda table: table.to_pandas(),
    "Polars": pl.DataFrame,
    "records": lambda table: table.to_pandas().to_records(index=False),
}


@pytest.mark.parametrize("make", TABLES.values(), ids=TABLES)
@pytest.mark.parametrize("seed", range(3))
def test_tables_against_polars(make, seed):
    rng = np.random.default_rng(seed)

    def random_table(rows):
        words = rng.choice(["a", "b", "ab", ""], rows).tolist()
        return pa.table({"row": np.arange(rows), "n": rng.integers(0, 30, rows), "word": words})

    def rows_of(table):
        return np.asarray(table["row"]).tolist()

    source, few = random_table(200), random_table(20)
    by, descending = ["word", "n"], rng.choice([False, True], 2).tolist()
    table, frame, flags = make(source), pl.DataFrame(source), {"by": by, "descending": descending}
    expected = frame.sort(by, descending=descending, maintain_order=True)
    assert rows_of(lexrow.sort(table, **flags)) == rows_of(expected)
    assert rows_of(lexrow.unique(table, **flags)) == rows_of(
        expected.unique(by, keep="first", maintain_order=True)
    )
    assert rows_of(lexrow.unique(table, by, input_order=True)) == rows_of(
        frame.unique(by, keep="first", maintain_order=True)
    )
    groups = expected.group_by(by, maintain_order=True).len()
    distinct, counts = lexrow.count_distinct(table, **flags)
    assert type(distinct) is type(table)
    assert np.asarray(distinct["word"]).tolist() == groups["word"].to_list()
    assert counts.tolist() == groups["len"].to_list()
    ranks, _ = lexrow.rank(table, **flags)
    assert lexrow.searchsorted(distinct, table, **flags).tolist() == ranks.tolist()

    members = set(frame.join(pl.DataFrame(few), on=by, how="semi")["row"])
    tuples = list(pl.DataFrame(few).select(by).iter_rows())
    for values in make(few), few, tuples, iter(tuples):
        assert set(np.flatnonzero(lexrow.isin(table, values, by))) == members
    index = lexrow.Index(table, **flags)
    word, n = expected.row(77)[:0:-1]
    assert (word, n) in index
    assert {"n": 99, "word": word} not in index
    assert index.searchsorted((word, n)) <= 77 < index.searchsorted((word, n), "right")
    begin, end = index.prefix_range("a")
    assert sorted(index.order[begin:end]) == rows_of(
        frame.filter(pl.col("word").str.starts_with("a"))
    )


@pytest.mark.parametrize(
    "dtype", ["i1", "u8", ">i4", "f2", "f8", "?", "M8[s]", "m8[D]", "S2", "U2"]
)
def test_arrays_against_numpy(dtype):
    values, queries = np.random.default_rng(5).integers(0, 99, (2, 60)).astype(dtype)
    distinct, first, inverse, counts = np.unique(values, True, True, True)
    assert lexrow.sort(values).tolist() == np.sort(values).tolist()
    assert lexrow.unique(values).tolist() == distinct.tolist()
    assert lexrow.unique(values, input_order=True).tolist() == values[np.sort(first)].tolist()
    assert lexrow.rank(values)[0].tolist() == inverse.tolist()
    assert lexrow.count_distinct(values)[1].tolist() == counts.tolist()
    assert lexrow.isin(queries, values).tolist() == np.isin(queries, values).tolist()
    places = np.searchsorted(distinct, queries)
    assert lexrow.searchsorted(distinct, queries).tolist() == places.tolist()
    assert lexrow.Index(distinct).searchsorted(queries[0]) == places[0]


@pytest.mark.parametrize(
    ("table", "queries"),
    [
        (np.array([-128, 0, 127], "i1"), [-129, 0, 128, 256]),
        (np.array([0, 2**63, 2**64 - 1], "u8"), np.array([-1, 0, 2**63 - 1])),
        (np.array([1, 2**53, 2**53 + 1]), [0.5, 1.0, 2.0**53, 1e30]),
        (np.array([0.1, 0.5], "f4"), [0.1, 0.5]),
        (np.array([2.0**53]), [2**53, 2**53 + 1, 2**80]),
        (pa.array([Decimal("0.1"), Decimal("0.2")]), [Decimal("0.15"), Decimal("0.2"), 1]),
        (pa.array([1, 2], pa.int8()), pa.array([1.5, 2.0])),
        ([(1, "a"), (2, "b")], [(0, "z"), (1, "a"), (1, "b"), (3, "")]),
        ([], [1.5]),
    ],
    ids=str,
)
def test_queries_of_another_type_are_not_rounded(table, queries):
    def exact(column):
        return column.tolist() if isinstance(column, np.ndarray) else listed(column)

    index = lexrow.Index(table)
    for side in "left", "right":
        expected = [getattr(bisect, f"bisect_{side}")(exact(table), q) for q in exact(queries)]
        assert lexrow.searchsorted(table, queries, side).tolist() == expected
        assert index.searchsorted(queries, side).tolist() == expected
    found = [query in exact(table) for query in exact(queries)]
    assert index.contains(queries).tolist() == lexrow.isin(queries, table).tolist() == found


def test_equal_floats_keep_their_order():
    values = np.random.default_rng(8).choice([0.0, -0.0, NAN, -NAN, 1.0], 99)
    assert lexrow.sort(values).tobytes() == np.sort(values, stable=True).tobytes()
    flipped = lexrow.sort(values, descending=True, nulls_first=True)
    assert flipped.tobytes() == np.sort(values[::-1], stable=True)[::-1].tobytes()


def test_dates_of_another_unit():
    days = np.array(["2026-01-01", "2026-01-02"], "M8[D]")
    assert lexrow.searchsorted(days, np.datetime64("2026-01-01T12")) == 1
    assert lexrow.searchsorted(days.astype("M8[ns]"), datetime.date(9999, 1, 1)) == 2
    assert lexrow.searchsorted(days, pd.Timestamp("2026-01-01") + pd.Timedelta(1)) == 1
    for query in 5, "2026", datetime.datetime(2026, 1, 1, tzinfo=UTC):
        with pytest.raises(TypeError):
            lexrow.searchsorted(days, query)


def test_nanoseconds_are_not_lost():
    def instants(values, zone):
        return pl.Series(values, dtype=pl.Datetime("ns", zone))

    assert lexrow.searchsorted(instants([1, 2], "UTC"), instants([2], "Asia/Tokyo")).tolist() == [1]
    times = pa.array([1, 2], pa.time64("ns"))
    assert lexrow.searchsorted(times, pl.Series([2]).cast(pl.Time)).tolist() == [1]
    with pytest.raises(TypeError, match="compare"):
        lexrow.isin(pa.array([0], pa.time64("us")), times)


@pytest.mark.parametrize("make", [pd.Index, pd.array, lambda v: pd.Categorical(v, ordered=True)])
def test_pandas_arrays_are_merged_into_their_kind(make):
    whole = make([1, 2, 3])
    merged = lexrow.merge(whole[::2], whole[1::2])
    assert (type(merged), merged.tolist()) == (type(whole), [1, 2, 3])


@pytest.mark.parametrize("make", [arrow, polars, pandas])
def test_a_query_that_is_no_category(make):
    sizes = make(["S", "L"], ORDERED)
    assert lexrow.searchsorted(sizes, "M") == 1
    assert lexrow.isin(sizes, ["XXL", "L"]).tolist() == [False, True]
    assert "XXL" not in lexrow.Index(sizes)
    with pytest.raises(ValueError, match="'XXL' is none of the ordered categories"):
        lexrow.searchsorted(sizes, "XXL")


@pytest.mark.parametrize("nulls_last", [False, True])
@pytest.mark.parametrize("descending", [False, True])
def test_what_polars_has_sorted_is_searched_and_merged(descending, nulls_last):
    def sort(series):
        return series.sort(descending=descending, nulls_last=nulls_last)

    words = sort(pl.Series(["b", None, "a", None, "c"]))
    assert words[lexrow.searchsorted(words, ["a", "c"], descending=descending)].to_list() == [
        "a",
        "c",
    ]
    a, b = sort(pl.Series([2.0, NAN, None, 1.0])), sort(pl.Series([None, 1.5, NAN, NAN]))
    assert a[lexrow.searchsorted(a, 2.0, descending=descending)] == 2.0
    for options in {}, {"nulls_first": not nulls_last}:
        assert lexrow.merge(a, b, descending=descending, **options).equals(sort(pl.concat([a, b])))


def test_nulls_in_the_middle_are_no_order():
    with pytest.raises(ValueError, match="not sorted"):
        lexrow.searchsorted(["a", None, "b"], "b")


def test_integers_of_128_bits():
    values = [2**100, -(2**127), None, 2**64, -1, 2**64 - 1, 2**127 - 1, -(2**64), 0]
    series = pl.Series(values, dtype=pl.Int128)
    rising = sorted(value for value in values if value is not None)
    assert lexrow.sort(series).to_list() == lexrow.sort(values) == [*rising, None]
    assert lexrow.Index(series).searchsorted([2**64, 2**64 + 1]).tolist() == [5, 6]


def test_flags_for_text_apply_to_each_key_and_inside_lists():
    words = ["b10", "B9", "a2", "A2"]
    assert lexrow.unique(words, fold_case=True) == ["a2", "b10", "B9"]
    assert lexrow.count_distinct(words, natural=True, fold_case=True)[0] == ["a2", "B9", "b10"]
    assert lexrow.isin(words, "b9", fold_case=True).tolist() == [False, True, False, False]
    assert lexrow.argsort([[word] for word in words], natural=True, fold_case=True).tolist() == [
        2,
        3,
        1,
        0,
    ]
    table = {"word": words, "n": np.array([0, 0, 2, 1])}
    assert lexrow.argsort(table, fold_case=True).tolist() == [3, 2, 0, 1]
    index = lexrow.Index(np.array(words, "S"), fold_case=True)
    assert index.prefix_range("b") == (2, 4)
    assert [ends.tolist() for ends in index.prefix_range(["a", "B1", ""])] == [[0, 2, 0], [2, 3, 4]]


def test_iterators():
    assert lexrow.sort(word for word in "bca") == ["a", "b", "c"]
    assert lexrow.merge(iter([1, 3]), range(2, 3)) == [1, 2, 3]
    assert lexrow.searchsorted(range(5), iter([3])).tolist() == [3]
    assert lexrow.sort(pa.table({"a": [2, 1]}).to_reader(), "a")["a"].to_pylist() == [1, 2]


def test_opaque_values_have_no_order():
    for storage in pa.array([b"a"]), pa.array([1]):
        opaque = pa.ExtensionArray.from_storage(pa.opaque(storage.type, "shape", "maps"), storage)
        for call, data in [
            (lexrow.sort, opaque),
            (lexrow.sort, pa.table({"a": opaque})),
            (lexrow.sort, pa.StructArray.from_arrays([opaque], ["a"])),
            (lexrow.sort_rows, opaque),
        ]:
            with pytest.raises(TypeError, match="no order"):
                call(data)


def test_booleans_of_a_byte_are_true_or_false():
    flags = pa.ExtensionArray.from_storage(pa.bool8(), pa.array([2, 0, -1], pa.int8()))
    assert lexrow.argsort(flags).tolist() == [1, 0, 2]


def test_nested_views_beside_the_key():
    frame = pl.DataFrame(
        {"key": [2, 1], "words": [["b"], ["a", None]], "record": [{"s": "x"}, None]}
    )
    assert pl.DataFrame(lexrow.sort(pa.table(frame), "key")).equals(frame.sort("key"))


@pytest.mark.parametrize("make", [dict, pa.table, pd.DataFrame, pl.DataFrame])
def test_thousands_of_keys(make):
    matrix = np.zeros((3000, 20), np.int8)
    matrix[-2:] = np.random.default_rng(6).integers(0, 3, (2, 20))
    table = make({str(i): column for i, column in enumerate(matrix)})
    assert lexrow.argsort(table).tolist() == np.lexsort(matrix[:-3:-1]).tolist()


def test_windows_that_overlap_are_not_copied():
    text = np.random.default_rng(7).integers(0, 2, 20_000, np.uint8)
    windows = np.lib.stride_tricks.sliding_window_view(text, 100)
    tracemalloc.start()
    order, medians = lexrow.argsort(windows), lexrow.select_rows(windows, 50)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < windows.size / 5
    assert order.tolist() == np.lexsort(windows.T[::-1]).tolist()
    assert (medians == np.sort(windows)[:, 50]).all()
    assert (lexrow.sort(windows) == windows[order]).all()
    assert (lexrow.unique(windows[:, :12]) == np.unique(windows[:, :12], axis=0)).all()
    assert (lexrow.sort_rows(windows) == np.sort(windows)).all()
