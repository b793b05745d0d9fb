"""`sort_file` passes each option on. The command's tests cover what the options do."""

import gzip
import json
import random
import struct

import pytest

import lexrow


@pytest.mark.parametrize(
    ("options", "given", "expected"),
    [
        ({"by": ["a", "b:nr"]}, "a,b\ny,1\nx,9\nx,10\n", "a,b\nx,10\nx,9\ny,1\n"),
        ({"keys": "2", "separator": "|", "stable": True}, "b|1\na|1\nc|0\n", "c|0\nb|1\na|1\n"),
        ({"modifiers": "n", "descending": True, "top": 2}, "9\n10\n1\n", "10\n9\n"),
        ({"modifiers": "D", "date_format": "dmy"}, "1/2/2024\n2/1/2024\n", "2/1/2024\n1/2/2024\n"),
        ({"unique": True, "input_order": True, "max_count": 2}, "c\nc\nc\nb\na\nb\n", "b\na\n"),
        ({"count": True, "counted": True, "min_count": 3}, "1 a\n2 b\n2 a\n", "      3 a\n"),
        ({"frequent": True, "tab_counts": True}, "b\na\nb\n", "2\tb\n1\ta\n"),
        ({"order": True, "zero_terminated": True}, "b\0a\0", "1\n0\n"),
        ({"header": 1, "comments": "x", "locale": "C"}, "x\nh\nb\na\n", "x\nh\na\nb\n"),
        ({"csv": True, "quotes": False}, 'h\na\n"b\n', 'h\n"b\na\n'),
        ({"by": "p:n", "decimal_mark": ","}, "p\n1.000\n2\n", "p\n2\n1.000\n"),
        ({"by": "k", "jsonl": True, "not_in": "list", "key_list": True}, '{"k":1}\n{}\n', "{}\n"),
        ({"only_in": ["list"]}, "2\n1\n", "1\n"),
        ({"merge": True}, "b\na\n", "b\na\n"),
    ],
    ids=str,
)
def test_option(tmp_path, monkeypatch, options, given, expected):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list").write_text("1\n")
    (tmp_path / "-").write_text(given)
    lexrow.sort_file("-", "-", **options)
    assert (tmp_path / "-").read_text() == expected


def test_binary_records(tmp_path):
    (tmp_path / "in").write_bytes(struct.pack("<3i", 256, -1, 1))
    lexrow.sort_file(tmp_path / "in", tmp_path / "out", record_size=4, key_bytes=[(0, 4, "int-le")])
    assert struct.unpack("<3i", (tmp_path / "out").read_bytes()) == (-1, 1, 256)


def test_compressed_files_larger_than_the_memory_limit(tmp_path):
    rng = random.Random(1)
    lines = [json.dumps({"id": i, "text": str(rng.randrange(9000))}) + "\n" for i in range(30_000)]
    inputs, output = [tmp_path / "1.jsonl.gz", tmp_path / "2.jsonl"], tmp_path / "out.jsonl.gz"
    inputs[0].write_bytes(gzip.compress("".join(lines[:20_000]).encode(), 1))
    inputs[1].write_text("".join(lines[20_000:]))
    small = lexrow.Context(memory_limit=200_000, threads=3)

    def run(**options):
        lexrow.sort_file(inputs, output, **options)
        return gzip.decompress(output.read_bytes()).decode().splitlines(keepends=True)

    assert run(by="text", context=small) == sorted(lines, key=lambda t: json.loads(t)["text"])
    assert run(shuffle=True, seed=7, context=small) == run(shuffle=True, seed=7) != lines


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "a", "header": 0}, "options `by` and `header=0` are incompatible"),
        ({"order": True, "merge": True}, "options `order` and `merge` are incompatible"),
        ({"by": "a:D"}, "record 2, column 1 .* `date_format='dmy'`"),
        ({"count": True, "order": True}, "incompatible"),
        ({"top": -1}, "top must be from 0"),
        ({"separator": ""}, "separator must be a single byte"),
    ],
)
def test_errors_name_the_arguments_and_leave_the_output(tmp_path, options, message):
    path = tmp_path / "table"
    path.write_text("a\n1/2/2024\n")
    with pytest.raises(ValueError, match=message):
        lexrow.sort_file(path, path, **options)
    assert path.read_text() == "a\n1/2/2024\n"
