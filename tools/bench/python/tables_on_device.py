"""Columns, counts and search beside PyTorch, on 100 million rows on the GPU, in milliseconds."""

from typing import Any

import torch
from on_device import finished
from race import race

import lexrow

ROWS = 100_000_000


def order_by_each(columns: list[Any]) -> Any:
    """One stable sort for each column, from the last to the first."""
    order = torch.argsort(columns[-1], stable=True)
    for column in columns[-2::-1]:
        order = order[torch.argsort(column[order], stable=True)]
    return order


def time_columns() -> None:
    table = {
        "flag": torch.randint(3, (ROWS,), dtype=torch.uint8, device="cuda"),
        "day": torch.randint(8000, 10_500, (ROWS,), dtype=torch.int32, device="cuda"),
        "price": 1000 * torch.rand(ROWS, dtype=torch.float64, device="cuda"),
    }
    columns = list(table.values())
    race(
        "`argsort_table`: uint8 of 3 values, int32 day, float64 price",
        {
            "lexrow": lambda: finished(lexrow.argsort_table(table, list(table))),
            "PyTorch, a column at a time": lambda: finished(order_by_each(columns)),
        },
        order_by_each(columns).equal,
    )


def time_distinct() -> None:
    numbers = torch.randint(2**63 - 1, (ROWS,), device="cuda")
    numbers = numbers[torch.randint(ROWS, (ROWS,), device="cuda")]
    words = numbers.view(torch.uint8).view(ROWS, 8).flip(1)
    _, ranks, counts = torch.unique(numbers, return_inverse=True, return_counts=True)
    race(
        "`count_distinct` of words of 8 bytes, 63% distinct",
        {
            "lexrow": lambda: finished(lexrow.count_distinct(words)[1]),
            "`torch.unique`": lambda: finished(torch.unique(numbers, return_counts=True)[1]),
        },
        counts.equal,
    )
    race(
        "`rank` of the same",
        {
            "lexrow": lambda: finished(lexrow.rank(words)[0]),
            "`torch.unique`": lambda: finished(torch.unique(numbers, return_inverse=True)[1]),
        },
        ranks.equal,
    )


def time_search() -> None:
    table, queries = (torch.randint(2**63 - 1, (ROWS,), device="cuda") for _ in range(2))
    table = table.sort().values
    # Big-endian integers are words that compare as the integers do.
    words, wanted = (x.view(torch.uint8).view(ROWS, 8).flip(1) for x in (table, queries))
    race(
        "`searchsorted`, as many queries as words of 8 bytes",
        {
            "lexrow": lambda: finished(lexrow.searchsorted(words, wanted)),
            "`torch.searchsorted`": lambda: finished(torch.searchsorted(table, queries)),
        },
        torch.searchsorted(table, queries).equal,
    )


def time_members() -> None:
    numbers = torch.randint(ROWS, (ROWS,), device="cuda")
    values = torch.randint(ROWS, (1_000_000,), device="cuda")
    race(
        "`unique`, int64 of which 63% are distinct",
        {
            "lexrow": lambda: finished(lexrow.unique(numbers)),
            "`torch.unique`": lambda: finished(torch.unique(numbers)),
        },
        torch.unique(numbers).equal,
    )
    race(
        "`isin`, the same among a million",
        {
            "lexrow": lambda: finished(lexrow.isin(numbers, values)),
            "`torch.isin`": lambda: finished(torch.isin(numbers, values)),
        },
        torch.isin(numbers, values).equal,
    )


if __name__ == "__main__":
    torch.manual_seed(1)
    time_columns()
    time_distinct()
    time_search()
    time_members()
