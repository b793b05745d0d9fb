"""The shell sessions of the docs, the man pages and the completion for bash."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def sessions():
    for page in sorted(ROOT.glob("docs/*.md")):
        for block in re.finditer(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S):
            line = block.string.count("\n", 0, block.start()) + 1
            yield pytest.param(block[1], id=f"{page.name}:{line}")


@pytest.fixture
def bash(lexrow, tmp_path):
    """Runs a script in a copy of the samples, and returns all that it prints."""
    shutil.copytree(ROOT / "examples/data", tmp_path, dirs_exist_ok=True)
    environment = {**os.environ, "PATH": f"{lexrow.path.parent}:{os.environ['PATH']}"}
    return lambda *script: subprocess.check_output(
        ["bash", "-c", *script], cwd=tmp_path, env=environment, stderr=subprocess.STDOUT, text=True
    )


@pytest.mark.parametrize("session", list(sessions()))
def test_a_session_prints_what_the_docs_show(bash, session):
    commands = re.findall(r"^\$ (.*)", session, re.M)
    assert "".join(f"$ {command}\n{bash(command)}" for command in commands) == session


def test_each_man_page_renders_cleanly_and_has_every_word_of_the_help(lexrow, tmp_path):
    subprocess.check_call([ROOT / "tools/cli/man_pages.sh", lexrow.path, tmp_path])
    pages = {page.stem: page for page in tmp_path.iterdir()}
    assert {"lexrow", "lexrow-sort", "lexrow-kmer-table", "lexrow-kmer-table-hits"} < set(pages)
    for name, page in pages.items():
        shown = subprocess.run(
            ["groff", "-man", "-ww", "-Tascii", "-P-cbou", page], capture_output=True, check=True
        )
        assert shown.stderr == b"", name
        help_text = lexrow(*re.findall("kmer-table|[a-z]+", name)[1:], "--help")
        help_text = re.sub(rb"(?m)^Usage:|^[A-Z][A-Za-z ]*:$", b"", help_text)
        help_text = re.sub(rb"(-.) \[ (\S+) \]", rb"\1, \2", help_text)
        words = iter(shown.stdout.split())
        assert [word for word in help_text.split() if word not in words] == [], name


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", "sort rows kmers kmer-table info"),
        ("kmer", "kmers kmer-table"),
        ("kmer-table s", "stats subtract"),
        ("sort words.txt --files", "--files0-from"),
        ("sort --rev", "--reverse"),
        ("kmer-table filter a.kff --min-", "--min-hits --min-share --min-count --min-count-of"),
        ("kmer-table stats --min-", "--min-count --min-count-of"),
        ("sort s", ""),  # That leaves file names to bash.
        ("kmer-table dump s", ""),
        ("unknown --", ""),
    ],
)
def test_completion(bash, line, expected):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        $(complete -p lexrow | grep -o '_[a-z]*') lexrow "${!#}"; echo "${COMPREPLY[@]}" """
    offered = bash(script, ROOT / "tools/cli/completion.bash", "lexrow", *line.split(" "))
    assert offered.split() == expected.split()
