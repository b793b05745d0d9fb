"""argsort_table, sort_table and merge on seeded random tables, against PyArrow and NumPy."""

import datetime
import random
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

import lexrow

WORDS = ["", "a", "a\0", "ab", "é", "a" * 20]
DECIMALS = [Decimal(text) for text in ("-99.5", "-0.1", "0", "0.1", "7.0")]
VALUES = {
    pa.int8(): [-128, -1, 0, 127],
    pa.uint16(): [0, 255, 256, 65535],
    pa.int64(): [-(2**63), 2**53, 2**53 + 1, 2**63 - 1],
    pa.uint64(): [0, 2**63, 2**64 - 1],
    pa.float32(): [-np.inf, -0.0, 0.0, 1.5, np.nan],
    pa.float64(): [-1e300, 0.1, np.inf, np.nan],
    pa.bool_(): [False, True],
    pa.string(): WORDS,
    pa.large_binary(): [word.encode() for word in WORDS],
    pa.binary(2): [b"\0\xff", b"\xff\0", b"ab"],
    pa.date32(): [datetime.date(year, 1, 1) for year in (1900, 1970, 2026)],
    pa.time64("us"): [0, 1, 86_000_000_000],
    pa.timestamp("ms", "UTC"): [-1, 0, 10**12],
    pa.duration("s"): [-5, 0, 5],
    pa.decimal128(5, 1): DECIMALS,
    pa.decimal128(38, 1): [*DECIMALS, Decimal(2**64), Decimal(-(2**64)), Decimal(2**63)],
    pa.decimal256(60, 1): [*DECIMALS, Decimal(10**50), Decimal(-(10**50))],
    pa.null(): [None],
}


def random_table(rng, kinds, rows):
    columns = {}
    for i, kind in enumerate(kinds):
        values = VALUES[kind] + [None] * rng.randrange(2)
        columns[f"c{i}"] = pa.array(rng.choices(values, k=rows + 3), kind)[3:]
    return pa.table({**columns, "row": np.arange(rows)})


def arrow_order(table, by, descending, nulls_first):
    """One stable sort for each column, so that each has its own place for nulls."""
    order = np.arange(len(table))
    for name, down, first in reversed(list(zip(by, descending, nulls_first, strict=True))):
        indices = pc.array_sort_indices(
            table[name].combine_chunks().take(order),
            order="descending" if down else "ascending",
            null_placement="at_start" if first else "at_end",
        )
        order = order[indices.to_numpy().astype(int)]
    return order


