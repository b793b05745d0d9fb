"""Uses every command and flag as a user's script would. LEXROW names the binary."""

import gzip
import io
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

LEXROW = Path(os.environ.get("LEXROW", Path(__file__).parents[2] / "build/bin/lexrow")).resolve()
READS = b">one\nAAAA\n>two\nacNgu\n>three\nGT\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments, stdin=b""):
    command = [LEXROW, *shlex.split(arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, timeout=60, check=False)


def output(arguments, stdin=b""):
    result = run(arguments, stdin)
    assert result.returncode == 0, result.stderr
    return result.stdout


def spellings(cases):
    """A case starts with the ways to write its options, joined by `|`."""
    return [(options, *rest) for ways, *rest in cases for options in ways.split("|")]


SORT = [
    ("|-", b"b\nB\na", b"B\na\nb\n"),
    ("-b|--ignore-leading-blanks", b" b\na\n", b"a\n b\n"),
    ("-d|--dictionary-order", b"#b\na\n", b"a\n#b\n"),
    ("-f|--ignore-case", b"B\na\n", b"a\nB\n"),
    ("-i|--ignore-nonprinting", b"\1b\na\n", b"a\n\1b\n"),
    ("-n|--numeric-sort|--sort=numeric|-k1n", b"10\n9\n", b"9\n10\n"),
    ("-g|--general-numeric-sort|--sort=general-numeric|-k1g", b"1e2\n9\n", b"9\n1e2\n"),
    ("-h|--human-numeric-sort|--sort=human-numeric|-k1h", b"1M\n2K\n", b"2K\n1M\n"),
    ("-M|--month-sort|--sort=month|-k1M", b"FEB\nJAN\n", b"JAN\nFEB\n"),
    ("-V|--version-sort|--sort version|-k1V", b"v1.10\nv1.9\n", b"v1.9\nv1.10\n"),
    ("-r|--reverse|-k1r", b"a\nb\n", b"b\na\n"),
    ("-k2|--key 2,2|-k1.3|-k2bdfi", b"a 2\nb 1\n", b"b 1\na 2\n"),
    ("-t, -k2,2 -k1,1r|--field-separator=, -k2,2 -k1r", b"a,1\nb,1\nc,0\n", b"c,0\nb,1\na,1\n"),
    (r"-t '\0' -k2", b"a\0y\nb\0x\n", b"b\0x\na\0y\n"),
    ("-sk1,1|--stable -k1,1", b"a 2\na 1\n", b"a 2\na 1\n"),
    ("-u|--unique", b"b\na\nb\n", b"a\nb\n"),
    ("--count", b"b\na\nb\n", b"      1 a\n      2 b\n"),
    ("--order", b"b\na\nb\n", b"1\n0\n2\n"),
    ("--parallel=2", b"b\na\n", b"a\nb\n"),
    ("-z|--zero-terminated", b"b\0a\nc\0", b"a\nc\0b\0"),
    ("--header 1", b"z\nb\na\n", b"z\na\nb\n"),
    ("--record-size 2", b"b1a2", b"a2b1"),
    ("--record-size 3 --key-bytes 2,1 --key-bytes 1,1", b"a2xb1xc3w", b"c3wb1xa2x"),
]

ROWS = [
    ("|-", b"north,3.50,NA,1e0\nsouth,7,-2,5\n", b"north,1e0,3.50,NA\nsouth,-2,5,7\n"),
    ("-r|--reverse", b"1 3 2\n", b"3 2 1\n"),
    ("--order", b"5,3,4\n", b"1,2,0\n"),
    ("--top 2", b"5,3,4\n", b"3,4\n"),
    ("--header 1", b"9,8\n2,1\n", b"1,2\n"),
    ("--labels", b"9,2,1\n", b"9,1,2\n"),
    ("-t:|--separator :", b"2:1\n", b"1:2\n"),
    ("-t';' --decimal ,", b"1.234;5\n", b"5;1.234\n"),
    ("-t';' --decimal .", b"5;1.234\n", b"1.234;5\n"),
]

KMERS = [
    ("|-", b">t\n" + b"T" * 32, b"A" * 31 + b"\t2\n"),
    ("-k2|--length 2", READS, b"AA\t3\nAC\t3\n"),
    ("-k2", gzip.compress(b"@r\nGT\n+\nII\n", mtime=0), b"AC\t1\n"),
    ("-k2 --forward", READS, b"AA\t3\nAC\t1\nGT\t2\n"),
    ("-k2 --forward --min-count 2", READS, b"AA\t3\nGT\t2\n"),
    ("-k2 --forward --max-count 2", READS, b"AC\t1\nGT\t2\n"),
]

ONE_OF_EACH = [("sort", b"b\na\n", b"a\nb\n"), ("rows", b"2 1\n", b"1 2\n")]
ONE_OF_EACH += [("kmers -k2", b">r\nAC\n", b"AC\t1\n")]


@pytest.mark.parametrize(("options", "given", "expected"), spellings(SORT))
def test_sort(options, given, expected):
    assert output(f"sort {options}", given) == expected


@pytest.mark.parametrize("options", ["", "-m", "--merge"])
def test_sort_files(options):
    Path("one").write_bytes(b"a\nd\n")
    Path("two.gz").write_bytes(gzip.compress(b"c\n"))
    assert output(f"sort one two.gz - {options}", b"b\n") == b"a\nb\nc\nd\n"


@pytest.mark.parametrize(
    ("options", "speaks"),
    spellings(
        [("-c|--check|--check=diagnose-first", True), ("-C|--check=quiet|--check=silent", False)]
    ),
)
def test_sort_checks(options, speaks):
    assert output(f"sort {options}", b"a\nb\n") == b""
    result = run(f"sort {options}", b"b\na\n")
    assert (result.returncode, result.stdout, bool(result.stderr)) == (1, b"", speaks)


@pytest.mark.parametrize(("options", "given", "expected"), spellings(ROWS))
def test_rows(options, given, expected):
    assert output(f"rows {options}", given) == expected


def test_rows_of_an_array():
    np.save("scores.npy", np.array([[1, 3, 2], [6, 5, 4]], np.float32))
    values = np.load(io.BytesIO(output("rows scores.npy")))
    assert (values.tolist(), values.dtype) == ([[1, 2, 3], [4, 5, 6]], np.float32)
    order = np.load(io.BytesIO(output("rows scores.npy -r --order --top 2")))
    assert (order.tolist(), order.dtype) == ([[1, 2], [0, 1]], np.int64)


@pytest.mark.parametrize(("options", "given", "expected"), spellings(KMERS))
def test_kmers(options, given, expected):
    assert output(f"kmers {options}", given) == expected


def test_kmers_of_files_with_a_histogram():
    Path("reads.fa").write_bytes(READS)
    assert output("kmers -k2 --histogram spectrum reads.fa reads.fa") == b"AA\t6\nAC\t6\n"
    assert Path("spectrum").read_bytes() == b"6 2\n"


@pytest.mark.parametrize(("command", "given", "expected"), ONE_OF_EACH)
def test_shared_options(command, given, expected):
    for options in (
        "--backend auto --devices 0 --threads 2 -S 64M -T . -o -",
        "--backend cpu --buffer-size 65536 --temporary-directory .",
        *(f"-S {size}" for size in ("67108864b", "65536K", "1G", "1T", "1P", "1E", "10%")),
    ):
        assert output(f"{command} {options}", given) == expected
    for flag in "-o", "--output":
        Path("data").write_bytes(given)
        result = "table" if command.startswith("kmers") else "data"
        assert output(f"{command} data {flag} {result}") == b""
        assert Path(result).read_bytes() == expected
    verbose = run(f"{command} --backend cpu --verbose", given)
    assert verbose.stdout == expected
    assert b"cpu" in verbose.stderr

    missing = run(f"{command} absent.txt")
    assert missing.returncode == 2
    assert b"absent.txt" in missing.stderr


def test_info_and_the_cuda_back_end():
    info = dict(line.split(": ", 1) for line in output("info").decode().splitlines())
    assert {"threads", "memory", "instruction set"} <= info.keys()
    assert info["back end cpu"] == "usable"
    assert output("--version") == f"lexrow {info['version']}\n".encode()
    result = run("sort --backend cuda", b"b\na\n")
    expected = (0, b"a\nb\n") if info["back end cuda"] == "usable" else (2, b"")
    assert (result.returncode, result.stdout) == expected


@pytest.mark.parametrize("command", ["", "sort", "rows", "kmers", "info"])
def test_help(command):
    for flag in ["--help"] if command == "sort" else ["--help", "-h"]:
        assert output(f"{command} {flag}").startswith(f"Usage: lexrow {command}".encode())
