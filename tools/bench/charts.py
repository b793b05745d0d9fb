"""Draws the charts of docs/performance."""

from collections import defaultdict
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator
from measuring import Results, lead_over_cub, under

OWN, PEER = "#0b6fa4", "#8a8a8a"


def finish(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set(title=title, xlabel=x, ylabel=y, xscale="log", yscale="log")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter("")
    axes.grid(alpha=0.25)


def headline(figure: Figure, results: Results) -> None:
    words = under(results, "lines/") | under(results, "words/")
    rows = {
        "{2} columns, {0}".format(*job.split("/")): figures
        for job, figures in under(results, "rows/").items()
    }
    panels = {"Stable argsort of words": words, "Sort of every row": rows}
    for axes, (title, found) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        bars = axes.barh(list(found), list(map(lead_over_cub, found.values())), color=OWN)
        axes.bar_label(bars, fmt="%.1f", padding=3)
        axes.set(title=title, xlabel="Speed over the fastest CUB method, on an H100")
        axes.spines[["top", "right"]].set_visible(False)
        axes.invert_yaxis()


def word_sweeps(figure: Figure, results: Results) -> None:
    """For each count and width, the least lead on any kind of content."""
    panels = {"Fixed width": "words_sweep/", "Strings": "strings_sweep/"}
    for axes, title in zip(figure.subplots(1, 2, sharey=True), panels, strict=True):
        leads: dict[int, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        for job, figures in under(results, panels[title]).items():
            count, width = map(int, job.split("/")[1:])
            leads[width][count].append(lead_over_cub(figures))
        for width, by_count in leads.items():
            axes.plot(list(by_count), list(map(min, by_count.values())), ".-", label=str(width))
        axes.axhline(1, color="black", linewidth=0.8)
        finish(axes, title, "Words", "Speed over the fastest baseline, at worst")
        axes.legend(frameon=False, ncols=3, title="Bytes a word")


def row_lengths(figure: Figure, results: Results) -> None:
    lines = [("cub_segmented", PEER, "cub::DeviceSegmentedSort"), ("lexrow", OWN, "lexrow")]
    for axes, dtype in zip(figure.subplots(1, 2, sharey=True), ("float32", "float64"), strict=True):
        found = under(results, f"row_lengths/{dtype}/")
        lengths = [int(job.split("/")[1]) for job in found]
        for name, color, label in lines:
            copies = [figures[name] / figures["copy"] for figures in found.values()]
            axes.plot(lengths, copies, ".-", color=color, label=label)
        finish(axes, dtype, "Row length", "Time over a copy")
        axes.legend(frameon=False)


def draw(folder: Path, results: Results) -> None:
    for name, chart, needs in [
        ("headline.png", headline, ["words/", "rows/"]),
        ("word-sweeps.png", word_sweeps, ["words_sweep/", "strings_sweep/"]),
        ("row-lengths.png", row_lengths, ["row_lengths/"]),
    ]:
        if all(under(results, prefix) for prefix in needs):
            figure = Figure(figsize=(10, 4), layout="constrained")
            chart(figure, results)
            figure.savefig(folder / name, dpi=100)
