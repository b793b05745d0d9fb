"""Writes the stored figures into the pages, between `<!-- table NAME -->` and `<!-- end -->`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import charts
from measuring import Figures, Results, lead_over_cub, under

# The headings, and then the rows.
Table = Iterator[list[str]]

WORDS = {
    "lines/polish": "Debian's Polish word list, shuffled",
    "lines/gcide-words": "The words of a dictionary's text",
    "lines/gcide-lines": "The lines of that text",
    "lines/code-lines": "The lines of the machine's Python files",
    "lines/grep-lines": "The same after their path and number, shuffled",
    "lines/5-grams": "Every run of five tokens in those files",
    "words/seed": "Random letters",
    "words/letters": "Random letters",
    "words/random": "Random bytes",
    "words/uuids": "Random UUIDs as text",
    "words/dna": "31 bases, drawn from a tenth as many",
    "words/words": "Zipf draws from a hundredth as many words",
    "words/url": "A Zipf host and folders, and a random page",
    "words/utf8": "2 to 10 Zipf draws from 3,000 characters",
    "words/prefix": "One of 16 prefixes of 256 bytes, then letters",
    "words/staircase": "One word up to a random place, then letters",
    "words/short_staircase": "The same",
    "words/equal": "One word",
    "words_sweep/letters/300000/32": "As above",
    "words_sweep/words/300000/32": "As above",
    "words_sweep/words/1000000/16": "As above",
}


def number(value: float | None) -> str:
    """With three digits, or all of those before the point."""
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def lead(ratio: float) -> str:
    """A loss is bold."""
    text = f"{ratio:.{0 if ratio >= 9.95 else 1 if ratio >= 1.2 else 2}f}×"
    return f"**{text}**" if ratio < 0.995 else text


def count(value: float | str) -> str:
    return f"{float(value) / 1e6:.3g}M" if float(value) >= 1e6 else f"{float(value):,.0f}"


def shape(dtype: str, rows: str, columns: str) -> str:
    return f"{count(rows)} × {count(columns)} {dtype}"


def cells(figures: Figures, names: str) -> list[str]:
    return [number(figures.get(name)) for name in names.split()]


def machine(results: Results) -> Table:
    facts = {name: figures["is"] for name, figures in under(results, "machine/").items()}
    hardware = ["GPU", "Processor", "Cores", "Instruction set", "Memory"]
    yield [*hardware, "Versions"]
    if facts:
        versions = ", ".join(f"{name} {facts[name]}" for name in facts if name not in hardware)
        yield [*(facts.get(name, "") for name in hardware), versions]


def gpu_words(results: Results) -> Table:
    times = ["Cached", "LSD", "lexrow", "Lead", "As strings"]
    yield ["Workload", "Words × bytes", "Content", *times, "Scratch"]
    for job, content in WORDS.items():
        if figures := results.get(job):
            width = f" × {figures['width']}" if "width" in figures else ""
            strings = results.get(job.replace("words", "strings", 1), {}) if width else {}
            yield [
                f"`{job.split('/')[1]}`",
                count(figures["count"]) + width,
                content,
                *cells(figures, "cached lsd lexrow"),
                lead(lead_over_cub(figures)),
                *cells(strings, "lexrow"),
                f"{figures['scratch_per_word']:.0f}",
            ]


def sweep(results: Results) -> Table:
    classes = defaultdict(list)
    for figures in under(results, "words_sweep/").values():
        if figures["count"] <= 30_000:
            classes["Up to 30,000 words of one width"].append(figures)
        else:
            kind = "up to" if figures["width"] <= 8 else "over"
            classes[f"More words, of {kind} 8 bytes"].append(figures)
    for figures in under(results, "strings_sweep/").values():
        few = figures["count"] <= 300_000
        classes["Up to 300,000 strings" if few else "More strings"].append(figures)
    yield ["Class", "Tables", "Slower than CUB", "Least lead", "Most time lost, ms"]
    for name, found in classes.items():
        leads = [lead_over_cub(figures) for figures in found]
        lost = max(figures["lexrow"] * (1 - lead_over_cub(figures)) for figures in found)
        slower = sum(ratio < 1 for ratio in leads)
        yield [name, str(len(found)), str(slower), lead(min(leads)), number(lost) * (lost > 0)]


def gpu_rows(results: Results) -> Table:
    yield ["Matrix", "Copy", "Segmented", "Tuned", "lexrow", "Lead", "Argsort"]
    for job, figures in under(results, "rows/").items():
        times = cells(figures, "copy cub_segmented cub_tuned lexrow")
        ratio = lead(lead_over_cub(figures))
        yield [shape(*job.split("/")), *times, ratio, *cells(figures, "argsort")]


def segments(results: Results) -> Table:
    yield ["Lengths", "Segmented", "lexrow", "Lead"]
    for job, figures in under(results, "segments/").items():
        yield [job, *cells(figures, "cub_segmented lexrow"), lead(lead_over_cub(figures))]


def grid(results: Results, call: str) -> Iterator[tuple[list[str], Figures, list[str]]]:
    """Each shape, its figures on normal values, and cells for its times over the floor."""
    for job, normal in under(results, f"grid/{call}/").items():
        *name, values = job.split("/")
        if values == "normal":
            cell = "/".join([call, *name])
            found = under(results, f"grid/{cell}/")
            floors = {kind: found[kind]["lexrow"] / found[kind]["floor"] for kind in found}
            worst = max(floors, key=lambda kind: floors[kind])
            figures = normal | results.get(f"torch/{cell}/normal", {})
            yield name, figures, [f"{floors['normal']:.2f}", f"{floors[worst]:.2f}, {worst}"]


def beside_torch(figures: Figures, own: str) -> list[str]:
    peer = figures.get("PyTorch")
    return [number(peer), lead(peer / figures[own]) if peer else ""]


def sort_grid(results: Results) -> Table:
    yield ["Matrix", "Sort", "Copies", "At worst", "Argsort", "`torch.sort`", "Lead"]
    for name, figures, floors in grid(results, "sort"):
        if name[1] != "1":
            times = [*cells(figures, "lexrow"), *floors, *cells(figures, "argsort")]
            yield [shape(*name[:3]), *times, *beside_torch(figures, "argsort")]


def one_row(results: Results) -> Table:
    found = under(results, "grid/sort/float32/1/100000000/0/")
    yield ["Values", *found]
    if found:
        yield ["`cub::DeviceRadixSort`", *(number(cell["cub_radix"]) for cell in found.values())]
        yield ["lexrow", *(number(cell["lexrow"]) for cell in found.values())]
        yield ["Lead", *(lead(lead_over_cub(cell)) for cell in found.values())]


def selection(results: Results) -> Table:
    yield ["Matrix", "K", "lexrow", "Reads", "At worst", "PyTorch", "Lead"]
    for call in "top", "median":
        for name, figures, floors in grid(results, call):
            k = count(name[3]) if call == "top" else "Median"
            times = [*cells(figures, "lexrow"), *floors, *beside_torch(figures, "lexrow")]
            yield [shape(*name[:3]), k, *times]


def host_data(results: Results) -> Table:
    yield ["Input", "CPU", "GPU", "`automatic`", "GPU, pinned", "Link"]
    for job, figures in under(results, "host/pageable/").items():
        pinned = results.get(f"host/pinned/{job}", {})
        yield [job, *cells(figures, "cpu cuda lexrow"), *cells(pinned, "cuda two_way")]


def host_limits(results: Results) -> Table:
    yield ["Input", "Two threads: CPU", "GPU", "First call: CPU", "GPU"]
    for job, figures in under(results, "host/two_threads/").items():
        first = results.get(f"first_call/{job}", {})
        yield [job, *cells(figures, "cpu cuda"), *cells(first, "cpu cuda")]


def cpu_words(results: Results) -> Table:
    yield ["Workload", "Words", "IPS⁴o", "StringZilla", "lexrow", "Lead", "On all cores"]
    for job, own in under(results, "cpu_words/").items():
        figures = own | results.get(f"stringzilla/{job}", {})
        peer = min(figures[name] for name in ("ips4o", "StringZilla") if name in figures)
        times = [*cells(figures, "ips4o StringZilla one_thread"), lead(peer / own["one_thread"])]
        yield [f"`{job}`", count(own["count"]), *times, *cells(own, "lexrow")]


def cpu_rows(results: Results) -> Table:
    yield ["Job", "NumPy", "lexrow", "Lead", "On all cores", "NumPy, not stable"]
    for job, figures in under(results, "cpu_rows/").items():
        yield [
            job,
            *cells(figures, "NumPy lexrow_one_thread"),
            lead(figures["NumPy"] / figures["lexrow_one_thread"]),
            *cells(figures, "lexrow"),
            *cells(results.get(f"unstable/{job}", {}), "NumPy"),
        ]


def calls(prefix: str, results: Results) -> Table:
    yield ["Job", "lexrow", "Beside", "Lead"]
    for job, figures in under(results, prefix).items():
        peers = {name: time for name, time in figures.items() if name != "lexrow"}
        beside = ", ".join(f"{name} {number(time)}" for name, time in peers.items())
        own = figures.get("lexrow")
        yield [job, number(own), beside, lead(min(peers.values()) / own) if own else ""]


def commands(prefix: str, results: Results) -> Table:
    found = under(results, prefix)
    sized = any("input_bytes" in figures for figures in found.values())
    yield ["Job", *["MB"] * sized, "Peer", "Its time", "lexrow", "Lead", "Its MiB", "lexrow's MiB"]
    for job, figures in found.items():
        own, peer = figures["ms"], figures.get("peer_ms")
        yield [
            job,
            *[f"{figures.get('input_bytes', 0) / 1e6:,.0f}"] * sized,
            figures.get("peer", ""),
            number(peer and peer / 1000),
            number(own / 1000),
            lead(peer / own) if peer else "",
            *(f"{figures[name]:,.0f}" if name in figures else "" for name in ("peer_mib", "mib")),
        ]


def headline(results: Results) -> Table:
    yield ["Job, on an H100 and 16 cores", "lexrow", "Beside"]
    for job, label in [
        ("words/letters", "Argsort of 100M words of 32 letters"),
        ("lines/code-lines", "Argsort of {} lines of Python source"),
        ("rows/float32/1000000/100", "Every row of 1M × 100 floats"),
    ]:
        if figures := results.get(job):
            own, peer = figures["lexrow"], figures["lexrow"] * lead_over_cub(figures)
            label = label.format(count(figures.get("count", 0)))
            yield [
                label,
                f"{number(own)} ms",
                f"{number(peer)} ms for the best sort built from CUB",
            ]
    for job, label in [
        ("kmers/1 Gbase, by default on the GPU", "1 Gbase of reads to a 31-mer table on disk"),
        ("sort/20M lines of 31 letters", "`lexrow sort` of 20M lines"),
        ("sort/CSV by two columns", "`lexrow sort` of 2 GB of CSV by two columns"),
    ]:
        if figures := results.get(job):
            beside = f"{number(figures['peer_ms'] / 1000)} s for {figures['peer']}"
            yield [label, f"{number(figures['ms'] / 1000)} s", beside]


TABLES: dict[str, Callable[[Results], Table]] = {
    "headline": headline,
    "machine": machine,
    "gpu_words": gpu_words,
    "sweep": sweep,
    "gpu_rows": gpu_rows,
    "segments": segments,
    "sort_grid": sort_grid,
    "one_row": one_row,
    "selection": selection,
    "host_data": host_data,
    "host_limits": host_limits,
    "cpu_words": cpu_words,
    "cpu_rows": cpu_rows,
    **{name: partial(calls, f"{name}/") for name in ("tensors", "columns", "look_ups")},
    **{name: partial(commands, f"{name}/") for name in ("sort", "sort_2")},
    **{name: partial(commands, f"{name}/") for name in ("kmers", "kmers_2", "kmer_tables")},
}


def write(root: Path, results: Results) -> None:
    """A table or chart for which there is no figure stays as it is."""

    def filled(marked: re.Match[str]) -> str:
        headings, *rows = TABLES[marked[1]](results)
        lines = [f"| {' | '.join(row)} |".replace("  |", " |") for row in (headings, *rows)]
        lines.insert(1, "|---" * len(headings) + "|")
        table = "\n".join([f"<!-- table {marked[1]} -->", *lines, "<!-- end -->"])
        return table if rows else marked[0]

    folder = root / "docs/performance"
    for page in root / "README.md", root / "docs/performance.md", *folder.glob("*.md"):
        text = page.read_text("utf-8")
        text = re.sub(r"<!-- table (\w+) -->.*?<!-- end -->", filled, text, flags=re.DOTALL)
        page.write_text(text, "utf-8")
    charts.draw(folder, results)
