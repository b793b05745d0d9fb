"""Ctrl-C. An alarm's handler stands in for it, since it raises in the same way."""

import os
import signal

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lexrow


@pytest.fixture
def interrupt_after():
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    yield lambda seconds: signal.setitimer(signal.ITIMER_REAL, seconds)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, before)


def test_a_long_sort_stops_before_its_end(interrupt_after):
    row = np.random.default_rng(1).random(4096, np.float32)
    rows = np.tile(row, (16_000, 1))
    order = np.full((len(rows), 4096), -1, np.int32)
    context = lexrow.Context(backend="cpu", threads=1)
    interrupt_after(0.02)
    with pytest.raises(KeyboardInterrupt):
        lexrow.argsort_rows(rows, out=order, context=context)
    assert (order[-1] == -1).all()
    assert_array_equal(lexrow.sort_rows(row, context=context), np.sort(row))


def test_a_stalled_read_ends(interrupt_after, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = os.open(tmp_path / "pipe", os.O_RDWR)
    interrupt_after(0.05)
    with pytest.raises(KeyboardInterrupt):
        lexrow.count_kmers(tmp_path / "pipe")
    os.close(writer)
