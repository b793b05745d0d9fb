"""K-mer tables in files, against Python's counters."""

import gzip
import os
import pickle
import random
import signal
import threading
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

import lexrow
from lexrow import _kmer_table

COMPLEMENT = str.maketrans("ACGT", "TGCA")
GENOME = "".join(random.Random(1).choices("ACGT", k=900))


def count(text, k):
    kmers = (text[i : i + k] for i in range(len(text) - k + 1))
    return Counter(min(kmer, kmer.translate(COMPLEMENT)[::-1]) for kmer in kmers)


def items(table):
    return list(zip(table, table.counts.tolist(), strict=True))


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(_kmer_table, "_KMERS_PER_PART", 97)


@pytest.mark.parametrize("k", [5, 40])
@pytest.mark.parametrize("name", ["table.kff", "table.txt"])
def test_a_saved_table_reads_back(tmp_path, k, name):
    table = lexrow.count_kmers(sequences=GENOME, k=k)
    table.save(tmp_path / name)
    (tmp_path / "packed").write_bytes(gzip.compress((tmp_path / name).read_bytes()))
    stored = lexrow.read_kmers(tmp_path / name)
    assert stored == table == lexrow.read_kmers(tmp_path / "packed")
    assert hash(stored) == hash(table)
    assert "packed" not in vars(stored)
    assert items(stored) == sorted(count(GENOME, k).items())
    assert np.array_equal(stored.spectrum, table.spectrum)
    assert pickle.loads(pickle.dumps(stored)) == table
    assert stored != lexrow.count_kmers(sequences=[GENOME] * 2, k=k)


def test_counting_straight_to_a_file(tmp_path):
    options = {"sequences": GENOME, "k": 4, "canonical": False, "min_count": 4}
    stored = lexrow.count_kmers(**options, output=tmp_path / "table.kff")
    table = lexrow.count_kmers(**options)
    assert stored == table == lexrow.read_kmers(tmp_path / "table.kff")
    assert np.array_equal(stored.spectrum, table.spectrum)


@pytest.mark.parametrize("wrap", [list, iter, pa.array, np.array, lambda x: np.array(x, "S")])
def test_lookup(wrap):
    counts = count(GENOME, 6)
    table = lexrow.count_kmers(sequences=GENOME, k=6)
    kmers = ["".join(random.Random(i).choices("ACGT", k=6)) for i in range(300)]
    assert table.lookup(wrap(kmers)).tolist() == [counts[min(count(x, 6))] for x in kmers]
    assert [x in table for x in kmers] == [table[x.lower().encode()] > 0 for x in kmers]


def test_set_operations():
    texts = GENOME[:600], GENOME[300:], GENOME[200:500]
    a, b, c = (count(text, 5) for text in texts)
    x, y, z = (lexrow.count_kmers(sequences=text, k=5) for text in texts)
    assert items(x & y) == sorted((a & b).items())
    assert items(x | y | z) == sorted((a + b + c).items())
    assert items(x - y) == sorted((kmer, n) for kmer, n in a.items() if kmer not in b)
    assert items(x.union(y, z, counts="max")) == sorted((a | b | c).items())
    assert items(x.subtract(z, counts="difference")) == sorted((a - c).items())
    assert len(x - x) == len((x - x).decode()) == (x - x).to_arrow().num_rows == 0


def test_arrow():
    table = lexrow.count_kmers(sequences=GENOME, k=35)
    expected = [{"kmer": x, "count": n} for x, n in sorted(count(GENOME, 35).items())]
    assert table.to_arrow().to_pylist() == pa.table(table & table).to_pylist() == expected


