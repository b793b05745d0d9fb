#!/usr/bin/env python3
"""Times lexrow's CPU row sort beside NumPy's, checks that they agree, and prints a table."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

TIMED_RUNS = 5

SUITES = {
    "main": """
        sort:float32:2000000:16 sort:float32:200000:100 sort:float64:30000:200
        sort:float32:20000:1024 sort:float32:1:4000000
        argsort:float32:100000:16 argsort:float32:16000:100 argsort:float64:8000:200
        argsort:float32:1600:1024 argsort:float32:1:1000000
    """,
    "more": """
        sort:float32:1000000:3 argsort:float32:300000:3
        sort:float32:200:20000 sort:float64:4000:1024
        sort:float64:1:4000000 sort:int64:40000:100 sort:int16:40000:100 sort:float16:10000:100
        sort:uint8:10000:100 sort:uint8:100:10000 sort:float32:4000:1024:10
        argsort:float64:1:1000000 argsort:int64:1000:1024 argsort:int16:10000:100
        argsort:int16:100:10000 argsort:uint8:10000:100 argsort:uint8:100:10000
    """,
    "select": """
        top:float32:2000:10001:1 top:float32:2000:10001:10 top:float32:2000:10001:100
        top:float32:1:16000000:10 top:float32:80000:256:8
        median:float32:2000:10001 median:float32:1:4000000
        presorted:float32:1:1000000 presorted:float32:1000:1000
    """,
}


@dataclass(frozen=True)
class Workload:
    call: str
    dtype: str
    rows: int
    columns: int
    top: int

    @staticmethod
    def parse(text: str) -> "Workload":
        call, dtype, rows, columns, *top = text.split(":")
        return Workload(call, dtype, int(rows), int(columns), int(top[0] if top else columns))

    def __str__(self) -> str:
        top = f", top {self.top}" if self.top < self.columns else ""
        return f"{self.call} {self.rows:,} x {self.columns:,} {self.dtype}{top}"

    def values(self) -> NDArray[Any]:
        values = self.uniform_values()
        return np.sort(values) if self.call == "presorted" else values

    def uniform_values(self) -> NDArray[Any]:
        random = np.random.default_rng(1)
        shape = (self.rows, self.columns)
        if np.issubdtype(self.dtype, np.floating):
            return random.random(shape).astype(self.dtype)
        limits = np.iinfo(self.dtype)
        return random.integers(limits.min, limits.max, shape).astype(self.dtype)


def numpy_result(workload: Workload, values: NDArray[Any]) -> NDArray[Any]:
    """NumPy's fastest way to the result. It may overwrite the values."""
    if workload.call == "top":
        return np.asarray(values.argmin(axis=1))  # One read, which is the floor for any K.
    if workload.call == "median":
        values.partition(workload.columns // 2)
        return values[:, workload.columns // 2]
    if workload.call in ("argsort", "presorted"):
        return values.argsort(kind="stable")[:, : workload.top]
    if workload.top < workload.columns:
        values.partition(workload.top - 1)
    kept = values[:, : workload.top]
    kept.sort()
    return kept


def time_numpy(workload: Workload, values: NDArray[Any]) -> tuple[float, NDArray[Any]]:
    work = np.empty_like(values)
    times = []
    for _ in range(1 + TIMED_RUNS):
        work[...] = values
        start = time.perf_counter()
        result = numpy_result(workload, work)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:]), result


def measure(workload: Workload, options: argparse.Namespace) -> list[float]:
    """NumPy's milliseconds, then lexrow's for each thread count."""
    values = workload.values()
    numpy_time, expected = time_numpy(workload, values)
    if workload.call == "top":
        expected = values.argsort(kind="stable")[:, : workload.top]
    call = "argsort" if workload.call in ("top", "presorted") else workload.call
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "matrix")
        values.tofile(path)
        command = [options.binary, path, workload.dtype, workload.rows, workload.columns]
        command += [call, workload.top, options.instruction_set, *options.threads]
        printed = subprocess.check_output([str(word) for word in command], text=True)
        for threads in options.threads:
            result = np.fromfile(f"{path}.{threads}", expected.dtype).reshape(expected.shape)
            if not np.array_equal(result, expected):
                raise SystemExit(f"{workload}: the result on {threads} threads is not NumPy's")
    return [numpy_time, *map(float, printed.split())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the path of bench_cpu_rows")
    parser.add_argument(
        "workloads", nargs="*", default=["main"], help="a suite, or CALL:TYPE:ROWS:COLUMNS[:TOP]"
    )
    parser.add_argument("--threads", type=int, nargs="+", default=[1, len(os.sched_getaffinity(0))])
    parser.add_argument("--instruction-set", default="automatic")
    options = parser.parse_args()

    headings = "".join(f" {threads} threads, ms | Over NumPy |" for threads in options.threads)
    print(f"| Workload | NumPy {np.__version__}, ms |{headings}")
    print("|---" * (2 + 2 * len(options.threads)) + "|")
    for name in options.workloads:
        for workload in map(Workload.parse, SUITES.get(name, name).split()):
            numpy_time, *times = measure(workload, options)
            cells = "".join(f" {ms:.1f} | {numpy_time / ms:.2f}x |" for ms in times)
            print(f"| {workload} | {numpy_time:.1f} |{cells}", flush=True)


if __name__ == "__main__":
    main()
