"""`lexrow rows` on text tables."""

import csv
import io
import random
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest


def rows(lexrow, text, *options):
    return lexrow("rows", *options, stdin=text.encode()).decode()


TABLES = {
    "commas": ("3,1,2\n9,8,7\n", "1,2,3\n7,8,9\n"),
    "padded commas": ("3, 1 , 2\n", "1,2,3\n"),
    "tabs": ("3\t\t2\n", "2\t3\t\n"),
    "aligned spaces": ("  30   1  2 \n   9\t8  70\n", "1 2 30\n8 9 70\n"),
    "bars": ("3|1|2\n", "1|2|3\n"),
    "semicolons": ("3.5;1;2\n", "1;2;3.5\n"),
    "decimal commas": ("3,5;-1,25;2\n1,500;1,25\n", "-1,25;2;3,5\n1,25;1,500\n"),
    "one decimal comma": ("3;2,5\n", "2,5;3\n"),
    "tabs and decimal commas": ("1,500\t1,25\n", "1,25\t1,500\n"),
    "marks that cannot matter": ("2.500;1.250\n", "1.250;2.500\n"),
    "quoted decimal commas": ('"3,5","1,5",2\n', '"1,5",2,"3,5"\n'),
    "quotes": ('"3","1"," 2"\n', "1,2,3\n"),
    "CRLF": ("3,1\r\n5,4\r\n", "1,3\n4,5\n"),
    "CR": ("3,1\r5,4\r", "1,3\n4,5\n"),
    "byte order mark": ("\ufeff3,1\n", "1,3\n"),
    "no last newline": ("3,1", "1,3\n"),
    "unequal rows": ("3,1,2\n5\n7,6\n", "1,2,3\n5\n6,7\n"),
    "one column": ("3\n1\n", "3\n1\n"),
    "empty rows": ('\n3,1\n \n5,4\n"",\n,,\n\n', "1,3\n4,5\n"),
    "spellings": ("+2.50,1e0,.5,007,-0,0,5.\n", "-0,0,.5,1e0,+2.50,5.,007\n"),
    "infinities": ("Inf,1e999,1,-infinity,1e-999,0\n", "-infinity,0,1e-999,1,1e999,Inf\n"),
    "missing values": ("NA,2,,nan,1,NaN,na\n", "1,2,NA,,nan,NaN,na\n"),
    "a first row of missing values": ("NA,NaN\n2,1\n", "NA,NaN\n1,2\n"),
    "labels": ("b,3,1\na,5,4\n", "b,1,3\na,4,5\n"),
    "labels and spaces": ("b 3 1\na 5 4\n", "b 1 3\na 4 5\n"),
    "labels with numbers": ("day 1,3,1\nday 2,5,4\n", "day 1,1,3\nday 2,4,5\n"),
    "quoted labels": ('"a,""b""\nc",3,1\n', '"a,""b""\nc",1,3\n'),
    "odd labels": ("US,2,1\nNA,4,3\n7,6,5\nFR\n", "US,1,2\nNA,3,4\n7,5,6\nFR\n"),
    "spreadsheets' missing values": ("#N/A,2,N/A,1\n", "1,2,#N/A,N/A\n"),
    "named separator": ("sep=:\r\n2:1\r\n", "1:2\n"),
    "named separator and one column": ('\ufeff"SEP=;"\n2,5\n1,5\n', "2,5\n1,5\n"),
    "grouped by commas": ('"1,234.5",999,"-1,000,000"\n', '"-1,000,000",999,"1,234.5"\n'),
    "grouped by points": ("1.000;999\n1.500;2,5\n", "999;1.000\n2,5;1.500\n"),
    "grouped by spaces": ("1 234\t5\n", "5\t1 234\n"),
    "grouped by others": ("2\u202f000;1\xa0000,5;1'500;7\n", "7;1\xa0000,5;1'500;2\u202f000\n"),
    "grouped ties": ("1,000.0\t1000\t1,000\n", "1,000.0\t1000\t1,000\n"),
    "blanks that group nothing": ("400 200,5 300\n", "200,5 300 400\n"),
    "three decimals": ("3,1.000\n", "1.000,3\n"),
    "three decimals and a witness": ("3\t1.000\n2\t0.125\n", "1.000\t3\n0.125\t2\n"),
    "quoted negative ties": (
        '"-1,5","-1,50000000000000000001"\n',
        '"-1,50000000000000000001","-1,5"\n',
    ),
    "the Unicode minus": ("\u22121;\u22123,5\n4;1\n", "\u22123,5;\u22121\n1;4\n"),
    "Fortran exponents": ("0.3D+01 0.1+101 0.2d-01\n", "0.2d-01 0.3D+01 0.1+101\n"),
    "other missing values": ("3,n/a,2\nNULL,9,None\n", "2,3,n/a\n9,NULL,None\n"),
    "comments": ("3 1 2 # first\n#6 5\n# more\n6 5 4 #2\n# end\n", "1 2 3\n4 5 6\n"),
    "comments and commas": ("3,1 # a, b\n5,4,# c\n", "1,3\n4,5\n"),
    "comments and labels": ("a 3 1\nb 5 4\n# 2026 12\n", "a 1 3\nb 4 5\n"),
    "labels with a #": ("#1,3,2\nItem #2,5,4\n", "#1,2,3\nItem #2,4,5\n"),
    "a label like a comment": ("a,3,1\n# of items,9,2\n# x,,\n", "a,1,3\n# of items,2,9\n"),
    "such a label first": ("# of items,9,2\na,3,1\n", "# of items,2,9\na,1,3\n"),
    "a first label without values": ("a,,\nb,2,1\n", "a,,\nb,1,2\n"),
    "rows of years": ("1990,1970\n2001,1985\n", "1970,1990\n1985,2001\n"),
    "R's row numbers": ('"1" 0.3 0.1\n"2" 5 4\n', '"1" 0.1 0.3\n"2" 4 5\n'),
    "nothing": ("", ""),
    "only empty rows": ("\n\n", ""),
}


