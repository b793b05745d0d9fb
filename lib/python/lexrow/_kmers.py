"""Counting the k-mers of files and of sequences in memory."""

import itertools
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np

from lexrow import _native
from lexrow._context import Context, default_context
from lexrow._files import File, Path, list_files, native_path, open_output, reader_of, reading
from lexrow._keys import pack
from lexrow._kmer_table import KmerTable, StoredKmerTable, check_bounds, to_spectrum
from lexrow._libraries import is_instance

_LARGEST_K = 255
_SEQUENCES_PER_BATCH = 1 << 12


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
    min_quality: int = 0,
    phred_offset: Literal[33, 64] | None = None,
    compress_homopolymers: bool = False,
) -> KmerTable:
    """Counts every k-mer exactly. Case is ignored, U reads as T, and other letters end a k-mer.

    Args:
        files: One or more FASTA, FASTQ or BAM files, by path or open, plain or compressed with
            gzip, BGZF, zstd, xz or bzip2.
        sequences: One or more bare sequences, perhaps in an Arrow array.
        k: From 1 to 255.
        canonical: Counts a k-mer and its reverse complement as one, under the smaller of the two.
        min_count: Leaves out k-mers that occur less often.
        max_count: Leaves out k-mers that occur more often.
        context: Replaces `default_context`.
        output: Where to write the table, as `KmerTable.save` would. It then stays on disk, and may
            be larger than memory.
        min_quality: Reads the bases of files as N below this Phred quality.
        phred_offset: What FASTQ adds to a quality. By default 33, and a file that looks like 64 is
            refused.
        compress_homopolymers: Reads each run of one base as a single base.
    """
    bounds = check_options(k, min_count, max_count)
    if min_quality < 0:
        raise ValueError(f"min_quality must be at least 0, not {min_quality}")
    options = _native.SequenceOptions(min_quality, phred_offset or 0)
    listed = list_files(files)
    names = [file for file in listed if isinstance(file, str)]
    paths = list(map(native_path, names))
    if isinstance(sequences, str | bytes):
        sequences = [sequences.encode() if isinstance(sequences, str) else sequences]
    bases = _native.estimate_bases(paths)
    if isinstance(sequences, list | tuple):
        bases += sum(map(len, filter(None, sequences)))

    context = context or default_context
    canonical, compress = bool(canonical), bool(compress_homopolymers)
    with context._borrow() as native:
        if output is not None:
            target = open_output(native, output, _native.Content.kmer_table, names)
        counter = _native.Counter(native, k, canonical, *bounds, bases, compress)
        reading(native, names, lambda: counter.add_files(native, paths, options))
        for stream in (file for file in listed if not isinstance(file, str)):
            name = repr(getattr(stream, "name", stream))
            counter.add_stream(native, name, reader_of(stream), options)
        add_sequences(counter, sequences)
        if output is not None:
            spectrum = _native.save_kmers(native, counter, target)
            file = _native.KmerFile.open(native, native_path(output), canonical, k, compress)
            return StoredKmerTable(file, context, spectrum=to_spectrum(spectrum))
        kmers, numbers, spectrum = counter.finish()
    packed = np.frombuffer(kmers, np.uint64).reshape(-1, (k + 31) // 32)
    counts = np.frombuffer(numbers, np.uint64)
    return KmerTable(k, packed, counts, to_spectrum(spectrum), canonical, compress, context)


def add_sequences(counter: _native.Counter, sequences: Any) -> None:
    """Missing sequences hold no k-mers."""
    if is_instance(sequences, "pandas", "Series"):
        sequences = sequences.dropna()
    elif hasattr(sequences, "to_pylist"):
        batches = range(0, len(sequences), _SEQUENCES_PER_BATCH)
        parts = [sequences[start : start + _SEQUENCES_PER_BATCH] for start in batches]
        sequences = itertools.chain.from_iterable(part.to_pylist() for part in parts)
    remaining = (sequence for sequence in sequences if sequence is not None)
    while batch := list(itertools.islice(remaining, _SEQUENCES_PER_BATCH)):
        counter.add(*pack(batch))


def check_options(k: int, min_count: int, max_count: int | None) -> tuple[int, int]:
    """Returns the bounds on counts."""
    if not 1 <= k <= _LARGEST_K:
        raise ValueError(f"k must be from 1 to {_LARGEST_K}, not {k}")
    return check_bounds(min_count, max_count)
