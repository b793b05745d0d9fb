"""Uses every public Python name and argument as a user's program would."""

import gzip
import pickle

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_array_equal

import lexrow
import lexrow.dask

WORDS = ["pear", "fig", "pear"]
MATRIX = np.array([[3, np.nan, 1], [2, 5, 2]])


@pytest.fixture
def context(tmp_path):
    return lexrow.Context(
        backend="cpu", devices=[], threads=2, memory_limit=1 << 24, temporary_directory=tmp_path
    )


@pytest.fixture
def reads(tmp_path):
    (tmp_path / "a.fa").write_text(">one\nAAAA\n>two\nacNgu\n")
    (tmp_path / "b.fq.gz").write_bytes(gzip.compress(b"@three\nGT\n+\nII\n"))
    return [tmp_path / "a.fa", str(tmp_path / "b.fq.gz")]


@pytest.fixture
def _on_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def test_the_version():
    assert len(lexrow.__version__.split(".")) == 3


def test_contexts(context):
    copy = pickle.loads(pickle.dumps(context))
    for each in context, copy, lexrow.Context(), lexrow.default_context:
        assert isinstance(each, lexrow.Context)
        each.release_scratch()
        assert lexrow.sort(["b", "a"], context=each) == ["a", "b"]
    assert lexrow.sort(["b", "a"], context=lexrow.Context(backend="auto")) == ["a", "b"]
    with pytest.raises(RuntimeError):
        lexrow.sort(["a"], context=lexrow.Context(backend="cuda", devices=[999]))


def test_words(context):
    order = lexrow.argsort(WORDS)
    assert (order.tolist(), order.dtype) == ([1, 0, 2], np.int64)
    assert lexrow.argsort(WORDS, descending=True, context=context).tolist() == [0, 2, 1]
    assert lexrow.sort(WORDS) == ["fig", "pear", "pear"]
    assert lexrow.sort(WORDS, descending=True, context=context) == ["pear", "pear", "fig"]
    distinct, counts = lexrow.count_distinct(WORDS)
    assert (distinct, counts.tolist()) == (["fig", "pear"], [1, 2])
    distinct, counts = lexrow.count_distinct(WORDS, descending=True, context=context)
    assert (distinct, counts.tolist()) == (["pear", "fig"], [2, 1])


def test_kinds_of_words():
    assert lexrow.sort((b"b", b"a")) == [b"a", b"b"]
    for dtype in "S", "U", "T", "O":
        assert_array_equal(lexrow.sort(np.array(WORDS, dtype)), np.array(sorted(WORDS), dtype))
    assert lexrow.sort(np.array([[2, 0], [1, 9]], np.uint8)).tolist() == [[1, 9], [2, 0]]
    assert lexrow.sort(pa.array([None, "b", "a"])) == pa.array(["a", "b", None])
    assert lexrow.sort(pa.chunked_array([[b"b"], [b"a"]])) == pa.chunked_array([[b"a", b"b"]])
    assert lexrow.sort(pd.Series(WORDS)).to_pylist() == sorted(WORDS)


def test_sort_rows(context):
    assert_array_equal(lexrow.sort_rows(MATRIX), [[1, 3, np.nan], [2, 2, 5]])
    assert_array_equal(lexrow.sort_rows(MATRIX, 0), [[2, 5, 1], [3, np.nan, 2]])
    assert_array_equal(lexrow.sort_rows(MATRIX, axis=None), [1, 2, 2, 3, 5, np.nan])
    out = np.empty((2, 2))
    options = {"descending": True, "nan_first": True, "top": 2, "out": out, "context": context}
    assert lexrow.sort_rows(MATRIX, **options) is out
    assert_array_equal(out, [[np.nan, 3], [5, 2]])
    lexrow.sort_rows(out, out=out)
    assert_array_equal(out, [[3, np.nan], [2, 5]])


