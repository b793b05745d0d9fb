#!/usr/bin/env python3
"""Times `lexrow kmers` and `kmer-table` beside KMC, checks that their results are the same, and
prints a table. Both tools write KFF.

The input is simulated reads of 150 bases from both strands, with substitution errors.
"""

import argparse
import contextlib
import filecmp
import gzip
import os
import statistics
import subprocess
import tempfile
import threading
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
    temporary_bytes: int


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


def size_of_open_files(pid: int, folder: Path) -> int:
    """Also finds the files that have no name."""
    size = 0
    with contextlib.suppress(OSError):
        for link in Path(f"/proc/{pid}/fd").iterdir():
            if link.readlink().parent == folder:
                size += link.stat().st_size
    return size


def run(command: list[object], temporary: Path) -> Cost:
    words = [str(word) for word in command]
    ended = threading.Event()
    sizes = [0]
    start = time.perf_counter()
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL)

    def watch() -> None:
        while not ended.wait(0.1):
            sizes.append(size_of_open_files(process.pid, temporary))

    threading.Thread(target=watch, daemon=True).start()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    ended.set()
    if status != 0:
        raise SystemExit(f"failed: {' '.join(words)}")
    return Cost(seconds, usage.ru_maxrss / 1024, max(sizes))


class Bench:
    """Works in the current folder, where each tool's result has a name of its own."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.temporary = Path("temporary").resolve()
        self.temporary.mkdir()
        self.lexrow = [options.lexrow]
        self.shared = [f"--threads={options.threads}", "-T", self.temporary]
        self.kmc_tools = [options.kmc_tools, "-hp", f"-t{options.threads}"]

    def measure(self, command: list[object], result: str, runs: int) -> Cost:
        """Removes the result before each run, or its unwritten pages would slow the run."""
        costs = []
        for _ in range(runs):
            Path(result).unlink(missing_ok=True)
            costs.append(run(command, self.temporary))
        seconds = statistics.median(cost.seconds for cost in costs)
        return Cost(seconds, max(c.peak_mib for c in costs), max(c.temporary_bytes for c in costs))

    def time_kmc(self, command: list[object], suffix: str) -> Cost:
        cost = self.measure(command, f"kmc{suffix}", self.options.kmc_runs or self.options.runs)
        if suffix == ".kff":  # KMC's sections are merged, so that the bytes can be compared.
            run([*self.lexrow, "kmer-table", "dump", "kmc.kff", "-o", "kmc.kff"], self.temporary)
        return cost

    def time_lexrow(self, job: str, arguments: list[object], suffix: str, kmc: Cost) -> None:
        command = [*self.lexrow, *arguments, *self.shared, "-o", f"ours{suffix}"]
        ours = self.measure(command, f"ours{suffix}", self.options.runs)
        if not same_results(Path(f"ours{suffix}"), Path(f"kmc{suffix}")):
            raise SystemExit(f"{job}: the result is not KMC's")
        print(
            f"| {job} | {kmc.seconds:.2f} | {ours.seconds:.3f} | {kmc.seconds / ours.seconds:.1f}x "
            f"| {kmc.peak_mib:,.0f} | {ours.peak_mib:,.0f} "
            f"| {kmc.temporary_bytes / 1e6:,.0f} | {ours.temporary_bytes / 1e6:,.0f} |",
            flush=True,
        )

    def kmc_count(self, k: int, *operands: object) -> list[object]:
        uncapped = ["-ci1", "-cs4294967295", "-cx4294967295"]
        start = [self.options.kmc, "-hp", f"-t{self.options.threads}", f"-k{k}"]
        return [*start, *uncapped, *operands, self.temporary]

    def count(self, reads: Path, k: int) -> None:
        kmc = self.time_kmc(self.kmc_count(k, "-okff", "-fq", reads, "kmc"), ".kff")
        for backend in self.options.backends:
            for limit in [], *([f"-S{size}"] for size in self.options.limits):
                arguments = ["kmers", f"-k{k}", f"--backend={backend}", *limit, reads]
                self.time_lexrow(" ".join(map(str, arguments)), arguments, ".kff", kmc)

    def use_tables(self, reads: Path, k: int) -> None:
        """KMC starts from its own format, and for the intersection from lexrow's KFF as well."""
        for name, genome in ("a", self.options.genome), ("b", self.options.other_genome):
            run(self.kmc_count(k, "-fm", genome, f"own_{name}"), self.temporary)
            run([*self.lexrow, "kmers", f"-k{k}", genome, "-o", f"{name}.kff"], self.temporary)
        simple = [*self.kmc_tools, "simple"]
        run([*simple, "own_a", "own_b", "kmers_subtract", "own_private"], self.temporary)
        subtract = ["kmer-table", "subtract", "a.kff", "b.kff", "-o", "private.kff"]
        run([*self.lexrow, *subtract], self.temporary)

        for tables in ("own_a", "own_b"), ("a.kff", "b.kff"):
            kmc = self.time_kmc([*simple, *tables, "intersect", "kmc", "-okff"], ".kff")
            arguments: list[object] = ["kmer-table", "intersect", "a.kff", "b.kff"]
            self.time_lexrow(f"intersect, KMC from {tables[0]}", arguments, ".kff", kmc)
        for table in "b", "private":
            command = [*self.kmc_tools, "filter", f"own_{table}", reads, "-ci1", "kmc.fq"]
            kmc = self.time_kmc(command, ".fq")
            arguments = ["kmer-table", "filter", f"{table}.kff", reads]
            self.time_lexrow(f"filter by {table}", arguments, ".fq", kmc)


