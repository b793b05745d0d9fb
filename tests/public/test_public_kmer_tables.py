"""K-mer tables that last. Every release opens table.kff as it is."""

import gzip
import io
import lzma
import os
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
LEXROW = Path(os.environ.get("LEXROW", HERE.parents[1] / "build/bin/lexrow")).resolve()
READS = b">a\n" + b"A" * 304 + b"CGTT\n"
TEXT = b"AAAAA\t300\nAAAAC\t1\nAAACG\t1\nAACGT\t2\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("table.kff").write_bytes((HERE / "table.kff").read_bytes())
    Path("other.txt").write_bytes(b"AAAAA\t7\nCCCCC\t1\n")
    Path("reads.fa").write_bytes(READS)
    Path("1.fa").write_bytes(b">x\nGGGGGA\n>y\nGTTTTT\n")
    Path("2.fa").write_bytes(b">x\nACACA\n>y\nACACA\n")


def output(arguments, given=b""):
    return subprocess.check_output([LEXROW, *arguments.split()], input=given)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("dump table.kff", TEXT),
        ("dump --format text --min-count 2 --max-count 9 table.kff", b"AACGT\t2\n"),
        ("dump --format none --histogram - --histogram-max 9 table.kff", b"1 2\n2 1\n10 1\n"),
        ("stats table.kff", b"k: 5\ncanonical: yes\ndistinct: 4\ntotal: 304\n"),
        ("stats --forward other.txt", b"k: 5\ncanonical: no\ndistinct: 2\ntotal: 8\n"),
        ("intersect table.kff other.txt", b"AAAAA\t7\n"),
        ("intersect --counts max other.txt table.kff", b"AAAAA\t300\n"),
        ("intersect --counts sum other.txt table.kff", b"AAAAA\t307\n"),
        ("intersect --counts first table.kff other.txt", b"AAAAA\t300\n"),
        ("union --min-count 3 table.kff other.txt", b"AAAAA\t307\n"),
        ("union --counts min --min-count 3 table.kff other.txt", b"AAAAA\t7\n"),
        ("subtract other.txt table.kff", b"CCCCC\t1\n"),
        ("subtract --counts difference table.kff other.txt", TEXT.replace(b"300", b"293")),
        (
            "compare table.kff other.txt",
            b"a\tb\tshared\tonly_a\tonly_b\tjaccard\ta_in_b\tb_in_a\n"
            b"table.kff\tother.txt\t1\t3\t1\t0.200000\t0.250000\t0.500000\n",
        ),
        ("query table.kff --kmer ttttt", b"AAAAA\t300\n"),
        ("query table.kff 1.fa", b"CCCCC\t0\nGGGGA\t0\nAAAAC\t1\nAAAAA\t300\n"),
        ("filter --min-hits 2 table.kff 1.fa", b">y\nGTTTTT\n"),
        ("filter --invert table.kff 1.fa 2.fa", b">x\nGGGGGA\n>x\nACACA\n"),
        ("filter table.kff 1.fa 2.fa -o /dev/null --mate-output -", b">y\nACACA\n"),
    ],
)
def test_kmer_table(arguments, expected):
    assert output(f"kmer-table {arguments}") == expected


def test_new_options_of_kmers():
    output("kmers -k5 --files-from - -o new.kff", b"reads.fa\n")
    assert output("kmer-table dump new.kff") == TEXT
    assert output("kmer-table dump -", output("kmers -k5 --format kff", READS)) == TEXT
    assert output("kmers -k5 --format none --histogram - --histogram-max 1", READS) == b"1 2\n2 2\n"
    assert output("kmers -k2 --quality 10", b"@r\nACC\n+\nII#\n") == b"AC\t1\n"
    output("kmers -k5 -o table.gz", READS)
    assert gzip.decompress(Path("table.gz").read_bytes()) == TEXT


def test_python():
    lexrow = pytest.importorskip("lexrow")
    table = lexrow.read_kmers("table.kff")
    other = lexrow.read_kmers("other.txt", canonical=True, context=lexrow.Context(threads=1))
    assert (table.k, table.canonical, len(table), table["TTTTT"]) == (5, True, 4, 300)
    assert not lexrow.read_kmers("other.txt", canonical=False).canonical
    assert "CCCCC" not in table
    assert table.lookup(["AACGT", "CCCCC"]).tolist() == [2, 0]
    assert table == lexrow.count_kmers("reads.fa", k=5, output="new.kff")
    assert (table & other).to_arrow().to_pydict() == {"kmer": ["AAAAA"], "count": [7]}
    assert (table | other) == table.union(other, counts="sum")
    assert list(other - table) == list(other.subtract(table, counts="first")) == ["CCCCC"]
    assert table.subtract(other, counts="difference")["AAAAA"] == 293
    assert table.union(other, counts="min")["AAAAA"] == 7
    assert pytest.importorskip("pyarrow").table(table).column_names == ["kmer", "count"]
    assert table == lexrow.count_kmers(io.BytesIO(lzma.compress(READS, preset=0)), k=5)
    table.intersect(other, counts="max").save("saved.txt")
    assert Path("saved.txt").read_bytes() == b"AAAAA\t300\n"

    pytest.importorskip("lexrow.dask").save_kmers(["reads.fa"], "dask.kff", k=5)
    assert lexrow.read_kmers("dask.kff") == table