def test_argsort_rows(context):
    order = lexrow.argsort_rows(MATRIX)
    assert (order.tolist(), order.dtype) == ([[2, 0, 1], [0, 2, 1]], np.int64)
    assert lexrow.argsort_rows(MATRIX, 0).tolist() == [[1, 1, 0], [0, 0, 1]]
    assert lexrow.argsort_rows(MATRIX, axis=None).tolist() == [2, 3, 5, 0, 4, 1]
    out = np.empty((2, 2), np.int32)
    options = {"descending": True, "nan_first": True, "top": 2, "out": out, "context": context}
    assert lexrow.argsort_rows(MATRIX, **options) is out
    assert out.tolist() == [[1, 0], [1, 0]]


def test_sort_segments(context):
    values = MATRIX.flatten()
    assert_array_equal(lexrow.sort_segments(values, [0, 4, 6]), [1, 2, 3, np.nan, 2, 5])
    options = {"descending": True, "nan_first": True, "out": values, "context": context}
    assert lexrow.sort_segments(values, np.array([0, 4, 6]), **options) is values
    assert_array_equal(values, [np.nan, 3, 2, 1, 5, 2])


def test_count_kmers(reads, context):
    table = lexrow.count_kmers(
        reads, k=2, canonical=False, min_count=2, max_count=2, context=context
    )
    assert isinstance(table, lexrow.KmerTable)
    assert (table.k, len(table), table.decode().tolist()) == (2, 1, [b"GT"])
    assert (table.packed.tolist(), table.counts.tolist()) == ([[0b1011 << 60]], [2])
    assert table.packed.dtype == table.counts.dtype == np.uint64
    assert table.spectrum.tolist() == [[1, 1], [2, 1], [3, 1]]
    axes = Figure().subplots()
    assert table.plot_spectrum(axes=axes) is axes
    assert axes.lines[0].get_xydata().tolist() == table.spectrum.tolist()

    assert lexrow.count_kmers(files=reads[1], sequences=[b"AC"], k=2).counts.tolist() == [2]
    assert lexrow.count_kmers(sequences="T" * 32).decode().tolist() == [b"A" * 31]


def test_exceptions(tmp_path):
    (tmp_path / "bad.fa").write_text("no header\n")
    with pytest.raises(TypeError):
        lexrow.sort([1, "a"])
    with pytest.raises(ValueError, match=r"bad\.fa"):
        lexrow.count_kmers(tmp_path / "bad.fa")
    with pytest.raises(OSError, match=r"absent\.fa"):
        lexrow.count_kmers(tmp_path / "absent.fa")
    with pytest.raises(MemoryError):
        lexrow.argsort(["a"] * 100_000, context=lexrow.Context(backend="cpu", memory_limit=1000))


@pytest.mark.usefixtures("_on_this_thread")
def test_dask_sort_values(context):
    frame = dd.from_pandas(pd.DataFrame({"word": WORDS}), npartitions=2)
    assert lexrow.dask.sort_values(frame, "word").compute().index.tolist() == [1, 0, 2]
    result = lexrow.dask.sort_values(
        frame, by="word", descending=True, npartitions=1, context=context
    )
    assert (result.npartitions, result.compute().index.tolist()) == (1, [0, 2, 1])


@pytest.mark.usefixtures("_on_this_thread")
def test_dask_sort_rows(context):
    array = da.from_array(MATRIX, chunks=(1, 2))
    assert_array_equal(lexrow.dask.sort_rows(array), [[1, 3, np.nan], [2, 2, 5]])
    assert_array_equal(lexrow.dask.sort_rows(array, 0), [[2, 5, 1], [3, np.nan, 2]])
    result = lexrow.dask.sort_rows(array, axis=1, descending=True, nan_first=True, context=context)
    assert_array_equal(result, [[np.nan, 3, 1], [5, 2, 2]])


@pytest.mark.usefixtures("_on_this_thread")
def test_dask_count_kmers(reads, context):
    table = lexrow.dask.count_kmers(reads, k=2).compute()
    assert table.to_dict("list") == {"kmer": ["AA", "AC"], "count": [3, 3]}
    table = lexrow.dask.count_kmers(
        files=reads, k=2, canonical=False, min_count=2, max_count=2, npartitions=1, context=context
    )
    assert table.compute().to_dict("list") == {"kmer": ["GT"], "count": [2]}
