"""--top, --frequent and --input-order, against GNU sort, awk and Python's Counter."""

import random
import subprocess
from collections import Counter

import pytest
from gnu_cases import SEEDS, gnu_sort, random_cases, random_resources, uniq_c

IN_MEMORY_AND_SPILLING = pytest.mark.parametrize("memory", ["-S1G", "-S60K"])


def head(text, count, delimiter=b"\n"):
    return b"".join(line + delimiter for line in text.split(delimiter)[:-1][:count])


def log_lines(count, pages):
    rng = random.Random(count)
    return [b"%d GET /%d" % (rng.randrange(9), pages ** rng.random()) for _ in range(count)]


def joined(lines):
    return b"".join(line + b"\n" for line in lines)


@pytest.mark.parametrize("seed", SEEDS)
def test_top_is_the_start_of_the_output(lexrow, seed):
    for rng, arguments, make_text in random_cases(5000 + seed, most_lines=400, count=10):
        text = make_text() * 3 + make_text() * 5
        result = gnu_sort(*arguments, stdin=text)
        if result.returncode != 0:
            continue
        zero = {"-z"}.intersection(arguments)
        delimiter = b"\0" if zero else b"\n"
        top = rng.choice([1, 2, 30, 400, 10**6])
        ours = ["sort", f"--top={top}", *arguments, *rng.choice([[], random_resources(rng)])]
        assert lexrow(*ours, stdin=text) == head(result.stdout, top, delimiter)
        assert lexrow(*ours, "-m", stdin=result.stdout) == head(result.stdout, top, delimiter)
        counted = head(uniq_c(result.stdout, *zero), top, delimiter)
        assert lexrow(*ours, "--count", stdin=text) == counted
        assert lexrow(*ours, "--count", "-m", stdin=result.stdout) == counted


@IN_MEMORY_AND_SPILLING
@pytest.mark.parametrize("arguments", ["", "-r", "-u", "-s -k3", "-sr -k1,1", "-k3.3n"])
def test_top_of_many_steps(lexrow, memory, arguments):
    text = joined(log_lines(40_000, 3000))
    whole = gnu_sort(*arguments.split(), stdin=text).stdout
    order = lexrow("sort", "--order", *arguments.split(), stdin=text)
    for top in [7, 3000]:
        ours = ["sort", memory, "--threads=3", f"--top={top}", *arguments.split()]
        assert lexrow(*ours, stdin=text) == head(whole, top)
        assert lexrow(*ours, "--order", stdin=text) == head(order, top)
        assert lexrow(*ours, "--count", stdin=text) == head(uniq_c(whole), top)


@IN_MEMORY_AND_SPILLING
@pytest.mark.parametrize("pages", [5, 20_000])
@pytest.mark.parametrize("flags", ["", "-r", "--top=20", "--top=0", "--top=1500 --threads=5", "-m"])
def test_frequent(lexrow, memory, pages, flags):
    lines = log_lines(40_000, pages)
    for key, arguments in [(bytes, []), (lambda line: line.split()[2], ["-t", " ", "-k3,3"])]:
        counts = sorted(Counter(map(key, lines)).items(), reverse=flags == "-r")
        counts.sort(key=lambda item: -item[1])
        top = int(flags.split()[0][6:]) if "top" in flags else None
        ours = lexrow("sort", "--frequent", memory, *flags.split(), *arguments, stdin=joined(lines))
        assert ours == joined(b"%7d %s" % (count, text) for text, count in counts[:top])


@IN_MEMORY_AND_SPILLING
@pytest.mark.parametrize(("field", "arguments"), [(0, []), (3, ["-k3,3", "--threads=4"])])
def test_input_order_is_awk(lexrow, memory, field, arguments):
    lines = log_lines(40_000, 20_000)
    text = joined(lines)
    expected = subprocess.check_output(["awk", f"!seen[${field}]++"], input=text)
    ours = ["sort", "-u", "--input-order", memory, *arguments]
    assert lexrow(*ours, stdin=text) == expected
    assert lexrow(*ours, "--top=1234", stdin=text) == head(expected, 1234)
    assert joined(lines[int(i)] for i in lexrow(*ours, "--order", stdin=text).split()) == expected


@pytest.mark.parametrize(
    "arguments", ["--top=5", "--frequent -k3", "--frequent -S1M", "-u --input-order -S1M", "--csv"]
)
def test_back_ends_agree(lexrow, backend, arguments):
    text = joined(log_lines(60_000, 50_000))
    expected = lexrow("sort", "--backend=cpu", "--threads=1", *arguments.split(), stdin=text)
    assert lexrow("sort", "--backend", backend, *arguments.split(), stdin=text) == expected
