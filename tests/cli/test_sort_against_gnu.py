"""Compares `lexrow sort` with the installed GNU sort on seeded command lines and inputs."""

import json
import os
import random
import subprocess

import pytest
from gnu_cases import (
    SEEDS,
    assert_same,
    gnu_sort,
    in_version_order,
    random_cases,
    random_resources,
    random_text,
    uniq_c,
)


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


@pytest.mark.parametrize("seed", SEEDS)
def test_version_order(lexrow, seed):
    names = random_text(random.Random(seed), 300).split(b"\n")
    expected = in_version_order(names)
    assert lexrow("sort", "-sV", stdin=b"\n".join([*names, b""])) == b"\n".join([*expected, b""])


@pytest.mark.parametrize("seed", SEEDS)
def test_many_keys(lexrow, seed):
    rng = random.Random(seed)
    text = random_text(rng, 500)
    for separator in [[], ["-t,"], ["-t", " "]]:
        ends = ["", "", "r", ",3", ",2.2", ",1.9", ".2", "b"]
        keys = [f"-k{rng.randint(1, 4)}{rng.choice(ends)}" for _ in range(8)]
        arguments = ["-s", *separator, *keys]
        assert_same(lexrow.run("sort", *arguments, stdin=text), gnu_sort(*arguments, stdin=text))


@pytest.fixture(scope="module")
def polish(tmp_path_factory):
    """An environment in which only the collation is Polish."""
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-ipl_PL", "-fUTF-8", folder / "pl_PL.UTF-8"], check=True)
    return {
        "PATH": os.environ["PATH"],
        "LOCPATH": str(folder),
        "LC_COLLATE": "pl_PL.UTF-8",
        "ASAN_OPTIONS": "detect_leaks=0",  # glibc's newlocale leaks its copy of LOCPATH.
    }


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "-r",
        "-u",
        "-fu",
        "-d",
        "-s -k2",
        "-k2,2r",
        "-r -k1,1n",
        "-k1.1,1.0",
        "-ru -k2,2 -k1,1",
        "-k1.1,1.1",
        "-k1.1,1.1r -k2",
    ],
)
def test_locale(lexrow, polish, tmp_path, arguments):
    rng = random.Random(arguments)
    letters = [*"aAąĄbcćlłŁzźżŻ  12-+.", "\0", "ﷺ"]
    words = ("".join(rng.choices(letters, k=rng.randint(0, 6))) for _ in range(3000))
    text = "\n".join(words).encode()
    expected = gnu_sort(*arguments.split(), stdin=text, environment=polish)
    assert expected.stdout != gnu_sort(*arguments.split(), stdin=text).stdout
    ours = ["sort", "--locale=pl_PL.UTF-8", *arguments.split()]
    for memory in ["-S1G", "-S30K"]:
        assert_same(lexrow.run(*ours, memory, stdin=text, env=polish), expected)
    path = tmp_path / "sorted"
    path.write_bytes(expected.stdout)
    lexrow(*ours, "-c", path, env=polish)
    first = b"".join(line + b"\n" for line in expected.stdout.split(b"\n")[:-1][:300])
    assert lexrow(*ours, "--top=300", stdin=text, env=polish) == first
    merged = gnu_sort("-m", *arguments.split(), path, path, environment=polish)
    assert_same(lexrow.run(*ours, "-m", path, path, env=polish), merged)


def test_only_the_option_sets_the_locale(lexrow, polish):
    text = "b\ną\nA\n".encode()
    environment = {**polish, "LC_ALL": "pl_PL.UTF-8"}
    assert lexrow("sort", stdin=text, env=environment).decode() == "A\nb\ną\n"
    by_name = lexrow("sort", "--by=b", "--locale=pl_PL.UTF-8", stdin=text + b"c\n", env=polish)
    assert by_name.decode() == "b\nA\ną\nc\n"


@pytest.mark.parametrize(
    "arguments", ["", "-r", "-u", "-t, -k2,2n -k1,1r", "-s -k2h", "-fu -S1M", "-rn -S1M"]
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
