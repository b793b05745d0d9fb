"""Tables beside sequences and one another, against Python's counters."""

import gzip
import math
import pickle
import random
import statistics
import sys

import pytest
from matplotlib.figure import Figure
from test_stored_kmers import GENOME, count

import lexrow

TEXTS = GENOME[:600], GENOME[300:] + GENOME[400:500]
COUNTS = [count(text, 11) for text in TEXTS]


@pytest.fixture
def tables():
    return [lexrow.count_kmers(sequences=text, k=11) for text in TEXTS]


def along(text, counts, k=11):
    return [counts[min(count(text[i : i + k], k))] for i in range(len(text) - k + 1)]


def test_counts_along_a_sequence(tables):
    source = random.Random(1)
    texts = [
        "".join(base if source.random() < share else "N" for base in GENOME * 25)
        for share in (1, 0.98, 0.8)
    ]
    small = lexrow.count_kmers(
        sequences=TEXTS[1], k=11, context=lexrow.Context(memory_limit=2 << 20)
    )
    for text in *texts, "", "ACGT", "N" * 20:
        assert small.counts_along(text).tolist() == along(text, COUNTS[1])
    assert tables[0].counts_along(GENOME[:12].lower().encode()).tolist() == [1, 1]
    assert tables[0]["N" + GENOME[1:11]] == 0
    assert tables[0].lookup([GENOME[:11], "N" * 11, GENOME[1:12]]).tolist() == [1, 0, 1]


def test_hits_and_missing_stretches(tables, tmp_path):
    path = tmp_path / "reads.fa"
    path.write_text(f">a b\n{GENOME[390:620]}\n>empty\n")
    counts = [along(GENOME[390:620], own) for own in COUNTS]
    hits = lexrow.kmer_hits(dict(zip("xy", tables, strict=True)), path, median=True)
    assert hits.column_names == ["name", "length", "kmers", "x", "y", "median:x", "median:y"]
    assert [list(row.values()) for row in hits.to_pylist()] == [
        ["a", 230, 220, *(sum(map(bool, own)) for own in counts), *map(statistics.median, counts)],
        ["empty", 0, 0, 0, 0, None, None],
    ]
    assert lexrow.kmer_hits(tables[0], [path, path])["hits"].to_pylist() == [200, 0] * 2
    assert lexrow.kmer_hits(iter(tables), []).num_rows == 0
    missing = lexrow.missing_stretches(tables[0], path)
    assert missing.to_pylist() == [{"name": "a", "start": 200, "end": 230}]


def test_compare_and_matrix(tables):
    a, b = COUNTS
    both = len(a & b)
    (row,) = lexrow.compare_kmers(tables).to_pylist()
    assert list(row.values()) == [
        "0",
        "1",
        both,
        len(a) - both,
        len(b) - both,
        both / len(a | b),
        both / len(a),
        both / len(b),
    ]
    matrix = [{"kmer": x, "0": a[x], "1": b[x]} for x in sorted(a | b)]
    assert lexrow.kmer_matrix(tables).to_pylist() == matrix
    assert lexrow.kmer_matrix(tables, min_tables=2).to_pylist() == [
        r for r in matrix if r["0"] and r["1"]
    ]
    assert lexrow.kmer_matrix(tables, min_tables=3).num_rows == 0
    assert list(tables[1].within(2)) == sorted(x for x, n in b.items() if n > 1)
    assert tables[0].union(tables[1], counts="tables").counts.sum() == len(a) + len(b)


def test_filter(tables, tmp_path):
    paths = [tmp_path / "1.fa", tmp_path / "2.fa"]
    paths[0].write_text(f">a/1\n{GENOME[700:750]}\n>b/1\n{GENOME[700:750]}\n")
    paths[1].write_text(f">a/2\n{GENOME[:50]}\n>b/2\n{GENOME[800:850]}\n")
    first, second = tmp_path / "out1", tmp_path / "out2.gz"
    assert lexrow.filter_sequences(tables[0], paths, first, mate_output=second) == (1, 2)
    assert first.read_text() == f">a/1\n{GENOME[700:750]}\n"
    assert gzip.decompress(second.read_bytes()).decode() == f">a/2\n{GENOME[:50]}\n"
    assert lexrow.filter_sequences(tables[0], paths, first, min_share=0.6, invert=True) == (2, 2)
    with pytest.raises(ValueError, match="the input"):
        lexrow.filter_sequences(tables[0], paths, paths[1])
    with pytest.raises(ValueError, match="separate files"):
        lexrow.filter_sequences(tables[0], paths, first, mate_output=first)


def test_assess(tables, tmp_path):
    (tmp_path / "a.fa").write_text(f">a\n{GENOME[:300]}\n>b\n{GENOME[500:610]}\n")
    result = lexrow.assess_assembly(tables[0], tmp_path / "a.fa", reliable_from=1, contigs=True)
    assert (result.kmers, result.missing, result.reliable) == (390, 10, len(COUNTS[0]))
    assert result.qv == pytest.approx(-10 * math.log10(1 - (380 / 390) ** (1 / 11)))
    assert result.contigs["missing"].to_pylist() == [0, 10]
    assert result.contigs["qv"][0].as_py() == math.inf
    lines = result.plot_spectrum(Figure().subplots()).lines
    assert sum(line.get_ydata().sum() for line in lines) == len(COUNTS[0]) + 10


def test_compressed_homopolymers():
    table = lexrow.count_kmers(sequences="AAACCGTTTTA", k=3, compress_homopolymers=True)
    assert table.compressed_homopolymers
    assert list(table) == ["ACG", "GTA"]
    assert pickle.loads(pickle.dumps(table)).counts_along("ACCCGT").tolist() == [2, 2]
    assert table != lexrow.count_kmers(sequences="ACGTA", k=3)


@pytest.mark.parametrize("call", [lexrow.kmer_hits, lexrow.assess_assembly])
def test_the_lack_of_pyarrow_shows_before_a_file_is_read(tables, call, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ImportError, match="pyarrow"):
        call(tables[0], "absent.fa")