@pytest.mark.parametrize(("table", "expected"), TABLES.values(), ids=TABLES.keys())
def test_tables(lexrow, table, expected):
    result = lexrow.run("rows", stdin=table.encode())
    assert (result.stdout.decode(), result.returncode) == (expected, 0)
    assert all(b"as labels" in line for line in result.stderr.splitlines())


@pytest.mark.parametrize(
    ("table", "expected", "count"),
    [
        ("a,b\n2,1\n", "1,2\n", 1),
        ("Sales in 2024\n\nname;x;y\nb;2,5;1\n", "b;1;2,5\n", 2),
        ("Report 2024\n2,1\n", "1,2\n", 1),
        ("Report 2024\n2\n1\n", "2\n1\n", 1),
        ('Title,,\n"two\nlines",b,c\n2,1,0\n', "0,1,2\n", 2),
        ("Report 2024\nname\tx\ty\nb\t2\t1\n", "b\t1\t2\n", 2),
        (",a,b\n7,3,1\n", "7,1,3\n", 1),
        ('"","a","b"\n"7",3,1\n', '"7",1,3\n', 1),
        (",Title,\n7,3,1\n", "1,3,7\n", 1),
        ("# run 7\n2 1\n", "1 2\n", 1),
        ("#x y 1\n2 1\n", "1 2\n", 1),
        ("Report 2024\n2\t1\n4\t3\n", "1\t2\n3\t4\n", 1),
        ('"V1" "V2"\n"1" 0.3 0.1\n', '"1" 0.1 0.3\n', 1),
        ("V1 V2\n1 0.3 0.1\n2 0.6 0.5\n", "1 0.1 0.3\n2 0.5 0.6\n", 1),
        (",2025,2026\na,2,1\n", "a,1,2\n", 1),
        ("id,x,y\na,,\nc\nb,2,1\n", "a,,\nc\nb,1,2\n", 1),
        ("country,2019,2020\nx,5,3\n", "x,3,5\n", 1),
        ("GDP,,\n2020,2010,1995\n5,3,4\n", "3,4,5\n", 2),
        ("id,a,b\n101,3,2\n102,500,1\n", "101,2,3\n102,1,500\n", 1),
        ('"userId";a;b\n101;3;2\n', "101;2;3\n", 1),
        ("valid,a,b\n101,3,2\n", "2,3,101\n", 1),
        ("a,b\n", "", 1),
        ("# two\n# lines\n", "", 2),
    ],
)
def test_headings_are_left_out_with_a_note(lexrow, table, expected, count):
    result = lexrow.run("rows", stdin=table.encode())
    assert (result.stdout.decode(), result.returncode) == (expected, 0)
    assert f"left out {count} leading line" in result.stderr.decode()


