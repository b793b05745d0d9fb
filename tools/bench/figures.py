#!/usr/bin/env python3
"""Measures the figures of docs/performance, and writes them into the pages.

A job's figures are appended to the results as soon as it is done. A job or section that fails is
reported, and the others go on. docs/performance.md says what has to be installed.
"""

import argparse
import contextlib
import importlib
import multiprocessing
import os
import signal
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from measuring import ROOT, Bench, load


@dataclass(frozen=True)
class Section:
    function: str  # As module.name. Each runs in a process of its own.
    seconds: int  # On the H100 machine. It may take three times its share of --time-limit.
    inputs: str = ""
    cores: int | None = None


# The GPU comes first, while the kernel writes the new inputs to disk.
SECTIONS = {
    "gpu-words": Section("native.gpu_words", 30, "source-text"),
    "gpu-rows": Section("native.gpu_rows", 25),
    "gpu-python": Section("on_gpu.tensors", 10),
    "gpu-sweep": Section("native.gpu_sweep", 52),
    "kmers": Section("kmers.count", 60, "reads.fq.gz"),
    "sort": Section("sort_command.on_all_cores", 55, "letters.txt orders.csv.gz"),
    "host-data": Section("native.host_data", 15),
    "cpu-rows": Section("on_host.rows", 10),
    "python": Section("on_host.columns", 20),
    "cpu-words": Section("native.cpu_words", 25),
    "kmer-tables": Section("kmers.use_tables", 25, "short.fq parents.fa", cores=2),
    "kmers-2": Section("kmers.count_deep_reads", 45, "deep50.fq deep100.fq", cores=2),
    "sort-2": Section(
        "sort_command.on_two_cores",
        55,
        "access.log access.jsonl docs.jsonl pages.txt seen.txt phrases.txt tokens.txt locale",
        cores=2,
    ),
    "kmers-large": Section("kmers.count_past_the_limit", 60, "large.fa"),
}
BY_DEFAULT = [name for name in SECTIONS if name != "kmers-large"]


def run_apart(bench: Bench, function: str, seconds: float, *arguments: object) -> None:
    """Neither a crash nor a hang takes the other sections along, and no memory stays held."""

    def run() -> None:
        os.setpgid(0, 0)
        os.sched_setaffinity(0, bench.cores)
        os.chdir(bench.folder)
        module, name = function.split(".")
        getattr(importlib.import_module(module), name)(bench, *arguments)

    if seconds <= 0:
        bench.record(f"section/{bench.section}", error="no time was left for it")
        return
    start = time.monotonic()
    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    try:
        process.join(seconds)
    finally:
        status = process.exitcode
        with contextlib.suppress(ProcessLookupError):
            os.killpg(cast(int, process.pid), signal.SIGKILL)
    if status == 0:
        bench.record(f"section/{bench.section}", {"seconds": time.monotonic() - start})
    else:
        cause = "it ran out of time" if status is None else f"it ended with status {status}"
        bench.record(f"section/{bench.section}", error=cause)


def measure(bench: Bench, names: list[str], limit: float) -> None:
    def seconds_left() -> float:
        return end - time.monotonic()

    end = time.monotonic() + limit
    build = bench.build
    os.environ |= {"LC_ALL": "C", "TMPDIR": str(bench.folder)}
    os.environ["PATH"] = f"{build / 'bin'}:{os.environ['PATH']}"
    sys.path.insert(0, str(build / "python"))
    inputs = [name for section in names for name in SECTIONS[section].inputs.split()]
    run_apart(replace(bench, section="machine"), "machine.describe", seconds_left())
    run_apart(replace(bench, section="inputs"), "inputs.make", seconds_left(), inputs)
    expected = sum(SECTIONS[name].seconds for name in names)
    for name in names:
        section = SECTIONS[name]
        own = replace(bench, section=name, cores=bench.cores[: section.cores])
        share = 3 * section.seconds / expected
        run_apart(own, section.function, min(share * limit, seconds_left()))


def parse_options() -> argparse.Namespace:
    def absolute(path: str) -> Path:
        return Path(path).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default all but the last")
    add("--build", type=absolute, default=ROOT / "build-h100", help="with bin/ and python/")
    add("--corpora", type=absolute, default=ROOT / "corpora/real", help="of corpora/unpack.sh")
    add("--results", type=absolute, help="JSON Lines; by default figures.jsonl in the build")
    add("--folder", type=absolute, help="keep the generated inputs here, and use them again")
    add("--time-limit", type=float, default=3600, metavar="SECONDS", help="for all measuring")
    add("--scale", type=float, default=1, help="shrink what Python generates, and write no page")
    add("--write-only", action="store_true", help="write the pages from the stored results")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {', '.join(unknown)}")
    return options


def main() -> None:
    options = parse_options()
    results = options.results or options.build / "figures.jsonl"
    if not options.write_only:
        with tempfile.TemporaryDirectory() as temporary:
            folder = (options.folder or Path(temporary)) / f"scale-{options.scale:g}"
            folder.mkdir(parents=True, exist_ok=True)
            cores = sorted(os.sched_getaffinity(0))
            bench = Bench(options.build, options.corpora, folder, results, options.scale, cores)
            measure(bench, options.sections or BY_DEFAULT, options.time_limit)

    figures, errors = load(results, options.scale)
    for job, error in errors.items():
        print(f"FAILED {job}: {error}")
    if options.scale == 1:
        import pages  # Late, since matplotlib would swell every section's process.

        pages.write(ROOT, figures)
    sys.exit(1 if errors else 0)


if __name__ == "__main__":
    main()
