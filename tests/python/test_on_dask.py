"""lexrow.dask on a cluster of two processes, against pandas, NumPy and one process."""

import datetime
import os
import random
from decimal import Decimal

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

import lexrow
import lexrow.dask


@pytest.fixture(scope="module", autouse=True)
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def make_frame(vocabulary, count=4000):
    words = random.Random(1).choices(vocabulary, k=count)
    return pd.DataFrame({"word": words, "row": range(count)}, index=np.arange(count) // 3)


def partitions_of(frame):
    return dask.compute(*frame.to_delayed())


MANY = [f"\0{i * 7919 % 1000}{'éż😀'[i % 3]}" for i in range(3000)]
VOCABULARIES = {
    "many": [*MANY, "", None],
    "heavy duplicates": ["the"] * 90 + ["a", "z", None, None],
    "one word": ["same"],
    "nulls": [None] * 50 + ["a"],
}


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("vocabulary", VOCABULARIES)
def test_sort_values_is_stable_and_balanced(vocabulary, descending):
    frame = dd.from_pandas(make_frame(VOCABULARIES[vocabulary]), npartitions=5)
    parts = partitions_of(lexrow.dask.sort_values(frame, "word", descending=descending))
    expected = frame.compute().sort_values("word", ascending=not descending, kind="stable")
    assert_frame_equal(pd.concat(parts), expected)
    assert [700 <= len(part) <= 900 for part in parts] == [True] * 5


def test_other_columns_and_the_index_come_along():
    source = make_frame(MANY, 300)
    source["kind"] = pd.Categorical(source["row"] % 3)
    source.index = pd.date_range("2020-01-01", periods=300, name="day").tolist()
    frame = dd.from_pandas(source.rename_axis("day"), npartitions=1)
    result = lexrow.dask.sort_values(frame, "word", npartitions=3)
    expected = frame.compute().sort_values("word", kind="stable")
    assert_frame_equal(result.compute(), expected)
    assert result[result["row"] > 9]["row"].compute().tolist() == list(
        expected.query("row > 9").row
    )


@pytest.mark.parametrize("npartitions", [3, 17])
def test_several_columns_of_several_types(npartitions):
    rng = np.random.default_rng(1)
    source = make_frame(["b", "a", None], 400).assign(
        size=pd.Categorical.from_codes(rng.integers(-1, 3, 400), ["S", "M", "L"], ordered=True),
        day=pd.to_datetime(rng.integers(0, 3, 400), unit="D", utc=True),
        big=pd.array(rng.choice([2**60, 2**60 + 1, None], 400), "Int64"),
        price=rng.choice([1.5, 2.5, np.nan], 400),
    )
    by, descending = ["size", "word", "day", "big", "price"], [True, False, True, False, True]
    frame = dd.from_pandas(source, npartitions=2)
    result = lexrow.dask.sort_values(
        frame, by, descending=descending, nulls_first=True, npartitions=npartitions
    )
    ascending = [not each for each in descending]
    expected = frame.compute().sort_values(by, ascending=ascending, na_position="first")
    assert_frame_equal(result.compute(), expected)


@pytest.mark.parametrize("npartitions", [3, 17])
@pytest.mark.parametrize("columns", [[5, 0], pd.MultiIndex.from_tuples([("a", 1), ("a", 2)])])
def test_any_column_names_and_a_multi_index(columns, npartitions):
    source = make_frame(MANY, 200).set_axis(columns, axis=1)
    source.index = pd.MultiIndex.from_arrays([source.index, source.index % 2], names=["x", None])
    frame = dd.from_map(lambda start: source.iloc[start : start + 100], [0, 100])
    result = lexrow.dask.sort_values(frame, columns[0], npartitions=npartitions)
    assert_frame_equal(result.compute(), frame.compute().sort_values(columns[0], kind="stable"))


@pytest.mark.parametrize(
    "values",
    [[datetime.date(2026, 1, 1), datetime.date(1900, 1, 1)], [Decimal("1.5"), Decimal("1.25")]],
)
def test_objects_whose_type_some_partitions_do_not_show(values):
    source = pd.DataFrame({"key": [None] * 4 + [values[0]] * 4 + values * 2})
    with dask.config.set({"dataframe.convert-string": False}):
        result = lexrow.dask.sort_values(dd.from_pandas(source, npartitions=3), "key").compute()
    assert_frame_equal(result, source.sort_values("key", kind="stable"))


def test_objects_in_an_extension_array():
    intervals = pd.arrays.IntervalArray.from_breaks(range(2001))
    source = pd.DataFrame({"key": intervals[np.random.default_rng(1).permutation(2000)]})
    result = lexrow.dask.sort_values(dd.from_pandas(source, npartitions=3), "key").compute()
    assert_frame_equal(result, source.sort_values("key"))


def test_bytes_head_and_tail():
    source = make_frame([b"\xff", b"\x80a", b"\0", b"a"])
    with dask.config.set({"dataframe.convert-string": False}):
        frame = dd.from_pandas(source, npartitions=3)
    result = lexrow.dask.sort_values(frame, "word", npartitions=2)
    expected = source.sort_values("word", kind="stable")
    assert_frame_equal(result.compute(), expected)
    assert_frame_equal(result.head(), expected.head())
    assert_frame_equal(result.tail(), expected.tail())


@pytest.mark.parametrize("npartitions", [1, 6])
@pytest.mark.parametrize("rows", [0, 2])
def test_fewer_rows_than_partitions(rows, npartitions):
    frame = dd.from_pandas(make_frame(MANY, 30), npartitions=3)
    frame = frame[frame["row"] < rows]
    result = lexrow.dask.sort_values(frame, "word", npartitions=npartitions)
    assert_frame_equal(result.compute(), frame.compute().sort_values("word"))


def test_mistakes_are_reported_before_computing():
    frame = dd.from_pandas(make_frame(MANY, 30), npartitions=3)
    with pytest.raises(TypeError, match=r"'row'.*complex"):
        lexrow.dask.sort_values(frame.astype({"row": complex}), "row")
    with pytest.raises(KeyError, match="'absent'"):
        lexrow.dask.sort_values(frame, ["word", "absent"])
    with pytest.raises(ValueError, match="npartitions"):
        lexrow.dask.sort_values(frame, "word", npartitions=0)
    with pytest.raises(ValueError, match="no files"):
        lexrow.dask.count_kmers([])


@pytest.mark.parametrize("axis", [0, -1])
def test_sort_rows(axis):
    array = np.random.default_rng(1).random((300, 40), np.float32)
    result = lexrow.dask.sort_rows(da.from_array(array, (70, 40)), axis, descending=True)
    assert_array_equal(result.compute(), -np.sort(-array, axis), strict=True)


@pytest.fixture
def files(tmp_path):
    rng = random.Random(1)
    genome = "".join(rng.choices("ACGT", k=3000)) + "A" * 2000
    paths = [tmp_path / f"{i}.fa" for i in range(4)]
    for path, reads in zip(paths, [100, 0, 300, 20], strict=True):
        starts = rng.choices(range(len(genome)), k=reads)
        path.write_text("".join(f">r\n{genome[i : i + 100]}\n" for i in starts))
    return paths


def check_kmers(files, **options):
    result = lexrow.dask.count_kmers(files, **options).compute()
    table = lexrow.count_kmers(files, **options)
    assert result["kmer"].tolist() == table.decode().astype(str).tolist()
    assert_array_equal(result["count"], table.counts, strict=True)


@pytest.mark.parametrize(
    "options",
    [{}, {"k": 1}, {"k": 70, "canonical": False}, {"k": 200}, {"min_count": 5, "max_count": 9}],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:.*holds no record")
def test_count_kmers(files, options):
    check_kmers(files, **options)


class DieOnce(WorkerPlugin):
    """Ends the first worker that has done a step of a shuffle, with everything that it holds."""

    def __init__(self, marker):
        self.marker = marker

    def transition(self, key, start, finish, **_):
        if finish == "memory" and str(key).count("shuffle"):
            try:
                self.marker.touch(exist_ok=False)
            except FileExistsError:
                return
            os._exit(1)


@pytest.mark.parametrize("job", ["strings", "k-mers"])
@pytest.mark.filterwarnings("ignore:.*holds no record")
def test_a_worker_is_lost_midway(client, files, tmp_path, job):
    client.wait_for_workers(2)
    client.register_plugin(DieOnce(tmp_path / "died"), name="die")
    if job == "strings":
        frame = dd.from_pandas(make_frame(MANY + ["the"] * 3000), npartitions=6)
        result = lexrow.dask.sort_values(frame, "word", npartitions=17).compute()
        assert_frame_equal(result, frame.compute().sort_values("word", kind="stable"))
    else:
        check_kmers(files)
    assert (tmp_path / "died").exists()
