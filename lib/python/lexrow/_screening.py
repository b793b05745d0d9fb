"""K-mer tables side by side, and beside sequence files. The results are PyArrow tables."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lexrow import _native
from lexrow._files import Path, list_files, native_path, open_output, reading
from lexrow._kmer_table import KmerTable, decode, to_text

Tables = KmerTable | Iterable[KmerTable] | Mapping[str, KmerTable]
Paths = Path | Iterable[Path]

_MANY_COPIES = 5


def compare_kmers(tables: Tables) -> Any:
    """For each pair `a` and `b`: `shared`, `only_a`, `only_b`, `jaccard`, `a_in_b` and `b_in_a`.

    Here and below, a dict names the tables. Those of a list are called "0", "1" and so on.
    """
    names, files, context = _unpack(tables)
    with context._borrow() as native:
        a, b, shared, only_a, only_b = _rows(_native.compare_kmers(native, files), 5).T
    with np.errstate(invalid="ignore"):
        columns = {
            "a": [names[i] for i in a],
            "b": [names[i] for i in b],
            "shared": shared,
            "only_a": only_a,
            "only_b": only_b,
            "jaccard": shared / (shared + only_a + only_b),
            "a_in_b": shared / (shared + only_a),
            "b_in_a": shared / (shared + only_b),
        }
    return _table(list(columns.items()))


def kmer_matrix(tables: Tables, *, min_tables: int = 1, max_tables: int | None = None) -> Any:
    """Each `kmer` that so many of the tables hold, and its count in every one of them."""
    names, files, context = _unpack(tables)
    most = max(len(files), min_tables) if max_tables is None else max_tables
    with context._borrow() as native:
        packed, counts = _native.read_kmer_matrix(native, files, min_tables, most)
    k = max(1, *(file.k for file in files))
    kmers = to_text(decode(_rows(packed, (k + 31) // 32), k))
    return _table([("kmer", kmers), *zip(names, _rows(counts, len(files)).T, strict=True)])


def kmer_hits(tables: Tables, files: Paths, *, median: bool = False) -> Any:
    """For each record: its `name`, `length` and `kmers`, and how many of those each table holds.

    Args:
        tables: A single one gives the column `hits`.
        files: One or more paths of FASTA, FASTQ or BAM.
        median: Adds the median count of the record's k-mers in each table, as "median:NAME".
    """
    names, batches = _screen(tables, files, median, missing=False)
    columns = _records(batches)
    columns += [(name, _join(batch[3][i] for batch in batches)) for i, name in enumerate(names)]
    for i, name in enumerate(names if median else []):
        columns.append((f"median:{name}", _join(batch[4][i] for batch in batches).view(np.float64)))
    return _table(columns)


def missing_stretches(table: KmerTable, files: Paths) -> Any:
    """The bases of the k-mers that the table lacks, as in BED: `name`, `start` and `end`."""
    _, batches = _screen(table, files, median=False, missing=True)
    names = [batch[0][i] for batch in batches for i in _rows(batch[5], 3)[:, 0]]
    _, start, end = _join(batch[5] for batch in batches).reshape(-1, 3).T
    return _table([("name", _text(names)), ("start", start), ("end", end)])


def filter_sequences(
    table: KmerTable,
    files: Paths,
    output: Path,
    *,
    mate_output: Path | None = None,
    min_hits: int = 1,
    min_share: float = 0,
    invert: bool = False,
) -> tuple[int, int]:
    """Copies the records that have k-mers in the table. Returns how many it kept, and of how many.

    Args:
        table: The k-mers to look for.
        files: One path, or two of mates, which count as one record.
        output: It changes only when all has gone well.
        mate_output: Takes the records of the second file. Without it, each follows its mate.
        min_hits: How many of a record's k-mers the table must hold.
        min_share: What share of them it must hold, from 0 to 1.
        invert: Keeps the other records.
    """
    paths = list_files(files)
    file = table._file
    with table._context._borrow() as native:
        first = open_output(native, output, _native.Content.sequences, paths)
        second = None
        if mate_output is not None:
            second = open_output(native, mate_output, _native.Content.sequences, paths)
        arguments = list(map(native_path, paths)), first, second, min_hits, min_share, bool(invert)
        result = reading(native, paths, lambda: _native.filter_sequences(native, file, *arguments))
        if second is not None:
            second.close()
        first.commit()
        if second is not None:
            second.commit()
    return result


@dataclass(frozen=True)
class Assessment:
    """An assembly beside its reads, as Merqury defines it.

    Attributes:
        kmers: Of the assembly, with their repeats.
        missing: Those of them that no read holds.
        qv: The Phred quality of a base.
        reliable_from: The least count of a k-mer of the reads that is no error.
        reliable: Such distinct k-mers.
        found: Those of them that the assembly holds.
        completeness: Their share.
        spectrum: The distinct `kmers` with so many `copies` in the assembly, where 5 stands for any
            more too, and such a `count` in the reads.
        contigs: On request, the `name`, `length`, `kmers`, `missing` and `qv` of each.
    """

    kmers: int
    missing: int
    qv: float
    reliable_from: int
    reliable: int
    found: int
    completeness: float
    spectrum: Any = field(repr=False)
    contigs: Any = field(repr=False)

    def plot_spectrum(self, axes: Any = None) -> Any:
        """Draws the copy-number spectrum on matplotlib axes, by default new ones. Returns them."""
        if axes is None:
            from matplotlib import pyplot

            _, axes = pyplot.subplots()
        copies, count, kmers = (column.to_numpy() for column in self.spectrum.columns)
        for number in np.unique(copies):
            label = f"{number} or more" if number == _MANY_COPIES else str(number)
            axes.plot(count[copies == number], kmers[copies == number], marker=".", label=label)
        reliable = count >= self.reliable_from
        if reliable.any():  # Errors and repeats would flatten the peaks.
            peak = kmers[reliable].argmax()
            axes.set(xlim=(0, 4 * count[reliable][peak]), ylim=(0, 1.2 * kmers[reliable][peak]))
        axes.set(xlabel="Occurrences in the reads", ylabel="Distinct k-mers")
        axes.legend(title="Copies in the assembly")
        return axes


def assess_assembly(
    reads: KmerTable, assembly: Path, *, reliable_from: int | None = None, contigs: bool = False
) -> Assessment:
    """Compares an assembly's FASTA with the table of its reads.

    Args:
        reads: Their table, with the k-mers that occur once.
        assembly: Its path.
        reliable_from: By default the count after the spectrum's first valley.
        contigs: Also gives the QV of each.
    """
    _, (file,), context = _unpack(reads)
    arguments = file, native_path(assembly), reliable_from or 0, bool(contigs)
    with context._borrow() as native:
        figures, spectrum, batches = reading(
            native, [assembly], lambda: _native.assess_assembly(native, *arguments)
        )
    by_contig = None
    if contigs:
        columns = _records(batches)
        kmers = columns[-1][1]
        missing = kmers - _join(batch[3][0] for batch in batches)
        pairs = zip(kmers.tolist(), missing.tolist(), strict=True)
        qv = np.array([_native.consensus_quality(reads.k, *pair) for pair in pairs])
        by_contig = _table([*columns, ("missing", missing), ("qv", qv)])
    cells = zip(("copies", "count", "kmers"), _rows(spectrum, 3).T, strict=True)
    return Assessment(*figures, _table(list(cells)), by_contig)


def _unpack(tables: Tables) -> tuple[list[str], list[_native.KmerFile], Any]:
    """The names, the files, and the first table's context."""
    import pyarrow  # noqa: F401  Its absence should show before the work, not after it.

    if isinstance(tables, KmerTable):
        tables = {"hits": tables}
    named = dict(tables.items() if isinstance(tables, Mapping) else enumerate(tables))
    if not all(isinstance(table, KmerTable) for table in named.values()):
        raise TypeError("expected k-mer tables, such as `read_kmers` returns")
    if not named:
        raise ValueError("there are no tables")
    files = [table._file for table in named.values()]
    return list(map(str, named)), files, next(iter(named.values()))._context


