"""lexrow on a Dask cluster. Dask schedules and moves the data, and lexrow sorts on the workers.

Every function is lazy, and gives what one process would. By default a task takes one thread,
because Dask runs a task on each core. A `context` travels to the workers as its settings.
"""

import functools
from collections.abc import Iterable
from typing import Any

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
from dask.dataframe.dispatch import concat
from numpy.lib.array_utils import normalize_axis_index

import lexrow
from lexrow._context import Context
from lexrow._exchange import Exchange
from lexrow._kmers import KmerTable, Path, check_options, list_paths

__all__ = ["count_kmers", "sort_rows", "sort_values"]

_ONE_THREAD = Context(threads=1)


def sort_values(
    frame: Any,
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
    _sort_frames([frame._meta], by, descending, _ONE_THREAD)  # Refuses other types at once.
    sort = dask.delayed(
        functools.partial(_sort_frames, by=by, descending=descending, context=context)
    )
    runs = [sort([partition]) for partition in frame.to_delayed()]
    pieces = Exchange(by, ranges, context, descending).regroup(runs)
    return _frame_of([sort(of_range) for of_range in pieces], frame._meta)


def sort_rows(
    array: Any,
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
    count = dask.delayed(functools.partial(_count_file, k=k, canonical=canonical, context=context))
    add = dask.delayed(functools.partial(_add_counts, k=k, bounds=bounds, context=context))
    exchange = Exchange("packed", ranges, context, keep_ties_together=True)
    pieces = exchange.regroup([count(path) for path in paths])
    meta = _kmer_frame(np.empty(0, f"S{k}"), np.empty(0, np.uint64))
    return _frame_of([add(of_range) for of_range in pieces], meta)


def _check_partitions(count: int) -> int:
    if count < 1:
        raise ValueError(f"npartitions must be at least 1, not {count}")
    return count


def _frame_of(partitions: list[Any], meta: Any) -> Any:
    with dask.config.set({"dataframe.convert-string": False}):  # It would decode bytes.
        return dd.from_delayed(partitions, meta=meta, verify_meta=False)


def _sort_frames(frames: list[Any], by: Any, descending: bool, context: Context) -> Any:
    frame = frames[0] if len(frames) == 1 else concat(frames)
    keys = pa.array(frame[by], from_pandas=True)
    return frame.take(lexrow.argsort(keys, descending=descending, context=context))


def _count_file(path: str, k: int, canonical: bool, context: Context) -> Any:
    """K-mers travel packed and big-endian, so that their bytes compare as their letters do."""
    table = lexrow.count_kmers(path, k=k, canonical=canonical, context=context)
    packed = _to_arrow(table.packed.astype(">u8"), 8 * table.packed.shape[1])
    columns = {"packed": pd.arrays.ArrowExtensionArray(packed), "count": table.counts}
    return pd.DataFrame(columns, copy=False)


def _add_counts(pieces: list[Any], k: int, bounds: tuple[int, int], context: Context) -> Any:
    width = 8 * ((k + 31) // 32)
    words = pa.concat_arrays([pa.array(piece["packed"]) for piece in pieces])
    packed = np.frombuffer(words.buffers()[1], np.uint8, len(words) * width).reshape(-1, width)
    order = lexrow.argsort(packed, context=context)
    limbs = packed.view(">u8").take(order, axis=0).astype(np.uint64)
    is_first = np.ones(len(limbs), bool)
    is_first[1:] = (limbs[1:] != limbs[:-1]).any(axis=1)
    first = np.flatnonzero(is_first)
    counts = np.concatenate([piece["count"].to_numpy() for piece in pieces])
    counts = np.add.reduceat(counts[order], first)
    kept = (bounds[0] <= counts) & (counts <= bounds[1])
    table = KmerTable(k, limbs.take(first[kept], axis=0), counts[kept], np.empty((0, 2), np.uint64))
    return _kmer_frame(table.decode(), table.counts)


def _kmer_frame(letters: Any, counts: Any) -> Any:
    kmers = _to_arrow(letters, letters.itemsize).cast(pa.large_binary()).view(pa.large_string())
    return pd.DataFrame({"kmer": pd.array(kmers, "string[pyarrow]"), "count": counts}, copy=False)


def _to_arrow(rows: Any, width: int) -> Any:
    return pa.Array.from_buffers(pa.binary(width), len(rows), [None, pa.py_buffer(rows)])
