"""The Python calls on columns, ranks, search and merge."""

import numpy as np
import pytest

import lexrow

CONTEXT = lexrow.Context()


def test_tables():
    table = {"city": ["b", None, "b", "a"], "price": np.array([1, 2, 3, 4])}
    options = {"descending": [False, True], "nulls_first": True, "context": CONTEXT}
    by = ["city", "price"]
    assert lexrow.argsort_table(table, by, **options, top=None).tolist() == [1, 3, 2, 0]
    best = lexrow.sort_table(table, by=by, **options, top=2)
    assert (best["city"], best["price"].tolist()) == ([None, "a"], [2, 4])
    assert lexrow.merge(best, best, by=by, **options)["price"].tolist() == [2, 2, 4, 4]


def test_words():
    words = ["f10", "f9", "f10"]
    assert lexrow.sort(words, natural=True, top=2) == ["f9", "f10"]
    assert lexrow.argsort(words, natural=True, top=1).tolist() == [1]
    ranks, distinct = lexrow.rank(words, descending=False, context=CONTEXT)
    assert (ranks.tolist(), distinct) == ([0, 1, 0], ["f10", "f9"])
    assert lexrow.searchsorted(distinct, ["f9", "g"]).tolist() == [1, 2]
    options = {"descending": True, "natural": True, "context": CONTEXT}
    assert lexrow.searchsorted(words, "f10", side="right", sorter=[0, 2, 1], **options) == 2
    assert lexrow.merge([None, "b"], ["a"], nulls_first=True) == [None, "a", "b"]
    assert lexrow.merge(["f10", "f2"], ["f9"], [], **options) == ["f10", "f9", "f2"]


def test_distinct_rows_members_and_an_index():
    table = {"city": ["b", "A", "B"], "price": np.array([1, 2, 3])}
    options = {"by": "city", "fold_case": True, "natural": False, "context": CONTEXT}
    assert lexrow.unique(table, input_order=True, **options)["price"].tolist() == [1, 2]
    assert lexrow.isin(table, ["b"], **options).tolist() == [True, False, True]
    index = lexrow.Index(table, descending=False, nulls_first=False, **options)
    assert (len(index), index.order.tolist(), "a" in index) == (3, [1, 0, 2], True)
    assert index.searchsorted(["b"], side="right").tolist() == [3]
    assert (index.contains("c"), index.prefix_range("b")) == (False, (1, 3))


def test_dask_sorts_by_several_columns():
    dd = pytest.importorskip("dask.dataframe")
    from lexrow.dask import sort_values

    frame = dd.from_dict({"city": ["b", None, "b"], "price": [1, 2, 3]}, npartitions=1)
    result = sort_values(frame, by=["city", "price"], descending=[False, True], nulls_first=True)
    assert result.compute(scheduler="sync")["price"].tolist() == [2, 3, 1]
