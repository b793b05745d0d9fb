"""Seeded command lines and inputs for `lexrow sort`, and GNU sort's answers to them.

LEXROW_SEEDS sets how many seeds each test takes.
"""

import os
import random
import re
import subprocess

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


def gnu_sort(*arguments, stdin=b"", environment=None):
    return subprocess.run(
        ["sort", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=environment or {**os.environ, "LC_ALL": "C"},
        check=False,
    )


# lexrow's -V is that of coreutils 9.1. Earlier releases differ in ties and NULs, and later ones in
# names that start with a dot. Beside those, the cases leave it to `in_version_order`.
SAME_VERSION_ORDER = gnu_sort("-V", stdin=b".1\n.a\n").stdout == b".a\n.1\n"


def in_version_order(names):
    """The rules of "Version sort ordering" in the manual of coreutils 9.1."""
    most_parts = 2 + max(len(re.findall(rb"\d+", name)) for name in names)

    def priority(name):
        return {b"": 0, b".": 1, b"..": 2}.get(name, 3 if name.startswith(b".") else 4)

    def rank(byte):
        return -1 if byte == ord("~") else byte + (1 if bytes([byte]).isalpha() else 256)

    def parts(name):
        pairs = re.findall(rb"(\D*)(\d*)", name)
        pairs += [(b"", b"")] * (most_parts - len(pairs))
        return [([*map(rank, text), 0], int(digits or 0)) for text, digits in pairs]

    def key(name):
        stem = re.sub(rb"(\.[A-Za-z~][A-Za-z0-9~]*)*\Z", b"", name)
        return priority(name), parts(stem), parts(name)

    return sorted(names, key=key)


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
    if not SAME_VERSION_ORDER:
        letters = letters.replace("V", "")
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
