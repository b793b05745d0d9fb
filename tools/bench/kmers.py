#!/usr/bin/env python3
"""Times `lexrow kmers` beside KMC, checks that their tables are the same, and prints a table.

The input is simulated reads of 150 bases from both strands, with substitution errors.
"""

import argparse
import gzip
import hashlib
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

READ_LENGTH = 150
READS_PER_TASK = 50_000
LETTERS = np.frombuffer(b"ACGT", np.uint8)
TITLE = b"@read/1\n"
RECORD = np.frombuffer(
    TITLE + b"A" * READ_LENGTH + b"\n+\n" + b"I" * READ_LENGTH + b"\n", dtype=np.uint8
)


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mib: float
    table_bytes: int = 0
    table_digest: bytes = b""


def load_genome(options: argparse.Namespace) -> NDArray[np.uint8]:
    """The bases as 0 to 3."""
    if options.genome is None:
        size = int(options.bases / options.coverage)
        return np.random.default_rng(0).integers(0, 4, size, dtype=np.uint8)
    lines = gzip.decompress(options.genome.read_bytes()).splitlines()
    letters = np.frombuffer(b"".join(line for line in lines if line[:1] != b">"), np.uint8)
    return np.searchsorted(LETTERS, letters[np.isin(letters, LETTERS)]).astype(np.uint8)


def write_reads(path: Path, options: argparse.Namespace) -> None:
    genome = load_genome(options)
    strands = LETTERS[np.concatenate([genome, 3 - genome[::-1]])]
    windows = sliding_window_view(strands, READ_LENGTH)
    reads = int(len(genome) * options.coverage / READ_LENGTH)

    def make_records(first: int) -> NDArray[np.uint8]:
        random = np.random.default_rng(first + 1)
        count = min(READS_PER_TASK, reads - first)
        bases = windows[random.integers(0, len(windows), count)].ravel()
        errors = random.integers(0, bases.size, int(bases.size * options.error_rate))
        shifts = random.integers(1, 4, errors.size)
        bases[errors] = LETTERS[(np.searchsorted(LETTERS, bases[errors]) + shifts) % 4]
        records = np.tile(RECORD, (count, 1))
        records[:, len(TITLE) : len(TITLE) + READ_LENGTH] = bases.reshape(count, READ_LENGTH)
        return records

    with path.open("wb") as file, ThreadPoolExecutor(options.threads) as pool:
        for records in pool.map(make_records, range(0, reads, READS_PER_TASK)):
            file.write(records.data)
        os.fsync(file.fileno())


def run(commands: list[list[object]]) -> Cost:
    start = time.perf_counter()
    peak_kib = 0
    for command in commands:
        words = [str(word) for word in command]
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise SystemExit(f"failed: {' '.join(words)}")
        peak_kib = max(peak_kib, usage.ru_maxrss)
    return Cost(time.perf_counter() - start, peak_kib / 1024)


def digest(path: Path) -> bytes:
    """The SHA-256 of each block, so that all cores share the work."""
    block = 64 << 20
    with path.open("rb") as file, ThreadPoolExecutor() as pool:

        def digest_block(start: int) -> bytes:
            sha = hashlib.sha256()
            for place in range(start, start + block, 1 << 20):
                sha.update(os.pread(file.fileno(), 1 << 20, place))
            return sha.digest()

        return b"".join(pool.map(digest_block, range(0, path.stat().st_size, block)))


def measure(commands: list[list[object]], table: Path, runs: int) -> Cost:
    """Empties the table's folder after each run, or its unwritten pages would slow the next."""
    costs = []
    for _ in range(runs):
        table.parent.mkdir()
        costs.append(run(commands))
        size, checksum = table.stat().st_size, digest(table)
        shutil.rmtree(table.parent)
    seconds = statistics.median(cost.seconds for cost in costs)
    return Cost(seconds, max(cost.peak_mib for cost in costs), size, checksum)


def compare(reads: Path, folder: Path, k: int, options: argparse.Namespace) -> None:
    """Prints a row for each back end."""
    database, table = folder / "db", folder / "table.txt"
    threads, uncapped = f"-t{options.threads}", ["-ci1", "-cs4294967295", "-cx4294967295"]
    count = [options.kmc, "-hp", threads, f"-k{k}", *uncapped, "-fq", reads, database, folder]
    dump = [options.kmc_tools, "-hp", threads, "transform", database, "dump", "-s", table]
    kmc = measure([count, dump], table, options.kmc_runs or options.runs)
    for backend in options.backends:
        command = [options.lexrow, "kmers", f"-k{k}", f"--backend={backend}", reads, "-o", table]
        command += [f"--threads={options.threads}", "-T", folder, *options.lexrow_option]
        ours = measure([command], table, options.runs)
        if ours.table_digest != kmc.table_digest:
            raise SystemExit(f"k = {k} on {backend}: the table is not KMC's")
        print(
            f"| {reads.name} | {k} | {backend} | {ours.table_bytes / 1e6:,.0f} "
            f"| {kmc.seconds:.2f} | {ours.seconds:.2f} | {kmc.seconds / ours.seconds:.1f}x "
            f"| {kmc.peak_mib:,.0f} | {ours.peak_mib:,.0f} |",
            flush=True,
        )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexrow")
    parser.add_argument("--kmc", default="kmc")
    parser.add_argument("--kmc-tools", default="kmc_tools")
    parser.add_argument("--genome", type=Path, help="gzipped FASTA; by default a random genome")
    parser.add_argument("--bases", type=float, default=7e7, help="of the reads of a random genome")
    parser.add_argument("--coverage", type=float, default=15)
    parser.add_argument("--error-rate", type=float, default=0.005)
    parser.add_argument("-k", type=int, nargs="+", default=[31])
    parser.add_argument("--gzip", action="store_true", help="compress the reads")
    parser.add_argument("--backends", nargs="+", default=["cpu"])
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--kmc-runs", type=int, help="runs of KMC, if not as many")
    parser.add_argument("--folder", type=Path, help="leave the reads here")
    parser.add_argument("--lexrow-option", action="append", default=[], help="such as =--verbose")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        reads = Path(options.folder or folder, "reads.fq")
        # In a process of its own, or the children would inherit this one's peak memory.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_reads, reads, options).result()
        if options.gzip:
            subprocess.check_call(["gzip", "-1f", reads])
            reads = reads.with_suffix(".fq.gz")
        print("| Input | k | Back end | Table, MB | KMC, s | lexrow, s | Over KMC ", end="")
        print("| KMC, MiB | lexrow, MiB |\n" + "|---" * 9 + "|")
        for k in options.k:
            compare(reads, Path(folder, "run"), k, options)


if __name__ == "__main__":
    main()
