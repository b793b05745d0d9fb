"""Uses the options of `lexrow sort` for CSV, selections and locales as a user's script would."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

LEXROW = Path(os.environ.get("LEXROW", Path(__file__).parents[2] / "build/bin/lexrow")).resolve()


@pytest.mark.parametrize(
    ("arguments", "given", "expected"),
    [
        ("--csv -k2,2", b'z,z\n"a,c",2\nb,1\n', b'z,z\nb,1\n"a,c",2\n'),
        ("--by p:nr", b"id,p\na,\nb,9\nc,10\n", b"id,p\nc,10\nb,9\na,\n"),
        ("--by p:n --decimal ,", b"p\n1.000\n2\n", b"p\n2\n1.000\n"),
        ("--top 2", b"c\nb\na\n", b"a\nb\n"),
        ("--frequent", b"b\nc\na\nc\n", b"      2 c\n      1 a\n      1 b\n"),
        ("-u --input-order", b"b\na\nb\n", b"b\na\n"),
        ("--comments x", b"x1\nb\na\n", b"x1\na\nb\n"),
        ("--locale C.UTF-8", b"a\nB\n", b"B\na\n"),
    ],
)
def test_option(arguments, given, expected):
    command = [LEXROW, "sort", *shlex.split(arguments)]
    assert subprocess.check_output(command, input=given, timeout=60) == expected
