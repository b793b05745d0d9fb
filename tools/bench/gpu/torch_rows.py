"""Times torch.sort(stable=True) on the shapes of `bench_gpu --benchmark_filter=^rows/`."""

import statistics

import torch

SHAPES = [
    (10_000_000, 16, torch.float32),
    (1_000_000, 100, torch.float32),
    (30_000, 200, torch.float64),
    (1_000_000, 1024, torch.float32),
    (500_000, 2048, torch.float32),
    (10_000, 32_768, torch.float32),
]


def milliseconds(matrix: torch.Tensor) -> float:
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    values, _ = torch.sort(matrix, stable=True)
    stop.record()
    if not bool((values[:, 1:] >= values[:, :-1]).all()):
        raise SystemExit("torch.sort gave a wrong result")
    return float(start.elapsed_time(stop))


def main() -> None:
    for rows, columns, dtype in SHAPES:
        matrix = torch.rand(rows, columns, dtype=dtype, device="cuda")
        times = [milliseconds(matrix) for _ in range(6)]
        print(f"{rows} x {columns} {dtype}: {statistics.median(times[1:]):.3f} ms")


if __name__ == "__main__":
    main()
