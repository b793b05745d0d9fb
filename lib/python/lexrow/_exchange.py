"""Regroups the sorted partitions of a Dask DataFrame into key ranges of about equal length.

Nothing here is random, so what Dask computes again after losing a worker is the same.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import lexrow
from lexrow._context import Context
from lexrow._gather import take_columns

_SAMPLES_PER_RANGE = 256
# Up to here plain tasks shuffle in one stage, and sooner than P2P, which goes through the disk.
_FEW_PARTITIONS = 16
_GOLDEN_RATIO = (1 + 5**0.5) / 2
_RANGE = "_lexrow_range"
_ROWS = "_lexrow_rows"  # How many rows a sample stands for.


@dataclass(frozen=True)
class Exchange:
    """A run is a partition that is sorted by the columns `by`, whose names are all str.

    Rows with equal keys stay together. If a last key tells all rows apart, heavy duplicates of the
    others do not skew the ranges.
    """

    by: list[str]
    ranges: int
    context: Context
    descending: Sequence[bool] = (False,)
    nulls_first: Sequence[bool] = (False,)

    def regroup(self, runs: Any) -> Any:
        """Partition i of the result has the rows of range i, in any order and with no index."""
        if self.ranges == 1:
            return runs.repartition(npartitions=1)
        per_run = -(-_SAMPLES_PER_RANGE * self.ranges // runs.npartitions)
        meta = self.sample(runs._meta, 1, {"number": 0})
        samples = runs.map_partitions(self.sample, per_run, meta=meta).clear_divisions()
        # As a step of map_partitions, Dask would fuse the choice into every task that needs it.
        splitters = samples.reduction(pd.DataFrame.copy, self.choose, meta=meta, split_every=False)
        labelled = runs.map_partitions(
            self.label, splitters, meta=self.label(runs._meta, meta), align_dataframes=False
        )
        method = "tasks" if max(runs.npartitions, self.ranges) <= _FEW_PARTITIONS else None
        divisions = list(range(self.ranges + 1))
        regrouped = labelled.set_index(_RANGE, divisions=divisions, shuffle_method=method)
        return regrouped.clear_divisions()

    def sort(self, rows: Any, keys: int | None = None) -> Any:
        """Stably, by the first `keys` or all. The result has no index."""
        order = lexrow.argsort(
            rows,
            self.by[:keys],
            descending=self.descending[:keys],
            nulls_first=self.nulls_first[:keys],
            context=self.context,
        )
        taken = take_columns([column.array for _, column in rows.items()], order, self.context)
        return frame_of_arrays(dict(zip(rows.columns, taken, strict=True)))

    def sample(self, run: Any, count: int, partition_info: Any = None) -> Any:
        """Evenly spaced rows. Runs start at different phases, so that their errors cancel out."""
        step = max(1, -(-len(run) // count))
        phase = partition_info["number"] * _GOLDEN_RATIO % 1
        rows = run.iloc[int(phase * step) :: step]
        return frame_of_arrays(
            {**{name: rows[name].array for name in self.by}, _ROWS: np.full(len(rows), step)}
        )

    def choose(self, samples: Any) -> Any:
        """The samples at which the second range and the later ones start."""
        if len(samples) == 0:
            return samples
        samples = self.sort(samples)
        rows = samples[_ROWS].to_numpy().cumsum()
        shares = np.arange(1, self.ranges) * rows[-1] // self.ranges
        return samples.take(np.searchsorted(rows, shares, side="right"))

    def label(self, run: Any, splitters: Any) -> Any:
        cuts = np.zeros(len(splitters), np.int64)
        if len(run) > 0 and len(splitters) > 0:
            cuts = lexrow.searchsorted(
                run,
                splitters,
                by=self.by,
                descending=self.descending,
                nulls_first=self.nulls_first,
                context=self.context,
            )
        labels = np.arange(len(cuts) + 1, dtype=np.int32).repeat(np.diff([0, *cuts, len(run)]))
        return run.assign(**{_RANGE: labels})


def frame_of_arrays(arrays: dict[str, Any]) -> Any:
    """pandas would infer another type for a bare array of objects."""
    kept = {
        n: pd.Series(a, dtype=object) if str(a.dtype) == "object" else a for n, a in arrays.items()
    }
    return pd.DataFrame(kept, copy=False)
