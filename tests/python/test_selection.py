"""`select_rows`, `top` for segments, and values with positions, against NumPy."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lexrow


def numbers(shape, dtype="f4"):
    return np.random.default_rng(5).integers(-40, 40, shape).astype(dtype)


@pytest.mark.parametrize("axis", [0, 1, -1, None])
@pytest.mark.parametrize("dtype", ["f4", ">i8", "datetime64[s]"])
def test_select_rows(axis, dtype):
    array = numbers((7, 9, 300), dtype)
    expected = np.sort(array, axis)
    for ranks in [[3, -1, 0, 3], range(2), np.array([5]), [], 4, np.int64(-2)]:
        taken = expected.take(np.asarray(ranks, int), axis or 0)
        assert_array_equal(lexrow.select_rows(array, ranks, axis), taken, strict=dtype != ">i8")


def test_select_rows_puts_nan_where_a_sort_does():
    row = np.array([2, np.nan, 1, 3])
    assert lexrow.select_rows(row, 0, descending=True) == 3
    assert lexrow.select_rows(row, 1, nan_first=True) == 1


@pytest.mark.parametrize(
    ("ranks", "error"), [(3, IndexError), ([-4], IndexError), ([0.5], TypeError)]
)
def test_bad_ranks(ranks, error):
    with pytest.raises(error):
        lexrow.select_rows(numbers((2, 3)), ranks)


@pytest.mark.parametrize("axis", [0, -1])
@pytest.mark.parametrize("top", [None, 0, 5])
@pytest.mark.parametrize("dtype", ["f8", ">i2", "timedelta64[s]"])
def test_positions_with_values(axis, top, dtype):
    array = numbers((40, 3, 400), dtype)
    expected = np.argsort(array, axis, kind="stable")
    expected = expected.take(np.arange(array.shape[axis])[:top], axis)
    for out in [None, np.empty(expected.shape, np.int32)]:
        order, values = lexrow.argsort_rows(array, axis, top=top, return_values=True, out=out)
        assert out is None or order is out
        assert_array_equal(order, expected)
        assert_array_equal(values, np.take_along_axis(array, expected, axis))


@pytest.mark.parametrize("top", [None, 0, 3, 500])
@pytest.mark.parametrize("step", [1, 2])
def test_segments(top, step):
    values, offsets = numbers(420 * step)[::step], np.array([2, 4, 4, 409, 415])
    shape = len(values) if top is None else (len(offsets) - 1, top)
    order, found = np.full(shape, -1), values.copy() if top is None else np.zeros(shape, "f4")
    for row, (begin, end) in enumerate(itertools.pairwise(offsets)):
        best = np.argsort(-values[begin:end], kind="stable")[:top]
        place = slice(begin, end) if top is None else (row, slice(len(best)))
        order[place], found[place] = best, values[begin:end][best]

    options = {"descending": True, "top": top}
    assert_array_equal(lexrow.argsort_segments(values, offsets, **options), order, strict=True)
    assert_array_equal(lexrow.sort_segments(values, offsets, **options), found, strict=True)
    out = np.empty_like(found)
    assert lexrow.sort_segments(values, offsets, **options, out=out) is out
    assert_array_equal(out, found)
    both = lexrow.argsort_segments(values, offsets, **options, return_values=True)
    assert_array_equal(both, (order, found))
