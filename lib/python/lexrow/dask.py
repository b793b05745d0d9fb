"""lexrow on a Dask cluster. Dask schedules and moves the data, and lexrow sorts on the workers.

Every function is lazy, and gives what one process would. By default a task takes one thread,
because Dask runs a task on each core. A `context` travels to the workers as its settings.
"""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.lib.array_utils import normalize_axis_index

import lexrow
from lexrow._context import Context
from lexrow._exchange import Exchange
from lexrow._kmers import KmerTable, Path, check_options, list_paths

__all__ = ["count_kmers", "sort_rows", "sort_values"]

_ONE_THREAD = Context(threads=1)
_INDEX = "_lexrow_index"
_PLACE = "_lexrow_place"  # In the input: the partition, and the row in the low bits.
_ROW_BITS = 40


def sort_values(
    frame: Any,
    /,
    by: Any,
    *,
    descending: bool = False,
    npartitions: int | None = None,
    context: Context | None = None,
) -> Any:
    """Sorts a Dask DataFrame by one column of str or bytes. It is stable, and nulls come last.

    The result has `npartitions` partitions of about equal length; by default as many as `frame`.
    """
    context = context or _ONE_THREAD
    ranges = _check_partitions(frame.npartitions if npartitions is None else npartitions)
    if not isinstance(frame._meta[by], pd.Series):
        raise TypeError(f"by must name exactly one column, not {by!r}")
    sorter = _FrameSorter(by, descending, context)
    # Sorting the empty frame refuses other types at once, and must not need a GPU here.
    meta = _FrameSorter(by, descending, _ONE_THREAD).make_run(frame._meta, {"number": 0})
    runs = frame.map_partitions(sorter.make_run, meta=meta).clear_divisions()
    regrouped = Exchange(by, ranges, descending, tie=_PLACE).regroup(runs)
    return regrouped.map_partitions(sorter.merge, frame._meta.index.name, meta=frame._meta)


def sort_rows(
    array: Any,
    /,
    axis: int = -1,
    *,
    descending: bool = False,
    nan_first: bool = False,
    context: Context | None = None,
) -> Any:
    """Sorts a Dask array along an axis. If that axis is cut into chunks, it is rechunked first."""
    axis = normalize_axis_index(axis, array.ndim)
    if array.numblocks[axis] > 1:
        array = array.rechunk({i: -1 if i == axis else "auto" for i in range(array.ndim)})
    sort = functools.partial(
        lexrow.sort_rows,
        axis=axis,
        descending=descending,
        nan_first=nan_first,
        context=context or _ONE_THREAD,
    )
    return array.map_blocks(sort, meta=array._meta)


def count_kmers(
    files: Path | Iterable[Path],
    *,
    k: int = 31,
    canonical: bool = True,
    min_count: int = 1,
    max_count: int | None = None,
    npartitions: int | None = None,
    context: Context | None = None,
) -> Any:
    """Counts the k-mers of files that every worker can read, one task for each file.

    Returns a Dask DataFrame of `kmer` and `count`, sorted within and across its `npartitions`
    partitions; by default one for each file. The bounds apply to the sum over all files.
    """
    context = context or _ONE_THREAD
    bounds = check_options(k, min_count, max_count)
    paths = list_paths(files)
    if not paths:
        raise ValueError("there are no files")
    ranges = _check_partitions(len(paths) if npartitions is None else npartitions)
    meta = _packed_frame(np.empty((0, (k + 31) // 32), np.uint64), np.empty(0, np.uint64))
    runs = dd.from_map(_count_file, paths, args=(k, canonical, context), meta=meta)
    regrouped = Exchange("limb0", ranges).regroup(runs)
    meta = _kmer_frame(np.empty(0, f"S{k}"), np.empty(0, np.uint64))
    return regrouped.map_partitions(_add_counts, k, *bounds, context, meta=meta)


def _check_partitions(count: int) -> int:
    if count < 1:
        raise ValueError(f"npartitions must be at least 1, not {count}")
    return count


@dataclass(frozen=True)
class _FrameSorter:
    """A shuffle keeps neither the order of the rows nor their index, so both travel as columns."""

    by: Any
    descending: bool
    context: Context

    def make_run(self, partition: Any, partition_info: Any = None) -> Any:
        order = self._argsort(partition[self.by])
        run = partition.take(order)
        places = order + (partition_info["number"] << _ROW_BITS)
        return run.assign(**{_PLACE: places, _INDEX: run.index}).reset_index(drop=True)

    def merge(self, rows: Any, index_name: Any) -> Any:
        by_place = lexrow.argsort_rows(rows[_PLACE].to_numpy(), context=self.context)
        order = by_place[self._argsort(rows[self.by].take(by_place))]
        return rows.drop(columns=_PLACE).set_index(_INDEX).rename_axis(index_name).take(order)

    def _argsort(self, column: Any) -> Any:
        keys = pa.array(column, from_pandas=True)
        return lexrow.argsort(keys, descending=self.descending, context=self.context)


def _count_file(path: str, k: int, canonical: bool, context: Context) -> Any:
    table = lexrow.count_kmers(path, k=k, canonical=canonical, context=context)
    return _packed_frame(table.packed, table.counts)


def _add_counts(rows: Any, k: int, min_count: int, max_count: int, context: Context) -> Any:
    # Big-endian limbs are words that compare as the k-mers do.
    limbs = np.ascontiguousarray(rows.drop(columns="count").to_numpy(), ">u8")
    order = lexrow.argsort(limbs.view(np.uint8), context=context)
    limbs = limbs.take(order, axis=0).astype(np.uint64)
    is_first = np.ones(len(limbs), bool)
    is_first[1:] = (limbs[1:] != limbs[:-1]).any(axis=1)
    first = np.flatnonzero(is_first)
    counts = np.add.reduceat(rows["count"].to_numpy()[order], first)
    kept = (min_count <= counts) & (counts <= max_count)
    table = KmerTable(k, limbs.take(first[kept], axis=0), counts[kept], np.empty((0, 2), np.uint64))
    return _kmer_frame(table.decode(), table.counts)


def _packed_frame(packed: Any, counts: Any) -> Any:
    limbs = {f"limb{i}": limb for i, limb in enumerate(packed.T)}
    return pd.DataFrame({**limbs, "count": counts}, copy=False)


def _kmer_frame(letters: Any, counts: Any) -> Any:
    buffers = [None, pa.py_buffer(letters)]
    kmers = pa.Array.from_buffers(pa.binary(letters.itemsize), len(letters), buffers)
    text = pd.array(kmers.cast(pa.large_binary()).view(pa.large_string()), "string[pyarrow]")
    return pd.DataFrame({"kmer": text, "count": counts}, copy=False)