def test_mistakes(tmp_path):
    table = lexrow.count_kmers(sequences="ACGTT", k=3)
    with pytest.raises(ValueError, match="do not match"):
        table & lexrow.count_kmers(sequences="ACGTT", k=3, canonical=False)
    with pytest.raises(ValueError, match="does not have 3 letters"):
        table["ACGT"]
    with pytest.raises(TypeError):
        table[0]
    with pytest.raises(TypeError):
        table | {"ACG"}
    with pytest.raises(FileNotFoundError):
        lexrow.read_kmers(tmp_path / "absent")
    table.save(tmp_path / "t.kff")
    with pytest.raises(ValueError, match="not forward"):
        lexrow.read_kmers(tmp_path / "t.kff", canonical=False)
    (tmp_path / "t.kff").write_bytes((tmp_path / "t.kff").read_bytes()[:-9])
    with pytest.raises(ValueError, match="truncated"):
        lexrow.read_kmers(tmp_path / "t.kff")
    (tmp_path / "t.gz").write_bytes(gzip.compress(b"AAC\t1\nAA\t2\n"))
    with pytest.raises(ValueError, match=r"t\.gz', line 2"):
        lexrow.read_kmers(tmp_path / "t.gz")
    with pytest.warns(UserWarning, match="holds no record"), open("/dev/null", "rb") as nothing:
        lexrow.count_kmers(nothing)


def test_a_small_text_table_leaves_its_strands_open(tmp_path):
    (tmp_path / "t").write_text("AAC\t2\n")
    table = lexrow.read_kmers(tmp_path / "t")
    assert (table["AAC"], table["TTT"], list(table)) == (2, 0, ["AAC"])
    for ask in lambda: table["GTT"], lambda: table.canonical:
        with pytest.raises(ValueError, match="give `canonical`"):
            ask()
    assert lexrow.read_kmers(tmp_path / "t", canonical=True)["GTT"] == 2
    assert lexrow.read_kmers(tmp_path / "t", canonical=False)["GTT"] == 0


@pytest.fixture(scope="module")
def large():
    """Too large to be read for a few look-ups. Returns the table and some of its k-mers."""
    genome = "".join(random.Random(2).choices("ACGT", k=400_000))
    return lexrow.count_kmers(sequences=genome), [genome[i : i + 31] for i in range(0, 399_000, 20)]


@pytest.mark.parametrize("kept", [100, None], ids=["cut", "same size"])
@pytest.mark.parametrize("warm", [False, True])
def test_a_file_that_is_overwritten_while_it_is_open(tmp_path, large, kept, warm):
    table, kmers = large
    path = tmp_path / "t.kff"
    table.save(path)
    os.utime(path, (0, 0))
    stored = lexrow.read_kmers(path, context=lexrow.Context(memory_limit=8 << 20))
    assert stored.lookup(kmers if warm else kmers[:2]).all()
    path.write_bytes(bytes(kept or path.stat().st_size))
    for use in lambda: stored[kmers[7]], lambda: stored.lookup(kmers), lambda: stored | table:
        with pytest.raises(ValueError, match="changed while it was open"):
            use()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_child_of_a_fork_looks_up_while_a_thread_does(tmp_path, large):
    table, kmers = large
    table.save(tmp_path / "t.kff")
    tables = [lexrow.read_kmers(tmp_path / "t.kff")]
    stop = threading.Event()

    def look_up():
        while not stop.is_set():
            tables[0] = lexrow.read_kmers(tmp_path / "t.kff")
            tables[0].lookup(kmers[:200])

    thread = threading.Thread(target=look_up)
    thread.start()
    statuses = []
    for _ in range(10):
        if (child := os.fork()) == 0:
            try:
                signal.alarm(20)
                os._exit(0 if tables[0].lookup(kmers[:200]).all() else 1)
            finally:
                os._exit(2)
        statuses.append(os.waitpid(child, 0)[1])
    stop.set()
    thread.join()
    assert statuses == [0] * 10


@pytest.mark.parametrize("canonical", [True, False])
def test_dask_writes_kff(tmp_path, canonical):
    lexrow_dask = pytest.importorskip("lexrow.dask")
    import dask

    paths = [tmp_path / "a.fa", tmp_path / "b.fa"]
    paths[0].write_text(f">a\n{GENOME[:600]}\n")
    paths[1].write_text(f">b\n{GENOME[300:]}\n")
    options = {"k": 33, "canonical": canonical}
    with dask.config.set(scheduler="synchronous"):
        lexrow_dask.save_kmers(paths, tmp_path / "t.kff", npartitions=3, **options)
    assert lexrow.read_kmers(tmp_path / "t.kff") == lexrow.count_kmers(paths, **options)
