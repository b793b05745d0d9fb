"""Large gzip files, which rapidgzip inflates, give what one thread gives: also when it fails."""

import gzip
import hashlib
import lzma
import os
import random
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

LINES = [b"%s\n" % random.Random(i).randbytes(500).hex().encode() for i in range(17_500)]
TEXT = b"".join(LINES)
# Stored blocks make the file large enough at little cost. The compressed ones are cut and damaged.
STORED = gzip.compress(TEXT[:-1_000_000], 0)
PACKED = STORED + gzip.compress(TEXT[-1_000_000:], 1)
MANY = ("--threads", 6, "-S", "4G", "--backend", "cpu")


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 0x40]) + data[at + 1 :]


@pytest.fixture
def sort(lexrow, tmp_path):
    """Sorts gzipped bytes with a script in rapidgzip's place. Returns the run, and if that ran."""
    venv = Path(__file__).resolve().parents[2] / "build/rapidgzip/bin"
    program = shutil.which("rapidgzip") or shutil.which("rapidgzip", path=venv)
    if not program:
        pytest.skip("rapidgzip is not installed")
    path, script, ran = tmp_path / "in.gz", tmp_path / "rapidgzip", tmp_path / "ran"

    def run(data, options=MANY, after="", command="sort"):
        path.write_bytes(data)
        script.write_text(f'#!/bin/sh\ntouch "{ran}"\n"{program}" "$@" {after}\n')
        script.chmod(0o755)
        ran.unlink(missing_ok=True)
        env = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
        return lexrow.run(command, *options, path, env=env), ran.exists()

    return run


def digest(data):
    return hashlib.sha256(data).hexdigest()


SORTED = digest(b"".join(sorted(LINES)))


@pytest.mark.parametrize(
    ("data", "after"),
    [
        pytest.param(PACKED, "", id="whole"),
        pytest.param(PACKED + bytes(512), "", id="padded"),
        pytest.param(PACKED, "| head -c 9000000", id="stops_early"),
        pytest.param(PACKED, "| head -c -1", id="stops_at_the_end"),
        pytest.param(PACKED, "--no-such-option", id="never_starts"),
        pytest.param(PACKED, "; exit 1", id="fails_at_the_end"),
    ],
)
def test_the_text_is_whole_whatever_the_program_does(sort, data, after):
    result, ran = sort(data, after=after)
    assert (result.returncode, result.stderr, ran) == (0, b"", True)
    assert digest(result.stdout) == SORTED


def test_the_text_comes_from_the_program(sort):
    result, _ = sort(PACKED, after="| sed '5000s/^./Z/'")
    assert b"\nZ" + LINES[4999][1:] in result.stdout


DAMAGED = {
    "cut_in_a_stored_block": PACKED + STORED[:5000],
    "cut_in_a_packed_block": PACKED[:-9000],
    "cut_before_the_checksum": PACKED[:-9],
    "cut_in_the_checksum": PACKED[:-6],
    "cut_in_a_header": PACKED + PACKED[:10],
    "one_more_byte": PACKED + b"x",
    "wrong_checksum": flipped(PACKED, len(PACKED) - 6),
    "wrong_byte": flipped(PACKED, 5_000_000),
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_damage_gets_the_error_of_one_thread(sort, damage):
    alone, ran_alone = sort(DAMAGED[damage], ("--threads", 1))
    result, ran = sort(DAMAGED[damage])
    assert (ran_alone, ran) == (False, True)
    assert (result.returncode, result.stdout, result.stderr) == (2, b"", alone.stderr)


def test_reads_are_counted_while_the_next_are_inflated(sort):
    """Long titles fill several blocks with little to count. Each read is a canonical k-mer."""
    reads = [b"A%sA" % bytes(random.Random(i).choices(b"ACGT", k=10)) for i in range(len(LINES))]
    records = [b"@%s%s\n+\nIIIIIIIIIIII\n" % pair for pair in zip(LINES, reads, strict=True)]
    packed = gzip.compress(b"".join(records), 0)
    options = (*MANY, "-k12")
    result, ran = sort(packed, options, command="kmers")
    assert ran
    assert result.stdout == b"".join(b"%s\t%d\n" % item for item in sorted(Counter(reads).items()))

    records[9000] = records[9000].replace(b"III", b"II", 1)
    for data, cause in (
        (packed[:-100], b"the gzip stream is truncated"),
        (gzip.compress(b"".join(records), 0), b"record 9001: "),
    ):
        result, ran = sort(data, options, command="kmers")
        assert (result.returncode, result.stdout, ran) == (2, b"", True)
        assert cause in result.stderr


def test_little_memory_leaves_it_to_one_thread(sort):
    result, ran = sort(PACKED, ("--threads", 6, "-S", "1G"))
    assert (digest(result.stdout), ran) == (SORTED, False)


def test_xz_blocks_are_read_on_several_threads(lexrow, tmp_path):
    text = b"".join(LINES[:900])
    command = ["xz", "-0", "-T2", "--block-size=100000"]
    packed = subprocess.check_output(command, input=text) + lzma.compress(LINES[900])
    path = tmp_path / "in.xz"
    path.write_bytes(packed)
    assert lexrow("sort", "--threads", 3, path) == b"".join(sorted(LINES[:901]))
    for damaged, cause in (packed[:300_000], "truncated"), (flipped(packed, 300_000), "corrupt"):
        path.write_bytes(damaged)
        assert cause in lexrow.error("sort", "--threads", 3, path)
