"""--only-in and --not-in, against comm and Python's sets."""

import gzip
import os
import random
import subprocess

import pytest
from gnu_cases import gnu_sort

# With the least memory the keys lie on disk, and with the middle one only the lines do.
MEMORIES = ["-S1G", "-S400K", "-S20K"]


def random_lines(seed, count):
    rng = random.Random(seed)
    return [b"%d k%d\n" % (rng.randrange(3), rng.randrange(2000)) for _ in range(count)]


@pytest.mark.parametrize(("option", "columns"), [("--only-in", "-12"), ("--not-in", "-23")])
def test_agrees_with_comm(lexrow, backend, tmp_path, option, columns):
    for name, count in {"a": 9000, "b": 1500}.items():
        text = b"".join(random_lines(name, count))
        (tmp_path / f"{name}.gz").write_bytes(gzip.compress(text, 1))
        (tmp_path / name).write_bytes(gnu_sort("-u", stdin=text).stdout)
    environment = {**os.environ, "LC_ALL": "C"}
    expected = subprocess.check_output(["comm", columns, "a", "b"], cwd=tmp_path, env=environment)
    for memory in MEMORIES:
        ours = ["sort", "-u", option, "b.gz", "a.gz", memory, "--backend", backend]
        assert lexrow(*ours, cwd=tmp_path) == expected


@pytest.mark.parametrize("key", ["", "-k2,2", "-k2n -t k", "-k2 --locale=C.UTF-8", "-k1.1,1.4"])
@pytest.mark.parametrize(
    "flags",
    ["", "-r --top=40", "-u", "-m", "--count", "--frequent --top=9", "-u --input-order --top=99"],
)
def test_is_a_sort_of_the_lines_that_pass(lexrow, tmp_path, key, flags):
    part = {"": slice(None), "-k1.1,1.4": slice(4)}.get(key, slice(2, None))
    lines, wanted = random_lines(1, 9000), random_lines(2, 1500)
    unwanted = random_lines(3, 5 if part.stop else 600)
    (tmp_path / "wanted").write_bytes(b"".join(wanted))
    (tmp_path / "unwanted").write_bytes(b"".join(unwanted))
    keys = {line[part] for line in wanted} - {line[part] for line in unwanted}
    passed = b"".join(line for line in lines if line[part] in keys)
    arguments = ["sort", *key.split(), *flags.split()]
    skip_blanks = ["-b"] if key.startswith("-k2") else []
    expected = lexrow(*(a for a in arguments if a != "-m"), *skip_blanks, stdin=passed)
    assert expected
    for memory in MEMORIES:
        ours = [*arguments, memory, "--only-in=wanted", "--not-in=unwanted"]
        assert lexrow(*ours, stdin=b"".join(lines), cwd=tmp_path) == expected


@pytest.mark.parametrize("memory", MEMORIES)
def test_input_order_keeps_every_line_that_passes(lexrow, tmp_path, memory):
    lines, seen = random_lines(1, 20_000), set(random_lines(2, 1500))
    (tmp_path / "seen").write_bytes(b"".join(seen))
    passed = [i for i, line in enumerate(lines) if line not in seen]
    ours = ["sort", "--not-in", tmp_path / "seen", "--input-order", memory]
    assert lexrow(*ours, stdin=b"".join(lines)) == b"".join(lines[i] for i in passed)
    order = lexrow(*ours, "--order", "--top=7000", stdin=b"".join(lines))
    assert list(map(int, order.split())) == passed[:7000]


@pytest.mark.parametrize(
    ("arguments", "given", "keys", "expected"),
    [
        ("", "b\na\n", "\ufeffa\r\nc", "a\n"),
        ("", "\ufeffb\r\nc\r\na", "a\nb\n", "\ufeffa\r\nb\r\n"),
        ("", "a\n", "", ""),
        ("-f", "a\nb\n", "A\n", "a\n"),
        ("-z", "a\n\0b\0", "a\n\0", "a\n\0"),
        ("-k2,2 --key-list", "1  b\r\n2 a\r\n3 c\r\n", "b\na\n", "2 a\r\n1  b\r\n"),
        ("-k2,2nr --key-list", "a 1\nb 02\nc 3\n", "2.0\n1\n", "b 02\na 1\n"),
        ("--by k", "k,v\na,1\nb,2\n", 'Seen\nx;K\n1;"b"\n', "k,v\nb,2\n"),
        ("--by k --key-list", 'k,v\n"a,""",1\nb,2\n,3\n', 'a,"\r\n\r\n', 'k,v\n"a,""",1\n'),
        ("--by k:n --key-list", "k;v\n1,5;x\n2;y\n", "1,50\n", "k;v\n1,5;x\n"),
        ("--jsonl --by k", '{"k":"é"}\n{"k":2}\n', '{"x":0,"k":"\\u00e9"}', '{"k":"é"}\n'),
        ("--jsonl --by . --key-list", '"7"\n7\n8\n"a\\""\n', '7\na"\n08\n', '7\n"7"\n"a\\""\n'),
        ("--record-size 2 --key-bytes 1,1", "a1b2", "x2", "b2"),
        ("--count --counted", "  2 a\n  1 b\n3\ta\n", "a\n", "      5 a\n"),
    ],
)
def test_example(lexrow, tmp_path, arguments, given, keys, expected):
    (tmp_path / "keys").write_bytes(keys.encode())
    ours = ["sort", "--only-in=keys", *arguments.split()]
    assert lexrow(*ours, stdin=given.encode(), cwd=tmp_path).decode() == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--not-in=-", "standard input cannot be read for its keys"),
        ("--not-in=none", "cannot read 'none'"),
        ("--not-in=keys -c", "-c and --not-in are incompatible"),
        ("--not-in=keys --by a", "'keys' has no column 'a'"),
        ("--not-in=keys --by a --by b --key-list", "--key-list needs a single key"),
        (
            "--not-in=keys -t, -k2",
            "end before the key's field; a bare list of keys needs --key-list",
        ),
        ("--not-in=keys --csv -k1,1", "its header, '1', names no column of the input; a bare list"),
        ("--key-list", "--key-list needs --only-in or --not-in"),
    ],
)
def test_refusal_names_the_cause(lexrow, tmp_path, arguments, message):
    (tmp_path / "keys").write_text("1\n")
    assert message in lexrow.error("sort", *arguments.split(), stdin=b"a,b\n1,2\n", cwd=tmp_path)
