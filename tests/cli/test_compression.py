"""Every codec in both directions, against Python's modules and the zstd command."""

import bz2
import gzip
import lzma
import random
import struct
import subprocess
import zlib

import pytest

WORDS = [b"%d\n" % number for number in random.Random(1).sample(range(10**9), 40_000)]
TEXT = b"".join(WORDS)
SORTED = b"".join(sorted(WORDS))


def zstd(*options):
    return lambda data: subprocess.check_output(["zstd", "-qc", *options], input=data)


def bgzf_block(text):
    deflated = zlib.compress(text, 1)[2:-4]
    header = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0" + struct.pack("<H", len(deflated) + 25)
    return header + deflated + struct.pack("<II", zlib.crc32(text), len(text))


def bgzf(text, size=30_011):
    return b"".join(bgzf_block(text[i : i + size]) for i in range(0, len(text) + size, size))


CODECS = {
    "gz": (gzip.compress, gzip.decompress),
    "bgz": (bgzf, gzip.decompress),
    "zst": (zstd(), zstd("-d")),
    "xz": (lambda data: lzma.compress(data, preset=0), lzma.decompress),
    "bz2": (lambda data: bz2.compress(data, 1), bz2.decompress),
}


@pytest.mark.parametrize("suffix", CODECS)
def test_a_compressed_file_is_sorted_in_place(lexrow, tmp_path, suffix):
    compress, decompress = CODECS[suffix]
    path = tmp_path / f"lines.{suffix}"
    results = set()
    for options in ["--threads=1"], ["--threads=3", "-S200K"]:
        path.write_bytes(compress(TEXT[:1234]) + compress(b"") + compress(TEXT[1234:]))
        lexrow("sort", *options, path, "-o", path)
        results.add(path.read_bytes())
    assert [decompress(result) for result in results] == [SORTED]


@pytest.mark.parametrize("suffix", CODECS)
@pytest.mark.parametrize("text", [b"", random.Random(2).randbytes(200_000)], ids=len)
def test_empty_and_incompressible_results(lexrow, tmp_path, suffix, text):
    path = tmp_path / f"out.{suffix.upper()}"
    lexrow("sort", "-o", path, stdin=text)
    assert CODECS[suffix][1](path.read_bytes()) == lexrow("sort", stdin=text)
    assert lexrow("sort", path) == lexrow("sort", stdin=text)


@pytest.mark.parametrize("suffix", CODECS)
def test_rows_and_kmers_go_by_content(lexrow, suffix):
    compress = CODECS[suffix][0]
    assert lexrow("rows", stdin=compress(b"3,1,2\n")) == b"1,2,3\n"
    assert lexrow("kmers", "-k2", stdin=compress(b">a\nAAA\n")) == b"AA\t2\n"


@pytest.mark.parametrize("suffix", CODECS)
def test_sort_warns_of_a_compressed_stream_without_a_suffix(lexrow, suffix):
    data = CODECS[suffix][0](b"b\na\n")
    result = lexrow.run("sort", stdin=data)
    assert sorted(result.stdout.split()) == sorted(data.split())
    assert b"warning: standard input starts like" in result.stderr


def test_text_that_starts_like_bzip2(lexrow):
    assert lexrow.run("sort", stdin=b"BZh9 is only text\n").stderr == b""


@pytest.mark.parametrize("suffix", CODECS)
def test_damaged_streams_are_refused(lexrow, tmp_path, suffix):
    whole = CODECS[suffix][0](TEXT)
    flipped = bytearray(whole)
    flipped[len(whole) // 2] ^= 4
    path = tmp_path / f"in.{suffix}"
    cuts = [whole[:size] for size in (0, 3, 11, len(whole) // 2, -9, -4, -1)]
    for data in *cuts, flipped, whole + b"junk", whole + whole[:20], TEXT:
        path.write_bytes(data)
        assert path.name in lexrow.error("sort", "--threads=2", path, "-o", path)
        assert path.read_bytes() == data


def test_bgzf_on_many_threads(lexrow, tmp_path):
    path = tmp_path / "in.gz"
    blocks = bgzf(TEXT * 8)
    path.write_bytes(blocks + gzip.compress(TEXT, 1) + bgzf(TEXT, 999))
    assert lexrow("sort", "--threads=4", path) == b"".join(word * 10 for word in sorted(WORDS))
    path.write_bytes(blocks.removesuffix(bgzf_block(b"")))
    assert "BGZF stream is truncated" in lexrow.error("sort", "--threads=4", path)


@pytest.mark.parametrize("suffix", CODECS)
def test_a_compressed_file_without_a_suffix_is_not_sorted_in_place(lexrow, tmp_path, suffix):
    path, data = tmp_path / "lines", CODECS[suffix][0](TEXT)
    path.write_bytes(data)
    (tmp_path / "link").symlink_to(path)
    with path.open("rb") as file:
        for source in [path], ["-m", tmp_path / "link"], []:
            assert "will not replace" in lexrow.error("sort", *source, "-o", path, stdin=file)
    assert path.read_bytes() == data
