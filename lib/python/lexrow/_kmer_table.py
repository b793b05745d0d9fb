"""K-mer tables in memory and in files."""

import functools
import itertools
import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lexrow import _native
from lexrow._context import Context, default_context
from lexrow._keys import pack
from lexrow._sequences import Path, read_chunks

Counts = NDArray[np.uint64]
Rule = Literal["min", "max", "sum", "first"]

_KMERS_PER_PART = 1 << 20
_COMPRESSED_STARTS = b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh"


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
    """

    k: int
    packed: Counts
    counts: Counts
    spectrum: Counts
    canonical: bool = True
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
        if (self.k, self.canonical, len(self)) != (other.k, other.canonical, len(other)):
            return False
        pairs = zip(self._parts(), other._parts(), strict=True)
        return all(all(map(np.array_equal, mine, theirs)) for mine, theirs in pairs)

    def __hash__(self) -> int:
        return hash((self.k, self.canonical, len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return KmerTable, (self.k, self.packed, self.counts, self.spectrum, self.canonical)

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

    def save(self, path: Path) -> None:
        """Writes KFF if the name ends in `.kff`, and otherwise lines of KMER<TAB>COUNT."""
        file = self._file
        with self._context._borrow() as native:
            file.save(native, native_path(path))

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
            return _native.KmerFile.collect(native, self.k, self.canonical, parts)

    def _part(self, first: int, size: int) -> tuple[Counts, Counts]:
        return self.packed[first : first + size], self.counts[first : first + size]

    def _parts(self) -> Iterator[tuple[Counts, Counts]]:
        for first in range(0, len(self), _KMERS_PER_PART):
            yield self._part(first, min(_KMERS_PER_PART, len(self) - first))

    def _combine(
        self, others: Iterable["KmerTable"], operation: _native.SetOperation, counts: str
    ) -> "KmerTable":
        if counts not in _native.CountRule.__members__:
            raise ValueError(f"counts must be min, max, sum, first or difference, not {counts!r}")
        if not all(isinstance(other, KmerTable) for other in others):
            raise TypeError("only k-mer tables can be combined")
        files = [table._file for table in (self, *others)]
        with self._context._borrow() as native:
            file = _native.KmerFile.combine(native, files, operation, _native.CountRule[counts])
        return StoredKmerTable(file, self._context)


class StoredKmerTable(KmerTable):
    """Loads its arrays on first use."""

    def __init__(self, file: _native.KmerFile, context: Context, **known: Counts) -> None:
        vars(self).update(known, k=file.k, canonical=file.canonical, _file=file, _context=context)

    def __repr__(self) -> str:
        return f"<KmerTable of {len(self)} {self.k}-mers on disk>"

    def __len__(self) -> int:
        return self._file.size

    def __getattr__(self, name: str) -> Counts:
        if name == "spectrum":
            with self._context._borrow() as native:
                vars(self)[name] = to_spectrum(self._file.spectrum(native))
        elif name in ("packed", "counts"):
            vars(self).update(zip(("packed", "counts"), self._part(0, len(self)), strict=True))
        else:
            raise AttributeError(f"a KmerTable has no attribute {name!r}")
        loaded: Counts = vars(self)[name]
        return loaded

    def _part(self, first: int, size: int) -> tuple[Counts, Counts]:
        packed = np.empty((size, (self.k + 31) // 32), np.uint64)
        counts = np.empty(size, np.uint64)
        with self._context._borrow() as native:
            self._file.read(native, first, packed.ravel(), counts)
        return packed, counts


def read_kmers(
    path: Path, *, canonical: bool | None = None, context: Context | None = None
) -> KmerTable:
    """Opens a table without loading it: KFF from any writer, or lines of KMER<TAB>COUNT.

    Args:
        path: The file, which may be compressed.
        canonical: What the table must be. Text does not say, and by default is taken to be
            canonical if all its k-mers are.
        context: Replaces `default_context`, for the table's later calls too.
    """
    context = context or default_context
    with open(path, "rb") as file:
        if file.seekable() and not file.read(8).startswith(_COMPRESSED_STARTS):
            return _open(path, canonical, context)
        if file.seekable():
            file.seek(0)
        with tempfile.NamedTemporaryFile(dir=context._temporary_directory or None) as plain:
            for chunk in read_chunks(file, repr(os.fspath(path)), _KMERS_PER_PART):
                plain.write(chunk.data)
            plain.flush()
            try:
                return _open(plain.name, canonical, context)
            except ValueError as error:
                raise ValueError(str(error).replace(plain.name, os.fsdecode(path))) from None


def _open(path: Path, canonical: bool | None, context: Context) -> KmerTable:
    with context._borrow() as native:
        return StoredKmerTable(_native.KmerFile.open(native, native_path(path), canonical), context)


def native_path(path: Path) -> bytes:
    """The library would read "-" as a standard stream."""
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError("the path holds a NUL")
    return b"./-" if name == b"-" else name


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
