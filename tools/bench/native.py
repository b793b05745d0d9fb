"""The sections that bench_gpu and bench_cpu measure."""

import json
import statistics
import subprocess
from pathlib import Path

import numpy as np
from measuring import Bench, Results, expect

CORPORA = ["polish.txt", "gcide-words.txt", "gcide-lines.txt"]
SOURCE_TEXT = ["code-lines.txt", "grep-lines.txt", "5-grams.txt"]


def run(bench: Bench, program: str, prefix: str, *arguments: str | Path) -> Results:
    """Stores the results as they come, and returns those of the jobs that worked."""
    found = {}
    command = [bench.build / "bin" / program, prefix, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        for line in process.stdout or []:
            if not line.endswith(b"}\n"):
                break
            entry = json.loads(line)
            bench.record(**entry)
            if "figures" in entry:
                found[entry["job"]] = entry["figures"]
    with bench.job(f"program/{program} {prefix}"):
        if process.returncode != 0:
            raise RuntimeError(f"it ended with status {process.returncode}")
    return found


def gpu_words(bench: Bench) -> None:
    run(bench, "bench_gpu", "words/")
    run(bench, "bench_gpu", "lines/", *(bench.corpora / name for name in CORPORA), *SOURCE_TEXT)
    run(bench, "bench_gpu", "strings/")


def gpu_sweep(bench: Bench) -> None:
    run(bench, "bench_gpu", "words_sweep/")
    run(bench, "bench_gpu", "strings_sweep/")


def gpu_rows(bench: Bench) -> None:
    for prefix in "rows/", "segments/", "row_lengths/":
        run(bench, "bench_gpu", prefix)
    for job in run(bench, "bench_gpu", "grid/"):
        _, call, dtype, *sizes, values = job.split("/")
        if values == "normal":
            with bench.job(job.replace("grid/", "torch/")) as figures:
                figures["PyTorch"] = time_torch(call, dtype, *map(int, sizes))


def time_torch(call: str, dtype: str, count: int, columns: int, top: int) -> float:
    """A cell of bench_gpu's grid, timed in the same way."""
    import torch  # Only this peer needs it.

    normal = torch.randn(count, columns, device="cuda")
    matrix = (normal * 2**24).long() if dtype == "int64" else normal.to(getattr(torch, dtype))
    times = []
    for _ in range(6):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        if call == "sort":
            values, order = torch.sort(matrix, stable=True)
        elif call == "top":
            values, order = torch.topk(matrix, top)
        else:
            values, order = torch.median(matrix, -1, keepdim=True)
        stop.record()
        stop.synchronize()
        times.append(float(start.elapsed_time(stop)))
    rising = values.flip(-1) if call == "top" else values
    expect(matrix.gather(-1, order).equal(values), "PyTorch")
    expect((rising[:, 1:] >= rising[:, :-1]).all(), "PyTorch")
    return statistics.median(times[1:])


def host_data(bench: Bench) -> None:
    for job in run(bench, "bench_gpu", "host/"):
        if job.startswith("host/pageable/"):
            run(bench, "bench_gpu", job.replace("host/pageable/", "first_call/"))


def cpu_words(bench: Bench) -> None:
    files = [bench.corpora / name for name in CORPORA]
    for job in run(bench, "bench_cpu", "cpu_words/", ".", *files):
        time_stringzilla(bench, job.removeprefix("cpu_words/"))
    run(bench, "bench_cpu", "look_ups/", ".")


def time_stringzilla(bench: Bench, name: str) -> None:
    import stringzilla  # Only this peer needs it.

    lines, checked = Path(f"{name}.lines"), Path(f"{name}.order")
    words = stringzilla.Str(lines.read_bytes()[:-1]).split("\n")
    expected = np.fromfile(checked, np.uint32)
    lines.unlink()
    checked.unlink()
    order = np.full(len(words), 0, np.uintp)
    bench.race(
        f"stringzilla/{name}",
        {"StringZilla": lambda: words.argsort(out=order)},
        lambda _: np.array_equal(order, expected),
    )
