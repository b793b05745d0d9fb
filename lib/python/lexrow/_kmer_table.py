"""K-mer tables in memory and in files."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lexrow import _native
from lexrow._context import Context, default_context
from lexrow._files import Path, native_path, open_output, reading
from lexrow._keys import pack

Counts = NDArray[np.uint64]
Rule = Literal["min", "max", "sum", "first", "tables"]

_KMERS_PER_PART = 1 << 20


@dataclass(frozen=True, eq=False)
class KmerTable:
    """Distinct k-mers in sorted order, with their counts.

    A table from a file or from a set operation stays on disk, so it may be larger than memory. Only
    `packed`, `counts`, `decode` and `to_arrow` load all of it.

    Attributes:
        k: Their length.
        packed: A row of `(k + 31) // 32` integers for each. A, C, G and T are 0 to 3, and the first
            base takes the highest two bits of the first integer.
        counts: How often each occurs.
        spectrum: Rows of (count, distinct k-mers with that count), whatever the bounds on counts.
        canonical: Whether a k-mer stands for its reverse complement too.
        compressed_homopolymers: Whether each run of a base was read as one base. Where a file
            leaves this or `canonical` open, asking for it raises an error.
    """

    k: int
    packed: Counts
    counts: Counts
    spectrum: Counts
    canonical: bool
    compressed_homopolymers: bool
    _context: Context = field(default=default_context, repr=False)

    def __len__(self) -> int:
        return len(self.counts)

    def __iter__(self) -> Iterator[str]:
        for packed, _ in self._parts():
            yield from decode(packed, self.k).astype(str).tolist()

    def __getitem__(self, kmer: str | bytes) -> int:
        """The count, which is 0 for an absent k-mer."""
        if not isinstance(kmer, str | bytes):
            raise TypeError(f"a k-mer is str or bytes, not {type(kmer).__name__}; see `lookup`")
        return int(self.lookup([kmer])[0])

    def __contains__(self, kmer: str | bytes) -> bool:
        return self[kmer] > 0

    def __and__(self, other: "KmerTable") -> "KmerTable":
        return self.intersect(other) if isinstance(other, KmerTable) else NotImplemented

    def __or__(self, other: "KmerTable") -> "KmerTable":
        return self.union(other) if isinstance(other, KmerTable) else NotImplemented

    def __sub__(self, other: "KmerTable") -> "KmerTable":
        return self.subtract(other) if isinstance(other, KmerTable) else NotImplemented

    def __eq__(self, other: object) -> bool:
        """Whether k, `canonical`, the k-mers and their counts are the same."""
        if not isinstance(other, KmerTable):
            return NotImplemented
        if (self.k, len(self)) != (other.k, len(other)):
            return False
        for name in "canonical", "compressed_homopolymers":
            if {vars(table).get(name) for table in (self, other)} == {True, False}:
                return False
        pairs = zip(self._parts(), other._parts(), strict=True)
        return all(all(map(np.array_equal, mine, theirs)) for mine, theirs in pairs)

    def __hash__(self) -> int:
        return hash((self.k, len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        arrays = self.packed, self.counts, self.spectrum
        return KmerTable, (self.k, *arrays, self.canonical, self.compressed_homopolymers)

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        """Streams the columns `kmer` and `count` to Polars, DuckDB and others, through PyArrow."""
        import pyarrow as pa

        schema = pa.schema({"kmer": pa.string(), "count": pa.uint64()})
        batches = (
            pa.record_batch([to_text(decode(packed, self.k)).cast("string"), counts], schema=schema)
            for packed, counts in self._parts()
        )
        reader = pa.RecordBatchReader.from_batches(schema, batches)
        return reader.__arrow_c_stream__(requested_schema)

    def to_arrow(self) -> Any:
        """Returns a PyArrow table of `kmer` and `count`."""
        import pyarrow as pa

        return pa.table(self)

    def decode(self) -> NDArray[np.bytes_]:
        """Returns the k-mers as letters, in an array of type `S<k>`."""
        return decode(self.packed, self.k)

    def lookup(self, kmers: Iterable[str | bytes]) -> Counts:
        """Returns the count of each k-mer, or 0. A canonical table finds either strand."""
        if isinstance(kmers, str | bytes):
            raise TypeError("`lookup` takes many k-mers; table[kmer] takes one")
        remaining = iter(kmers.to_pylist() if hasattr(kmers, "to_pylist") else kmers)
        found = [np.empty(0, np.uint64)]
        while part := list(itertools.islice(remaining, _KMERS_PER_PART)):
            found.append(np.empty(len(part), np.uint64))
            file = self._file
            with self._context._borrow() as native:
                file.lookup(native, *pack(part), found[-1])
        return np.concatenate(found)

    def counts_along(self, sequence: str | bytes) -> Counts:
        """Returns the count of the k-mer at each place of a sequence. One with an N is absent."""
        text = sequence.encode("ascii", "replace") if isinstance(sequence, str) else sequence
        file = self._file
        with self._context._borrow() as native:
            return np.frombuffer(file.counts_along(native, text), np.uint64)

    def within(self, min_count: int = 1, max_count: int | None = None) -> "KmerTable":
        """The k-mers whose counts lie within the bounds."""
        bounds = check_bounds(min_count, max_count)
        file = self._file
        with self._context._borrow() as native:
            return StoredKmerTable(file.within(native, *bounds), self._context)

    def save(self, path: Path) -> None:
        """Writes KFF if the name ends in `.kff`, and otherwise lines of KMER<TAB>COUNT.

        A further suffix such as `.gz` compresses it. A file that holds sequences is not replaced.
        """
        file = self._file
        with self._context._borrow() as native:
            _native.save_kmers(native, file, open_output(native, path, _native.Content.kmer_table))

    def intersect(self, *others: "KmerTable", counts: Rule = "min") -> "KmerTable":
        """The k-mers that every table holds."""
        return self._combine(others, _native.SetOperation.intersect, counts)

    def union(self, *others: "KmerTable", counts: Rule = "sum") -> "KmerTable":
        """The k-mers that any table holds."""
        return self._combine(others, _native.SetOperation.unite, counts)

    def subtract(
        self, *others: "KmerTable", counts: Literal["first", "difference"] = "first"
    ) -> "KmerTable":
        """The k-mers that no other table holds, or with "difference" what is left of each count."""
        return self._combine(others, _native.SetOperation.subtract, counts)

    def plot_spectrum(self, axes: Any = None) -> Any:
        """Draws the spectrum on matplotlib axes, by default new ones, and returns them."""
        if axes is None:
            from matplotlib import pyplot

            _, axes = pyplot.subplots()
        axes.loglog(self.spectrum[:, 0], self.spectrum[:, 1], marker=".")
        axes.set(xlabel="Occurrences", ylabel=f"Distinct {self.k}-mers")
        return axes

    @functools.cached_property
    def _file(self) -> _native.KmerFile:
        with self._context._borrow() as native:
            parts = ((packed.ravel(), counts) for packed, counts in self._parts())
            return _native.KmerFile.collect(
                native, self.k, self.canonical, self.compressed_homopolymers, parts
            )

    def _part(self, first: int, size: int) -> tuple[Counts, Counts]:
        return self.packed[first : first + size], self.counts[first : first + size]

    def _parts(self) -> Iterator[tuple[Counts, Counts]]:
        for first in range(0, len(self), _KMERS_PER_PART):
            yield self._part(first, min(_KMERS_PER_PART, len(self) - first))

    def _combine(
        self, others: Iterable["KmerTable"], operation: _native.SetOperation, counts: str
    ) -> "KmerTable":
        if counts not in _native.CountRule.__members__:
            raise ValueError(
                f"counts must be one of {list(_native.CountRule.__members__)}, not {counts!r}"
            )
        if not all(isinstance(other, KmerTable) for other in others):
            raise TypeError("only k-mer tables can be combined")
        files = [table._file for table in (self, *others)]
        with self._context._borrow() as native:
            file = _native.KmerFile.combine(native, files, operation, _native.CountRule[counts])
        return StoredKmerTable(file, self._context)


class StoredKmerTable(KmerTable):
    """Loads its arrays on first use."""

    def __init__(self, file: _native.KmerFile, context: Context, **known: Counts) -> None:
        vars(self).update(known, k=file.k, _file=file, _context=context)
        if file.knows_strands:
            vars(self)["canonical"] = file.canonical
        if file.knows_compression:
            vars(self)["compressed_homopolymers"] = file.compressed_homopolymers

    def __repr__(self) -> str:
        return f"<KmerTable of {len(self)} {self.k}-mers on disk>"

    def __len__(self) -> int:
        return self._file.size

    def __getattr__(self, name: str) -> Any:
        if name in ("canonical", "compressed_homopolymers"):
            return getattr(self._file, name)
        if name == "spectrum":
            with self._context._borrow() as native:
                vars(self)[name] = to_spectrum(self._file.spectrum(native))
        elif name in ("packed", "counts"):
            vars(self).update(zip(("packed", "counts"), self._part(0, len(self)), strict=True))
        else:
            raise AttributeError(f"a KmerTable has no attribute {name!r}")
        return vars(self)[name]

    def _part(self, first: int, size: int) -> tuple[Counts, Counts]:
        packed = np.empty((size, (self.k + 31) // 32), np.uint64)
        counts = np.empty(size, np.uint64)
        with self._context._borrow() as native:
            self._file.read(native, first, packed.ravel(), counts)
        return packed, counts


def read_kmers(
    path: Path,
    *,
    canonical: bool | None = None,
    k: int | None = None,
    compressed_homopolymers: bool | None = None,
    context: Context | None = None,
) -> KmerTable:
    """Opens a table without loading it: KFF from any writer, or text.

    Args:
        path: The file, which may be compressed.
        canonical: What the table must be. Text does not say, so by default its k-mers tell. Where
            they are too few, whatever depends on it raises an error.
        k: What the table must have. With it, a file of sequences stands for its table.
        compressed_homopolymers: What the table must be, as with `canonical`.
        context: Replaces `default_context`, for the table's later calls too.
    """
    context = context or default_context
    name = native_path(path)
    with context._borrow() as native:
        file = reading(
            native,
            [path],
            lambda: _native.KmerFile.open(native, name, canonical, k or 0, compressed_homopolymers),
        )
    return StoredKmerTable(file, context)


def check_bounds(min_count: int, max_count: int | None) -> tuple[int, int]:
    most = 2**64 - 1 if max_count is None else max_count
    if not 0 <= min_count <= most:
        raise ValueError(f"min_count must be from 0 to max_count, not {min_count}")
    return min_count, most


def to_spectrum(pairs: bytearray) -> Counts:
    return np.frombuffer(pairs, np.uint64).reshape(-1, 2)


def decode(packed: Counts, k: int) -> NDArray[np.bytes_]:
    letters = np.empty((len(packed), max(k, 1)), np.uint8)
    if len(packed) > 0:
        _native.decode_kmers(packed, letters)
    return letters.view(f"S{max(k, 1)}")[:, 0]


def to_text(letters: NDArray[np.bytes_]) -> Any:
    """An Arrow array of `large_string`."""
    import pyarrow as pa

    buffers = [None, pa.py_buffer(letters)]
    kmers = pa.Array.from_buffers(pa.binary(letters.itemsize), len(letters), buffers)
    return kmers.cast(pa.large_binary()).view(pa.large_string())
