"""Times `lexrow sort` beside GNU sort on whole jobs, and checks that the outputs are identical.

Each figure is the median wall time of a command that writes a new file. Both programs get the same
number of threads. Jobs on real data are skipped unless corpora/unpack.sh has run.
"""

import argparse
import filecmp
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
BLOCK_LINES = 500_000

Characters = NDArray[np.uint8]


def random_text(rng: np.random.Generator, first: str, last: str, width: int) -> Characters:
    return rng.integers(ord(first), ord(last) + 1, (BLOCK_LINES, width), dtype=np.uint8)


def constant(character: str) -> Characters:
    return np.full((BLOCK_LINES, 1), ord(character), dtype=np.uint8)


def letter_lines(rng: np.random.Generator) -> bytes:
    return np.hstack([random_text(rng, "a", "z", 31), constant("\n")]).tobytes()


def table_lines(rng: np.random.Generator) -> bytes:
    """Lines of about 50 bytes: an identifier, one of 676 codes, a count, a price and a comment."""

    def ragged(first: str, last: str, width: int) -> Characters:
        text = random_text(rng, first, last, width)
        text[np.arange(width) > random_text(rng, "\0", chr(width - 1), 1)] = 0
        return text

    comma = constant(",")
    columns = [random_text(rng, "a", "z", 12), comma, random_text(rng, "A", "Z", 2), comma]
    columns += [random_text(rng, "1", "9", 1), ragged("0", "9", 8), comma]
    columns += [ragged("0", "9", 4), constant("."), random_text(rng, "0", "9", 2), comma]
    columns += [ragged("a", "z", 39), constant("\n")]
    return np.hstack(columns).tobytes().replace(b"\0", b"")


@dataclass(frozen=True)
class Data:
    name: str
    make_block: Callable[[np.random.Generator], bytes] | None = None  # None means real data.

    def path(self, folder: Path, options: argparse.Namespace) -> Path:
        if self.make_block is None:
            return Path(options.corpora, self.name)
        path = folder / self.name
        if not path.exists():
            rng = np.random.default_rng(1)
            with path.open("wb") as file:
                for _ in range(max(1, round(20_000_000 * options.scale / BLOCK_LINES))):
                    file.write(self.make_block(rng))
        return path


@dataclass(frozen=True)
class Job:
    data: Data
    arguments: str = ""
    counts: bool = False
    spills: bool = False


LETTERS = Data("letters.txt", letter_lines)
TABLE = Data("table.csv", table_lines)
JOBS = {
    "polish": Job(Data("polish.txt")),
    "count": Job(Data("gcide-words.txt"), counts=True),
    "letters": Job(LETTERS),
    "number-key": Job(TABLE, "-t, -k3,3n"),
    "two-keys": Job(TABLE, "-t, -k2,2 -k4,4nr"),
    "spill": Job(LETTERS, spills=True),
}


def measure(command: str, output: Path, repeats: int) -> tuple[float, float]:
    """The median seconds and the peak resident MiB of a shell command, which writes `output`."""
    times = []
    peak = output.with_suffix(".peak")
    for _ in range(repeats):
        output.unlink(missing_ok=True)
        launcher = [sys.executable, "-S", "-c", LAUNCHER, command]
        subprocess.run([*launcher, peak], env={**os.environ, "LC_ALL": "C"}, check=True)
        seconds, kib = map(float, peak.read_text().split())
        times.append(seconds)
    return statistics.median(times), kib / 1024


# A child's peak memory starts at its parent's, so a small process does the measuring.
LAUNCHER = """import os, resource, sys, time
start = time.perf_counter()
status = os.system(sys.argv[1])
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
with open(sys.argv[2], "w") as file: print(seconds, peak, file=file)
sys.exit(status != 0)"""


def run_job(name: str, folder: Path, options: argparse.Namespace) -> None:
    job = JOBS[name]
    path = job.data.path(folder, options)
    if not path.exists():
        print(f"{name:11} skipped: {path} is missing")
        return
    arguments = f"{job.arguments} --parallel={options.threads} -T {shlex.quote(str(folder))}"
    arguments += f" {shlex.quote(str(path))}"
    if job.spills:
        arguments += f" -S {path.stat().st_size // 10}b"

    def best_of_gnu() -> tuple[float, float, str]:
        results = []
        for size in [""] if job.spills else options.gnu_sizes:
            memory = f" -S {size}" if size else ""
            command = f"sort {arguments}{memory}" + (" | uniq -c >" if job.counts else " -o")
            command += f" {shlex.quote(str(folder / 'expected'))}"
            timing = measure(command, folder / "expected", options.gnu_repeats or options.repeats)
            results.append((*timing, "GNU" + memory))
        return min(results)

    def report(program: str, seconds: float, mib: float) -> None:
        ratio = gnu_seconds / seconds
        print(f"{name:11} {program:12} {seconds:8.3f} s {ratio:6.1f}x {mib:7.0f} MiB", flush=True)

    gnu_seconds, gnu_mib, gnu_name = best_of_gnu()
    report(gnu_name, gnu_seconds, gnu_mib)
    for backend in options.backends:
        command = f"{shlex.quote(options.lexrow)} sort --backend {backend} {arguments}"
        command += " --count -o" if job.counts else " -o"
        command += f" {shlex.quote(str(folder / 'actual'))}"
        timing = measure(command, folder / "actual", options.repeats)
        if not filecmp.cmp(folder / "expected", folder / "actual", shallow=False):
            sys.exit(f"{name}: the output of --backend {backend} differs from GNU sort's")
        report(f"lexrow {backend}", *timing)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--jobs", nargs="+", choices=JOBS, default=list(JOBS), help="what to run")
    add("--backends", nargs="+", default=["cpu"], help="values of lexrow's --backend")
    add("--repeats", type=int, default=5, help="runs of each command")
    add("--gnu-repeats", type=int, help="runs of GNU sort, if not as many")
    add("--gnu-sizes", nargs="+", default=["16M", "256M", "4G"], help="its -S; the fastest counts")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for both programs")
    add("--scale", type=float, default=1, help="generated inputs have 20 million lines times this")
    add("--lexrow", default=str(ROOT / "build/bin/lexrow"), help="the binary")
    add("--corpora", default=ROOT / "corpora/real", help="where the real data is")
    add("--folder", type=Path, help="keep generated inputs here, and reuse them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        for name in options.jobs:
            run_job(name, options.folder or Path(temporary), options)


if __name__ == "__main__":
    main()
