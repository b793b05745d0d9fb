"""`lexrow kmer-table`, against Python's counters, kmc_tools and Jellyfish."""

import gzip
import hashlib
import random
import subprocess
from collections import Counter
from functools import reduce
from operator import and_, or_

import pytest
from kff_files import Kff, number
from test_kmers import COMPLEMENT, E_COLI, READS, count, fasta, fastq, random_reads, require, table

DH1 = E_COLI.with_name("DH1.fasta.gz")


@pytest.fixture
def run(lexrow, tmp_path, monkeypatch):
    """Works in a folder of its own."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: lexrow("kmer-table", *arguments, **options)


def kmc(*arguments):
    subprocess.run([*map(str, arguments)], check=True, capture_output=True)


def canonical(kmer):
    return min(kmer, kmer.translate(COMPLEMENT)[::-1])


@pytest.mark.parametrize("k", [1, 4, 7, 30, 32, 33, 65, 99])
def test_text_and_kff_hold_the_same(lexrow, run, tmp_path, k):
    reads = random_reads(100)
    expected = table(count(reads, k))
    lexrow("kmers", "-k", k, "-o", "a.kff", stdin=fastq(reads))
    written = (tmp_path / "a.kff").read_bytes()
    assert run("dump", "a.kff") == expected
    assert lexrow("kmers", "-k", k, "--format=kff", "--threads=3", stdin=fasta(reads)) == written
    run("dump", "-", "--canonical", "-o", "b.KFF.gz", stdin=expected)
    assert gzip.decompress((tmp_path / "b.KFF.gz").read_bytes()) == written
    assert run("dump", "b.KFF.gz") == run("dump", "-", stdin=written) == expected


@pytest.mark.parametrize("k", [5, 31, 40])
@pytest.mark.parametrize("options", [["--threads=1"], ["--threads=3", "-S20K"]])
def test_set_operations(lexrow, run, tmp_path, k, options):
    reads = random_reads(240)
    parts = reads[:100], reads[70:150], reads[90:]
    a, b, c = counters = [count(part, k) for part in parts]
    lexrow("kmers", "-k", k, "-o", "a.kff", stdin=fastq(parts[0]))
    (tmp_path / "b").write_bytes(table(b))
    sections = Kff()
    for i in range(5):
        sections.table(sorted(c.items())[i::5], data_size=2 + i)
    (tmp_path / "c").write_bytes(bytes(sections))

    every, some = reduce(and_, counters), reduce(or_, counters)
    results = {
        "intersect": every,
        "intersect --counts=max": {x: some[x] for x in every},
        "intersect --counts=sum --min-count=5": {
            x: n for x, n in (a + b + c).items() if x in every and n >= 5
        },
        "intersect --counts=first": {x: a[x] for x in every},
        "union": a + b + c,
        "union --counts=tables": {x: sum(x in t for t in counters) for x in some},
        "subtract --min-count-of=b=2 --max-count-of=a.kff=2": {
            x: n for x, n in a.items() if n <= 2 and b[x] < 2 and x not in c
        },
        "union --counts=min": {x: min(t[x] for t in counters if x in t) for x in some},
        "union --counts=max --max-count=2": {x: n for x, n in some.items() if n <= 2},
        "union --counts=first": {**c, **b, **a},
        "subtract": {x: n for x, n in a.items() if x not in b and x not in c},
        "subtract --counts=difference": a - b - c,
    }
    for action, expected in results.items():
        assert run(*action.split(), *options, "a.kff", "b", "c") == table(expected), action

    lines = run("compare", *options, "--min-count=2", "a.kff", "b", "c").decode().splitlines()
    x, y = ({kmer for kmer, n in t.items() if n >= 2} for t in (b, c))
    both = len(x & y)
    shares = [f"{both / len(whole):.6f}" for whole in (x | y, x, y)]
    assert len(lines) == 4
    assert lines[3].split("\t") == ["b", "c", *map(str, [both, len(x - y), len(y - x)]), *shares]


def test_stats_and_histogram(run, tmp_path):
    text = b"AAC\t3\nACG\t3\nTTT\t20\n"
    assert run("stats", "-", stdin=text) == b"k: 3\ncanonical: no\ndistinct: 3\ntotal: 26\n"
    assert b"distinct: 2\ntotal: 6\n" in run("stats", "--max-count=3", "-", stdin=text)
    assert b"canonical: unknown" in run("stats", "-", stdin=b"AAC\t3\n")
    assert b"canonical: yes" in run("stats", "--canonical", "-", stdin=b"AAC\t3\n")
    assert b"total: %d\n" % (2**64 + 1) in run(
        "stats", "-", stdin=b"AAA\t%d\nAAC\t2\n" % (2**64 - 1)
    )
    assert b"canonical: no" in run("stats", "--forward", "-", stdin=b"AAC\t3\n")
    options = ["--format=none", "--histogram=-", "--histogram-max=5"]
    assert run("dump", *options, "-", stdin=text) == b"3 2\n6 1\n"


@pytest.mark.parametrize(
    "spell",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: ("\ufeff\n" + text.lower().replace("\n", " \n\n")).encode(),
        lambda text: gzip.compress(text.replace("\t", ",").encode()),
    ],
)
def test_text_as_people_save_it(run, spell):
    text = table(count(random_reads(400), 31))
    assert run("dump", "-S1M", "-", stdin=spell(text.decode())) == text


def test_empty_tables(lexrow, run, tmp_path):
    (tmp_path / "text").touch()
    (tmp_path / "some").write_bytes(b"AC\t2\n")
    lexrow("kmers", "-k2", "-o", "empty.kff")
    assert run("union", "text", "empty.kff", "some") == b"AC\t2\n"
    assert run("intersect", "some", "text") == run("subtract", "text", "some") == b""
    assert run("query", "empty.kff", "--kmer=GT", "--kmer=AN") == b"AC\t0\nAN\t0\n"
    assert run("compare", "text", "some").endswith(b"\t0\t0\t1\t0.000000\tNA\t0.000000\n")
    assert run("filter", "--invert", "text", "-", stdin=b">a\nAC\n") == b">a\nAC\n"


def test_a_count_past_32_bits_widens_all_counts(lexrow, run):
    counts = count(random_reads(400), 21)
    counts[max(counts)] = 2**40
    result = lexrow.run("kmer-table", "dump", "-S1K", "-", "-o", "a.kff", stdin=table(counts))
    assert b"KMC misreads" in result.stderr
    assert run("dump", "-S1K", "a.kff") == table(counts)
    run("dump", "-S1K", "a.kff", "-o", "b.kff")
    assert run("query", "b.kff", "--kmer", max(counts)) == table({max(counts): 2**40})
    huge = bytes(Kff().table([("AC", 2**63)], data_size=8))
    run("dump", "-", "-o", "huge.kff", stdin=huge)
    assert "above 2^64" in lexrow.error("kmer-table", "union", "huge.kff", "huge.kff")


@pytest.mark.parametrize("order", ["ACGT", "ACTG", "TGCA"])
@pytest.mark.parametrize("is_canonical", [True, False])
@pytest.mark.parametrize("k", [9, 34])
def test_kff_of_other_writers(run, order, is_canonical, k):
    source = random.Random(k)
    file = Kff(order, unique=False, canonical=is_canonical, padding=3)
    expected = Counter()
    for most, data_size, minimizer in (1, 0, ""), (300, 2, ""), (1, 1, "GATT"), (255, 3, "CCA"):
        blocks = []
        for _ in range(150):
            letters = "".join(source.choices("ACGT", k=k - len(minimizer) + source.randrange(most)))
            place = source.randrange(len(letters) + 1)
            letters = letters[:place] + minimizer + letters[place:]
            counts = source.choices(range(1, 256 if data_size else 2), k=len(letters) - k + 1)
            blocks += [(letters, counts)] * source.randint(1, 2)
        for letters, counts in blocks:
            for i, n in enumerate(counts):
                expected[canonical(letters[i : i + k]) if is_canonical else letters[i : i + k]] += n
        file.section(k, blocks, most, data_size, ordered=False, minimizer=minimizer)
    assert run("dump", "-S100K", "-", stdin=bytes(file)) == table(expected)


@pytest.mark.parametrize("sections", [512, 513])
def test_kff_of_many_sections(run, sections):
    counts = count(random_reads(100), 21)
    pairs, file = sorted(counts.items()), Kff()
    for i in range(sections):
        file.table(pairs[i * len(pairs) // sections : (i + 1) * len(pairs) // sections])
    assert run("dump", "-", stdin=bytes(file)) == table(counts)


def test_sorted_kff_with_padding_or_the_other_strand(run):
    padded = Kff(padding=2).table([("AAC", 1), ("ACC", 2)])
    assert run("dump", "-", stdin=bytes(padded)) == b"AAC\t1\nACC\t2\n"
    larger_strand = Kff().table([("ACC", 2), ("TTT", 1)])
    assert run("dump", "-", stdin=bytes(larger_strand)) == b"AAA\t1\nACC\t2\n"


GOOD = bytes(Kff().table([("AAC", 1), ("ACC", 2)]))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (GOOD[:-1], "truncated"),
        (GOOD[:-4], "truncated"),
        (GOOD.replace(b"r" + number(2), b"r" + number(2**63 + 2)), "cannot hold"),
        (GOOD.replace(b"k\0" + number(3), b"k\0" + number(256)), "'k' is 256"),
        (GOOD.replace(b"\1\0\x1b", b"\2\0\x1b"), "version 2"),
        (GOOD.replace(b"\1\0\x1b", b"\1\0\x1a"), "same code"),
        (bytes(Kff().table([("ACC", 1), ("AAC", 2)])), "not sorted"),
        (bytes(Kff().table([("AAC", 1), ("AAC", 2)])), "not sorted"),
        (bytes(Kff().table([("AAC", 1)]).table([("AAC", 2)])), "some repeat"),
        (bytes(Kff().table([("AAC", 0)])), "count of 0"),
        (bytes(Kff().table([("AAC", 1)], data_size=9)), "'data_size' is 9"),
        (bytes(Kff().table([("AAC", 1)]).table([("AACC", 2)])), "two lengths"),
        (b"ACC\t1\nAAC\t2\nACC\t1\n", "some k-mers repeat"),
        (b"AAC\nACC\t2\n", "line 2: expected 3 bases alone"),
        (b"AAC\nAC", "line 2: expected 3 bases alone"),
        (b">5\nAAC\n" * 999 + b">x\nAAC\n", "line 1999: expected '>'"),
        (b"KMCP" + bytes(99), "kmc_tools transform"),
        (b'000000999{"alignment":8', "jellyfish dump"),
        (b"AAC\t1\nACC\t2", "line 2: it has no newline"),
        (b"AAC\t1\n\nACCC\t2\n", "line 3: expected 3 bases"),
        (b"AAC\t1\nACN\t2\n", "line 2: expected"),
        (b"AAC\t18446744073709551616\n", "line 1: expected"),
        (b">read\nACGT\n", "holds sequences, not a table; to count them, give -k"),
        (b"Table 1\r\nAAC,1\r\n", "with no heading: 'Table 1'"),
        (b"AAC,1\nACC,2.0\n", "a whole count of at least 1: 'ACC,2.0'"),
        (b"AAC\t1\rACC\t2\r", "line 1: a carriage return alone"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
@pytest.mark.parametrize("action", [["dump"], ["query", "--kmer=AAC"]])
def test_damaged_tables_are_refused(lexrow, tmp_path, data, cause, action):
    (tmp_path / "bad").write_bytes(data)
    message = lexrow.error("kmer-table", *action, "bad", cwd=tmp_path)
    assert "'bad'" in message
    assert cause in message


def test_disorder_is_found_wherever_it_lies(lexrow):
    pairs = sorted(count(random_reads(3), 21).items())[:70]
    for i in range(28, 68):
        swapped = [*pairs[:i], pairs[i + 1], pairs[i], *pairs[i + 2 :]]
        data = bytes(Kff().table(swapped))
        assert "not sorted" in lexrow.error("kmer-table", "dump", "-S1b", "-", stdin=data)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "action is missing"),
        ("merge a a", "unknown action"),
        ("union a", "usage"),
        ("union a longer", "'a' holds canonical 3-mers, and 'longer' holds 4-mers"),
        ("compare a forward", "'forward' holds forward 3-mers"),
        ("stats --forward a", "'a' holds canonical 3-mers, not forward ones"),
        ("union --counts=difference a a", "only subtract"),
        ("query a --kmer=AANT", "does not have 3 letters"),
        ("compare a a --min-count-of=longer=2", "none of the tables"),
        ("hits a reads --bed=out -o ./out", "separate files"),
        ("hits a reads --bed=reads", "holds sequences"),
        ("hits a --table=longer reads", "do not match"),
        ("matrix a a --min-tables=2 --max-tables=1", "more than the most"),
        ("query a longer", "FASTA starts with"),
        ("query longer a", "'a': this is a k-mer table"),
        ("union reads absent", "cannot open 'absent'"),
        ("query -", "more than once"),
        ("dump a -o reads", "holds sequences"),
        ("dump --histogram a a", "will not replace"),
        ("dump --histogram a longer", "will not replace 'a', which holds a table"),
        ("stats longer -o longer", "will not replace the input 'longer'"),
        ("filter a reads -o reads", "will not replace the input"),
        ("filter longer reads -o a", "holds a table"),
        ("filter a reads -o kept.bam", "writes FASTA or FASTQ"),
        ("filter a reads --mate-output=out", "two files"),
        ("filter a reads renamed -o out", "'renamed', record 2: 'c' is not the mate of 'b'"),
        ("filter a reads --min-share=50", "from 0 to 1"),
        ("dump a -k4", "not 4-mers"),
        ("dump longer --canonical --forward", "incompatible"),
        ("filter a reads short -o out", "'short': it ends after 1 records"),
    ],
)
def test_bad_arguments(lexrow, tmp_path, arguments, cause):
    files = {"a": GOOD, "longer": b"AAAC\t1\n", "forward": b"TTT\t1\n"}
    files |= {
        "reads": b">a\nAAC\n>b\nAAC\n",
        "short": b">a\nAAC\n",
        "renamed": b">a\nAAC\n>c\nAAC\n",
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert cause in lexrow.error("kmer-table", *arguments.split(), cwd=tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize(("k", "forward"), [(6, True), (31, False), (45, False)])
def test_query(lexrow, run, k, forward):
    reads = random_reads(500)
    counts = count(reads[:30], k, not forward)
    lexrow("kmers", "-k", k, *["--forward"] * forward, "-o", "t.kff", stdin=fasta(reads[:30]))
    kmers = [read[i : i + k] for read in reads for i in range(101 - k)]
    kmers = [x if forward else canonical(x) for x in kmers if "N" not in x]
    expected = "".join(f"{x}\t{counts[x]}\n" for x in kmers).encode()
    assert run("query", "t.kff", "-S1M", stdin=fasta(reads).lower()) == expected
    bounded = "".join(f"{x}\t{counts[x] * (counts[x] > 1)}\n" for x in kmers).encode()
    assert run("query", "--min-count=2", "t.kff", "-", stdin=fastq(reads)) == bounded


@pytest.mark.parametrize("spell", [fasta, fastq])
@pytest.mark.parametrize("min_hits", [1, 30, 90])
def test_filter(lexrow, run, tmp_path, spell, min_hits):
    reads = [read[: 100 - i % 90] for i, read in enumerate(random_reads(3000))]
    known = count(reads[:30], 21)
    lexrow("kmers", "-k21", "-o", "t.kff", stdin=fasta(reads[:30]))
    hits = [sum(n for x, n in count([read], 21).items() if x in known) for read in reads]
    records = [
        spell([read]).replace(b"r0", b"r%d.%d x" % (i % 1500, 1 + i // 1500))
        for i, read in enumerate(reads)
    ]
    records[5] = records[5].replace(b"\n", b"\r\n")
    (tmp_path / "1").write_bytes(b"".join(records[:1500]))
    (tmp_path / "2").write_bytes(gzip.compress(b"".join(records[1500:]), 1))
    options = ["filter", "-S1M", "--threads=3", "--min-hits", min_hits, "t.kff", "1"]

    assert run(*options) == b"".join(records[i] for i in range(1500) if hits[i] >= min_hits)
    kept = [i for i in range(1500) if hits[i] + hits[i + 1500] >= min_hits]
    assert 0 < len(kept) < 1500
    assert run(*options, "2") == b"".join(records[i] + records[i + 1500] for i in kept)
    run(*options, "2", "--invert", "-o", "out1", "--mate-output=out2")
    others = sorted(set(range(1500)) - set(kept))
    assert (tmp_path / "out1").read_bytes() == b"".join(records[i] for i in others)
    assert (tmp_path / "out2").read_bytes() == b"".join(records[i + 1500] for i in others)


def test_filter_by_share(lexrow, run):
    reads = [read[: 100 - i % 90] for i, read in enumerate(random_reads(1000))]
    known = count(reads[:30], 21)
    lexrow("kmers", "-k21", "-o", "t.kff", stdin=fasta(reads[:30]))
    counts = [count([read], 21) for read in reads]
    hits = [sum(n for x, n in own.items() if x in known) for own in counts]
    kept = [
        r
        for r, n, own in zip(reads, hits, counts, strict=True)
        if 0 < 4 * n >= 3 * sum(own.values())
    ]
    printed = run("filter", "--min-share=0.75", "t.kff", "-", stdin=fastq(reads))
    assert printed.decode().splitlines()[1::4] == kept


@pytest.mark.parametrize("title", ["p{}/{}", "p{} {}:N:0:ACGT"])
def test_filter_keeps_interleaved_mates_together(lexrow, run, title):
    lexrow("kmers", "-k5", "-o", "t.kff", stdin=b">a\nACGTA\n")
    pairs = [
        "".join(f">{title.format(i, m)}\n{'ACGTA' if i % 3 == m else 'CCCCC'}\n" for m in (1, 2))
        for i in range(9000)
    ]
    text = (">alone\nCCCCC\n" + "".join(pairs)).encode()
    kept = "".join(pair for i, pair in enumerate(pairs) if i % 3).encode()
    assert run("filter", "-S1M", "t.kff", "-", stdin=text) == kept


@pytest.mark.parametrize("k", [21, 40])
@pytest.mark.parametrize("memory", ["-S2M", "-S1G"])
def test_look_ups_in_a_table_too_large_to_be_read_at_once(lexrow, run, k, memory):
    source = random.Random(k)
    genome = "".join(source.choices("ACGT", k=330_000))
    lexrow("kmers", "-k", k, "--forward", "-o", "t.kff", stdin=fasta([genome, "A" * 99]))
    for size in k + 3, 300, 30_000:
        asked = [genome[777 : 777 + size], "".join(source.choices("ACGT", k=size)), "T" * k]
        expected = "".join(
            f"{text[i : i + k]}\t{int(j == 0)}\n"
            for j, text in enumerate(asked)
            for i in range(len(text) - k + 1)
        )
        assert run("query", memory, "t.kff", stdin=fasta(asked)) == expected.encode()


@pytest.mark.parametrize("disorder", ["halves", "neighbours"])
def test_one_look_up_finds_a_false_claim_of_order(lexrow, run, tmp_path, disorder):
    genome = "".join(random.Random(1).choices("ACGT", k=330_000))
    lexrow("kmers", "-k16", "-o", "t.kff", stdin=fasta([genome]))
    lines = run("dump", "t.kff").splitlines()
    data = bytearray((tmp_path / "t.kff").read_bytes())
    start = data.index(b"r" + number(len(lines))) + 9
    first, size = (start, 8 * 150_000) if disorder == "halves" else (start + 8 * 1234, 8)
    middle, last = first + size, first + 2 * size
    data[first:last] = data[middle:last] + data[first:middle]
    (tmp_path / "t.kff").write_bytes(data)
    kmer = lines[-1 if disorder == "halves" else 1234][:16]
    assert "not sorted" in lexrow.error("kmer-table", "query", "t.kff", "--kmer", kmer)


def test_outside_cases(run, outside_cases):
    for name in "tiny.kff", "tiny_sorted.kff", "tiny_actg.kff", "tiny_actg.txt":
        expected = (outside_cases / "kff/tiny.txt").read_bytes()
        if name == "tiny_actg.kff":  # The file stores this count modulo 256.
            expected = expected.replace(b"\t300\n", b"\t44\n")
        assert run("dump", outside_cases / "kff" / name) == expected


def test_two_strains_of_e_coli(lexrow, run):
    """The digests are those of the tables that kmc_tools makes."""
    require(E_COLI, DH1)
    lexrow("kmers", E_COLI, "-o", "a.kff")
    lexrow("kmers", DH1, "-o", "b.kff")
    digests = {
        "intersect": "05d390bf9f9d9fa28fdf104511f9c46d",
        "union": "4cd766302aba67e313e1c504d64c7569",
        "subtract": "acc5cdea616c5197cc878203a9ceaeff",
        "subtract --counts=difference": "9b936b36d9bfa1a073f2eed127e8836b",
    }
    for action, digest in digests.items():
        assert hashlib.sha256(run(*action.split(), "a.kff", "b.kff")).hexdigest()[:32] == digest
    assert b"\t4530537\t23670\t8392\t0.992973\t0.994803\t" in run("compare", "a.kff", "b.kff")


@pytest.mark.parametrize("k", [31, 50])
def test_kmc_and_lexrow_read_each_other(lexrow, run, tmp_path, k):
    require(READS, "kmc", "kmc_tools")
    expected = lexrow("kmers", "-k", k, READS)
    kmc("kmc", "-t1", "-m2", "-r", f"-k{k}", "-ci1", "-okff", READS, "theirs", ".")
    assert run("dump", "theirs.kff") == expected
    assert run("query", "theirs.kff", "--kmer", expected[:k]) == expected.splitlines(True)[0]
    lexrow("kmers", "-k", k, READS, "-o", "ours.kff")
    kmc("kmc_tools", "-t1", "transform", "ours.kff", "dump", "dumped")
    assert (tmp_path / "dumped").read_bytes() == expected


def test_query_agrees_with_jellyfish(lexrow, run, tmp_path):
    require(READS, "jellyfish")
    lines = gzip.decompress(READS.read_bytes()).splitlines(True)
    (tmp_path / "known.fq").write_bytes(b"".join(lines[:4000]))
    (tmp_path / "asked.fq").write_bytes(b"".join(lines[3000:8000]))
    subprocess.check_call(["jellyfish", "count", "-C", "-m25", "-s1M", "-o", "db", "known.fq"])
    expected = subprocess.check_output(["jellyfish", "query", "-s", "asked.fq", "db"])
    lexrow("kmers", "-k25", "known.fq", "-o", "t.kff")
    assert run("query", "t.kff", "asked.fq") == expected.replace(b" ", b"\t")
