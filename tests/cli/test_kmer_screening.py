"""`hits`, `matrix`, `assess` and compressed homopolymers, against Python and other counters."""

import gzip
import math
import random
import re
import resource
import statistics
import subprocess
from collections import Counter

import pytest
from test_kmer_table import DH1, canonical, kmc
from test_kmers import E_COLI, count, fasta, fastq, random_reads, require, table

CONTIGS = E_COLI.parents[1] / "mg1655_contigs.fasta.gz"


@pytest.fixture
def run(lexrow, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: lexrow("kmer-table", *arguments, **options).decode()


def rows(text):
    return [line.split("\t") for line in text.splitlines()]


def fields(text):
    return dict(line.split(": ") for line in text.splitlines())


def places(sequence, k):
    kmers = ((i, sequence[i : i + k]) for i in range(len(sequence) - k + 1))
    return [(i, canonical(kmer)) for i, kmer in kmers if "N" not in kmer]


def stretches(name, sequence, k, counts):
    marks = bytearray(len(sequence))
    for i, kmer in places(sequence, k):
        if kmer not in counts:
            marks[i : i + k] = b"x" * k
    return [[name, str(m.start()), str(m.end())] for m in re.finditer(b"x+", marks)]


def genome(size, seed=1):
    return "".join(random.Random(seed).choices("ACGT", k=size))


@pytest.mark.parametrize(("k", "options"), [(9, []), (21, ["-S2M", "--threads=3"]), (40, [])])
def test_hits(lexrow, run, tmp_path, k, options):
    long = genome(70_000)
    reads = [
        *random_reads(200),
        "",
        "ACG",
        "N" * 99,
        long[:30_000] + "NN" + long[30_000:],
        long[: 8192 + k - 1] + "N" + long[:99],
    ]
    sources = [*reads[:20], long[:9000], long[9010:50_000], *[long[:99]] * 300], reads[10:150]
    counters = [count(source, k) for source in sources]
    for name, source in zip("ab", sources, strict=True):
        lexrow("kmers", "-k", k, "-o", name, stdin=fasta(source))
    reads.append(long[:99])
    expected = [["name", "length", "kmers", "a", "b", "median:a", "median:b"]]
    for i, read in enumerate(reads):
        counts = [[counter[kmer] for _, kmer in places(read, k)] for counter in counters]
        medians = [f"{statistics.median(own):g}" if own else "NA" for own in counts]
        hits = [sum(map(bool, own)) for own in counts]
        expected.append([f"r{i}", *map(str, [len(read), len(counts[0]), *hits]), *medians])
    text = re.sub(b"(>r.*)", rb"\1 more words", fasta(reads))
    assert (
        rows(run("hits", "a", "--table=b", "--median", "--bed=bed", *options, stdin=text))
        == expected
    )
    bed = [row for i, read in enumerate(reads) for row in stretches(f"r{i}", read, k, counters[0])]
    assert rows((tmp_path / "bed").read_text()) == bed
    twice = sum(counters[1][kmer] > 1 for _, kmer in places(reads[20], k))
    assert rows(run("hits", "b", "--min-count=2", stdin=fastq([reads[20]])))[1][3] == str(twice)


@pytest.mark.parametrize(("k", "tables"), [(7, 3), (33, 40)])
def test_matrix(run, tmp_path, k, tables):
    reads = random_reads(300)
    counters = [count([*reads[i * 5 : i * 5 + 50], "A" * (99 + 999 * i)], k) for i in range(tables)]
    names = [f"t{i}" for i in range(tables)]
    for name, counter in zip(names, counters, strict=True):
        (tmp_path / name).write_bytes(table(counter))

    def expected(fewest=1, most=tables, least=1):
        lines = (
            [x, *(t[x] * (t[x] >= least) for t in counters)]
            for x in sorted(sum(counters, Counter()))
        )
        kept = (line for line in lines if fewest <= sum(map(bool, line[1:])) <= most)
        return [["kmer", *names], *([*map(str, line)] for line in kept)]

    assert rows(run("matrix", *names)) == expected()
    assert rows(run("matrix", *names, "--min-tables", tables, "--threads=3")) == expected(tables)
    assert rows(run("matrix", *names, "--max-tables=1", "--min-count=2", "-S2M")) == expected(
        1, 1, 2
    )


def test_a_matrix_of_more_tables_than_files_are_usually_open(lexrow, run, tmp_path):
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if hard < 2000:
        pytest.skip("too few files may be open")
    text = genome(1200)
    for i in range(1100):
        (tmp_path / f"t{i}").write_bytes(table(count([text[i : i + 50]], 21)))
    names = [f"t{i}" for i in range(1100)]
    printed = run(
        "matrix",
        *names,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, hard)),
    )
    holders = {row[0]: [i for i, n in enumerate(row[1:]) if n != "0"] for row in rows(printed)[1:]}
    assert holders == {
        x: list(range(max(0, i - 29), min(i + 1, 1100))) for i, x in places(text[:1149], 21)
    }


