"""lexrow on a Dask cluster. Dask schedules and moves the data, and lexrow sorts on the workers.

Every function but `save_kmers` is lazy, and each gives what one process would. By default a task
takes one thread, because Dask runs a task on each core. A `context` travels to the workers as its
settings.
"""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd
from numpy.lib.array_utils import normalize_axis_index

import lexrow
from lexrow import _native
from lexrow._context import Context
from lexrow._exchange import Exchange, frame_of_arrays
from lexrow._files import Path, list_files, open_output
from lexrow._keyed import Flags, flags_of, list_names
from lexrow._kmer_table import decode, to_text
from lexrow._kmers import check_options

__all__ = ["count_kmers", "save_kmers", "sort_rows", "sort_values"]

_ONE_THREAD = Context(threads=1)
_PLACE = "place"  # In the input: the partition, and the row in the low bits.
_ROW_BITS = 40


def sort_values(
    frame: Any,
    /,
    by: Any,
    *,
    descending: Flags = False,
    nulls_first: Flags = False,
    npartitions: int | None = None,
    context: Context | None = None,
) -> Any:
    """Sorts a Dask DataFrame by one column or several, as `lexrow.sort_table` does.

    The result has `npartitions` partitions of about equal length; by default as many as `frame`.
    """
    context = context or _ONE_THREAD
    ranges = _check_partitions(frame.npartitions if npartitions is None else npartitions)
    meta = frame._meta
    # Sorting the empty frame refuses mistakes at once, and must not need a GPU here.
    lexrow.argsort_table(
        meta, by, descending=descending, nulls_first=nulls_first, context=_ONE_THREAD
    )
    names = list_names(by, meta.columns)
    labels = [*meta.columns, *meta.index.names]
    exchange = Exchange(
        [*(f"column{labels.index(name)}" for name in names), _PLACE],
        ranges,
        context,
        [*flags_of("descending", descending, len(names)), False],
        [*flags_of("nulls_first", nulls_first, len(names)), False],
    )
    sorter = _FrameSorter(exchange, meta.columns, meta.index.names)
    runs = frame.map_partitions(sorter.make_run, meta=_flatten(meta, 0)).clear_divisions()
    return exchange.regroup(runs).map_partitions(sorter.finish, meta=meta)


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
    bounds = check_options(k, min_count, max_count)
    table = _count_packed(files, k, canonical, bounds, npartitions, context or _ONE_THREAD)
    return table.map_partitions(_kmer_frame, k, meta=_kmer_frame(table._meta, k))


def save_kmers(
    files: Path | Iterable[Path],
    output: Path,
    *,
    k: int = 31,
    canonical: bool = True,
    min_count: int = 1,
    max_count: int | None = None,
    npartitions: int | None = None,
    context: Context | None = None,
) -> None:
    """Counts as `count_kmers` does, and writes one table on the client, as `KmerTable.save` would.

    The workers keep the partitions, and the client fetches one at a time.
    """
    bounds = check_options(k, min_count, max_count)
    paths = list_files(files)
    with lexrow.default_context._borrow() as native:
        target = open_output(native, output, _native.Content.kmer_table, paths)
        table = _count_packed(paths, k, canonical, bounds, npartitions, context or _ONE_THREAD)
        frames = (partition.compute() for partition in table.persist().partitions)
        parts = ((_limbs(frame).ravel(), frame["count"].to_numpy()) for frame in frames)
        _native.save_kmers(
            native, _native.KmerFile.collect(native, k, canonical, False, parts), target
        )


def _count_packed(
    files: Path | Iterable[Path],
    k: int,
    canonical: bool,
    bounds: tuple[int, int],
    npartitions: int | None,
    context: Context,
) -> Any:
    paths = list_files(files)
    if not paths:
        raise ValueError("there are no files")
    ranges = _check_partitions(len(paths) if npartitions is None else npartitions)
    meta = _packed_frame(np.empty((0, (k + 31) // 32), np.uint64), np.empty(0, np.uint64))
    runs = dd.from_map(_count_file, paths, args=(k, canonical, context), meta=meta)
    regrouped = Exchange(["limb0"], ranges, context).regroup(runs)
    return regrouped.map_partitions(_add_counts, *bounds, context, meta=meta)


def _check_partitions(count: int) -> int:
    if count < 1:
        raise ValueError(f"npartitions must be at least 1, not {count}")
    return count


def _flatten(partition: Any, number: int) -> Any:
    """A shuffle keeps neither the order of the rows nor their index, so both travel as columns.
    It may pass through Arrow, which takes only str for their names and no tuples as values."""
    levels = map(partition.index.get_level_values, range(partition.index.nlevels))
    columns = [*(column for _, column in partition.items()), *levels]
    named = {f"column{i}": column.array for i, column in enumerate(columns)}
    places = np.arange(len(partition), dtype=np.int64) + (number << _ROW_BITS)
    return frame_of_arrays({**named, _PLACE: places})


@dataclass(frozen=True, eq=False)
class _FrameSorter:
    exchange: Exchange
    columns: Any
    index_names: Any

    def make_run(self, partition: Any, partition_info: Any = None) -> Any:
        # The places rise already, so a stable sort needs only the other keys.
        return self.exchange.sort(_flatten(partition, partition_info["number"]), keys=-1)

    def finish(self, rows: Any) -> Any:
        rows = self.exchange.sort(rows)
        levels = [rows[name] for name in rows.columns[len(self.columns) : -1]]
        if len(levels) > 1:
            index = pd.MultiIndex.from_arrays(levels, names=self.index_names)
        else:
            index = pd.Index(levels[0].array, levels[0].dtype, name=self.index_names[0])
        result = rows.iloc[:, : len(self.columns)]
        result.index, result.columns = index, self.columns
        return result


def _count_file(path: str, k: int, canonical: bool, context: Context) -> Any:
    table = lexrow.count_kmers(path, k=k, canonical=canonical, context=context)
    return _packed_frame(table.packed, table.counts)


def _add_counts(rows: Any, min_count: int, max_count: int, context: Context) -> Any:
    # Big-endian limbs are words that compare as the k-mers do.
    limbs = _limbs(rows, ">u8")
    order = lexrow.argsort(limbs.view(np.uint8), context=context)
    limbs = limbs.take(order, axis=0).astype(np.uint64)
    is_first = np.ones(len(limbs), bool)
    is_first[1:] = (limbs[1:] != limbs[:-1]).any(axis=1)
    first = np.flatnonzero(is_first)
    counts = np.add.reduceat(rows["count"].to_numpy()[order], first)
    kept = (min_count <= counts) & (counts <= max_count)
    return _packed_frame(limbs.take(first[kept], axis=0), counts[kept])


def _limbs(frame: Any, dtype: str = "=u8") -> Any:
    return np.ascontiguousarray(frame.drop(columns="count").to_numpy(), dtype)


def _packed_frame(packed: Any, counts: Any) -> Any:
    limbs = {f"limb{i}": limb for i, limb in enumerate(packed.T)}
    return pd.DataFrame({**limbs, "count": counts}, copy=False)


def _kmer_frame(packed: Any, k: int) -> Any:
    text = pd.array(to_text(decode(_limbs(packed), k)), "string[pyarrow]")
    return pd.DataFrame({"kmer": text, "count": packed["count"].to_numpy()}, copy=False)
