"""Sorts string tables, the rows of matrices and k-mers, on the GPU and the CPU."""

from lexrow import _native
from lexrow._context import Context, default_context
from lexrow._index import Index
from lexrow._kmer_table import KmerTable, read_kmers
from lexrow._kmers import count_kmers
from lexrow._lines import sort_file
from lexrow._rows import argsort_rows, select_rows, sort_rows
from lexrow._screening import (
    Assessment,
    assess_assembly,
    compare_kmers,
    filter_sequences,
    kmer_hits,
    kmer_matrix,
    missing_stretches,
)
from lexrow._segments import argsort_segments, sort_segments
from lexrow._tables import (
    argsort,
    argsort_table,
    count_distinct,
    isin,
    merge,
    rank,
    searchsorted,
    sort,
    sort_table,
    unique,
)

__version__: str = _native.version
__all__ = [
    "Assessment",
    "Context",
    "Index",
    "KmerTable",
    "argsort",
    "argsort_rows",
    "argsort_segments",
    "argsort_table",
    "assess_assembly",
    "compare_kmers",
    "count_distinct",
    "count_kmers",
    "default_context",
    "filter_sequences",
    "isin",
    "kmer_hits",
    "kmer_matrix",
    "merge",
    "missing_stretches",
    "rank",
    "read_kmers",
    "searchsorted",
    "select_rows",
    "sort",
    "sort_file",
    "sort_rows",
    "sort_segments",
    "sort_table",
    "unique",
]
