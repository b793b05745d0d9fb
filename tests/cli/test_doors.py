"""One table of files through the command, C++ and Python, which read and refuse the same."""

import bz2
import gzip
import lzma
import struct
import subprocess
import warnings

import pytest
from test_compression import CODECS, bgzf, zstd
from test_kmer_inputs import bam
from test_kmers import count, fasta, fastq, random_reads, table

READS = random_reads(3000)
TABLE = table(count(READS, 21))
FIRST, SECOND = fastq(READS[:2000]), fastq(READS[2000:])
BAM = bgzf(bam([(4, read, [30] * 100) for read in READS]))
END_BLOCK = len(bgzf(b""))


def xz(data):
    return lzma.compress(data, preset=0)


def skippable(number):
    return struct.pack("<II", 0x184D2A50 + number, 3) + b"abc"


def damaged(data):
    return data[:40] + bytes(20) + data[60:]


GOOD = {
    **{
        name: lambda pack=pack: pack(FIRST) + pack(b"") + pack(SECOND)
        for name, (pack, _) in CODECS.items()
    },
    "plain": lambda: FIRST + SECOND,
    "UTF-16": lambda: fasta(READS).decode().replace("\n", "\r\n").encode("utf-16"),
    "padded gzip": lambda: gzip.compress(FIRST + SECOND, 1) + bytes(999),
    "padded xz": lambda: xz(FIRST) + bytes(8) + xz(SECOND) + bytes(4),
    "skippable zstd": lambda: skippable(15) + zstd()(FIRST) + skippable(0) + zstd()(SECOND),
    "BAM": lambda: BAM,
}

BAD = {
    "second xz damaged": (lambda: xz(FIRST) + damaged(xz(SECOND)), "corrupt xz"),
    "second bzip2 damaged": (
        lambda: bz2.compress(FIRST) + damaged(bz2.compress(SECOND)),
        "corrupt bzip2",
    ),
    "gzip checksum": (lambda: gzip.compress(FIRST)[:-8] + bytes(8), "corrupt gzip"),
    "odd xz padding": (lambda: xz(FIRST) + bytes(3) + xz(SECOND), "other data"),
    **{
        f"cut {name}": (lambda pack=pack: pack(FIRST)[:-2], "truncated")
        for name, (pack, _) in CODECS.items()
    },
    **{
        f"{name} and more": (lambda pack=pack: pack(FIRST) + SECOND, "other data")
        for name, (pack, _) in CODECS.items()
    },
    "FASTA without the end block": (
        lambda: bgzf(fasta(READS))[:-END_BLOCK],
        "lacks the empty block",
    ),
    "BAM without the end block": (lambda: BAM[:-END_BLOCK], "lacks the empty block"),
    "FASTQ cut between blocks": (lambda: bgzf(FIRST[:-9])[:-END_BLOCK], "quality is shorter"),
}


@pytest.fixture(params=["command", "C++", "Python"])
def door(request, lexrow, tmp_path, monkeypatch):
    """Counts the 21-mers of `reads` into a file. Returns whether it could, and what it said."""
    monkeypatch.chdir(tmp_path)

    def in_python(output):
        package = pytest.importorskip("lexrow")
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                package.count_kmers("reads", k=21, output=output)
            return True, "".join(str(warning.message) for warning in caught)
        except (ValueError, RuntimeError) as error:
            return False, str(error)

    def in_program(output):
        command = [lexrow.path, "kmers", "-k21", "reads", "-o", output]
        if request.param == "C++":
            command = [lexrow.path.with_name("example_kmer_file"), output, "reads"]
            if not command[0].exists():
                pytest.skip("the examples are not built")
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        assert result.returncode in (0, 2)
        return result.returncode == 0, result.stderr

    def run(data, output="table"):
        (tmp_path / "reads").write_bytes(data)
        done, said = (in_python if request.param == "Python" else in_program)(output)
        if "without htslib" in said:
            pytest.skip("this build has no htslib")
        return done, said

    run.name = request.param
    return run


@pytest.mark.parametrize("case", GOOD)
def test_files_that_are_read(door, tmp_path, case):
    assert door(GOOD[case]()) == (True, "")
    assert (tmp_path / "table").read_bytes() == TABLE


def test_fastq_from_bcl2fastq_has_no_end_block(door, tmp_path):
    done, said = door(bgzf(FIRST + SECOND)[:-END_BLOCK])
    assert done
    assert (tmp_path / "table").read_bytes() == TABLE
    assert "bcl2fastq" in said or door.name == "C++"  # That program has no observer.


@pytest.mark.parametrize("case", BAD)
def test_files_that_are_refused(door, tmp_path, case):
    make, cause = BAD[case]
    done, said = door(make())
    assert not done
    assert "'reads'" in said
    assert cause in said
    assert not (tmp_path / "table").exists()


@pytest.mark.parametrize("suffix", CODECS)
def test_compressed_outputs(door, tmp_path, suffix):
    assert door(FIRST + SECOND, f"table.{suffix}") == (True, "")
    assert CODECS[suffix][1]((tmp_path / f"table.{suffix}").read_bytes()) == TABLE


@pytest.mark.parametrize("output", ["reads", "link", "other"])
def test_no_table_replaces_sequences(door, tmp_path, output):
    other = xz(SECOND)
    (tmp_path / "other").write_bytes(other)
    (tmp_path / "link").symlink_to("reads")
    done, said = door(FIRST, output)
    assert not done
    assert "holds sequences" in said
    assert [(tmp_path / name).read_bytes() for name in ("reads", "other")] == [FIRST, other]


def test_a_table_in_bgzf_that_is_cut_between_blocks(lexrow, tmp_path):
    (tmp_path / "table").write_bytes(bgzf(TABLE)[:-END_BLOCK])
    assert "lacks the empty block" in lexrow.error("kmer-table", "dump", tmp_path / "table")
    with pytest.raises(ValueError, match="lacks the empty block"):
        pytest.importorskip("lexrow").read_kmers(tmp_path / "table")
