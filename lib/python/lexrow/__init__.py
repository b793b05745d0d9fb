"""Sorts string tables, the rows of matrices and k-mers, on the GPU and the CPU."""

from lexrow import _native
from lexrow._context import Context, default_context
from lexrow._kmers import KmerTable, count_kmers
from lexrow._rows import argsort_rows, sort_rows, sort_segments
from lexrow._words import argsort, count_distinct, sort

__version__: str = _native.version
__all__ = [
    "Context",
    "KmerTable",
    "argsort",
    "argsort_rows",
    "count_distinct",
    "count_kmers",
    "default_context",
    "sort",
    "sort_rows",
    "sort_segments",
]
