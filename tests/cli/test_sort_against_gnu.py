"""Compares `lexrow sort` with the installed GNU sort on seeded command lines and inputs.

LEXROW_SEEDS sets how many seeds each test takes.
"""

import json
import os
import random
import subprocess

import pytest

SEEDS = range(int(os.environ.get("LEXROW_SEEDS", "6")))
CASES_PER_SEED = 40

# Left out, because GNU sort's own answer depends on its version or on uninitialised memory: NaNs,
# the units R and Q, and the byte 0x80, which 9.1 takes for a thousands separator.
NUMBERS = (
    b"0 -0 00 1 -1 +1 2 10 007 1.5 1.50 -1.5 .5 -.5 . - 1. 1e3 1E-2 0x1f inf -inf 1,000 1e9999"
)
SIZES = b"1K 1k 2M 1m -3G 0K 1.5T 1023M 1.K 5Y -2K"
WORDS = b"a A b B ab aB abc z Z _ jan FEB Mar dec december ja ~ a~ \xc3\xa9 \xff \x7f \x01 \x02 \r"
VERSIONS = b".. .a .1 a.b a.tar.gz a1.c a01.c 1.2.3 1.2.10 1.0~rc1 a.~ a..b a.1b .a.b a0"
PIECES = b" ".join([NUMBERS, SIZES, WORDS, VERSIONS]).split(b" ")
GAPS = [b"", b"", b" ", b" ", b"  ", b"\t", b",", b",", b":", b"\0", b"\n"]
LONG_PIECES = [b"9" * 125, b"9" * 126, b"1" + b"0" * 126, b"-" + b"7" * 300, b"x" * 63, b" " * 64]


