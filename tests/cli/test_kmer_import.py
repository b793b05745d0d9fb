"""Tables as other counters write them, and which strands they hold."""

import random
import subprocess

import pytest
from kff_files import Kff
from test_kmers import COMPLEMENT, READS, count, fasta, random_reads, require, table

ACTG = str.maketrans("ACTG", "0123")


@pytest.fixture
def run(lexrow, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: lexrow("kmer-table", *arguments, **options)


def other_strand(kmer):
    return kmer.translate(COMPLEMENT)[::-1]


def by_actg(counts):
    def rank(kmer):
        return kmer.translate(ACTG)

    pairs = ((min(kmer, other_strand(kmer), key=rank), n) for kmer, n in counts.items())
    return sorted(pairs, key=lambda pair: rank(pair[0]))


def lines(pairs):
    return "".join(f"{kmer}\t{n}\n" for kmer, n in pairs).encode()


FORMS = {
    "meryl": lambda counts: lines(by_actg(counts)),
    "meryl, sorted": lambda counts: lines(sorted(by_actg(counts))),
    "kmtricks": lambda counts: bytes(
        Kff("ACTG", unique=False, canonical=False).table(by_actg(counts), data_size=4)
    ),
    "shuffled": lambda counts: lines(random.Random(1).sample(list(counts.items()), len(counts))),
    "jellyfish": lambda counts: "".join(f">{n}\n{x}\n" for x, n in counts.items()).encode(),
    "list": lambda counts: "\r\n".join(counts.elements()).encode(),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("k", [8, 32, 45])
def test_canonical_tables_of_every_form(run, form, k):
    counts = count([read for seed in range(5) for read in random_reads(100, seed)], k)
    data = FORMS[form](counts)
    assert run("dump", "-S1M", "-", stdin=data) == table(counts)
    assert b"canonical: yes" in run("stats", "-", stdin=data)


def test_a_table_that_starts_sorted_and_has_one_huge_count(run):
    rng = random.Random(1)
    counts = count(["".join(rng.choices("ACGT", k=100_000))], 21, canonical=False)
    kmers = rng.sample(list(counts), len(counts))
    kmers[:30_000] = sorted(kmers[:30_000])
    counts[kmers[65_000]] = 2**40  # One run in the middle has wider records than the others.
    data = lines((kmer, counts[kmer]) for kmer in kmers)
    assert run("dump", "-S1M", "-", stdin=data).splitlines() == table(counts).splitlines()


def test_forward_tables_stay_forward(lexrow, run):
    counts = count(random_reads(50), 21, canonical=False)
    assert b"canonical: no" in run("stats", "-", stdin=table(counts))
    for text in b"AACGA", b"TAC", b"AC" * 9:  # Canonical by one order or both.
        lexrow("kmers", "-k3", "--forward", "-o", "t.kff", stdin=b">a\n" + text)
        assert b"canonical: no" in run("stats", "t.kff")
    only_a_and_c = count(["".join(random.Random(1).choices("AC", k=999))], 21, canonical=False)
    assert b"canonical: unknown" in run("stats", "-", stdin=table(only_a_and_c))


@pytest.mark.parametrize("kmer", ["AAC", "TAC"])
def test_a_small_table_asks_only_where_it_matters(lexrow, run, tmp_path, kmer):
    line = f"{kmer}\t2\n".encode()
    (tmp_path / "t").write_bytes(line)
    (tmp_path / "other.fa").write_text(f">a\n{other_strand(kmer)}\n")
    lexrow("kmers", "-k3", "--forward", "-o", "forward.kff", stdin=fasta([kmer]))
    assert run("dump", "t") == run("intersect", "t", "t") == line
    assert run("query", "t", "--kmer", kmer, "--kmer=TTT") == line + b"TTT\t0\n"
    assert run("union", "t", "forward.kff") == f"{kmer}\t3\n".encode()
    for arguments in "query t other.fa", "filter t other.fa", "dump t -o t.kff":
        assert "--canonical or --forward" in lexrow.error("kmer-table", *arguments.split())
    assert run("query", "--canonical", "t", "other.fa").endswith(b"\t2\n")
    assert run("query", "--forward", "t", "other.fa").endswith(b"\t0\n")


def test_a_list_of_either_strand(lexrow, run):
    assert "--canonical or --forward" in lexrow.error("kmer-table", "dump", "-", stdin=b"TTT\nAAA")
    assert run("dump", "--canonical", "-", stdin=b"TTT\nAAA") == b"AAA\t2\n"
    assert run("dump", "--forward", "-", stdin=b"TTT") == b"TTT\t1\n"


def test_sequences_stand_for_their_table(run):
    reads = random_reads(100)
    assert run("dump", "-k21", "-", stdin=fasta(reads)) == table(count(reads, 21))
    numbered = b">1\nAAC\n>2\nAAC\n>3\nGTT\n"
    assert run("dump", "-k3", "--forward", "-", stdin=numbered) == b"AAC\t2\nGTT\t1\n"


def test_the_default_dumps_and_databases_of_kmc_and_jellyfish(lexrow, run):
    require(READS, "kmc", "kmc_tools", "jellyfish")
    commands = f"""
        kmc -t1 -m2 -r -k25 -ci1 {READS} db .; kmc_tools -t1 transform db dump kmc.txt
        zcat {READS} | jellyfish count -C -m25 -s1M -o db.jf /dev/stdin
        jellyfish dump db.jf > jellyfish.fa"""
    subprocess.run(["sh", "-ec", commands], check=True, capture_output=True)
    assert run("dump", "kmc.txt") == run("dump", "jellyfish.fa") == lexrow("kmers", "-k25", READS)
    for name, owner in ("db", "KMC"), ("db.kmc_suf", "KMC"), ("db.jf", "Jellyfish"):
        assert f"a database of {owner}" in lexrow.error("kmer-table", "dump", name)
