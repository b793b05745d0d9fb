"""The options of `lexrow rows` that turn its rules off."""

import os
import subprocess
from pathlib import Path

import pytest

LEXROW = os.environ.get("LEXROW", Path(__file__).resolve().parents[2] / "build/bin/lexrow")


@pytest.mark.parametrize(
    ("option", "given", "expected"),
    [
        ("--no-header", b",0,1\n3,2,1\n", b"0,1,\n1,2,3\n"),
        ("--no-labels", b",x,y\n9,2,1\n", b"1,2,9\n"),
        ("--no-comments", b"# a,2,1\n", b"# a,1,2\n"),
        ("--keep-empty", b"2,1\n,\n4,3\n", b"1,2\n,\n3,4\n"),
    ],
)
def test_rows(option, given, expected):
    assert subprocess.check_output([LEXROW, "rows", option], input=given) == expected
