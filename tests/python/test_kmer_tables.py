"""count_kmers, against a count in plain Python."""

import collections
import gzip
import io
import os
import random

import pandas as pd
import pyarrow as pa
import pytest
from matplotlib.figure import Figure

import lexrow

COMPLEMENT = str.maketrans("ACGT", "TGCA")


def reads(count=200):
    rng = random.Random(1)
    genome = "".join(rng.choices("ACGTN", [50, 50, 50, 50, 1], k=2000))
    return [genome[start : start + 120] for start in rng.choices(range(2000), k=count)]


def fastq(sequences):
    return "".join(f"@read\n{bases}\n+\n{'I' * len(bases)}\n" for bases in sequences).encode()


def count(sequences, k, canonical=True):
    kmers = (bases[i : i + k] for bases in sequences for i in range(len(bases) - k + 1))
    if canonical:
        kmers = (min(kmer, kmer.translate(COMPLEMENT)[::-1]) for kmer in kmers)
    return sorted(collections.Counter(kmer.encode() for kmer in kmers if "N" not in kmer).items())


def rows(table):
    return list(zip(table.decode().tolist(), table.counts.tolist(), strict=True))


@pytest.mark.parametrize("canonical", [False, True])
@pytest.mark.parametrize("k", [1, 31, 32, 33, 100, 255])
def test_sequences(k, canonical):
    table = lexrow.count_kmers(sequences=iter(reads()), k=k, canonical=canonical)
    assert rows(table) == count(reads(), k, canonical)
    assert table.packed.shape == (len(table), (k + 31) // 32)


def test_one_sequence_and_its_packing():
    for sequence in "cgu", b"CGT":
        table = lexrow.count_kmers(sequences=sequence, k=3, canonical=False)
        assert table.packed.tolist() == [[0b01_10_11 << 58]]


@pytest.mark.filterwarnings("ignore:.*holds no record")
def test_files_of_every_kind_together(tmp_path):
    sequences = reads()
    contents = [
        fastq(sequences[:50]),
        gzip.compress(fastq(sequences[50:80])) + gzip.compress(fastq(sequences[80:100])),
        "".join(f">r\r\n{s[:60]}\r\n{s[60:]}\r\n" for s in sequences[100:150]).encode(),
        b"",
    ]
    paths = [tmp_path / str(i) for i in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    assert rows(lexrow.count_kmers(paths, sequences=sequences[150:])) == count(sequences, 31)


def test_a_stream_may_be_compressed_and_may_fail():
    packed = gzip.compress(fastq(reads()))
    with pytest.raises(ValueError, match=r"BytesIO.*truncated"):
        lexrow.count_kmers(io.BytesIO(packed[:-2]))

    class Failing(io.BytesIO):
        def read(self, size):
            return super().read(min(size, 7)) or 1 / 0

    with pytest.raises(ZeroDivisionError):
        lexrow.count_kmers(Failing(packed))


def test_open_files_are_read_and_left_open(tmp_path):
    path = tmp_path / "reads.fq.gz"
    path.write_bytes(gzip.compress(fastq(reads())))
    with open(path, "rb") as raw, gzip.open(path) as inflated, gzip.open(path, "rt") as text:
        for file in raw, inflated, text, io.StringIO(fastq(reads()).decode()):
            assert rows(lexrow.count_kmers(file)) == count(reads(), 31)
            assert not file.closed
    table = lexrow.count_kmers([path, io.BytesIO(fastq(reads()))])
    assert rows(table) == count(reads() * 2, 31)


@pytest.mark.parametrize("make", [list, pa.array, pd.Series, lambda s: pa.chunked_array([s])])
def test_columns_of_sequences(make):
    assert rows(lexrow.count_kmers(sequences=make([None, *reads()]))) == count(reads(), 31)


def test_a_file_of_many_chunks_past_the_memory_limit(tmp_path):
    (tmp_path / "reads.fq").write_bytes(fastq(reads()) * 100)
    context = lexrow.Context(threads=2, memory_limit=4 << 20, temporary_directory=tmp_path)
    table = lexrow.count_kmers(tmp_path / "reads.fq", context=context)
    assert rows(table) == [(kmer, 100 * times) for kmer, times in count(reads(), 31)]


def test_bounds_apply_to_the_table_and_not_to_the_spectrum():
    expected = count(reads(), 21)
    table = lexrow.count_kmers(sequences=reads(), k=21, min_count=3, max_count=8)
    assert rows(table) == [row for row in expected if 3 <= row[1] <= 8]
    spectrum = [list(row) for row in sorted(collections.Counter(n for _, n in expected).items())]
    assert table.spectrum.tolist() == spectrum
    assert table.plot_spectrum(Figure().subplots()).lines[0].get_xydata().tolist() == spectrum


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"@a\nACGT\n+\nIIII\n@b\nACGT\n+\nII\n", "record 2"),
        (b"\xff\xfe\0", "record 1"),
        (gzip.compress(fastq(reads()))[:-9], "truncated"),
        (gzip.compress(fastq(reads())) + b"more", "other data"),
        (gzip.compress(b"")[:10] + b"\xff" * 99, "corrupt"),
    ],
    ids=["short quality", "binary", "cut gzip", "gzip and more", "corrupt gzip"],
)
def test_bad_files_are_named(tmp_path, content, message):
    (tmp_path / "bad.fq").write_bytes(content)
    with pytest.raises(ValueError, match=rf"bad\.fq.*{message}"):
        lexrow.count_kmers(tmp_path / "bad.fq")


def test_other_mistakes(tmp_path):
    with pytest.raises(FileNotFoundError):
        lexrow.count_kmers(tmp_path / "absent.fa")
    with pytest.raises(ValueError, match="from 1 to 255"):
        lexrow.count_kmers(sequences="ACGT", k=0)
    with pytest.raises(ValueError, match="min_count"):
        lexrow.count_kmers(sequences="ACGT", min_count=3, max_count=2)
    (tmp_path / "protein.fa").write_text(">p\nMEEPQLFIPLEQ\n")
    with pytest.warns(UserWarning, match="looks like protein") as caught:
        lexrow.count_kmers(tmp_path / "protein.fa")
    assert caught[0].filename == __file__


def test_quality():
    def kmers(quality, **options):
        file = io.StringIO(f"@r\nAACCG\n+\n{quality}\n")
        return list(lexrow.count_kmers(file, k=3, min_quality=20, **options))

    assert kmers("#IIII") == kmers("Bhhhh", phred_offset=64) == ["ACC", "CCG"]
    with pytest.raises(ValueError, match=r"Phred\+64"):
        kmers("Bhhhh")


def test_saving_to_a_pipe_without_a_reader_is_an_error():
    context = lexrow.Context(threads=2)  # With two, the pipe is fed from a queue.
    table = lexrow.count_kmers(sequences=["ACGT"], k=3, context=context)
    reading, writing = os.pipe()
    os.close(reading)
    with pytest.raises(OSError, match="Broken pipe"):
        table.save(f"/dev/fd/{writing}")
    os.close(writing)
