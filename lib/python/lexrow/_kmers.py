"""Counting the k-mers of files and of sequences in memory."""

import os
import warnings
from collections.abc import Iterable

import numpy as np

from lexrow import _native
from lexrow._context import Context, default_context
from lexrow._kmer_table import KmerTable, StoredKmerTable, native_path, to_spectrum
from lexrow._sequences import File, Path, add_files, add_sequences, expected_bases, list_files

_LARGEST_K = 255


def count_kmers(
    files: File | Iterable[File] = (),
    *,
    sequences: str | bytes | Iterable[str] | Iterable[bytes] = (),
    k: int = 31,
    canonical: bool = True,
    min_count: int = 1,
    max_count: int | None = None,
    context: Context | None = None,
    output: Path | None = None,
) -> KmerTable:
    """Counts every k-mer exactly. Case is ignored, U reads as T, and other letters end a k-mer.

    Args:
        files: One or more FASTA or FASTQ files, by path or open, plain or compressed with gzip,
            BGZF, zstd, xz or bzip2.
        sequences: One or more bare sequences, perhaps in an Arrow array.
        k: From 1 to 255.
        canonical: Counts a k-mer and its reverse complement as one, under the smaller of the two.
        min_count: Leaves out k-mers that occur less often.
        max_count: Leaves out k-mers that occur more often.
        context: Replaces `default_context`.
        output: Where to write the table, as `KmerTable.save` would. It then stays on disk, and may
            be larger than memory.
    """
    bounds = check_options(k, min_count, max_count)
    listed = list_files(files)
    if output is not None:
        refuse_to_replace(output, listed)
    if isinstance(sequences, str | bytes):
        sequences = [sequences.encode() if isinstance(sequences, str) else sequences]
    bases = expected_bases(listed)
    if isinstance(sequences, list | tuple):
        bases += sum(map(len, filter(None, sequences)))

    context = context or default_context
    with context._borrow() as native:
        counter = _native.Counter(native, k, bool(canonical), *bounds, bases)
        for doubt in add_files(counter, listed, context._threads or _native.usable_cores()):
            warnings.warn(doubt, stacklevel=2)
        add_sequences(counter, sequences)
        if output is not None:
            spectrum = counter.save(native_path(output))
            file = _native.KmerFile.open(native, native_path(output), bool(canonical))
            return StoredKmerTable(file, context, spectrum=to_spectrum(spectrum))
        kmers, numbers, spectrum = counter.finish()
    packed = np.frombuffer(kmers, np.uint64).reshape(-1, (k + 31) // 32)
    counts = np.frombuffer(numbers, np.uint64)
    return KmerTable(k, packed, counts, to_spectrum(spectrum), bool(canonical), context)


def refuse_to_replace(output: Path, files: Iterable[object]) -> None:
    paths = (file for file in files if isinstance(file, str) and os.path.exists(file))
    if os.path.exists(output) and any(os.path.samefile(output, path) for path in paths):
        raise ValueError(f"the table would replace the input {os.fspath(output)!r}")


def check_options(k: int, min_count: int, max_count: int | None) -> tuple[int, int]:
    """Returns the bounds on counts."""
    most = 2**64 - 1 if max_count is None else max_count
    if not 1 <= k <= _LARGEST_K:
        raise ValueError(f"k must be from 1 to {_LARGEST_K}, not {k}")
    if not 0 <= min_count <= most:
        raise ValueError(f"min_count must be from 0 to max_count, not {min_count}")
    return min_count, most
