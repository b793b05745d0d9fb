"""Times lexrow beside its peers, and prints a row of a Markdown table for each job."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any


def race(
    job: str,
    entries: Mapping[str, Callable[[], Any]],
    is_right: Callable[[Any], bool],
    runs: int = 5,
    prepare: Callable[[], None] = lambda: None,
) -> None:
    """The first entry is lexrow's. The first run of each warms up, and has its result checked.

    `prepare` is called before each timed run, and is not timed.
    """
    medians = {}
    for name, entry in entries.items():
        if not is_right(entry()):
            raise SystemExit(f"{job}: {name} gave a wrong result")
        seconds = []
        for _ in range(runs):
            prepare()
            start = time.perf_counter()
            result = entry()
            seconds.append(time.perf_counter() - start)
            del result
        medians[name] = 1000 * statistics.median(seconds)
    ours, *others = medians.values()
    peers = ", ".join(f"{name} {_round(ms)}" for name, ms in list(medians.items())[1:])
    print(f"| {job} | {_round(ours)} | {peers} | {min(others) / ours:.1f} |", flush=True)


def _round(milliseconds: float) -> str:
    return f"{milliseconds:.0f}" if milliseconds >= 100 else f"{milliseconds:.3g}"