@pytest.mark.parametrize("options", [[], ["--contigs=contigs", "--bed=bed"]])
def test_assess(lexrow, run, tmp_path, options):
    source, truth = random.Random(5), genome(8000)
    reads = [truth[i : i + 100] for i in source.choices(range(7900), k=3000)]
    reads = [
        read[:50] + source.choice("ACGT") + read[51:] if i % 5 == 0 else read
        for i, read in enumerate(reads)
    ]
    contigs = [
        truth[:3000] + "T" + truth[3000:5000],
        truth[6000:7000] + "NN" + truth[100:200] * 6,
        truth[:999],
        "AC",
    ]
    lexrow("kmers", "-k21", "-o", "reads.kff", stdin=fastq(reads))
    result = fields(
        run("assess", "reads.kff", "-", "--spectrum=spectrum", *options, stdin=fasta(contigs))
    )
    known, assembled = count(reads, 21), count(contigs, 21)

    def figures(counts):
        kmers, missing = sum(counts.values()), sum(n for x, n in counts.items() if x not in known)
        qv = f"{-10 * math.log10(1 - (1 - missing / kmers) ** (1 / 21)):.2f}" if missing else "inf"
        return [str(kmers), str(missing), qv if kmers else "NA"]

    assert [result[name] for name in ("kmers", "missing", "qv")] == figures(assembled)
    least = int(result["reliable from"])
    assert 2 <= least <= 8
    reliable = {x for x, n in known.items() if n >= least}
    assert result["completeness"] == f"{len(reliable & set(assembled)) / len(reliable):.6f}"
    cells = Counter((min(assembled[x], 5), known[x]) for x in known | assembled)
    assert rows((tmp_path / "spectrum").read_text())[1:] == [
        [*map(str, (*cell, n))] for cell, n in sorted(cells.items())
    ]
    if options:
        expected = [[f"r{i}", str(len(c)), *figures(count([c], 21))] for i, c in enumerate(contigs)]
        assert rows((tmp_path / "contigs").read_text())[1:] == expected
        bed = [row for i, c in enumerate(contigs) for row in stretches(f"r{i}", c, 21, known)]
        assert rows((tmp_path / "bed").read_text()) == bed
    given = fields(run("assess", "reads.kff", "-", "--reliable-from=1", stdin=fasta(contigs)))
    assert given["reliable"] == str(len(known))


def test_a_spectrum_with_no_valley(lexrow, run):
    lexrow("kmers", "-o", "t.kff", stdin=fasta([genome(999)]))
    result = lexrow.run("kmer-table", "assess", "t.kff", "-", stdin=fasta([genome(999)]))
    assert b"no valley" in result.stderr
    assert b"qv: inf\nreliable from: 1\n" in result.stdout


def compressed(text):
    return re.sub(r"([ACGT])\1+", r"\1", text)