def _screen(tables: Tables, files: Paths, median: bool, missing: bool) -> tuple[list[str], Any]:
    """The tables' names, and the batches of results."""
    names, stored, context = _unpack(tables)
    paths = list_files(files)

    def read() -> list[Any]:
        return [
            batch
            for path in map(native_path, paths)
            for batch in _native.kmer_hits(native, stored, path, bool(median), missing)
        ]

    with context._borrow() as native:
        return names, reading(native, paths, read)


def _records(batches: list[Any]) -> list[tuple[str, Any]]:
    return [
        ("name", _text([name for batch in batches for name in batch[0]])),
        ("length", _join(batch[1] for batch in batches)),
        ("kmers", _join(batch[2] for batch in batches)),
    ]


def _rows(numbers: bytearray, width: int) -> Any:
    return np.frombuffer(numbers, np.uint64).reshape(-1, width)


def _join(parts: Iterable[bytearray]) -> Any:
    return np.frombuffer(b"".join(parts), np.uint64)


def _text(names: list[bytes]) -> Any:
    import pyarrow as pa

    return pa.array([name.decode(errors="backslashreplace") for name in names], pa.string())


def _table(columns: list[tuple[str, Any]]) -> Any:
    """NaN becomes null."""
    import pyarrow as pa

    arrays = [
        data if isinstance(data, pa.Array) else pa.array(data, from_pandas=True)
        for _, data in columns
    ]
    return pa.table(arrays, [name for name, _ in columns])