@pytest.mark.parametrize("seed", range(60))
def test_random_arrow_tables(seed):
    rng = random.Random(seed)
    kinds = [list(VALUES)[seed % len(VALUES)], *rng.choices(list(VALUES), k=rng.randrange(3))]
    table = random_table(rng, kinds, rng.choice([0, 1, 50, 700, 700]))
    if seed % 2:
        table = pa.concat_tables([table[: len(table) // 3], table[len(table) // 3 :]])
    by = table.column_names[:-1]
    flags = {name: rng.choices([False, True], k=len(by)) for name in ("descending", "nulls_first")}
    order = arrow_order(table, by, **flags)
    assert_array_equal(lexrow.argsort_table(table, by, **flags), order, strict=True)
    assert_array_equal(lexrow.argsort_table(table, by, **flags, top=9), order[:9])
    parts = [lexrow.sort_table(part, by, **flags) for part in (table[:20], table[20:])]
    for result in lexrow.sort_table(table, by, **flags), lexrow.merge(*parts, by=by, **flags):
        result.validate(full=True)
        assert result.schema == table.schema
        assert str(result.to_pydict()) == str(table.take(order).to_pydict())  # NaN equals NaN.


def test_one_flag_for_all_columns_agrees_with_sort_indices():
    table = random_table(random.Random(1), [pa.string(), pa.date32(), pa.float64()], 20_000)
    by = table.column_names[:-1]
    expected = pc.sort_indices(table, [(name, "descending") for name in by])
    assert_array_equal(lexrow.argsort_table(table, tuple(by), descending=True), expected)


def test_arrow_encodings_and_other_columns_come_back_as_they_were():
    words = pa.array(random.Random(1).choices([*WORDS, None], k=20_000))
    columns = {
        "dictionary": words.dictionary_encode(),
        "view": words.cast(pa.string_view()),
        "runs": pc.run_end_encode(words),
        "lists": pa.array([[i] for i in range(len(words))]),
        "flag": words.is_null(),
        "id": pa.array([b"%16d" % i for i in range(len(words))], pa.uuid()),
    }
    batch = pa.record_batch(columns, metadata={"source": "test"})
    order = pc.sort_indices(words).to_pylist()
    for table in batch, pa.Table.from_batches([batch[:5], batch[5:]]):
        for by in "dictionary", "runs", "view":
            result = lexrow.sort_table(table, by, context=lexrow.Context(threads=2))
            assert type(result) is type(table)
            assert result.schema.equals(table.schema, check_metadata=True)
        assert result.to_pydict() == {
            n: [c[i] for i in order] for n, c in table.to_pydict().items()
        }


def test_an_ordered_categorical_sorts_by_its_categories():
    sizes, categories = ["M", None, "L", "S"], ["S", "M", "L"]
    for ordered, expected in (True, [3, 0, 2, 1]), (False, [2, 0, 3, 1]):
        frame = pd.DataFrame({"size": pd.Categorical(sizes, categories, ordered)})
        series = pl.Series(sizes, dtype=pl.Enum(categories) if ordered else pl.Categorical)
        for table in frame, pa.table(frame), pl.DataFrame({"size": series}):
            assert lexrow.argsort_table(table, "size").tolist() == expected


def pandas_frame(rows):
    rng = np.random.default_rng(2)
    codes = rng.integers(0, 4, (14, rows))

    def pick(i, values, dtype):
        return pd.Series(values, dtype=dtype).take(codes[i]).reset_index(drop=True)

    day = datetime.date(2026, 1, 1)
    times = ["2026-01-02", "1960-01-01", None, "2026-01-01"]
    columns = [
        pick(0, ["b", "a", None, "é"], object),
        pick(1, ["b", "a", None, "é"], "string[python]"),
        pick(2, ["b", "a", None, "é"], "string[pyarrow]"),
        pick(3, [2**53 + 1, 2**53, None, -1], "Int64"),
        pick(4, [True, False, None, True], "boolean"),
        pick(5, [0.5, np.nan, -2, 1], "float32"),
        pick(6, times, "datetime64[ns]"),
        pick(7, times, "datetime64[s, Europe/Warsaw]"),
        pick(8, times, "period[D]"),
        pick(9, [3, 1, None, 2], "category"),
        pick(10, [day, None, day.replace(year=1900), day], object),
        pick(11, [*DECIMALS[:3], None], object),
        pick(12, [3, 1, None, 2], "int16[pyarrow]"),
        pick(13, [True, False, False, True], bool),
    ]
    return pd.concat(columns, axis=1).set_axis(pd.Index(rng.integers(0, 99, rows), name="id"))


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("column", [*range(14), "id"])
def test_pandas_keys(column, descending):
    frame = pandas_frame(200)
    place = "first" if descending else "last"
    expected = frame.sort_values(column, ascending=not descending, kind="stable", na_position=place)
    result = lexrow.sort_table(frame, column, descending=descending, nulls_first=descending)
    assert_frame_equal(result, expected)


def test_a_large_pandas_frame_keeps_its_types_names_and_index():
    frame = pandas_frame(17_000).set_index(5, append=True).drop(columns=[8, 10, 11])
    frame.columns = pd.MultiIndex.from_product([["top"], frame.columns], names=["a", "b"])
    frame.attrs["unit"] = "m"
    by = [("top", 2), ("top", 3)]
    result = lexrow.sort_table(frame, by, context=lexrow.Context(threads=2))
    assert_frame_equal(result, frame.sort_values(by))
    assert result.attrs == frame.attrs
    assert_frame_equal(
        lexrow.sort_table(frame, by[0], top=3), frame.sort_values(by[0], kind="stable")[:3]
    )
    assert_frame_equal(lexrow.merge(result[:9], result[9:], by=by), result)


def test_polars():
    kinds = [pa.string(), pa.bool_(), pa.date32(), pa.decimal128(5, 1), pa.int64()]
    frame = pl.DataFrame(random_table(random.Random(3), kinds, 2000))
    by, descending = frame.columns[:-1], [True, False, True, False, True]
    expected = frame.sort(by, descending=descending, nulls_last=True, maintain_order=True)
    assert lexrow.sort_table(frame, by, descending=descending).equals(expected)
    assert lexrow.merge(expected[:9], expected[9:], by=by, descending=descending).equals(expected)
    assert lexrow.sort_table(frame[:0], by).equals(frame[:0])


@pytest.mark.parametrize("rows", [0, 300, 20_000])
def test_a_dict_of_numpy_arrays(rows):
    rng = np.random.default_rng(4)
    few = rng.integers(0, 3, (7, rows))
    table = {
        "bytes": np.array([b"b", b"ab", b"a"])[few[0]],
        "text": np.array(["é", "z", ""])[few[1]],
        "swapped": (few[2] * 255).astype(">u2"),
        "strided": few.T.copy()[:, 3],
        "day": np.array(["2026", "NaT", "1900"], "M8[D]")[few[4]],
        "half": np.array([np.nan, 1, -1], np.float16)[few[5]],
        "flag": few[6] == 1,
    }
    order = np.lexsort(list(table.values())[::-1])
    others = {"matrix": rng.random((rows, 2, 2)), "objects": np.arange(rows).astype(object)}
    result = lexrow.sort_table({**table, **others, "list": list(range(rows))}, list(table))
    assert result.pop("list") == order.tolist()
    for name, column in {**table, **others}.items():
        assert_array_equal(result[name], column[order], strict=True)


def test_a_masked_array_has_nulls():
    table = {"x": np.ma.array([2**53 + 1, 0, 2**53], mask=[False, True, False])}
    assert lexrow.sort_table(table, "x")["x"].tolist() == [2**53, 2**53 + 1, None]


@pytest.mark.parametrize(
    "rising",
    [
        [-(2**70), 2**63, 2**64 + 1],
        [0.5, 2**53, 2**53 + 1],
        [-1, 2**53, 2**53 + 1],
        [-np.inf, 0.5, 1.5],
        [pd.Timestamp(1), pd.Timestamp(2), pd.Timestamp(3)],
        [Decimal("1e-90"), 1, Decimal("Infinity")],
        [
            datetime.time.fromisoformat(text)
            for text in ("02:00+01:00", "01:30+00:00", "03:00+00:00")
        ],
        [(1, "b"), (2, "a"), (2, "b")],
    ],
    ids=str,
)
def test_objects_keep_their_own_order(rising):
    low, middle, high = rising
    assert lexrow.argsort_table({"a": [high, low, middle, low]}, "a").tolist() == [1, 3, 2, 0]
    for missing in None, pd.NA, pd.NaT, np.nan:
        table = pd.DataFrame({"a": [middle, missing, high, low]}, dtype=object)
        assert lexrow.argsort_table(table, "a", descending=True).tolist() == [2, 0, 3, 1]


def ordered(codes, categories):
    return pa.DictionaryArray.from_arrays(pa.array(codes, pa.int8()), categories, ordered=True)


def test_ordered_categories_in_chunks_and_with_a_null():
    grown = pa.chunked_array([ordered([1, 0], ["S", "M"]), ordered([2, 0], ["S", "M", "L"])])
    assert lexrow.argsort_table({"a": grown}, "a").tolist() == [1, 3, 0, 2]
    with_null = ordered([3, 2, 1, 0], ["S", "M", None, "L"])
    assert lexrow.argsort_table({"a": with_null}, "a").tolist() == [3, 2, 0, 1]
    with pytest.raises(TypeError, match="column 'a': the ordered categories differ"):
        lexrow.argsort_table({"a": pa.chunked_array([ordered([0], ["L"]), *grown.chunks])}, "a")


def test_dictionaries_that_together_outgrow_their_codes():
    words = [f"{i:03}" for i in range(200)]
    codes = pa.array(range(100), pa.int8())
    chunks = [pa.DictionaryArray.from_arrays(codes, part) for part in (words[100:], words[:100])]
    assert (
        lexrow.sort_table(pa.table({"a": pa.chunked_array(chunks)}), "a")["a"].to_pylist() == words
    )


def test_a_wide_pandas_frame_takes_another_column_without_a_warning():
    frame = pd.DataFrame(np.random.default_rng(1).random((5, 120)))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert_frame_equal(
            lexrow.sort_table(frame, 0).assign(x=1), frame.sort_values(0).assign(x=1)
        )


ONES = np.ones(3)
MAP = pa.array([[(1, 2)]], pa.map_(pa.int8(), pa.int8()))
DAY = datetime.date(2026, 1, 1)


@pytest.mark.parametrize(
    ("table", "options", "error", "message"),
    [
        ({"a": ONES}, {"by": "b"}, KeyError, "no column 'b'; the columns are 'a'"),
        (pa.table({"a": ONES}), {"by": ["a", "b"]}, KeyError, "no column 'b'"),
        (pa.table([ONES, ONES], ["a", "a"]), {"by": "a"}, ValueError, "several columns .* 'a'"),
        ({"a": ONES, "b": ONES[:2]}, {"by": "a"}, ValueError, "column 'b' has 2 rows"),
        ({"a": ONES, "b": 1}, {"by": "a"}, TypeError, "column 'b' is a single int"),
        ({"a": ONES * 1j}, {"by": "a"}, TypeError, "column 'a'.*complex"),
        ({"a": np.ones((3, 2))}, {"by": "a"}, TypeError, "column 'a'.*uint8"),
        (pa.table({"a": MAP}), {"by": "a"}, TypeError, "column 'a'.*map"),
        (pd.DataFrame({"a": ["x", 1]}), {"by": "a"}, TypeError, "column 'a'.*one type"),
        ({"a": ONES}, {"by": []}, ValueError, "no column"),
        ({"a": ONES}, {"by": "a", "descending": [True, False]}, ValueError, "descending has 2"),
        ({"a": ONES}, {"by": "a", "descending": "ascending"}, TypeError, "True or False"),
        ({"a": np.ma.ones((3, 2), "u1")}, {"by": "a"}, TypeError, "column 'a'.*mask"),
        ({"a": [DAY, datetime.datetime(2026, 1, 1)]}, {"by": "a"}, TypeError, "one type"),
        (pl.DataFrame({"a": [object()]}), {"by": "a"}, TypeError, "column 'a'.*objects"),
        (ONES, {"by": 0}, TypeError, "not ndarray"),
    ],
)
def test_mistakes_are_named(table, options, error, message):
    with pytest.raises(error, match=message):
        lexrow.sort_table(table, **options)


def test_merged_tables_have_the_same_columns():
    with pytest.raises(ValueError, match="column 'b' is not in every table"):
        lexrow.merge({"a": ONES}, {"a": ONES, "b": ONES}, by="a")
    for make in np.array, pa.array:
        with pytest.raises(TypeError, match="column 'a': the types differ"):
            lexrow.merge({"a": make([2**53 + 1])}, {"a": make([1e20])}, by="a")


@pytest.mark.parametrize("make", [dict, pa.table, pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (np.array([2**53 + 1]), np.array([1e20])),
        (np.array([1]), np.array(["x"])),
        (np.array(["2500"], "M8[ms]"), np.array(["2000"], "M8[ns]")),
    ],
)
def test_merge_converts_no_column(make, first, second):
    tables = [make({"key": np.array([0]), "a": values}) for values in (first, second)]
    with pytest.raises(TypeError, match="column 'a': the types differ"):
        lexrow.merge(*tables, by="key")


@pytest.mark.parametrize("make", [pd.DataFrame, lambda columns: pa.table(pd.DataFrame(columns))])
def test_merged_categories(make):
    def merged(is_ordered):
        parts = (
            pd.Categorical(["S"], ["S"], is_ordered),
            pd.Categorical(["L"], ["S", "L"], is_ordered),
        )
        return lexrow.merge(*(make({"a": part}) for part in parts), by="a")

    assert np.asarray(merged(False)["a"]).tolist() == ["L", "S"]
    with pytest.raises(TypeError, match="column 'a': the types differ: ordered"):
        merged(True)


def test_what_merge_lets_differ():
    frame = pd.DataFrame({"a": [1, 2]})
    assert_frame_equal(lexrow.merge(pd.DataFrame(columns=["a"]), frame, by="a"), frame)
    tables = (
        pa.table({"a": ["x"], "b": [None]}),
        pa.table({"b": [1], "a": pa.array(["w"], pa.large_string())}),
    )
    assert lexrow.merge(*tables, by="a").to_pydict() == {"a": ["w", "x"], "b": [1, None]}
    twice = pa.table([[1], [2], [3]], ["a", "b", "b"])
    assert lexrow.merge(twice, twice, by="a").shape == (2, 3)
    for series in pd.Series, pl.Series:
        merged = lexrow.merge({"a": series([1, 3])}, {"a": series([2])}, by="a")["a"]
        assert (type(merged), merged.to_list()) == (series, [1, 2, 3])
