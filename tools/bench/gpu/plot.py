"""Draws the charts of docs/performance from bench_gpu's --benchmark_format=json output.

python tools/bench/gpu/plot.py docs/performance RESULTS.json...
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

Runs = dict[str, dict[str, Any]]

OWN, PEER, THIRD = "#0b6fa4", "#8a8a8a", "#d1600a"


def load(paths: list[str]) -> Runs:
    runs = [run for path in paths for run in json.loads(Path(path).read_text())["benchmarks"]]
    return {run["name"].split("/iterations")[0]: run for run in runs}


def series(runs: Runs, group: str) -> tuple[list[int], list[dict[str, Any]]]:
    """The runs whose name is the group and a number, by that number."""
    numbered = {
        int(name.removeprefix(group).removesuffix("kB")): run
        for name, run in runs.items()
        if name.startswith(group)
    }
    return sorted(numbered), [numbered[number] for number in sorted(numbered)]


def finish(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set(title=title, xlabel=x, ylabel=y, xscale="log", yscale="log")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter("")
    axes.grid(alpha=0.25)
    axes.legend(frameon=False)


def headline(runs: Runs) -> Figure:
    figure, panels = plt.subplots(1, 2, figsize=(10, 3.6), layout="constrained")
    words = {
        Path(name).stem: run["speedup"]
        for name, run in runs.items()
        if name.startswith(("words/", "lines/"))
    }
    rows = {
        "{2} columns, {1}".format(*name.split("/")): fastest_cub(run) / run["real_time"]
        for name, run in runs.items()
        if name.startswith("rows/")
    }
    titles = ["Stable argsort of words", "Sort of every row"]
    for axes, title, speedups in zip(panels, titles, (words, rows), strict=True):
        bars = axes.barh(list(speedups), list(speedups.values()), color=OWN)
        axes.bar_label(bars, fmt="%.1f", padding=3)
        axes.set(title=title, xlabel="Speed over the fastest CUB method, on an H100")
        axes.spines[["top", "right"]].set_visible(False)
        axes.invert_yaxis()
    return figure


def fastest_cub(run: dict[str, Any]) -> float:
    return float(min(time for name, time in run.items() if name.startswith("cub_")))


def word_sweeps(runs: Runs) -> Figure:
    """For each count and width, the least lead on any kind of content."""
    figure, panels = plt.subplots(1, 2, figsize=(10, 3.6), sharey=True, layout="constrained")
    titles = {"words": "Fixed width", "strings": "Strings"}
    for axes, (layout, title) in zip(panels, titles.items(), strict=True):
        leads: dict[int, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        for name, run in runs.items():
            if name.startswith(f"{layout}_sweep/"):
                count, width = map(int, name.split("/")[2:])
                leads[width][count].append(run["speedup"])
        for width, by_count in leads.items():
            least = [min(found) for found in by_count.values()]
            axes.plot(list(by_count), least, ".-", label=str(width))
        axes.axhline(1, color="black", linewidth=0.8)
        finish(axes, title, "Words", "Speed over the fastest baseline, at worst")
        axes.legend(frameon=False, ncols=3, title="Bytes a word")
    return figure


def row_lengths(runs: Runs) -> Figure:
    figure, panels = plt.subplots(1, 2, figsize=(10, 3.6), sharey=True, layout="constrained")
    for axes, bits in zip(panels, (32, 64), strict=True):
        lengths, found = series(runs, f"row_lengths/f{bits}/")
        cub = [run["cub_segmented"] / run["copy"] for run in found]
        axes.plot(lengths, cub, ".-", color=PEER, label="cub::DeviceSegmentedSort")
        axes.plot(lengths, [run["copies"] for run in found], ".-", color=OWN, label="lexrow")
        finish(axes, f"float{bits}", "Row length", "Time over a copy")
    return figure


def crossover(runs: Runs) -> Figure:
    figure, panels = plt.subplots(1, 2, figsize=(10, 3.6), sharey=True, layout="constrained")
    titles = {"sort100": "Rows of 100 floats", "letters": "Words of 32 letters"}
    lines = [
        ("host_warm_2_threads", "cpu", PEER, ":", "CPU, 2 threads"),
        ("host_warm", "cpu", PEER, "-", "CPU, 16 threads"),
        ("host_warm", "cuda", OWN, "-", "GPU, pageable memory"),
        ("host_pinned", "cuda", THIRD, "-", "GPU, pinned memory"),
    ]
    for axes, (job, title) in zip(panels, titles.items(), strict=True):
        for group, backend, color, style, label in lines:
            sizes, found = series(runs, f"{group}/{job}/")
            rates = [size / run[backend] / 1000 for size, run in zip(sizes, found, strict=True)]
            bytes_in = [1000 * size for size in sizes]
            axes.plot(bytes_in, rates, marker=".", linestyle=style, color=color, label=label)
        finish(axes, title, "Input bytes", "GB/s, host to host")
    return figure


def main() -> None:
    folder, runs = Path(sys.argv[1]), load(sys.argv[2:])
    charts = {
        "rows/": headline,
        "words_sweep/": word_sweeps,
        "row_lengths/": row_lengths,
        "host_warm/": crossover,
    }
    for group, chart in charts.items():
        if any(name.startswith(group) for name in runs):
            chart(runs).savefig(folder / f"{chart.__name__.replace('_', '-')}.png", dpi=100)


if __name__ == "__main__":
    main()