def same_results(ours: Path, theirs: Path) -> bool:
    if ours.suffix == ".kff":
        return filecmp.cmp(ours, theirs, shallow=False)
    # KMC's threads write reads in any order. Lines are streamed to keep this process small.
    with ours.open("rb") as a, theirs.open("rb") as b:
        return sum(map(hash, a)) == sum(map(hash, b))


def absolute(path: str) -> Path:
    return Path(path).resolve()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexrow", type=absolute)
    parser.add_argument("--kmc", default="kmc")
    parser.add_argument("--kmc-tools", default="kmc_tools")
    parser.add_argument("--genome", type=absolute, help="gzipped FASTA; by default a random one")
    parser.add_argument("--other-genome", type=absolute, help="to time intersect and filter with")
    parser.add_argument("--bases", type=float, default=7e7, help="of the reads of a random genome")
    parser.add_argument("--coverage", type=float, default=15)
    parser.add_argument("--error-rate", type=float, default=0.005)
    parser.add_argument("-k", type=int, nargs="+", default=[31])
    parser.add_argument("--compress", choices=["gzip", "bgzf"], help="how to store the reads")
    parser.add_argument("--limits", nargs="+", default=[], help="sizes for -S to time as well")
    parser.add_argument("--backends", nargs="+", default=["cpu"])
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--kmc-runs", type=int, help="runs of KMC, if not as many")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        reads = Path("reads.fq")
        # In a process of its own, or the children would inherit this one's peak memory.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_reads, reads, options).result()
        if options.compress:
            subprocess.check_call(
                ["gzip", "-1", reads] if options.compress == "gzip" else ["bgzip", "-l1", reads]
            )
            reads = reads.with_suffix(".fq.gz")
        print("| Job | KMC, s | lexrow, s | Over KMC | KMC, MiB | lexrow, MiB ", end="")
        print("| KMC, temporary MB | lexrow, temporary MB |\n" + "|---" * 8 + "|")
        bench = Bench(options)
        for k in options.k:
            bench.count(reads, k)
            if options.other_genome:
                bench.use_tables(reads, k)


if __name__ == "__main__":
    main()
