"""Counting the k-mers of files and of sequences in memory."""

import contextlib
import gzip
import itertools
import os
import threading
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexrow import _native
from lexrow._context import Context, default_context
from lexrow._tables import pack

Path = str | os.PathLike[str]

_LARGEST_K = 255
_CHUNK_BYTES_PER_THREAD = 1 << 20
_SEQUENCES_PER_BATCH = 1 << 12
_GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True, eq=False)
class KmerTable:
    """Distinct k-mers in sorted order.

    Attributes:
        k: Their length.
        packed: A row of `(k + 31) // 32` integers for each. A, C, G and T are 0 to 3, and the first
            base takes the highest two bits of the first integer.
        counts: How often each occurs.
        spectrum: Rows of (count, distinct k-mers with that count), whatever the bounds on counts.
    """

    k: int
    packed: NDArray[np.uint64]
    counts: NDArray[np.uint64]
    spectrum: NDArray[np.uint64]

    def __len__(self) -> int:
        return len(self.counts)

    def decode(self) -> NDArray[np.bytes_]:
        """Returns the k-mers as letters, in an array of type `S<k>`."""
        letters = np.empty((len(self.packed), self.k), np.uint8)
        _native.decode_kmers(self.packed, letters)
        return letters.view(f"S{self.k}")[:, 0]

    def plot_spectrum(self, axes: Any = None) -> Any:
        """Draws the spectrum on matplotlib axes, by default new ones, and returns them."""
        if axes is None:
            from matplotlib import pyplot

            _, axes = pyplot.subplots()
        axes.loglog(self.spectrum[:, 0], self.spectrum[:, 1], marker=".")
        axes.set(xlabel="Occurrences", ylabel=f"Distinct {self.k}-mers")
        return axes


def count_kmers(
    files: Path | Iterable[Path] = (),
    *,
    sequences: str | bytes | Iterable[str] | Iterable[bytes] = (),
    k: int = 31,
    canonical: bool = True,
    min_count: int = 1,
    max_count: int | None = None,
    context: Context | None = None,
) -> KmerTable:
    """Counts every k-mer exactly. Case is ignored, U reads as T, and other letters end a k-mer.

    Args:
        files: One or more FASTA or FASTQ files, plain or gzipped.
        sequences: One or more bare sequences.
        k: From 1 to 255.
        canonical: Counts a k-mer and its reverse complement as one, under the smaller of the two.
        min_count: Leaves out k-mers that occur less often.
        max_count: Leaves out k-mers that occur more often.
        context: Replaces `default_context`.
    """
    bounds = check_options(k, min_count, max_count)
    paths = list_paths(files)
    if isinstance(sequences, str | bytes):
        sequences = [sequences.encode() if isinstance(sequences, str) else sequences]
    # Half of FASTQ is bases, and gzip shrinks it to about a quarter.
    bases = sum(os.path.getsize(path) * (4 if path.endswith(".gz") else 1) // 2 for path in paths)
    if isinstance(sequences, list | tuple):
        bases += sum(map(len, sequences))

    context = context or default_context
    with context._borrow() as native:
        counter = _native.Counter(native, k, bool(canonical), *bounds, bases)
        for path in _add_files(counter, paths, context._threads or _native.usable_cores()):
            message = f"{path!r} looks like protein; only A, C, G, T and U are counted"
            warnings.warn(message, stacklevel=2)
        remaining = iter(sequences)
        while batch := list(itertools.islice(remaining, _SEQUENCES_PER_BATCH)):
            counter.add(*pack(batch))
        packed, counts, spectrum = (np.frombuffer(part, np.uint64) for part in counter.finish())
    return KmerTable(k, packed.reshape(-1, (k + 31) // 32), counts, spectrum.reshape(-1, 2))


def check_options(k: int, min_count: int, max_count: int | None) -> tuple[int, int]:
    """Returns the bounds on counts."""
    most = 2**64 - 1 if max_count is None else max_count
    if not 1 <= k <= _LARGEST_K:
        raise ValueError(f"k must be from 1 to {_LARGEST_K}, not {k}")
    if not 0 <= min_count <= most:
        raise ValueError(f"min_count must be from 0 to max_count, not {min_count}")
    return min_count, most


def list_paths(files: Path | Iterable[Path]) -> list[str]:
    if isinstance(files, str | bytes | os.PathLike):
        return [os.fsdecode(files)]
    return [os.fsdecode(path) for path in files]


def _add_files(counter: _native.Counter, paths: list[str], threads: int) -> list[str]:
    """Reads files side by side, since gzip takes one thread. Returns those that hold protein."""
    stopped = threading.Event()

    def add(path: str) -> bool:
        share = max(1, threads // len(paths))
        reader = _native.Reader(counter, repr(path), share)
        for chunk in _read_chunks(path, share * _CHUNK_BYTES_PER_THREAD):
            if stopped.is_set():
                return False
            reader.read(chunk)
        return reader.finish()

    with ThreadPoolExecutor(threads) as pool:
        try:
            jobs = {pool.submit(add, path): path for path in paths}
            return [jobs[job] for job in as_completed(jobs) if job.result()]
        finally:
            stopped.set()


def _read_chunks(path: str, size: int) -> Iterator[NDArray[np.uint8]]:
    """Each chunk is valid until the next one is read."""
    chunk = np.empty(size, np.uint8)
    with open(path, "rb") as file, _inflated(file, path) as stream:
        while length := stream.readinto(chunk):
            yield chunk[:length]


@contextlib.contextmanager
def _inflated(file: Any, path: str) -> Iterator[Any]:
    if not file.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC):
        yield file
        return
    from isal import igzip, igzip_lib

    try:
        yield igzip.IGzipFile(fileobj=file)  # type: ignore[no-untyped-call]
    except (EOFError, gzip.BadGzipFile, igzip_lib.IsalError) as error:  # type: ignore[misc]
        raise ValueError(f"{path!r}: damaged gzip data: {error}") from error
