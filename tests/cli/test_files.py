"""Input, output and signals, which all subcommands share. `lexrow sort` drives them here."""

import gzip
import os
import pty
import random
import resource
import signal
import stat
import struct
import subprocess
import time
import zlib

import pytest

WORDS = [b"%d\n" % number for number in random.Random(1).sample(range(10**9), 100_000)]
TEXT = b"".join(WORDS)
SORTED = b"".join(sorted(WORDS))
GZIPPED = gzip.compress(TEXT, 1)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def member_with_long_header(text, extra_size, comment_size=0):
    """A gzip member with an extra field, a name, a comment and a header checksum."""
    header = b"\x1f\x8b\x08\x1e\0\0\0\0\0\x03" + struct.pack("<H", extra_size)
    header += b"x" * extra_size + b"name\0" + b"c" * comment_size + b"\0"
    return header + struct.pack("<H", zlib.crc32(header) & 0xFFFF) + gzip.compress(text)[10:]


def test_gzip_members_of_every_kind(lexrow, tmp_path):
    rng = random.Random(2)
    members = [
        member_with_long_header(TEXT[start : start + 9973], rng.choice([0, 6, 65535]))
        for start in range(0, len(TEXT), 9973)
    ]
    (tmp_path / "in.gz").write_bytes(gzip.compress(b"").join(members))
    assert lexrow("sort", tmp_path / "in.gz") == SORTED
    assert lexrow("sort", "-S100K", tmp_path / "in.gz") == SORTED


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("comment.gz", member_with_long_header(TEXT, 9, comment_size=600_000)),
        ("padded.gz", GZIPPED + bytes(300_000)),
        ("UPPER.GZ", GZIPPED),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusual_gzip_files(lexrow, tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert lexrow("sort", tmp_path / name) == SORTED


@pytest.mark.parametrize("miss", range(-9, 30, 2))
def test_a_trailer_or_header_spans_two_reads(lexrow, tmp_path, miss):
    size = (1 << 18) - miss - len(member_with_long_header(b"b\n", 0))
    members = member_with_long_header(b"b\n", 0, size) + member_with_long_header(b"a\n", 6)
    (tmp_path / "in.gz").write_bytes(members)
    assert lexrow("sort", tmp_path / "in.gz") == b"a\nb\n"


@pytest.mark.parametrize("command", ["rows", "kmers"])
def test_other_archives_are_named(lexrow, command):
    assert ".xlsx" in lexrow.error(command, stdin=b"PK\3\4\x14\0")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not in gzip format"),
        (TEXT, "not in gzip format"),
        (GZIPPED[:5], "truncated"),
        (GZIPPED[: 1 << 18], "truncated"),
        (GZIPPED[:-8], "truncated"),
        (GZIPPED[:-1], "truncated"),
        (GZIPPED + GZIPPED[:12], "truncated"),
        (GZIPPED + b"x", "followed by other data"),
        (GZIPPED + b"garbage" + GZIPPED, "followed by other data"),
        (GZIPPED + bytes(9) + GZIPPED, "followed by other data"),
        (GZIPPED[:2] + b"\7" + GZIPPED[3:], "not deflate"),
        (GZIPPED[:3] + b"\x20" + GZIPPED[4:], "reserved flag"),
        (member_with_long_header(b"", 0).replace(b"name", b"mane"), "header: wrong checksum"),
        (GZIPPED[:-4] + b"\0\0\0\0", "corrupt gzip data"),
        (GZIPPED[:-8] + b"\0\0\0\0" + GZIPPED[-4:], "corrupt gzip data"),
        (GZIPPED[:5000] + bytes(100) + GZIPPED[5100:], "corrupt"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_broken_gzip_is_refused(lexrow, tmp_path, data, message):
    (tmp_path / "in.gz").write_bytes(data)
    error = lexrow.error("sort", "in.gz", cwd=tmp_path)
    assert "'in.gz'" in error
    assert message in error


def test_standard_input_is_read_from_its_position(lexrow, tmp_path):
    (tmp_path / "in").write_bytes(b"skipped\n" + TEXT * 10)
    with open(tmp_path / "in", "rb", buffering=0) as file:
        file.seek(8)
        assert lexrow("sort", "-u", stdin=file) == SORTED


def test_output_may_be_an_input_and_keeps_its_mode(lexrow, tmp_path):
    path = tmp_path / "file"
    path.write_bytes(TEXT)
    path.chmod(0o640)
    lexrow("sort", path, "-o", path)
    assert contents(tmp_path) == {"file": SORTED}
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


def test_new_output_follows_the_umask(lexrow, tmp_path):
    lexrow("sort", "-o", tmp_path / "new", umask=0o027)
    assert stat.S_IMODE((tmp_path / "new").stat().st_mode) == 0o640


def test_empty_input_empties_the_output(lexrow, tmp_path):
    (tmp_path / "out").write_bytes(b"old\n")
    lexrow("sort", "-o", tmp_path / "out")
    assert contents(tmp_path) == {"out": b""}


@pytest.mark.parametrize("target_exists", [True, False])
def test_symbolic_link_is_followed(lexrow, tmp_path, target_exists):
    if target_exists:
        (tmp_path / "target").write_bytes(b"old\n")
    (tmp_path / "link").symlink_to("target")
    lexrow("sort", "-o", tmp_path / "link", stdin=b"b\na\n")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "target").read_bytes() == b"a\nb\n"


def test_loop_of_links_is_refused(lexrow, tmp_path):
    (tmp_path / "link").symlink_to("link")
    assert "symbolic links" in lexrow.error("sort", "-o", tmp_path / "link")


def test_hard_links_stay_one_file(lexrow, tmp_path):
    (tmp_path / "one").write_bytes(TEXT * 2)
    os.link(tmp_path / "one", tmp_path / "two")
    lexrow("sort", "-u", "one", "-o", "one", cwd=tmp_path)
    assert contents(tmp_path) == {"one": SORTED, "two": SORTED}


@pytest.mark.parametrize("mode", ["ab", "wb"])
@pytest.mark.parametrize("arguments", [[], ["-o", "/dev/stdout"], ["-o", "-"]])
def test_standard_output_goes_on_where_it_stood(lexrow, tmp_path, mode, arguments):
    with open(tmp_path / "log", mode, buffering=0) as log:
        log.write(b"before\n")
        lexrow("sort", *arguments, stdin=TEXT, stdout=log)
        log.write(b"after\n")
    assert contents(tmp_path) == {"log": b"before\n" + SORTED + b"after\n"}


def test_closed_standard_streams_are_not_mistaken_for_files(lexrow, tmp_path):
    (tmp_path / "file").write_bytes(TEXT)
    arguments = ["sort", "--verbose", "-S100K", "file", "-o", "out"]
    lexrow(*arguments, cwd=tmp_path, preexec_fn=lambda: os.close(2))
    error = lexrow.error("sort", "-o", "new", cwd=tmp_path, preexec_fn=lambda: os.close(0))
    assert "standard input" in error
    assert contents(tmp_path) == {"file": TEXT, "out": SORTED}


def test_full_device_is_an_error(lexrow):
    assert "No space left" in lexrow.error("sort", "-o", "/dev/full", stdin=TEXT)


@pytest.mark.parametrize("memory", ["1G", "100K"])
def test_failed_write_loses_nothing(lexrow, tmp_path, memory):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    (tmp_path / "file").write_bytes(TEXT)
    arguments = ["sort", "file", "-o", "file", "-S", memory, "-T", "."]
    assert "File too large" in lexrow.error(*arguments, cwd=tmp_path, preexec_fn=limit_file_size)
    assert contents(tmp_path) == {"file": TEXT}


def test_temporary_directory_matters_only_when_needed(lexrow, tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path / "missing")}
    assert lexrow("sort", stdin=TEXT, env=environment) == SORTED
    assert "missing" in lexrow.error("sort", "-S100K", stdin=TEXT, env=environment)
    assert lexrow("sort", "-S100K", "-T", tmp_path, stdin=TEXT, env=environment) == SORTED


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_signal_leaves_nothing_behind(lexrow, tmp_path, number):
    (tmp_path / "out").write_bytes(b"old\n")
    with subprocess.Popen(
        lexrow.command("sort", "-S100K", "-T", ".", "-o", "out"),
        stdin=subprocess.PIPE,
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        process.stdin.write(TEXT * 3)  # More than a pipe holds, so it is spilling by now.
        process.stdin.flush()
        process.send_signal(number)
        assert process.wait() == -number
    assert contents(tmp_path) == {"out": b"old\n"}


def test_closed_pipe_ends_the_command_silently(lexrow):
    read_end, write_end = os.pipe()
    os.close(read_end)
    result = lexrow.run("sort", stdin=TEXT, stdout=write_end)
    os.close(write_end)
    assert (result.returncode, result.stderr) == (-signal.SIGPIPE, b"")


def test_verbose_names_the_back_end_and_phases(lexrow):
    result = lexrow.run("sort", "--verbose", "--threads=3", stdin=b"b\na\n")
    words = [line.split()[1] for line in result.stderr.decode().splitlines()]
    assert result.stderr.startswith(b"lexrow: back end cpu, 3 threads\n")
    assert words[1:] == ["read", "sort", "write", "total"]


def test_progress_shows_on_a_terminal_and_is_erased(lexrow, tmp_path):
    terminal, child_end = pty.openpty()
    command = lexrow.command("sort", "-o", tmp_path / "out")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=child_end) as process:
        process.stdin.write(TEXT * 3)
        time.sleep(1.1)  # Progress starts after a second.
    os.write(child_end, b"end")  # A terminal passes bytes on with a delay.
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(terminal, 4096)
    os.close(terminal)
    os.close(child_end)
    assert b"MiB read" in shown
    assert shown.endswith(b"\r\033[Kend")


def test_many_threads_fill_a_large_file(lexrow, tmp_path):
    """Large enough to be written through a mapping, which grows once and is then trimmed."""
    lines = [b"%07d" % i * 100 + b"\n" for i in range(100_001)]
    path = tmp_path / "lines"
    path.write_bytes(b"".join(reversed(lines)))
    with (tmp_path / "redirected").open("wb", buffering=0) as output:
        lexrow("sort", "--threads=4", "-S1G", path, stdout=output)
        output.write(b"more")
    assert (tmp_path / "redirected").read_bytes() == b"".join(lines) + b"more"
    lexrow("sort", "--threads=4", "-S1G", path, "-o", path)
    assert path.read_bytes() == b"".join(lines)
