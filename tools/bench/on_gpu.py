"""The Python package beside PyTorch, on data that lies on the GPU."""

from collections.abc import Callable
from typing import Any

import torch
from measuring import Bench

import lexrow

DEVICE = "cuda"


def tensors(bench: Bench) -> None:
    torch.manual_seed(1)
    for part in numbers, columns, distinct, members, best:
        part(bench, bench.scaled(100_000_000))
        lexrow.default_context.release_scratch()
        torch.cuda.empty_cache()


def race(
    bench: Bench, job: str, entries: dict[str, Callable[[], Any]], is_right: Any, runs: int = 5
) -> None:
    """The wall time runs until the GPU is idle."""

    def until_idle(entry: Callable[[], Any]) -> Callable[[], Any]:
        return lambda: (entry(), torch.cuda.synchronize())[0]

    waiting = {name: until_idle(entry) for name, entry in entries.items()}
    bench.race(f"tensors/{job}", waiting, is_right, runs, restore=torch.cuda.synchronize)


def as_words(integers: Any) -> Any:
    """Big-endian integers are words that compare as the integers do."""
    return integers.view(torch.uint8).view(len(integers), -1).flip(1)


def numbers(bench: Bench, count: int) -> None:
    def argsort(name: str, row: Any) -> None:
        entries = {
            "lexrow": lambda: lexrow.argsort_rows(row),
            "`torch.sort`": lambda: torch.sort(row, stable=True).indices,
        }
        race(bench, f"`argsort_rows`, one row of {name}", entries, entries["`torch.sort`"]().equal)

    argsort("normal float32", torch.randn(1, count, device=DEVICE))
    argsort("random int64", torch.randint(-(2**63), 2**63 - 1, (1, count), device=DEVICE))

    words = torch.randint(ord("a"), ord("z") + 1, (count, 4), dtype=torch.uint8, device=DEVICE)
    integers = words.flip(1).contiguous().view(torch.int32)[:, 0]
    entries = {
        "lexrow": lambda: lexrow.argsort(words),
        "`torch.sort`": lambda: torch.sort(integers, stable=True).indices,
    }
    race(bench, "`argsort`, words of 4 letters", entries, entries["`torch.sort`"]().equal)
    race(bench, "A copy of those words", {"`clone`": words.clone}, words.equal)


def columns(bench: Bench, count: int) -> None:
    table = {
        "flag": torch.randint(3, (count,), dtype=torch.uint8, device=DEVICE),
        "day": torch.randint(8000, 10_500, (count,), dtype=torch.int32, device=DEVICE),
        "price": 1000 * torch.rand(count, dtype=torch.float64, device=DEVICE),
    }

    def by_each_column() -> Any:
        order = torch.argsort(table["price"], stable=True)
        for name in "day", "flag":
            order = order[torch.argsort(table[name][order], stable=True)]
        return order

    race(
        bench,
        "`argsort` by a uint8 of 3 values, an int32 day and a float64 price",
        {"lexrow": lambda: lexrow.argsort(table, list(table)), "Three sorts": by_each_column},
        by_each_column().equal,
    )


def distinct(bench: Bench, count: int) -> None:
    integers = torch.randint(2**63 - 1, (count,), device=DEVICE)
    integers = integers[torch.randint(count, (count,), device=DEVICE)]
    words = as_words(integers)
    _, ranks, counts = torch.unique(integers, return_inverse=True, return_counts=True)
    entries = {
        "lexrow": lambda: lexrow.count_distinct(words)[1],
        "`torch.unique`": lambda: torch.unique(integers, return_counts=True)[1],
    }
    race(bench, "`count_distinct`, words of 8 bytes, 63% distinct", entries, counts.equal)
    entries = {
        "lexrow": lambda: lexrow.rank(words)[0],
        "`torch.unique`": lambda: torch.unique(integers, return_inverse=True)[1],
    }
    race(bench, "`rank`, the same words", entries, ranks.equal)

    table = integers.sort().values
    sorted_words = as_words(table)
    entries = {
        "lexrow": lambda: lexrow.searchsorted(sorted_words, words),
        "`torch.searchsorted`": lambda: torch.searchsorted(table, integers),
    }
    race(bench, "`searchsorted`, each of them", entries, torch.searchsorted(table, integers).equal)


def members(bench: Bench, count: int) -> None:
    integers = torch.randint(count, (count,), device=DEVICE)
    values = torch.randint(count, (count // 100,), device=DEVICE)
    entries = {
        "lexrow": lambda: lexrow.unique(integers),
        "`torch.unique`": lambda: torch.unique(integers),
    }
    race(bench, "`unique`, int64, 63% distinct", entries, torch.unique(integers).equal)
    entries = {
        "lexrow": lambda: lexrow.isin(integers, values),
        "`torch.isin`": lambda: torch.isin(integers, values),
    }
    race(bench, "`isin`, the same among 1M", entries, torch.isin(integers, values).equal)


def best(bench: Bench, _: int) -> None:
    scores = torch.randn(64, 128_256, device=DEVICE)
    expected = scores.topk(50).values
    options: dict[str, Any] = {"descending": True, "top": 50, "return_values": True}
    entries = {
        "lexrow": lambda: lexrow.argsort_rows(scores, **options)[1],
        "`torch.topk`": lambda: scores.topk(50).values,
    }
    race(bench, "The top 50 of 64 × 128,256 float32", entries, expected.equal, runs=101)
    read = {"`amax`": lambda: scores.amax(1)}
    race(bench, "One read of that matrix", read, expected[:, 0].equal, runs=101)
