"""Times PyTorch on the cells of `bench_gpu --benchmark_filter=^grid/`, and prints both as tables.

    python torch_rows.py RESULTS.json

RESULTS.json is what the benchmark wrote with --benchmark_out. PyTorch gets values of the same
distributions, and the same job.
"""

import json
import statistics
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch


def make_matrix(dtype: str, rows: int, columns: int, values: str) -> torch.Tensor:
    normal = torch.randn(rows, columns, device="cuda")
    rising = torch.arange(columns, device="cuda", dtype=torch.float32).expand(rows, -1)
    matrix = {
        "normal": lambda: normal,
        "relu": normal.relu,
        "softmax": lambda: (3 * normal - 14).exp(),
        "counts": lambda: normal.exp().floor(),
        "rounded": lambda: normal.bfloat16().float(),
        "rising": rising.contiguous,
        "falling": lambda: -1 - rising,
        "equal": lambda: torch.ones_like(normal),
    }[values]()
    return (matrix * 2**24).long() if dtype == "int64" else matrix.to(getattr(torch, dtype))


def milliseconds(call: str, matrix: torch.Tensor, top: int) -> float:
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
    if not matrix.gather(-1, order).equal(values) or (rising[:, 1:] < rising[:, :-1]).any():
        raise SystemExit(f"PyTorch's {call} gave a wrong result")
    return statistics.median(times[1:])


def main() -> None:
    shapes: dict[tuple[str, ...], dict[str, Any]] = defaultdict(dict)
    for cell in json.loads(Path(sys.argv[1]).read_text())["benchmarks"]:
        if cell["name"].startswith("grid/"):
            call, dtype, rows, columns, top, values = cell["name"].split("/")[1:7]
            matrix = make_matrix(dtype, int(rows), int(columns), values)
            cell["torch"] = milliseconds(call, matrix, int(top))
            cell["floors"] = cell.get("copies", cell.get("reads"))
            cell["own"] = cell.get("argsort", cell["real_time"])
            shapes[call, dtype, rows, columns, top][values] = cell

    print("| Call | Normal, ms | Over the floor | Best | Worst | Same job | PyTorch | Least lead |")
    print("|---" * 8 + "|")
    for shape, cells in shapes.items():
        floors = sorted((cell["floors"], name) for name, cell in cells.items())
        lead = min((cell["torch"] / cell["own"], name) for name, cell in cells.items())
        normal = cells["normal"]
        print(
            f"| {' '.join(shape)} | {normal['real_time']:.3g} | {normal['floors']:.2f} "
            f"| {floors[0][0]:.2f} {floors[0][1]} | {floors[-1][0]:.2f} {floors[-1][1]} "
            f"| {normal['own']:.3g} | {normal['torch']:.3g} | {lead[0]:.2f}x {lead[1]} |"
        )


if __name__ == "__main__":
    main()
