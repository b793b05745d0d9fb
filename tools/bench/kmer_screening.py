"""Times `hits`, `matrix` and `counts_along`, each beside the older job that it is measured by.

PYTHONPATH=build/python python3 tools/bench/kmer_screening.py build/bin/lexrow GENOME...

The reads are drawn from the first two genomes, which stand for the parents of a child.
"""

import argparse
import gzip
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import lexrow

LONG_READS, LONG_LENGTH = 6_000, 15_500
SHORT_READS, SHORT_LENGTH = 100_000, 150


def median_seconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def draw_reads(genomes: list[Path], count: int, length: int, path: Path) -> list[bytes]:
    """With 0.1% substitutions, from each genome in turn, whose number starts the read's name."""
    random = np.random.default_rng(1)
    lines = [gzip.decompress(genome.read_bytes()).splitlines() for genome in genomes]
    texts = [b"".join(line for line in own if not line.startswith(b">")) for own in lines]
    reads = []
    for i in range(count):
        text = texts[i % len(texts)]
        read = np.frombuffer(text, np.uint8, length, random.integers(len(text) - length)).copy()
        places = random.integers(length, size=random.binomial(length, 0.001))
        read[places] = np.frombuffer(b"ACGT", np.uint8)[random.integers(4, size=len(places))]
        reads.append(read.tobytes())
    records = (b">%d_%d\n%s\n" % (i % len(texts), i, read) for i, read in enumerate(reads))
    path.write_bytes(b"".join(records))
    return reads


def measure(command: Path, genomes: list[Path], folder: Path) -> None:
    output = folder / "output"

    def timed(label: str, *arguments: object) -> None:
        def run() -> None:
            output.unlink(missing_ok=True)
            subprocess.run([command, "kmer-table", *map(str, arguments), "-o", output], check=True)

        print(f"{label}: {median_seconds(run):.2f} s")

    paths = [folder / f"{i}.kff" for i in range(len(genomes))]
    for genome, path in zip(genomes, paths, strict=True):
        subprocess.run([command, "kmers", genome, "-o", path], check=True)
    tables = [lexrow.read_kmers(path) for path in paths]

    reads = draw_reads(genomes[:2], LONG_READS, LONG_LENGTH, folder / "long.fa")
    timed("hits", "hits", paths[0], "--table", paths[1], folder / "long.fa")
    for line, read in list(zip(output.read_text().splitlines()[1:], reads, strict=True))[::100]:
        kmers = [read[i : i + 31] for i in range(len(read) - 30)]
        hits = [np.count_nonzero(table.lookup(kmers)) for table in tables[:2]]
        assert list(map(int, line.split("\t")[3:])) == hits

    timed("union", "union", "--format=kff", *paths)
    union = lexrow.read_kmers(output)
    timed(f"matrix of {len(union)} k-mers", "matrix", *paths)
    with output.open() as lines:
        for number, line in enumerate(lines):
            if number % 100_000 == 1:
                kmer, *counts = line.split("\t")
                assert list(map(int, counts)) == [table[kmer] for table in tables]
    assert number == len(union)

    reads = draw_reads(genomes[:1], SHORT_READS, SHORT_LENGTH, folder / "short.fa")
    timed("query", "query", paths[0], folder / "short.fa")

    def along() -> list[lexrow._kmer_table.Counts]:
        table = lexrow.read_kmers(paths[0])
        return [table.counts_along(read) for read in reads]

    print(f"counts_along: {median_seconds(along):.2f} s")
    assert np.array_equal(np.concatenate(along()), np.loadtxt(output, np.uint64, usecols=1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path)
    parser.add_argument("genomes", type=Path, nargs="+", help="gzipped FASTA")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        measure(options.command, options.genomes, Path(temporary))
