"""Regroups the sorted partitions of a Dask DataFrame into key ranges of about equal length.

Nothing here is random, so what Dask computes again after losing a worker is the same.
"""

import bisect
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

_SAMPLES_PER_RANGE = 256
# Up to here plain tasks shuffle in one stage, and sooner than P2P, which goes through the disk.
_FEW_PARTITIONS = 16
_GOLDEN_RATIO = (1 + 5**0.5) / 2
_RANGE = "_lexrow_range"
_SAMPLE_TYPES = {"key": object, "tie": np.int64, "rows": np.int64}


@dataclass(frozen=True)
class Exchange:
    """A run is a partition that is sorted by the column `key`, nulls last.

    Rows with equal keys stay together, unless `tie` names a rising column of integers that tells
    them apart. Then a range may end among them, and heavy duplicates do not skew the ranges.
    """

    key: Any
    ranges: int
    descending: bool = False
    tie: str | None = None

    def regroup(self, runs: Any) -> Any:
        """Partition i of the result has the rows of range i, in any order and with no index."""
        if self.ranges == 1:
            return runs.repartition(npartitions=1)
        per_run = -(-_SAMPLES_PER_RANGE * self.ranges // runs.npartitions)
        meta = _samples_frame([], [], [])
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

    def sample(self, run: Any, count: int, partition_info: Any = None) -> Any:
        """Evenly spaced rows. Runs start at different phases, so that their errors cancel out."""
        step = max(1, -(-len(run) // count))
        phase = partition_info["number"] * _GOLDEN_RATIO % 1
        rows = run.iloc[int(phase * step) :: step]
        ties = rows[self.tie].to_numpy() if self.tie else np.zeros(len(rows))
        return _samples_frame(rows[self.key].tolist(), ties, np.full(len(rows), step))

    def choose(self, samples: Any) -> Any:
        """The samples at which the second range and the later ones start."""
        if len(samples) == 0:
            return samples
        # pandas' sort by two columns would compare strings only up to a NUL.
        samples = samples.sort_values("tie")
        samples = samples.sort_values("key", ascending=not self.descending, kind="stable")
        rows = samples["rows"].to_numpy().cumsum()
        shares = np.arange(1, self.ranges) * rows[-1] // self.ranges
        return samples.take(np.searchsorted(rows, shares, side="right"))

    def label(self, run: Any, splitters: Any) -> Any:
        keys, ties = run[self.key].array, run[self.tie].to_numpy() if self.tie else None
        starts = zip(splitters["key"], splitters["tie"], strict=True)
        cuts = [0, *(self._rows_before(keys, ties, *start) for start in starts), len(run)]
        labels = np.arange(len(cuts) - 1, dtype=np.int32).repeat(np.diff(cuts))
        return run.assign(**{_RANGE: labels})

    def _rows_before(self, keys: Any, ties: Any, key: Any, tie: int) -> int:
        key_is_null = pd.isna(key)

        def is_reached(row: int) -> bool:
            own = keys[row]
            if pd.isna(own) != key_is_null:
                return not key_is_null
            if key_is_null or own == key:
                return ties is None or bool(ties[row] >= tie)
            return bool(own > key) != self.descending

        return bisect.bisect_left(range(len(keys)), True, key=is_reached)


def _samples_frame(*columns: Any) -> Any:
    """`rows` is the number of rows that a sample stands for."""
    named = zip(_SAMPLE_TYPES.items(), columns, strict=True)
    return pd.DataFrame({name: pd.Series(values, dtype=kind) for (name, kind), values in named})