@pytest.mark.parametrize(
    ("table", "expected", "advice"),
    [
        ("3,1\n,\n6,5\n,\n", "1,3\n5,6\n", "1 row of separators only; --keep-empty"),
        ("2,1\n" + ",\n" * 10**6 + "4,3\n", "1,2\n3,4\n", "1000000 rows of separators"),
    ],
    ids=["empty row", "empty blocks"],
)
def test_a_table_that_reads_two_ways_gets_a_note(lexrow, table, expected, advice):
    result = lexrow.run("rows", stdin=table.encode())
    assert result.stdout.decode() == expected
    assert advice in result.stderr.decode()


PANDAS_OPTIONS = [
    {},
    {"index": False},
    {"index": False, "header": False},
    {"index_label": "id"},
    {"sep": "\t", "na_rep": "NULL"},
    {"sep": ";", "decimal": ","},
    {"sep": " ", "na_rep": "NA", "index_label": False, "quoting": csv.QUOTE_NONNUMERIC},
    {"sep": "|", "float_format": "%.3e", "lineterminator": "\r\n"},
    {"quoting": csv.QUOTE_ALL},
]


@pytest.mark.parametrize("options", PANDAS_OPTIONS, ids=str)
@pytest.mark.parametrize("columns", [None, list("wxyz")])
@pytest.mark.parametrize("index", [None, list("abcde")])
def test_what_pandas_writes(lexrow, index, columns, options):
    matrix = np.random.default_rng(2).normal(size=(5, 4)).round(2)
    matrix[[0, 3], [2, 0]] = np.nan
    table = pd.DataFrame(matrix, index, columns).to_csv(**options)
    labels = 1 if options.get("index", True) else 0
    lines = rows(lexrow, table, "--order").splitlines()
    order = [list(map(int, line.split(options.get("sep", ","))[labels:])) for line in lines]
    assert order == matrix.argsort(kind="stable").tolist(), table


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("header", [False, True])
def test_the_numbers_that_pandas_adds_are_never_sorted_as_values(lexrow, header, index):
    frame = pd.DataFrame([[9, 7, 8], [6, 5, 4], [3, 1, 2]])
    result = lexrow.run("rows", stdin=frame.to_csv(header=header, index=index).encode())
    expected = pd.DataFrame(np.sort(frame)).to_csv(header=False, index=index).encode()
    assert (result.returncode, result.stdout) == ((0, expected) if header == index else (2, b""))


def test_a_first_row_of_pandas_with_every_value_missing(lexrow):
    frame = pd.DataFrame({"x": [None, 2.5], "y": [None, 1.5]}, ["a", "b"])
    assert rows(lexrow, frame.to_csv()) == "a,,\nb,1.5,2.5\n"
    assert rows(lexrow, frame.to_csv(index=False), "--keep-empty") == ",\n1.5,2.5\n"


@pytest.mark.parametrize("delimiter", [" ", ",", "\t", ", "])
@pytest.mark.parametrize("comments", ["# ", "#"])
def test_what_savetxt_writes(lexrow, delimiter, comments):
    matrix = np.random.default_rng(2).normal(size=(3, 4))
    file = io.StringIO()
    notes = {"header": "run 7\n1 2, 3", "footer": "3 rows\nend", "comments": comments}
    np.savetxt(file, matrix, delimiter=delimiter, **notes)
    result = np.loadtxt(io.StringIO(rows(lexrow, file.getvalue()).replace(",", " ")))
    np.testing.assert_array_equal(result, np.sort(matrix))


def test_separators_that_end_every_row_are_not_cells(lexrow):
    assert rows(lexrow, "a,b,\n2,1,\n3,4,\n", "--order") == "1,0\n0,1\n"
    assert rows(lexrow, "a,b,c\n2,1,\n3,4,\n", "--order") == "1,0,2\n0,1,2\n"
    assert rows(lexrow, "Title,,,\na,b,,\n2,1,,\n") == "1,2\n"
    assert rows(lexrow, "2,1,,\n3,,,\n") == "1,2\n3,\n"
    assert rows(lexrow, "2,1,\n3,4,5\n") == "1,2,\n3,4,5\n"


