"""What a call on a PyTorch tensor costs besides its sort: call_overhead.py [cuda | cpu]"""

import statistics
import sys
import timeit
from typing import Any
from unittest import mock

import torch
from race import race

import lexrow
from lexrow import _native

CALLS = 2000


def time_python(name: str, call: Any) -> None:
    """The native call is replaced by one that does nothing. A mock would take its own time."""
    with mock.patch.object(_native, "sort_rows", lambda *_: None):  # noqa: PT008
        seconds = statistics.median(timeit.repeat(call, number=CALLS, repeat=5))
    print(f"{name}: {1e6 * seconds / CALLS:.1f} µs in Python, with allocating the results")


def main(device: str) -> None:
    def finished(result: Any) -> Any:
        if device == "cuda":
            torch.cuda.synchronize()
        return result

    def top() -> Any:
        return lexrow.argsort_rows(scores, descending=True, top=50, return_values=True)

    scores = torch.rand(64, 128_256, device=device)
    best = scores.topk(50).values
    time_python("top 50 with values", top)
    time_python("sort_rows", lambda: lexrow.sort_rows(best))
    race(
        "the top 50 of 64 by 128,256, until it is done, in ms",
        {
            "lexrow": lambda: finished(top()[1]),
            "`torch.topk`": lambda: finished(scores.topk(50).values),
            "`amax`": lambda: finished(scores.amax(1, keepdim=True)),
        },
        lambda values: bool(values.equal(best[:, : values.shape[1]])),
        runs=101,
    )


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "cuda")
