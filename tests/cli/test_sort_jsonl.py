"""`lexrow sort --jsonl`, against Python's json module."""

import gzip
import json
import random
from decimal import Decimal

import pytest

STRINGS = ["", "a", "A", "a\0", "a\n", 'q"\\/', "é", "€", "\U0001f600", "\uffff", "10", "x" * 70]
NUMBERS = ["0", "-0.0", "1", "1.0", "10e-1", "-2.5E+3", "1e400", *(str(2**64 + i) for i in (0, 1))]


def random_value(rng, depth=0):
    """As JSON, in one of its many spellings."""
    kind = rng.randrange(6 if depth < 2 else 5)
    if kind < 2:
        return json.dumps(rng.choice(STRINGS), ensure_ascii=rng.random() < 0.5)
    if kind < 4:
        return rng.choice(NUMBERS)
    if kind == 4:
        return rng.choice(["true", "false", "null"])
    items = (random_value(rng, depth + 1) for _ in range(rng.randrange(3)))
    return "[" + rng.choice([",", " , "]).join(items) + "]"


def random_line(rng):
    members = [f'"k":{random_value(rng)}', f'"\\u006f" : {{"k":1,"in":{random_value(rng)}}}']
    members += [f'"list":[0,{random_value(rng)}]', '"o":{}', '"other":{"k":"}"}']
    return ("{" + ",\t".join(rng.sample(members, rng.randrange(6))) + "}\n").encode()


def rank(value):
    """Types order as in jq."""
    if isinstance(value, bool):
        return 0, value
    if isinstance(value, list):
        return 3, [rank(item) for item in value]
    if isinstance(value, str):
        return 2, value.encode()
    return (9,) if value is None else (1, value)


PATHS = {
    "k": lambda record: record.get("k"),
    ".o.in": lambda record: record.get("o", {}).get("in"),
    "list[1]": lambda record: record.get("list", [0, None])[1],
}


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("path", PATHS)
def test_random_lines(lexrow, backend, path, descending):
    rng = random.Random(path)
    lines = [random_line(rng) for _ in range(1500)]

    def key(line):
        return rank(PATHS[path](json.loads(line, parse_float=Decimal)))

    result = sorted(lines, key=key, reverse=descending)
    result.sort(key=lambda line: key(line) == (9,))
    firsts = [line for i, line in enumerate(result) if i == 0 or key(line) != key(result[i - 1])]
    ours = ["sort", "--jsonl", "--by", path + ":r" * descending, "--backend", backend]
    for memory in ["-S1G", "-S30K"]:
        assert lexrow(*ours, memory, stdin=b"".join(lines)) == b"".join(result)
        assert lexrow(*ours, memory, "-u", stdin=b"".join(lines)) == b"".join(firsts)
    lexrow(*ours, "-c", stdin=b"".join(result))


def test_a_line_is_refused_where_python_refuses_it(lexrow):
    rng = random.Random(1)
    valid = []
    for _ in range(300):
        line = bytearray(random_line(rng).decode().encode("ascii", "ignore").rstrip())
        line[rng.randrange(len(line))] = rng.choice(b'{}[]",:\\ 0-.eu\1')
        try:
            json.loads(line)
            valid.append(bytes(line) + b"\n")
        except ValueError:
            assert "line 3, byte" in lexrow.error("sort", "--jsonl", stdin=b"1\n\n" + line), line
    assert len(lexrow("sort", "--jsonl", stdin=b"".join(valid)).splitlines()) == len(valid) > 10


@pytest.mark.parametrize(
    ("key", "lines"),
    [
        ("a.b", ['{"a.b":1}', '{"a":{"b":2}}', '{"a":3}', "[]"]),
        ("a:n", ['{"a":-Infinity}', '{"a":"9"}', '{"a":10}', '{"a":"$11"}', '{"a":NaN}']),
        ("a:V", ['{"a":"v9"}', '{"a":"v10"}']),
        ("a:fb", ['{"a":"a"}', '{"a":" B"}']),
        ("a:h", ['{"a":2000}', '{"a":"1K"}']),
        ("a:Dr", ['{"a":"2024-01-01T00:30:00Z"}', '{"a":"2024-01-01T01:00:00+01:00"}', "{}"]),
        ("dc:id:", ['{"dc:id":1}', '{"dc:id":2}']),
        (".", ["false", "2", '"1"', '{"a": 1}', '{"a":2}', "null"]),
    ],
)
def test_key(lexrow, key, lines):
    present = [line for line in lines if line not in {'{"a":3}', "[]"}]
    given = "\n".join(present[::-1] + lines[len(present) :])
    assert (
        lexrow("sort", "--jsonl", "--by", key, stdin=given.encode()).decode().splitlines() == lines
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_from_windows_is_known_by_its_name(lexrow, tmp_path, encoding):
    text = '{"a":"é"}\r\n\r\n{"a":"b"}'
    (tmp_path / "t.NDJSON.gz").write_bytes(gzip.compress(text.encode(encoding)))
    result = lexrow("sort", "--by=a", tmp_path / "t.NDJSON.gz")
    assert result.decode() == '{"a":"b"}\r\n{"a":"é"}\r\n'


def test_misspelt_path_loses_no_lines(lexrow):
    text = b'{"text":1}\n{"text":2}\n'
    message = "no line has the path 'txet'"
    assert message in lexrow.error("sort", "--jsonl", "--by=txet", "-u", stdin=text)
    result = lexrow.run("sort", "--jsonl", "--by=txet", stdin=text)
    assert (result.stdout, message in result.stderr.decode()) == (text, True)
    assert lexrow("sort", "--jsonl", "--by=txet", "-u", stdin=b"\n") == b""


@pytest.mark.parametrize(
    ("arguments", "given", "message"),
    [
        ("", b"[" * 1025 + b"]" * 1025, "at most 1,024 levels"),
        ("", b'[\n{"a":1}\n]', "line 1, byte 2: this is not JSON: expected a value"),
        ("--by a:n", b'{"a":1}\n{"a":"x"}', "line 2, 'a': 'x' is not a number"),
        ("-k1", b"", "--jsonl and -k are incompatible"),
        ("--csv", b"", "--jsonl and --csv are incompatible"),
        ("--count", b"", "--count needs --by"),
    ],
)
def test_refusal_names_the_cause(lexrow, arguments, given, message):
    assert message in lexrow.error("sort", "--jsonl", *arguments.split(), stdin=given)