@pytest.mark.parametrize(
    ("options", "table", "expected"),
    [
        (["-r"], "1,NA,3,1.0\n", "3,1,1.0,NA\n"),
        (["--order"], "a,30,,10,10\n", "a,2,3,0,1\n"),
        (["--order", "-r"], "1 2 2 1\n", "1 2 0 3\n"),
        (["--top", 2, "-r"], "1,3,2\n4\n", "3,2\n4\n"),
        (["--top", 0], "a,1\n", "a\n"),
        (["--header", 1], "2024,2023\n2,1\n", "1,2\n"),
        (["--header", 9], "2,1\n", ""),
        (["--header", 1], "id,x,y\na,,\nb,2,1\n", "a,,\nb,1,2\n"),
        (["--header", 1], "id,x,y\n9,2,1\n", "9,1,2\n"),
        (["--no-labels"], "id,x,y\n9,2,1\n", "1,2,9\n"),
        (["--no-header"], "2020,2019\n2,1\n", "2019,2020\n1,2\n"),
        (["--no-header"], "0,1\n6,5\n", "0,1\n5,6\n"),
        (["--header", 1], "0,1\n6,5\n", "5,6\n"),
        (["--no-labels"], "0,9\n1,8\n2,1\n", "0,9\n1,8\n1,2\n"),
        (["--labels"], "9,2,1\n", "9,1,2\n"),
        (["--labels"], "a,,\nb,2,1\n", "a,,\nb,1,2\n"),
        (["--labels"], "Title,,\nname,x,y\na,,\nb,2,1\n", "a,,\nb,1,2\n"),
        (["--keep-empty"], ",,\n2,1,\n,,\n4,3,\n", ",,\n1,2,\n,,\n3,4,\n"),
        (["-t", ":"], "2:1\n", "1:2\n"),
        (["-t", ";"], "2,5\n1,5\n", "2,5\n1,5\n"),
        (["--decimal", ","], "1.000\t2\n", "2\t1.000\n"),
        (["--decimal", "."], "2\t1.000\n", "1.000\t2\n"),
        (["--header", 2], "sep=;\n2024;2023\n2;1\n", "1;2\n"),
        (["--decimal", ","], "1,234\t2\t1\n", "1\t1,234\t2\n"),
    ],
)
def test_options(lexrow, options, table, expected):
    assert rows(lexrow, table, *options) == expected


@pytest.mark.parametrize(
    ("table", "parts"),
    [
        ("1,2\n\n3,x\n", ["line 3, column 2", "'x' is not a number"]),
        ("1,2\r\n3,4\r\nx,5\r\n", ["line 3, column 1", "--labels"]),
        ("1,2,12abc\n", ["line 1, column 3", "--header 1"]),
        ("1 2\n3 0x10\n", ["line 2, column 2"]),
        ("1,2\n3,+-4\n", ["line 2, column 2"]),
        ("1,5;2\n1.50;3\n", ["line 2, column 1", "decimal mark"]),
        ("1.000\t999\n", ["line 1", "'1.000'", "thousands"]),
        ("1.000\t2,000\n", ["line 1", "thousands"]),
        ("1.5\t2\n3\t1,234,56\n", ["line 2, column 2"]),
        ("1,2\n#DIV/0!,4\n3,5\n", ["line 2, column 1", "'#DIV/0!'"]),
        ("1,2\n3,#x,4\n", ["line 2, column 2"]),
        ('1 2\n# a "b\n3 4\n', ["line 2", "never closed"]),
        ("a,1\nb,$5\n", ["line 2, column 2", "'$5'"]),
        ("1\t2\n999\t1,234\n", ["line 2", "'1,234'", "thousands"]),
        ("999;1.234\n", ["line 1", "thousands", "--decimal ."]),
        ('1,2\n3,"4\n5,6\n', ["line 2, column 2", "never closed"]),
        ('a,2\n"b,4\nc,6\n', ["line 2, column 1", "never closed"]),
        ('"title\n1,2\n', ["no row of numbers"]),
        ("x,2019,2020\ny,1999,1987\n", ["header of years", "--no-header"]),
        ("a,id,b\n3,101,2\n", ["'id' seems to hold identifiers", "--no-labels"]),
        ("n,a\n1,5\n2,0\n3,1\n", ["may number the rows", "--labels"]),
        ("0,9\n1,8\n2,1\n", ["may number the rows", "--labels", "--no-labels"]),
        ("0,1\n6,5\n", ["may number the columns", "--header 1", "--no-header"]),
        ("some\nwords\n", ["no row of numbers"]),
        ("1\0,\0002\0", ["UTF-16"]),
    ],
)
def test_errors_name_the_place_and_the_cause(lexrow, table, parts):
    message = lexrow.error("rows", stdin=table.encode())
    assert all(part in message for part in parts), message


@pytest.mark.parametrize("options", [["--top", "-1"], ["-t", "ab"], ["--decimal", ";"], ["a", "b"]])
def test_bad_options(lexrow, options):
    lexrow.error("rows", *options)


