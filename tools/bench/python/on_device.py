"""lexrow beside torch.sort on tensors that lie on the GPU, in milliseconds.

Both allocate their results, and the wall time runs until the GPU is idle. torch.sort always
returns both the values and the indices.
"""

from typing import Any

import torch
from race import race

import lexrow


def finished(result: Any) -> Any:
    torch.cuda.synchronize()
    return result


def time_matrix(rows: int, columns: int, dtype: Any) -> None:
    matrix = torch.rand(rows, columns, dtype=dtype, device="cuda")
    job = f"{rows:,} by {columns:,} {str(dtype).removeprefix('torch.')}"
    values, order = torch.sort(matrix, stable=True)
    race(
        f"`sort_rows`, {job}",
        {
            "lexrow": lambda: finished(lexrow.sort_rows(matrix)),
            "`torch.sort`": lambda: finished(torch.sort(matrix).values),
        },
        values.equal,
    )
    race(
        f"`argsort_rows`, {job}",
        {
            "lexrow": lambda: finished(lexrow.argsort_rows(matrix)),
            "`torch.sort`": lambda: finished(torch.sort(matrix, stable=True).indices),
        },
        order.equal,
    )


if __name__ == "__main__":
    time_matrix(10_000_000, 16, torch.float32)
    time_matrix(1_000_000, 100, torch.float32)
    time_matrix(30_000, 200, torch.float64)
    time_matrix(1_000_000, 1024, torch.float32)
    time_matrix(10_000, 32_768, torch.float32)
