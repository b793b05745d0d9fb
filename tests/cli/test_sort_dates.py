"""The key letter D, against Python's datetime."""

import random
from datetime import datetime, timedelta, timezone

import pytest

FORMATS = [
    "%Y-%m-%d",
    "%Y%m%d",
    "%Y/%m/%d %H:%M",
    "%Y-%m-%dT%H:%M:%S.%f%z",
    "%Y%m%dT%H%M%S%z",
    "%Y-%m-%d %H:%M:%S,%f",
    "%G-W%V-%u",
    "%Y-%j",
    "[%d/%b/%Y:%H:%M:%S %z]",
    "%a, %d %b %Y %H:%M:%S %z",
    "%a %b %d %H:%M:%S %Y",
    "%A, %B %d, %Y %I:%M %p",
    "%d %B %Y",
    "%d-%b-%y",
    "%B %Y",
    "%d/%m/%Y %H:%M",
    "%m/%d/%y %I:%M:%S %p",
    "%d.%m.%Y",
]


def random_times(seed, count=400):
    rng = random.Random(seed)
    for _ in range(count):
        zone = timezone(timedelta(minutes=30 * rng.randint(-20, 20)))
        start = datetime(rng.choice([1970, 2000, 2023]), 12, 25, tzinfo=zone)
        yield start + timedelta(seconds=10 ** rng.uniform(0, 8))


def table(texts):
    return "".join(f"{text};{i}\n" for i, text in texts).encode()


@pytest.mark.parametrize("pattern", FORMATS)
def test_format(lexrow, pattern):
    texts = list(enumerate(time.strftime(pattern) for time in random_times(pattern)))

    def in_order(reverse):
        return sorted(texts, key=lambda t: datetime.strptime(t[1], pattern), reverse=reverse)

    header = b"t;i\n"
    given = header + table(texts)
    assert lexrow("sort", "--by=t:D", stdin=given) == header + table(in_order(False))
    assert lexrow("sort", "-srD", "-t;", "-S9K", stdin=table(texts)) == table(in_order(True))
    if "%G" not in pattern:
        result = lexrow("sort", "--by=t:D", "--date-format", pattern, stdin=given)
        assert result == header + table(in_order(False))


def test_spellings_of_one_instant_tie(lexrow):
    spellings = [
        "2024-03-01T15:00:00Z",
        "2024-03-01t16:00:00.000+01",
        "2024-03-01T16:00+01:00[Europe/Paris]",
        "2024-03-01 15:00:00 +0000 UTC",
        "Fri Mar 01 2024 16:00:00 GMT+0100 (CET)",
        "Fri Mar  1 10:00:00 EST 2024",
        "March 1st, 2024 at 3:00\u202fp.m.",
        "1. Mar. 2024 15:00",
        "20240301150000",
    ]
    result = lexrow(
        "sort", "--by=t:D", "-t;", "--count", stdin="\n".join(["t", *spellings]).encode()
    )
    assert result.decode() == f"count;t\n{len(spellings)};{spellings[0]}\n"


@pytest.mark.parametrize(
    ("arguments", "lines"),
    [
        ("-k4D", ["b - - [31/Dec/2023:23:00:00 +0000] x", "a - - [31/Dec/2023:22:30:00 -0100] y"]),
        ("-D", ["Feb  9 10:00:00 host b", "Feb 29 09:00:00 host a", ""]),
        ("-Dr", ["2024-01-02", "2024-01-01", ""]),
        ("-D", ["2016-12-31 23:59:59.9", "2016-12-31 23:59:60", "2016-12-31 24:00"]),
        ("-D", ["0001-01-01", "1969-12-31", "9999-12-31"]),
        ("-D", ["9:05", "12:30 PM", "13:00"]),
        ("-D --date-format=dmy", ["02/01/2024", "01/02/2024"]),
        ("-D --date-format=mdy", ["01.02.2024", "02.01.2024"]),
        ("-D --date-format=ymd", ["01/02/03", "02/01/01"]),
        ("-D", ["01/01/2024", "02/02/2024"]),
    ],
)
def test_order(lexrow, arguments, lines):
    given = "".join(line + "\n" for line in reversed(lines)).encode()
    assert lexrow("sort", *arguments.split(), stdin=given).decode().splitlines() == lines


def test_a_late_date_tells_which_number_is_the_day(lexrow):
    text = b"01/02/2024\n" * 50_000 + b"02/01/2024\n"
    for last, first in [(b"13/02/2024", b"02/01/2024\n"), (b"02/13/2024", b"01/02/2024\n")]:
        assert lexrow("sort", "-D", "--top=1", "-S20K", stdin=text + last) == first


@pytest.mark.parametrize(
    ("arguments", "given", "message"),
    [
        ("--by t:D", "t\n01/02/2024\n", "'01/02/2024' leaves open which number is the day"),
        ("-D", "24-01-15\n", "--date-format dmy"),
        ("-D", "13/02/2024\n02/13/2024\n", "line 2, key 1: '02/13/2024' is not a date with day"),
        ("-D", "2023-02-29\n", "is not a date"),
        ("-D", "2024-01-01 10:61\n", "is not a date"),
        ("-D", "1701011200\n", "is not a date"),
        ("-D --date-format %s", "1701011200\n1701011200000\n", "'1701011200000' is not a date"),
        ("--by t:D", "t\n2024-01-01 10:00 IST\n", "is not a date in a known form"),
        ("-D --date-format iso", "", "--date-format: 'iso' is not dmy"),
        ("--date-format dmy", "", "--date-format needs a key with the modifier D"),
        ("-Dn", "", "the modifiers D and n are incompatible"),
    ],
)
def test_refusal_names_the_cause(lexrow, arguments, given, message):
    assert message in lexrow.error("sort", *arguments.split(), stdin=given.encode())