def gnu_sort(*arguments, stdin=b""):
    return subprocess.run(
        ["sort", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env={**os.environ, "LC_ALL": "C"},
        check=False,
    )


def uniq_c(text, *arguments):
    return subprocess.check_output(
        ["uniq", "-c", *arguments], input=text, env={**os.environ, "LC_ALL": "C"}
    )


def random_text(rng, lines, delimiter=b"\n"):
    pieces = rng.sample(PIECES, rng.choice([3, 10, len(PIECES)]))
    pieces += rng.sample(LONG_PIECES, rng.choice([0, 0, 3]))
    gaps = [gap for gap in rng.sample(GAPS, rng.randint(3, len(GAPS))) if gap != delimiter]

    def line():
        parts = (rng.choice(gaps) + rng.choice(pieces) for _ in range(rng.randint(0, 5)))
        return b"".join(parts)[rng.randint(0, 1) :]

    return delimiter.join(line() for _ in range(lines)) + rng.choice([delimiter, b""])


def random_modifiers(rng):
    letters = rng.choice(["", "", "", "n", "n", "g", "h", "M", "V", "V", "d", "i", "di", "dV"])
    return letters + "".join(letter for letter in "bfr" if rng.random() < 0.25)


def random_key(rng):
    def position(least_character):
        character = f".{rng.randint(least_character, 4)}" if rng.random() < 0.3 else ""
        modifiers = random_modifiers(rng) if rng.random() < 0.4 else ""
        return f"{rng.randint(1, 4)}{character}{modifiers}"

    return position(1) + (f",{position(0)}" if rng.random() < 0.7 else "")


def random_arguments(rng):
    arguments = [[f"-{letter}"] for letter in random_modifiers(rng)]
    arguments += [[flag] for flag in ["-s", "-u", "-z"] if rng.random() < 0.2]
    if rng.random() < 0.5:
        arguments.append(["-t", rng.choice([",", ":", " ", "\t", ".", "-", "\\0"])])
    arguments += [["-k", random_key(rng)] for _ in range(rng.choice([0, 0, 1, 1, 2, 3]))]
    rng.shuffle(arguments)
    return [word for group in arguments for word in rng.choice([group, ["".join(group)]])]


def random_cases(seed, most_lines=300, count=CASES_PER_SEED):
    """Yields a generator, a command line, and a function that makes inputs for it."""
    rng = random.Random(seed)
    for _ in range(count):
        arguments = random_arguments(rng)
        delimiter = b"\0" if "-z" in arguments else b"\n"
        yield rng, arguments, lambda d=delimiter: random_text(rng, rng.randint(0, most_lines), d)


def random_resources(rng):
    return ["-S", rng.choice(["1b", "4K", "100K"]), "--parallel", rng.choice([1, 2, 5])]


def assert_same(ours, theirs):
    assert (ours.returncode, ours.stdout) == (theirs.returncode, theirs.stdout), ours.args


@pytest.mark.parametrize("seed", SEEDS)
def test_sort_in_memory_and_spilling(lexrow, seed):
    for rng, arguments, make_text in random_cases(seed):
        text = make_text()
        expected = gnu_sort(*arguments, stdin=text)
        assert_same(lexrow.run("sort", *arguments, stdin=text), expected)
        assert_same(lexrow.run("sort", *arguments, *random_resources(rng), stdin=text), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_inputs_large_enough_for_every_thread(lexrow, seed):
    for _, arguments, make_text in random_cases(1000 + seed, most_lines=3000, count=3):
        text = make_text() * 20
        expected = gnu_sort(*arguments, stdin=text)
        for memory in ["1G", "600K"]:
            ours = lexrow.run("sort", *arguments, "-S", memory, "--parallel=3", stdin=text)
            assert_same(ours, expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_merge_of_sorted_and_unsorted_files(lexrow, seed, tmp_path):
    for rng, arguments, make_text in random_cases(2000 + seed, most_lines=100, count=15):
        paths = [tmp_path / str(i) for i in range(rng.randint(1, 5))]
        for path in paths:
            text = make_text()
            path.write_bytes(
                gnu_sort(*arguments, stdin=text).stdout if rng.random() < 0.8 else text
            )
        ours = lexrow.run("sort", "-m", *arguments, *random_resources(rng), *paths)
        assert_same(ours, gnu_sort("-m", *arguments, *paths))


@pytest.mark.parametrize("seed", SEEDS)
def test_check_finds_the_same_line(lexrow, seed):
    for rng, arguments, make_text in random_cases(3000 + seed, count=15):
        sorting = [word for word in arguments if word != "-u" or rng.random() < 0.7]
        text = gnu_sort(*sorting, stdin=make_text()).stdout + rng.choice([b"", make_text()])
        ours = lexrow.run("sort", "-c", *arguments, *random_resources(rng), stdin=text)
        theirs = gnu_sort("-c", *arguments, stdin=text)
        assert_same(ours, theirs)
        if theirs.returncode == 1:
            assert ours.stderr.removeprefix(b"lexrow")[:-1] == theirs.stderr[len("sort") : -1]


@pytest.mark.parametrize("seed", SEEDS)
def test_count_is_sort_and_uniq(lexrow, seed):
    for rng, arguments, make_text in random_cases(4000 + seed, count=15):
        text = make_text() * 3
        expected = gnu_sort(*arguments, stdin=text)
        expected.stdout = uniq_c(expected.stdout, *{"-z"}.intersection(arguments))
        for resources in [[], random_resources(rng)]:
            assert_same(lexrow.run("sort", "--count", *arguments, *resources, stdin=text), expected)


@pytest.mark.parametrize(
    "arguments", ["", "-r", "-u", "-t, -k2,2n -k1,1r", "-s -k2V", "-fu -S1M", "-rn -S1M"]
)
def test_each_back_end(lexrow, backend, arguments):
    text = random_text(random.Random(7), 30_000)
    ours = lexrow.run("sort", "--backend", backend, "--verbose", *arguments.split(), stdin=text)
    assert_same(ours, gnu_sort(*arguments.split(), stdin=text))
    assert f"back end {backend}".encode() in ours.stderr


def test_cases_of_gnu_coreutils(lexrow, outside_cases, tmp_path):
    cases = json.loads((outside_cases / "gnu-sort.json").read_text())
    failed = []
    for number, case in enumerate(cases):
        folder = tmp_path / str(number)
        folder.mkdir()
        arguments = [argument.encode("latin-1") for argument in case["args"]]
        result = lexrow.run("sort", *arguments, stdin=case["stdin"].encode("latin-1"), cwd=folder)
        if (result.returncode, result.stdout.decode("latin-1")) != (case["exit"], case["stdout"]):
            failed.append(case["name"])
    assert len(cases) >= 135
    assert failed == []