@pytest.mark.parametrize("descending", [False, True])
def test_numbers_order_by_every_digit(lexrow, descending):
    generator = random.Random(3)
    cells = [str(s * (b + d)) for b in (2**53, 2**64, 10**400) for d in range(4) for s in (1, -1)]
    cells += ["0.1", "0.10000000000000000001", "0.100", "1e-1", "9007199254740992.5", "-1e-400"]
    cells += ["90071992547409930e-1", "0.009007199254740993E+18", "0e5", "-0.0"]
    cells += ["1e3000", "2e3000", "-1e3000", "1e-3000", *(f"{10**40 + d}" for d in (0, 1, 10))]
    table = [generator.sample(cells, len(cells)) for _ in range(20)]
    expected = [sorted(row, key=Decimal, reverse=descending) for row in table]
    result = rows(lexrow, "\n".join(map(",".join, table)), *["-r"] * descending)
    assert [line.split(",") for line in result.splitlines()] == expected


def test_a_matrix_agrees_with_numpy(lexrow, backend):
    matrix = np.random.default_rng(5).normal(size=(3000, 100)).round(2)
    file = io.StringIO()
    np.savetxt(file, matrix, "%8.2f", header="a matrix of 3000 rows")
    order = rows(lexrow, file.getvalue(), "--order", "--backend", backend)
    np.testing.assert_array_equal(np.loadtxt(io.StringIO(order)), matrix.argsort(kind="stable"))


@pytest.mark.parametrize("options", [["-S", "1K", "--threads", 1], ["--threads", 3]])
def test_records_survive_the_cuts_between_blocks(lexrow, options):
    generator = random.Random(9)
    lengths = [generator.randrange(1, 9) for _ in range(60_000)]
    lengths[40_000] = 200_000
    table = [generator.choices(range(10**6), k=length) for length in lengths]

    def spell(values, end):
        return "".join(f'"row\n{i}",{",".join(map(str, r))}{end}' for i, r in enumerate(values))

    text = spell(table, "\r\n")
    assert rows(lexrow, text, *options) == spell(map(sorted, table), "\n")
    message = lexrow.error("rows", *options, stdin=(text + "last,1,x").encode())
    assert "line 120001, column 3" in message


def test_column_names_longer_than_the_sample(lexrow):
    names = ";".join(f"column{i}" for i in range(200_000))
    assert rows(lexrow, f"{names}\n2;1\n") == "1;2\n"
    assert rows(lexrow, f"{names}\n2;1\n", "--header", 1) == "1;2\n"


def test_inferred_labels_get_a_note(lexrow):
    assert b"as labels" in lexrow.run("rows", stdin=b"1O,5,3\n").stderr
    assert lexrow.run("rows", "--labels", stdin=b"1O,5,3\n").stderr == b""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("copies", [1, 80_000])
def test_unicode_text_as_spreadsheets_save_it(lexrow, encoding, copies):
    table = "\ufeffname\tx\ty\r\n" + "\xe9\u20ac\U0001f600\t2\t1\r\n" * copies
    result = lexrow("rows", "-S1K", stdin=table.encode(encoding))
    assert result.decode() == "\xe9\u20ac\U0001f600\t1\t2\n" * copies


def test_utf16_that_ends_inside_a_character(lexrow):
    assert "line 2" in lexrow.error("rows", stdin="1,2\n3,45".encode("utf-16")[:-1])


def test_windows_1252(lexrow):
    table = "\u201cNamen\u201d;x;y\r\nK\xf6ln;1\xa0000;2\r\n".encode("cp1252")
    assert lexrow("rows", stdin=table).decode("cp1252") == "K\xf6ln;2;1\xa0000\n"


@pytest.mark.parametrize("shift", range(6))
def test_a_number_cut_by_the_end_of_the_sample_is_no_witness(lexrow, shift):
    table = " " * shift + "1.000\t2\n" * 140_000
    assert "thousands" in lexrow.error("rows", stdin=table.encode())


@pytest.mark.parametrize(
    ("early", "late"), [("10\t200\n", "2\t1.000\n"), ("1.000;2.000\n", "2;1.000\n")]
)
def test_a_doubtful_mark_that_matters_only_after_the_sample(lexrow, early, late):
    message = lexrow.error("rows", stdin=(early * 160_000 + late).encode())
    assert "line 160001, column 2: '1.000' has a mark that may group thousands" in message
