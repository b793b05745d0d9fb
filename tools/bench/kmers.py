"""`lexrow kmers` and `lexrow kmer-table` beside KMC. Both write KFF."""

import shlex
import statistics
import timeit
from pathlib import Path
from typing import Any

import numpy as np
from inputs import E_COLI, OTHER_E_COLI, READS
from measuring import Bench, expect, remove, same_files, shell, time_command

COUNT = "lexrow kmers --format kff"


def kmer_table(arguments: str) -> str:
    return f"lexrow kmer-table {arguments} --backend cpu"


def kmc(bench: Bench, arguments: str) -> str:
    uncapped = "-ci1 -cs4294967295 -cx4294967295"
    return f"kmc -hp -t{len(bench.cores)} {uncapped} {arguments} ."


def same_tables() -> bool:
    """KMC's sections are merged first, so that the bytes can be compared.

    That takes as long as KMC's count. So if it has written a table of this size before, from the
    same reads without gzip, that one is used.
    """
    merged = f"merged-{Path('expected.kff').stat().st_size}.kff"
    if not Path(merged).exists():
        remove("merged-")
        shell(kmer_table(f"dump expected.kff -o {merged}"))
    return same_files("actual", merged)


def race_kmc(bench: Bench, file: str, k: int, options: dict[str, str]) -> None:
    ours = {job: f"{COUNT} -k{k} {own} {file} -o actual" for job, own in options.items()}
    peer = "KMC", kmc(bench, f"-k{k} -okff -fq {file} expected")
    bench.race_commands(ours, peer, same_tables, file)


def count(bench: Bench) -> None:
    for name, file in ("1 Gbase", "reads.fq"), ("1 Gbase, gzipped", "reads.fq.gz"):
        options = {
            f"kmers/{name}, by default on the GPU": "",
            f"kmers/{name}, CPU": "--backend cpu",
        }
        if file == "reads.fq":
            options[f"kmers/{name}, CPU, `-S 600M`"] = "--backend cpu -S 600M"
        race_kmc(bench, file, 31, options)
    remove("merged-")


def count_deep_reads(bench: Bench) -> None:
    race_kmc(bench, "deep50.fq", 40, {"kmers_2/50×, 0.1% errors": "--backend cpu"})
    race_kmc(bench, "deep100.fq", 40, {"kmers_2/100×, 0.03% errors": "--backend cpu"})


def count_past_the_limit(bench: Bench) -> None:
    def holds_every_kmer() -> bool:
        counts, kmers = np.loadtxt("actual.histogram", np.int64, ndmin=2).T
        return bool(counts @ kmers == bench.scaled(reads.count) * (reads.length - 30))

    reads = READS["large.fa"]
    command = f"{COUNT} -S 8G --min-count 20 --histogram actual.histogram large.fa -o actual"
    ours = {
        f"kmers/10 Gbases of FASTA, {name}, `-S 8G --min-count 20`": f"{command} --backend {kind}"
        for name, kind in (("CPU", "cpu"), ("GPU", "cuda"))
    }
    bench.race_commands(ours, None, holds_every_kmer, "large.fa")


def use_tables(bench: Bench) -> None:
    genomes = sorted((bench.corpora / "genomes").iterdir())[: max(3, bench.scaled(16))]
    pair = [bench.corpora / "genomes" / name for name in (E_COLI, OTHER_E_COLI)]
    for genome in {*genomes, *pair}:
        shell(f"{COUNT} --backend cpu {shlex.quote(str(genome))} -o {genome.stem}.kff")
    first, second = (f"{genome.stem}.kff" for genome in pair)
    beside_kmc_tools(bench, first, second)
    hits(bench, first, second)
    matrix(bench, [f"{genome.stem}.kff" for genome in genomes])
    counts_along(bench, first)


def beside_kmc_tools(bench: Bench, first: str, second: str) -> None:
    """KMC reads lexrow's sorted KFF, from which it intersects faster than from its own format."""
    intersect = kmer_table(f"intersect {first} {second} --format kff -o actual")
    peer = f"kmc_tools -hp -t{len(bench.cores)} simple {first} {second} intersect expected -okff"
    ours = {"kmer_tables/`intersect` two strains of E. coli": intersect}
    bench.race_commands(ours, ("`kmc_tools`", peer), same_tables)


def hits(bench: Bench, first: str, second: str) -> None:
    def is_right() -> bool:
        import lexrow

        tables = [lexrow.read_kmers(path) for path in (first, second)]
        reads = Path("parents.fa").read_bytes().split()[1::2]
        lines = Path("actual").read_text().splitlines()[1:]
        for line, read in list(zip(lines, reads, strict=True))[::200]:
            kmers = [read[i : i + 31] for i in range(len(read) - 30)]
            found = [np.count_nonzero(table.lookup(kmers)) for table in tables]
            if list(map(int, line.split("\t")[3:])) != found:
                return False
        return True

    command = kmer_table(f"hits {first} --table {second} parents.fa -o actual")
    job = "kmer_tables/`hits` in both, for 6,000 reads of 15,500 bases"
    bench.race_commands({job: command}, None, is_right)


def matrix(bench: Bench, paths: list[str]) -> None:
    def is_right() -> bool:
        import lexrow

        tables = [lexrow.read_kmers(path) for path in paths]
        if int(shell("wc -l < actual")) != 1 + len(lexrow.read_kmers("expected")):
            return False
        sample = [line.split("\t") for line in shell("sed -n 2~100000p actual").splitlines()]
        return all(
            [int(n) for n in counts] == [t[kmer] for t in tables] for kmer, *counts in sample
        )

    ours = {"kmer_tables/`matrix` of 16 genomes": kmer_table(f"matrix {' '.join(paths)} -o actual")}
    union = "Their `union`", kmer_table(f"union {' '.join(paths)} --format kff -o expected")
    bench.race_commands(ours, union, is_right)


def counts_along(bench: Bench, path: str) -> None:
    with bench.job("kmer_tables/100,000 calls of `counts_along` in Python, a read each") as figures:
        import lexrow

        def run() -> list[Any]:
            table = lexrow.read_kmers(path)
            return [table.counts_along(read) for read in reads]

        reads = Path("short.fq").read_bytes().split()[1::4]
        figures["peer"] = "`query`"
        query = kmer_table(f"query {path} short.fq -o expected")
        figures["peer_ms"], _ = time_command(query, "expected")
        figures["ms"] = 1000 * statistics.median(timeit.repeat(run, number=1, repeat=3))
        expected = np.loadtxt("expected", np.uint64, usecols=1, max_rows=1_000_000)
        expect(np.array_equal(np.concatenate(run())[:1_000_000], expected), "lexrow")
