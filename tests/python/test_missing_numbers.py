"""Rows of dates, and of integers with nulls, against Python's sorted."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import lexrow

COLUMNS = {
    "Arrow": pa.array,
    "chunked": lambda values: pa.chunked_array([values[:1], values[1:]], pa.int64()),
    "Series": lambda values: pd.Series(values, dtype="Int64"),
    "pandas array": lambda values: pd.array(values, "Int64"),
    "pandas on Arrow": lambda values: pd.Series(values, dtype="int64[pyarrow]"),
    "Polars": pl.Series,
    "categorical": lambda values: pd.Categorical(pd.array(values, "Int64")),
}


def order_of(values, descending=False, nan_first=False):
    present = [i for i, value in enumerate(values) if value is not None]
    missing = [i for i, value in enumerate(values) if value is None]
    present.sort(key=values.__getitem__, reverse=descending)
    return missing + present if nan_first else present + missing


@pytest.mark.parametrize("nan_first", [False, True])
@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("make", COLUMNS.values(), ids=COLUMNS.keys())
@pytest.mark.parametrize(
    "values", [[2**53 + 1, 2**53, None], [None, 2**63 - 1, -(2**63), None, 2**63 - 2]]
)
def test_large_integers_with_nulls(values, make, descending, nan_first):
    flags = {"descending": descending, "nan_first": nan_first}
    order = order_of(values, **flags)
    assert lexrow.argsort_rows(make(values), **flags).tolist() == order
    assert lexrow.sort_rows(make(values), **flags).tolist() == [values[i] for i in order]


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("kind", [pa.int64(), pa.uint64()])
def test_short_segments_with_nulls_are_padded_with_zero(kind, descending):
    values, flags = pa.array([2**63 - 1, None, 5], kind), {"top": 3, "descending": descending}
    expected = [[2**63 - 1, None, 0], [5, 0, 0]]
    assert lexrow.sort_segments(values, [0, 2, 3], **flags).tolist() == expected
    _, found = lexrow.argsort_segments(values, [0, 2, 3], return_values=True, **flags)
    assert found.tolist() == expected


@pytest.mark.parametrize("make", COLUMNS.values(), ids=COLUMNS.keys())
def test_small_integers_with_nulls_come_back_as_floats(make):
    assert_array_equal(lexrow.sort_rows(make([2, None, 1])), [1, 2, np.nan], strict=True)


@pytest.mark.parametrize(
    "make", [pa.table, pl.DataFrame, lambda columns: pd.DataFrame(columns, dtype="Int64")]
)
def test_the_rows_of_a_table(make):
    table = make({"a": [2**53 + 1, None], "b": [2**53, 5]})
    assert lexrow.argsort_rows(table).tolist() == [[1, 0], [1, 0]]


@pytest.mark.parametrize("make", [pd.array, pa.array, pl.Series])
def test_booleans_with_nulls(make):
    assert lexrow.argsort_rows(make([True, None, False])).tolist() == [2, 0, 1]


def test_large_integers_beside_floats_are_refused():
    with pytest.raises(TypeError, match=r"beyond 2\*\*53"):
        lexrow.argsort_rows(pd.DataFrame({"a": [2**53 + 1], "b": [2.0**53]}))
    assert lexrow.argsort_rows(pd.DataFrame({"a": [1e300], "b": [2]})).tolist() == [[1, 0]]


@pytest.mark.parametrize(
    "values",
    [[2**53 + 1, 0.5], [[0.5], [2**53 + 1]], [2**63 + 1, -1], [np.array([2**53 + 1]), [0.5]]],
)
def test_a_list_is_not_rounded(values):
    with pytest.raises(TypeError, match=r"beyond 2\*\*53"):
        lexrow.sort_rows(values)
    assert lexrow.sort_rows([1e300, 2**60, 1]).tolist() == [1, 2**60, 1e300]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table, None])
def test_dates_of_different_units(make):
    def rows(fine):
        far, near = np.array(["9999", "NaT"], "M8[ms]"), np.array([fine, "1990"], "M8[ns]")
        return make({"far": far, "near": near}) if make else list(zip(far, near, strict=True))

    expected = np.array([["2026", "9999"], ["1990", "NaT"]], "M8[ms]")
    assert_array_equal(lexrow.sort_rows(rows("2026")), expected, strict=True)
    with pytest.raises(TypeError, match="no one unit"):
        lexrow.sort_rows(rows("2026-01-01T00:00:00.000000001"))


@pytest.mark.parametrize("make", [pd.Series, pa.array])
@pytest.mark.parametrize("categories", [[3, 1, 2], ["S", "M", "L"]])
def test_ordered_categories(make, categories):
    column = make(pd.Categorical.from_codes([2, -1, 0, 1], categories, ordered=True))
    assert lexrow.argsort_rows(column).tolist() == [2, 3, 0, 1]
    assert lexrow.sort_rows(column, nan_first=True).tolist() == [None, *categories]
    with pytest.raises(TypeError, match="another order"):
        lexrow.sort_rows(pa.table({"a": column, "b": [1, 2, 3, 4]}))


def test_dates_beside_numbers_are_refused():
    with pytest.raises(TypeError, match="another kind"):
        lexrow.sort_rows(pl.DataFrame({"day": np.array(["2026"], "M8[D]"), "n": [5]}))


@pytest.mark.parametrize("dtype", ["M8[s]", ">M8[D]", "m8[ns]"])
def test_dates_and_time_spans(dtype):
    dates = np.random.default_rng(1).integers(-9, 9, (20, 30)).astype(dtype)
    assert_array_equal(lexrow.sort_rows(dates), np.sort(dates))
    dates[::3, ::4] = "NaT"
    assert_array_equal(lexrow.argsort_rows(dates, 0), np.argsort(dates, 0, kind="stable"))
    flipped = lexrow.sort_rows(dates, descending=True, nan_first=True, top=9)
    assert_array_equal(flipped, np.sort(dates)[:, ::-1][:, :9], strict=True)
    assert_array_equal(lexrow.sort_segments(dates[0], [0, 30]), np.sort(dates[0]))
    expected = np.sort(dates)
    assert lexrow.sort_rows(dates, out=dates) is dates
    assert_array_equal(dates, expected)
