"""The choice of subcommand, and `lexrow info`."""

import re

import pytest


def test_help_lists_the_commands(lexrow):
    assert re.search(rb"^  info +list", lexrow("--help"), re.MULTILINE)


def test_no_command_prints_the_usage_and_fails(lexrow):
    result = lexrow.run()
    assert (result.returncode, result.stdout) == (2, b"")
    assert result.stderr.startswith(b"Usage: lexrow")


def test_unknown_command_is_named(lexrow):
    assert "unknown command 'shuffle'" in lexrow.error("shuffle")


def test_info_describes_the_machine(lexrow):
    info = dict(line.split(": ", 1) for line in lexrow("info").decode().splitlines())
    assert lexrow("--version").decode() == f"lexrow {info['version']}\n"
    assert int(info["threads"]) >= 1
    assert info["instruction set"] in {"portable", "avx2", "avx512"}
    assert info["back end cpu"] == "usable"
    assert re.fullmatch(r"usable|not usable \(.+\)", info["back end cuda"])


def test_info_takes_no_file(lexrow):
    assert "'words.txt'" in lexrow.error("info", "words.txt")


def test_version_is_an_option_like_any_other(lexrow, tmp_path):
    for command in "sort", "rows", "kmers", "info":
        assert lexrow(command, "--version") == lexrow("--version")
    (tmp_path / "--version").write_bytes(b"v10\nv9\n")
    assert lexrow("sort", "--version-sort", "--", "--version", cwd=tmp_path) == b"v9\nv10\n"


@pytest.mark.parametrize("options", ["--k=2 --t=.", "--ke 2 --te . --o=-", "--k=2 --u --st"])
def test_sort_reads_shortened_names_as_gnu_does(lexrow, options):
    assert lexrow("sort", *options.split(), stdin=b"a 2\nb 1\n") == b"b 1\na 2\n"
