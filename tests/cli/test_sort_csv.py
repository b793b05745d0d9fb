"""`lexrow sort --csv` and --by, against Python's csv module."""

import csv
import gzip
import io
import random
from decimal import Decimal

import pytest

CITIES = [
    "Oslo",
    "oslo",
    "",
    " Rome",
    "Rome, IT",
    "a;b",
    'the "Loop"',
    "x\ny",
    "x\r\n",
    "Łódź",
    "\1",
]
PRICES = ["", "NA", "0", "-0.0", "2.50", "2.5", "1e3", "-7", " 12 ", "inf", "0.25"]
PRICES += [f"{sign}123456789012345678{digit}" for sign in "+-" for digit in "12"]


def written(row, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerow(row)
    return text.getvalue().encode()


def random_table(rng, count):
    """The header, and pairs of a row and its record."""
    dialect = {
        "delimiter": rng.choice(",;\t"),
        "quoting": rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
    line_end = rng.choice([b"\n", b"\r\n", b"\r"])
    rows = [[rng.choice(CITIES), str(i), rng.choice(PRICES)] for i in range(count)]
    header, *records = (
        written(row, **dialect)[:-2] + line_end for row in [["city", "id", "price"], *rows]
    )
    return rng.choice([b"", b"\xef\xbb\xbf"]) + header, list(zip(rows, records, strict=True))


def price(row, sign=1):
    return (1, 0) if row[2] in {"", "NA"} else (0, sign * Decimal(row[2]))


def falling(text):
    return [-byte for byte in text.encode()] + [1]


ORDERS = {
    "--csv": lambda row: [cell.encode() for cell in row],
    "--by city --by price:nr": lambda row: (row[0].encode(), price(row, -1)),
    "-r --by price:n -k1,1": lambda row: (price(row), falling(row[0])),
    "-rn --by price": lambda row: price(row, -1),
    "--csv -k3n": price,
    "--csv -k1,2r": lambda row: (falling(row[0]), falling(row[1])),
    "--csv -k1.2,1.3f": lambda row: row[0].encode()[1:3].upper(),
    "--by city:b": lambda row: row[0].lstrip(" \n").encode(),
}


@pytest.mark.parametrize(
    ("arguments", "count"),
    [*((arguments, count) for arguments in ORDERS for count in [30, 900]), ("--csv -k3n", 30_000)],
)
def test_random_tables(lexrow, tmp_path, arguments, count):
    header, table = random_table(random.Random(f"{arguments}{count}"), count)
    key = ORDERS[arguments]
    ours = ["sort", *arguments.split(), "--threads=3"]

    def text(pairs):
        return header + b"".join(record for _, record in pairs)

    def in_order(pairs):
        return sorted(pairs, key=lambda pair: key(pair[0]))

    result = in_order(table)
    firsts = [p for i, p in enumerate(result) if i == 0 or key(p[0]) != key(result[i - 1][0])]
    positions = [0, *(int(row[1]) + 1 for row, _ in result)]
    half = len(table) // 2
    (tmp_path / "1").write_bytes(text(in_order(table[:half])).rstrip(b"\r\n"))
    (tmp_path / "2.gz").write_bytes(gzip.compress(text(in_order(table[half:])), 1))
    for memory in ["-S1G", f"-S{len(table) * 10}b"]:
        assert lexrow(*ours, memory, stdin=text(table)) == text(result)
        assert lexrow(*ours, memory, "-u", stdin=text(table)) == text(firsts)
        assert lexrow(*ours, memory, "--top=5", stdin=text(table)) == text(result[:5])
        order = lexrow(*ours, memory, "--order", stdin=text(table))
        assert list(map(int, order.split())) == positions
        assert lexrow(*ours, memory, "1", "2.gz", cwd=tmp_path) == text(result)
        assert lexrow(*ours, memory, "-m", "1", "2.gz", cwd=tmp_path) == text(result)
        assert lexrow.run(*ours, memory, "-c", stdin=text(result)).returncode == 0
        assert lexrow.run(*ours, memory, "-c", stdin=text(table)).returncode == 1


@pytest.mark.parametrize(
    ("arguments", "given", "expected"),
    [
        ("--by a", "", ""),
        ("--by a", "a,b", "a,b\n"),
        ("--by a", "a,b\r\n2,x\r\n1,y", "a,b\r\n1,y\r\n2,x\r\n"),
        ("--by a", '\na,b\n\n2,5" disk\n\r\n1,y\n\n', 'a,b\n1,y\n2,5" disk\n'),
        ("--by a", "a\n2\n\n1\n", "a\n\n1\n2\n"),
        ("--by a:r", "a,a:r\n2,2\n1,1\n", "a,a:r\n1,1\n2,2\n"),
        ("--by price:n", "ID, PRICE \n1,10\n2,9\n", "ID, PRICE \n2,9\n1,10\n"),
        ("--by a", "A,a\n1,2\n2,1\n", "A,a\n2,1\n1,2\n"),
        ("--by b --header 2", "b,\nA,B\n1,2\n2,1\n", "b,\nA,B\n2,1\n1,2\n"),
        ("--by b -t |", "a|b\n1,|2\n2|1\n", "a|b\n2|1\n1,|2\n"),
        ("--by b --header 3", "T\n\na;b\n1;2\n2;1\n", "T\n\na;b\n2;1\n1;2\n"),
        ("--by b --header 2", "a,b\nm,kg\n1,2\n2,1\n", "a,b\nm,kg\n2,1\n1,2\n"),
        ("--by b --comments #", '#"\na;b\n1;2\n2;1\n', '#"\na;b\n2;1\n1;2\n'),
        ("--csv", "sep=;\r\nb;a\r\n2;1\r\n1;2\r\n", "sep=;\r\nb;a\r\n1;2\r\n2;1\r\n"),
        ("--by b", '\ufeff"sep=|"\na,|b\n1|2\n2|1\n', '\ufeff"sep=|"\na,|b\n2|1\n1|2\n'),
        ("--csv -k2 --header 0", "sep=|\n1|2\n2|1\n", "sep=|\n2|1\n1|2\n"),
        ("--csv --order", "sep=;\na\n2\n1\n", "0\n1\n3\n2\n"),
        ("--csv --header 1", "h,\nb,1\na,2\n", "h,\na,2\nb,1\n"),
        ("--by p:n -t ;", "p\n1,5\n1,25\n", "p\n1,25\n1,5\n"),
        ("--by a", "a,b\n2,x,\n1,y,\n", "a,b\n1,y,\n2,x,\n"),
        ("--csv -k2,2 --header 1", "a,b\nx,2,0\ny,1,0\n", "a,b\ny,1,0\nx,2,0\n"),
        ("--csv --header 0", "\ufeffb;1\na;2\n", "\ufeffa;2\nb;1\n"),
        ("--csv", "h,i\na,\na,,\nA\na\n", "h,i\nA\na,\na,,\na\n"),
        ("--by a:n", "a;b\n1.200;x\n3,5;y\n", "a;b\n3,5;y\n1.200;x\n"),
        ("--by a:n", "a;b\n3.5;x\n1.200;y\n", "a;b\n1.200;y\n3.5;x\n"),
        ("--by a:n", 'a,b\n"1,200",x\n3,y\n', 'a,b\n3,y\n"1,200",x\n'),
        ("--by a:n --decimal ,", "a\tb\n1.200\tx\n3\ty\n", "a\tb\n3\ty\n1.200\tx\n"),
        ("--by a:V", 'a\n"v10"\nv9\n', 'a\nv9\n"v10"\n'),
        ("--by b --frequent", 'a,b\n1,"x,"\n2,y\n3,"y"\n', 'count,b\n2,y\n1,"x,"\n'),
        ("--by b -u --input-order", 'a,b\n1,y\n2,x\n3,"y"\n', "a,b\n1,y\n2,x\n"),
        ("--csv --order", "\na,b\n\n2,x\n \n1,y\n", "0\n2\n1\n"),
    ],
)
def test_example(lexrow, arguments, given, expected):
    assert lexrow("sort", *arguments.split(), stdin=given.encode()).decode() == expected


# The arguments, what stays on top, and the records in their right order.
SAVED_FILES = {
    "stray quotes": ("--by id:n", "id\ttitle\n", ["1\tDay", '2\t"Dusk"', "3\tNoon", '4\t"Night']),
    "text after a quote": ("--by t", "id\tt\n", ['1\t"B" side', "2\tA"]),
    "quotes that mean nothing": ("--by t --no-quotes", "t,id\n", ['"b,1', 'a",2']),
    "quotes that were meant": ("--by a --quotes", "a\tb\n", ['1\t"x\n3\ty"', "2\tz"]),
    "bars": ("--by name", "id|name\n", ["2|a", "1|b"]),
    "blanks after commas": ("--by c", "id, n, c\n", ["2, Cole, Bern", '1, "Ash, A", "Rome"']),
    "commas in names": ("--csv -k2,2n", "Ware;Preis, netto, EUR\n", ["B;1,90", "C;5,5", "A;10"]),
    "another column's mark": ("--by v:n", "id;v;w\n", ["a;1.234;0.5", "b;12;1.25"]),
    "the same with tabs": ("--by v:n", "v\tw\n", ["12\t1,25", "1.234\t0,5"]),
    "g and commas": ("--by v:g -u", "k;v\n", ["y;1,25", "x;1,5", "z;2e1", "n;NA"]),
    "h and commas": ("--by s:h", "k;s\n", ["a;900", "b;1,3M", "c;1,8 MB", "d;1GiB", "e;"]),
    "dollars": ("--by c:g", "c\n", ["($7.50)", "-$5", "0", "$80", '"$1,200"', "NA"]),
    "euros": ("--by c:nr", "k;c\n", ["a;1.200,50\xa0€", "b;80 €", "c;-0,5 €"]),
    "percent": ("--by c:n", "c\n", ["-2%", "0", "9.5%", "10 %"]),
    "fields left off": ("--by c:n", "a,b,c\n", ["1,2,9", "1,2,10", "3,4"]),
    "title": ("--by b:n", "Sales, May\nb\n\nid,b,c\n", ["y,1,x", "x,2,x"]),
    "title above numbers": ("--csv -k2", "Title\na;b\n", ["y;1", "x;2"]),
    "title above a gap": ("--csv", "Title\n\na,b\n", ["A,x", "B,y"]),
    "padded title": ("--csv -k2", "Report,2024,\n,,\nx,y,z\n", ["b,1,c", "a,2,c"]),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("arguments", "top", "records"), SAVED_FILES.values(), ids=SAVED_FILES)
def test_files_as_people_save_them(lexrow, arguments, top, records, line_end):
    def text(lines):
        return (top + "".join(line + "\n" for line in lines)).replace("\n", line_end).encode()

    assert lexrow("sort", *arguments.split(), stdin=text(records[::-1])) == text(records)


def test_each_file_may_have_a_title(lexrow, tmp_path):
    for name, title in {"1": "May\n", "2": "", "3": "June\n", "4": "May\n"}.items():
        (tmp_path / name).write_text(f"{title}a,b\nx,{name}\n")
    result = lexrow("sort", "--by=b:r", *"1234", cwd=tmp_path)
    assert result == b"May\nJune\na,b\nx,4\nx,3\nx,2\nx,1\n"


@pytest.mark.parametrize(
    ("early", "late", "message"),
    [
        ("1\tx\n", '2\t"Night" and day\n', "text follows the closing quote"),
        ("1\tx\n", '2\t"Night\n3\tDusk"\n', "lines that look like records; if quotes mean"),
        ('1\t"x" y\n', '2\t"two\nlines"\n', "--quotes or --no-quotes"),
        ("1\tx\n", "2\tx\ty\n", "record 30002, column 3: the record has more columns"),
        ("1.500;x\n", "2;0.5\n", "'0.5' has another decimal mark"),
        ("$1;x\n", "€2;x\n", "'€2' is not a number with the same sign"),
    ],
)
def test_guesses_are_checked_to_the_end(lexrow, early, late, message):
    text = f"a{';' if ';' in early else chr(9)}b\n{early * 30_000}{late}".encode()
    assert message in lexrow.error("sort", "--by=a:n", stdin=text)


def test_many_keys_by_name(lexrow):
    names = [f"column {i}" for i in range(5000)]
    rows = [["0"] * 4999 + [last] for last in "312"]
    text = b"".join(map(written, [names, *rows]))
    result = lexrow("sort", *(f"--by={name.upper()}:n" for name in names), stdin=text)
    assert result == b"".join(map(written, [names, *sorted(rows)]))


@pytest.mark.parametrize(
    ("arguments", "given", "message"),
    [
        ("--by c", b"a,b\n", "has no column 'c'; its columns are 'a', 'b'"),
        ("--by c", b"Title\n\na,b\n", "its columns are 'a', 'b'"),
        ("--csv", b"name\nAsh,A\nCole,C\n", "'name', names one column, but the records have more"),
        ("--csv -k3", b"a,b\n1,2\n", "a key starts in column 3, but the records end with column 2"),
        ("--csv -k2,2", b"a,b\nx,2,0\ny,1,0\n", "the names may be shifted"),
        ("--by a", b"a,b\n2,x,more\n1,y\n", "record 2, column 3: the record has more columns"),
        ("--by a", b'a,b\n1,"a \\"x\\", z"\n2,y\n', "column 2 ('b'): text follows the closing"),
        ("--by a:g", b"a\n1\nfree\n", "'free' is not a number"),
        ("--by a:h", b"a\n1K\n2Q\n", "'2Q' is not a number"),
        ("--by a:n", b"a\n5%\n0.3\n", "'0.3' lacks the %"),
        ("--by v:n", b"v;w\n1.234;1.5\n2;1,5\n", "name the decimal mark with --decimal ."),
        ("--by `top", b"a\n", "has no column '`top'"),
        ("--by p:n", b"p\n2\n1,5\n1,25\n", "-t names another separator"),
        ("--by a", b'"a","b"\n"1",4,3\n\n"2",2,\n', "the names may be shifted"),
        ("--by a", b"a,a\n1,2\n", "2 columns named 'a'"),
        ("--by id", b"ID,Id\n1,2\n", "2 columns named 'id'"),
        ("--by b:n", b"a,b\n1,2\n\n3,x\n", "record 4, column 2 ('b'): 'x' is not a number"),
        ("--by a:n", b'a,b\n1.5,x\n"2,5",y\n', "'2,5' is not a number, except with --decimal ,"),
        ("--by a:n", b"a\tb\n1.200\tx\n", "name the decimal mark"),
        ("--by a", b'a,b\n1,2\n3,"x\n4,y\n', "record 3, column 2: a quote opens here and never"),
        ("--csv", b'"a,b\n1,2\n', "record 1, column 1: a quote opens here and never closes"),
    ],
)
def test_refusal_names_the_cause(lexrow, arguments, given, message):
    assert message in lexrow.error("sort", *arguments.split(), stdin=given)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("count", [0, 3, 20_000])
def test_unicode_text_as_spreadsheets_save_it(lexrow, tmp_path, encoding, count):
    header = "\ufeffcittà\tn\r\n"
    records = [f"€\U0001f600\t{i}\r\n" for i in range(count)]
    falling_text = (header + "".join(reversed(records))).encode()
    given = (header + "".join(records)).encode(encoding)
    (tmp_path / "t.gz").write_bytes(gzip.compress(given, 1))
    assert lexrow("sort", "--by=n:nr", stdin=given) == falling_text
    assert lexrow("sort", "--by=n:nr", "-S20K", tmp_path / "t.gz") == falling_text
    assert lexrow.run("sort", "--by=n:n", "-c", stdin=given).returncode == 0
    assert lexrow("sort", "--top=1", stdin=given[:4]) == given[:4] + b"\n"


@pytest.mark.parametrize("arguments", ["", "-m", "-S20K", "--top=1"])
def test_errors_name_the_file_and_its_first_bad_record(lexrow, tmp_path, arguments):
    files = {"none": b"", "good": b"a,b\n1,2\n", "other": b"a,c\n"}
    files["bad"] = b'"a",b\r\n' + b"1,2\n" * 50_000 + b"x,2\n" * 90_000
    for name, text in files.items():
        (tmp_path / name).write_bytes(text)
    ours = ["sort", "--by=a:n", *arguments.split(), "none", "good"]
    assert "'bad', record 50002, column 1" in lexrow.error(*ours, "bad", cwd=tmp_path)
    message = lexrow.error(*ours, "other", cwd=tmp_path)
    assert "'other': its header, 'a,c', differs from that of 'good'" in message


@pytest.mark.parametrize("arguments", [[], ["-m"]])
def test_separator_line_is_written_once(lexrow, tmp_path, arguments):
    for name in "12":
        (tmp_path / name).write_text(f"sep=|\na|b\nx|{name}\n")
    result = lexrow("sort", "--by=b", *arguments, "2", "1", cwd=tmp_path)
    assert result == b"sep=|\na|b\nx|1\nx|2\n"


def test_decimal_mark_that_shows_late(lexrow):
    text = b"a;b\n" + b"2;x\n" * 20_000
    assert lexrow("sort", "--by=a:n", "--top=1", stdin=text + b"1.5;y\n") == b"a;b\n1.5;y\n"
    assert "name the decimal mark" in lexrow.error("sort", "--by=a:n", stdin=text + b"1.500;y\n")


def test_field_longer_than_memory(lexrow):
    long = b'b,"' + b'x""\n,' * 400_000 + b'"\n'
    result = lexrow("sort", "--by=k", "-S10K", stdin=b"k,v\nc,1\n" + long + b"a,2\n")
    assert result == b"k,v\na,2\n" + long + b"c,1\n"
