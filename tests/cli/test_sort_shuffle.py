"""--shuffle and -R."""

import itertools
from collections import Counter

import pytest

LINES = [b"%d %d\n" % (i % 500, i) for i in range(6000)]
TEXT = b"".join(LINES)


@pytest.mark.parametrize("flags", ["--shuffle", "--shuffle --csv", "--shuffle -u -k1,1", "-k1,1R"])
def test_seed_alone_fixes_the_order(lexrow, backend, flags):
    ours = ["sort", *flags.split(), "--backend", backend]
    result = lexrow(*ours, "--seed=7", stdin=TEXT)
    lines = result.splitlines(keepends=True)
    assert sorted(lines) == sorted(LINES[:500] if "-u" in flags else LINES)
    assert lexrow(*ours, "--seed=8", stdin=TEXT) != result
    assert lexrow(*ours, stdin=TEXT) != lexrow(*ours, stdin=TEXT)
    for resources in [["--threads=1"], ["-S20K", "--threads=3"]]:
        same = [*ours, "--seed=7", *resources]
        assert lexrow(*same, stdin=TEXT) == result
        assert lexrow(*same, "--top=9", stdin=TEXT) == b"".join(lines[: 9 + ("--csv" in flags)])
        assert [LINES[int(i)] for i in lexrow(*same, "--order", stdin=TEXT).split()] == lines


def chi_square(counts, cells):
    mean = sum(counts.values()) / cells
    return sum((n - mean) ** 2 / mean for n in counts.values()) + (cells - len(counts)) * mean


@pytest.mark.parametrize("flag", ["--shuffle", "-R"])
def test_every_order_is_as_likely(lexrow, flag):
    """The bounds are those that chance passes once in 10,000 times."""
    orders = Counter(lexrow("sort", flag, f"--seed={i}", stdin=b"a\nb\nc\n") for i in range(240))
    assert chi_square(orders, 6) < 25.8
    numbers = b"".join(b"%d\n" % i for i in range(20_000))
    order = list(map(int, lexrow("sort", flag, "--seed=0", stdin=numbers).split()))
    assert chi_square(Counter((i // 2000, n // 2000) for i, n in enumerate(order)), 100) < 137
    assert chi_square(Counter((a % 10, b % 10) for a, b in itertools.pairwise(order)), 100) < 137


def test_random_keys_stay_together(lexrow, tmp_path):
    (tmp_path / "source").write_bytes(bytes(range(16)))
    ours = ["sort", "-k1,1R", "-k2n", "--random-source", tmp_path / "source"]
    result = lexrow(*ours, stdin=TEXT)
    pairs = [tuple(map(int, line.split())) for line in result.splitlines()]
    groups = [list(group) for _, group in itertools.groupby(pairs, lambda pair: pair[0])]
    assert len(groups) == 500
    assert groups != sorted(groups)
    assert all(group == sorted(group) for group in groups)
    lexrow(*ours, "-c", stdin=result)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--shuffle -r", "--shuffle and -r are incompatible"),
        ("--shuffle -n", "--shuffle and -n are incompatible"),
        ("--shuffle -k2", "--shuffle and -k are incompatible"),
        ("--shuffle --count", "--shuffle and --count are incompatible"),
        ("-R --random-source=/dev/null", "has fewer than 16 bytes"),
    ],
)
def test_refusal_names_the_cause(lexrow, arguments, message):
    assert message in lexrow.error("sort", *arguments.split())