@pytest.mark.parametrize("name", ["t.kff", "t.txt"])
def test_compressed_homopolymers(lexrow, run, tmp_path, name):
    source = random.Random(1)
    reads = [
        "".join(base * source.choice([1, 1, 2, 9]) for base in read) for read in random_reads(1500)
    ]
    reads.append("ACGT" * 9 + "A" * 200_000 + "CGTA" * 9)
    short = list(map(compressed, reads))
    counts = count(short, 21)
    (tmp_path / "reads").write_bytes(fasta(reads).replace(b"AAT", b"AaU"))
    lexrow("kmers", "-k21", "--compress-homopolymers", "-S2M", "--threads=3", "reads", "-o", name)
    assert run("dump", name).encode() == table(counts)
    assert fields(run("stats", name))["homopolymers"] == "compressed"
    assert all(
        row[2] == row[3] != "0"
        for row in rows(run("hits", name, stdin=fasta(reads[-9:])))[1:]
        if row[2] != "0"
    )
    assert run("query", name, "reads") == run("query", name, stdin=fasta(short))
    assert run("filter", name, "--min-share=1", "reads").count(">") == sum(
        bool(places(s, 21)) for s in short
    )
    assert fields(run("assess", name, "reads"))["kmers"] == str(sum(counts.values()))
    lexrow("kmers", "-k21", "reads", "-o", "plain.kff")
    assert "with compressed homopolymers" in lexrow.error("kmer-table", "union", name, "plain.kff")
    assert "places" in lexrow.error("kmer-table", "hits", name, "reads", "--bed=bed")


def test_a_small_table_of_compressed_homopolymers(lexrow, run):
    text = b">a\nAACGTTCAGCTAGCATCGATGCA\n"
    for name in "t.kff", "t.txt":
        lexrow("kmers", "-k19", "--compress-homopolymers", "-o", name, stdin=text)
    options = ["--canonical", "--compress-homopolymers"]
    assert run("query", "t.kff", stdin=text) == run("query", "t.txt", *options, stdin=text)
    assert run("query", "t.kff", stdin=text).count("\t1\n") == 3
    assert "--keep-homopolymers" in lexrow.error(
        "kmer-table", "query", "t.txt", "--canonical", stdin=text
    )


def test_kmc_reads_a_compressed_table_and_lexrow_knows_it_again(lexrow, run, tmp_path):
    require("kmc_tools")
    lexrow("kmers", "--compress-homopolymers", "-o", "t.kff", stdin=fasta([genome(999)]))
    kmc("kmc_tools", "-t1", "transform", "t.kff", "reduce", "theirs", "-okff")
    assert run("stats", "theirs.kff") == run("stats", "t.kff")


def test_real_contigs_against_kmc_and_jellyfish(lexrow, run, tmp_path):
    require(CONTIGS, DH1, "kmc_tools", "jellyfish")
    lexrow("kmers", "-k21", DH1, "-o", "dh1.kff")
    lexrow("kmers", "-k21", CONTIGS, "-o", "contigs.kff")
    kmc(
        "kmc_tools", "-t1", "simple", "contigs.kff", "dh1.kff", "kmers_subtract", "only", "-cs99999"
    )
    kmc("kmc_tools", "-t1", "transform", "only", "dump", "only.txt")
    only = dict(rows((tmp_path / "only.txt").read_text()))
    assert fields(run("assess", "dh1.kff", CONTIGS))["missing"] == str(sum(map(int, only.values())))
    private = rows(run("matrix", "contigs.kff", "dh1.kff", "--max-tables=1"))[1:]
    assert {kmer: own for kmer, own, other in private if other == "0"} == only

    (tmp_path / "dh1.fa").write_bytes(gzip.decompress(DH1.read_bytes())[:1_000_000])
    (tmp_path / "some.fa").write_bytes(gzip.decompress(CONTIGS.read_bytes())[:900_000])
    subprocess.check_call(["jellyfish", "count", "-C", "-m21", "-s2M", "-o", "db", "dh1.fa"])
    answers = iter(
        subprocess.check_output(["jellyfish", "query", "-s", "some.fa", "db"]).splitlines()
    )
    for _, _, kmers, hits in rows(run("hits", "-k21", "dh1.fa", "some.fa"))[1:]:
        assert int(hits) == sum(not next(answers).endswith(b" 0") for _ in range(int(kmers)))
    assert next(answers, None) is None
