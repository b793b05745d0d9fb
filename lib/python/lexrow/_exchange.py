"""Regroups sorted runs of a Dask computation into key ranges, by regular sampling.

Rows are ordered by (key, run, row), so a splitter can fall inside a long tie, and heavy duplicates
do not skew the ranges. Every task depends on its inputs alone, with nothing random, so what Dask
computes again after losing a worker is the same.
"""

import bisect
import itertools
from dataclasses import dataclass
from typing import Any, NamedTuple

import dask
import numpy as np
import pandas as pd
import pyarrow as pa

from lexrow._context import Context
from lexrow._words import argsort

# A range then differs from its fair share by at most an eighth, plus two rows a run.
_SAMPLES_PER_RANGE = 16

_Key = str | bytes | None


class _Sample(NamedTuple):
    key: _Key
    run: int
    row: int
    rows: int  # That it stands for, from its own on.


@dataclass(frozen=True)
class Exchange:
    """A run is a pandas frame, sorted by `column`."""

    column: Any
    ranges: int
    context: Context
    descending: bool = False
    keep_ties_together: bool = False

    def regroup(self, runs: list[Any]) -> list[list[Any]]:
        """Takes delayed runs. Returns each range's delayed pieces, in the order of the runs."""
        samples = [dask.delayed(self.sample)(run, i) for i, run in enumerate(runs)]
        splitters = dask.delayed(self.choose_splitters)(samples)
        split = dask.delayed(self.split, nout=self.ranges)
        pieces = [split(run, i, splitters) for i, run in enumerate(runs)]
        return [list(of_range) for of_range in zip(*pieces, strict=True)]

    def sample(self, run: Any, index: int) -> list[_Sample]:
        keys = run[self.column].array
        step = len(run) // (_SAMPLES_PER_RANGE * self.ranges) + 1
        rows = range(0, len(run), step)
        return [_Sample(_key(keys[row]), index, row, min(step, len(run) - row)) for row in rows]

    def choose_splitters(self, samples_of_runs: list[list[_Sample]]) -> list[_Sample]:
        samples = list(itertools.chain.from_iterable(samples_of_runs))
        if not samples:
            return [_Sample(None, 0, 0, 0)] * (self.ranges - 1)
        keys = pa.array([sample.key for sample in samples])
        order = argsort(keys, descending=self.descending, context=self.context)
        rows = np.cumsum([samples[i].rows for i in order])
        shares = np.arange(1, self.ranges) * rows[-1] // self.ranges
        return [samples[i] for i in order[np.searchsorted(rows, shares, side="right")]]

    def split(self, run: Any, index: int, splitters: list[_Sample]) -> list[Any]:
        keys = run[self.column].array
        cuts = [0, *(self._cut(keys, index, splitter) for splitter in splitters), len(run)]
        # A slice would keep the whole run alive, and may be sent along with all of it.
        return [run.take(np.arange(begin, end)) for begin, end in itertools.pairwise(cuts)]

    def _cut(self, keys: Any, index: int, splitter: _Sample) -> int:
        """The number of rows of a run that come before the splitter."""
        if index == splitter.run and not self.keep_ties_together:
            return splitter.row
        ties_come_before = index < splitter.run and not self.keep_ties_together

        def is_past(row: int) -> bool:
            key = _key(keys[row])
            if key == splitter.key:
                return not ties_come_before
            if key is None or splitter.key is None:
                return key is None
            return (key > splitter.key) != self.descending  # type: ignore[operator]

        return bisect.bisect_left(range(len(keys)), True, key=is_past)


def _key(value: object) -> _Key:
    if isinstance(value, str | bytes):
        return value
    if pd.isna(value):
        return None
    raise TypeError(f"expected str or bytes, not {type(value).__name__}")
