"""Counts that are filtered, added up and written as tables, against Python's Counter."""

import csv
import io
import json
import random
from collections import Counter

import pytest

IN_MEMORY_AND_SPILLING = pytest.mark.parametrize("memory", ["-S1G", "-S40K"])


def random_words(seed, count=12_000):
    rng = random.Random(seed)
    return [rng.choice(["", " ", 'a,"']) + str(int(3000 ** rng.random())) for _ in range(count)]


def joined(lines):
    return "".join(line + "\n" for line in lines).encode()


@IN_MEMORY_AND_SPILLING
@pytest.mark.parametrize(("least", "most"), [(2, 10**6), (0, 1), (3, 9)])
def test_range_of_counts(lexrow, backend, memory, least, most):
    words = random_words(1)
    counts = {word: n for word, n in Counter(words).items() if least <= n <= most}

    def run(*flags):
        bounds = [f"--min-count={least}", f"--max-count={most}"]
        return lexrow("sort", *bounds, *flags, memory, "--backend", backend, stdin=joined(words))

    by_word = sorted(counts)
    by_count = sorted(by_word, key=lambda word: -counts[word])
    assert run("--count") == joined(f"{counts[word]:7} {word}" for word in by_word)
    assert run("--frequent", "--tab-counts") == joined(f"{counts[w]}\t{w}" for w in by_count)
    assert run("--frequent", "--top=5") == joined(f"{counts[w]:7} {w}" for w in by_count[:5])
    assert run("-ur", "--top=300") == joined(by_word[::-1][:300])
    assert run("-u", "--input-order") == joined(counts)
    assert [words[int(i)] for i in run("-u", "--order").split()] == by_word


def as_csv(words):
    text = io.StringIO()
    csv.writer(text).writerows([["id", "k"], *enumerate(words)])
    return text.getvalue().encode()


def as_jsonl(words):
    return joined(json.dumps({"id": i, "a": {"k": word}}) for i, word in enumerate(words))


def read_csv(text):
    return [(row["k"], int(row["count"])) for row in csv.DictReader(io.StringIO(text))]


def read_jsonl(text):
    return [(row["a.k"], row["count"]) for row in map(json.loads, text.splitlines())]


def read_plain(text):
    return [(line[8:], int(line[:7])) for line in text.splitlines()]


@IN_MEMORY_AND_SPILLING
@pytest.mark.parametrize(
    ("arguments", "write", "read"),
    [
        ("", joined, read_plain),
        ("--by k", as_csv, read_csv),
        ("--jsonl --by a.k", as_jsonl, read_jsonl),
    ],
)
def test_counts_of_shards_add_up(lexrow, tmp_path, memory, arguments, write, read):
    ours = ["sort", *arguments.split(), memory]
    total = Counter()
    for name, form in {"1": "--count", "2": "--frequent", "3": "--count"}.items():
        words = random_words(name, 5000)
        total.update(words)
        lexrow(*ours, form, "-o", tmp_path / name, stdin=write(words))

    def add_up(*flags):
        return read(lexrow(*ours, "--counted", *flags, *"123", cwd=tmp_path).decode())

    by_word = sorted(total.items())
    assert add_up("--count") == by_word
    assert add_up("--count", "-r", "--top=400") == by_word[::-1][:400]
    assert add_up("--count", "-m", "--min-count=5") == [item for item in by_word if item[1] >= 5]
    assert add_up("--frequent") == sorted(by_word, key=lambda item: -item[1])


def test_repeats_are_added_up_before_they_spill(lexrow):
    words = [str(i % 100) for i in range(300_000)]
    result = lexrow.run("sort", "--count", "-S200K", "--verbose", stdin=joined(words))
    assert result.stdout == joined(f"   3000 {word}" for word in sorted(set(words)))
    assert b"merging" not in result.stderr


@pytest.mark.parametrize("threads", [1, 5])
def test_threads_share_the_counts_of_common_and_rare_keys(lexrow, threads):
    """So many keys also have some hashes in common."""
    rng = random.Random(1)
    keys = [int(1e9 ** rng.random()) for _ in range(600_000)]
    lines = [f"{key} {i}" for i, key in enumerate(keys)]
    totals, firsts = Counter(), {}
    for i, key in enumerate(keys):
        totals[key] += i + 1
        firsts.setdefault(key, lines[i])
    run = ("sort", "--threads", threads, "-S2G", "-k1,1")
    assert lexrow(*run, "-u", "--input-order", stdin=joined(lines)) == joined(firsts.values())
    counted = joined(f"{i + 1} {key}" for i, key in enumerate(keys))
    expected = sorted(totals.items(), key=lambda item: (-item[1], str(item[0])))
    result = lexrow(*run, "--counted", "--frequent", stdin=counted)
    assert result == joined(f"{count:7} {key}" for key, count in expected)


def test_frequencies_of_lines_that_repeat_only_late(lexrow):
    distinct = b"".join(b"%d\n" % i for i in range(1_200_000))
    given = distinct + b"\n" * 20_000_000 + b"7\n" * 2 + distinct[-8:]
    result = lexrow("sort", "--frequent", "--top=4", "--threads=1", "-S2G", stdin=given)
    assert result == b"20000000 \n      3 7\n      2 1199999\n      1 0\n"


@pytest.mark.parametrize(
    ("arguments", "given", "expected"),
    [
        ("--by b --by a", "a;b;c\r\n1;x;2\r\n1;x\r\n", "count;b;a\r\n2;x;1\r\n"),
        ("--csv", "a,b\n1\n1,\n", "count,a,b\n2,1,\n"),
        ("--csv -k2,2 --header 0", "1,x\n2,x\n", "2,x\n"),
        ("--csv -k1,1 --counted", "count,k\n2,x\n3,x\n", "count,k\n5,x\n"),
        ("--by count", "count\n7\n7\n", "count_,count\n2,7\n"),
        ("--by count --counted", "count_,count\n2,7\n1,7\n", "count_,count\n3,7\n"),
        ("--by a", "a,b\n", "count,a\n"),
        ("--jsonl --by count --by t[0]", '{"count":7}', '{"count_":1,"count":7,"t.0":null}\n'),
        ("--counted -k2n", "1 b 10\n2 a 9\n4 b 10\n", "      2 a 9\n      5 b 10\n"),
        ("--counted", "\ufeff      2 a\r\n      1 a", "      3 a\r\n"),
        ("--counted", f"{2**63} a\n{2**63 - 1} a\n1\n", f"      1 \n{2**64 - 1} a\n"),
    ],
)
def test_example(lexrow, arguments, given, expected):
    assert lexrow("sort", "--count", *arguments.split(), stdin=given.encode()).decode() == expected


@pytest.mark.parametrize(
    ("arguments", "given", "message"),
    [
        ("--count --counted", "1 a\nb\n", "line 2, its count: 'b' is not a whole number"),
        ("--count --counted", f"{2**63} a\n" * 2, "their sum is above"),
        ("--count --counted --jsonl --by a", '{"a":1}', "line 1, its count"),
        ("--counted", "", "--counted needs --count or --frequent"),
        ("--min-count 2", "", "--min-count needs --count, --frequent or -u"),
        ("-u --min-count 3 --max-count 2", "", "--min-count is above --max-count"),
        ("--count --csv --tab-counts", "", "--tab-counts and --csv are incompatible"),
    ],
)
def test_refusal_names_the_cause(lexrow, arguments, given, message):
    assert message in lexrow.error("sort", *arguments.split(), stdin=given.encode())
