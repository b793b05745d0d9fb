#!/usr/bin/env python3
"""Runs bench_cpu_words, times StringZilla on the same tables, and prints the medians."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np

WORKLOADS = [
    "seed",
    "letters",
    "dna",
    "words",
    "prefix",
    "staircase",
    "equal",
    "url",
    "utf8",
    "list",
]
OURS = ["lexrow", "lexrow_threads", "read", "read_threads"]


def time_in_cpp(workload: str, folder: Path, options: argparse.Namespace) -> dict[str, float]:
    """Milliseconds by sorter. For StringZilla it also saves the table in the folder."""
    sorters = "|".join([*OURS, *options.peers])
    command = [options.binary, f"--benchmark_filter=^{workload}/({sorters})/"]
    command += [f"--benchmark_repetitions={options.runs}", "--benchmark_min_time=0.05"]
    command += ["--benchmark_format=json", options.word_list]
    command += [str(folder)] * ("stringzilla" in options.peers)
    times: dict[str, list[float]] = {}
    for run in json.loads(subprocess.check_output(command))["benchmarks"]:
        if run.get("error_occurred"):
            raise SystemExit(f"{run['name']}: {run['error_message']}")
        if run["run_type"] == "iteration":
            times.setdefault(run["name"].split("/")[1], []).append(run["real_time"])
    return {sorter: statistics.median(values) for sorter, values in times.items()}


def time_stringzilla(path: Path, runs: int) -> float:
    import stringzilla  # Only this peer needs it.

    text = path.read_bytes()[:-1]
    words = stringzilla.Str(text).split("\n")
    order = np.zeros(len(words), np.uintp)
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        words.argsort(out=order)
        times.append(1000 * (time.perf_counter() - start))
    lines = text.split(b"\n")
    if not all(a < b for a, b in pairwise((lines[i], i) for i in order.tolist())):
        raise SystemExit(f"{path.name}: StringZilla's order is wrong")
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the path of bench_cpu_words")
    parser.add_argument("workloads", nargs="*", default=WORKLOADS)
    parser.add_argument("--word-list", default="/usr/share/dict/polish")
    parser.add_argument("--peers", nargs="+", default=["ips4o", "boost", "stringzilla"])
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()

    sorters = [*options.peers, *OURS]
    print("| Workload | " + " | ".join(sorters) + " | Over the best peer |")
    print("|---" * (len(sorters) + 2) + "|")
    for workload in options.workloads:
        with tempfile.TemporaryDirectory() as folder:
            times = time_in_cpp(workload, Path(folder), options)
            if "stringzilla" in options.peers:
                times["stringzilla"] = time_stringzilla(Path(folder, workload), options.runs)
        cells = " | ".join(f"{times[sorter]:.4g}" for sorter in sorters)
        ratio = min(times[peer] for peer in options.peers) / times["lexrow"]
        print(f"| `{workload}` | {cells} | {ratio:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
