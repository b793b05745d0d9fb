"""sort_rows, argsort_rows and sort_segments, against NumPy."""

import itertools
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lexrow

TYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", ">i4", ">f8"]


def numbers(shape, dtype="f4"):
    rng = np.random.default_rng(1)
    array = rng.integers(-99, 99, shape).astype(dtype)
    if array.dtype.kind == "f":
        array[rng.random(shape) < 0.05] = np.nan
    return array


def packed_field():
    records = np.zeros((6, 7), [("tag", "u1"), ("values", "f4", 8)])
    records["values"] = numbers((6, 7, 8))
    return records["values"]


LAYOUTS = {
    "dense": lambda: numbers((6, 7, 8)),
    "fortran": lambda: np.asfortranarray(numbers((6, 7, 8))),
    "padded": lambda: numbers((6, 7, 11))[..., 1:9],
    "uneven": lambda: numbers((6, 9, 8))[:, :7],
    "stepped": lambda: numbers((12, 7, 16))[::2, :, ::2],
    "reversed": lambda: numbers((6, 7, 8))[::-1, :, ::-1],
    "misaligned": packed_field,
    "single": lambda: numbers((1, 1, 1)),
    "empty": lambda: numbers((3, 0, 2)),
    "large": lambda: numbers((2, 1100, 1000), "i1")[..., ::-1],
}


@pytest.mark.parametrize("dtype", TYPES)
def test_types(dtype):
    array = numbers((20, 33), dtype)
    assert_array_equal(lexrow.sort_rows(array), np.sort(array), strict=True)
    assert_array_equal(lexrow.argsort_rows(array), np.argsort(array, stable=True), strict=True)


@pytest.mark.parametrize("axis", [0, 1, -1])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_axes_and_strides(layout, axis):
    array = LAYOUTS[layout]()
    order = np.argsort(array, axis, stable=True)
    expected, before = np.take_along_axis(array, order, axis), array.copy()
    assert_array_equal(lexrow.sort_rows(array, axis), expected, strict=True)
    assert_array_equal(lexrow.argsort_rows(array, axis), order, strict=True)
    out = np.empty(array.shape, np.uint32)
    assert lexrow.argsort_rows(array, axis, out=out) is out
    assert_array_equal(out, order)
    assert_array_equal(array, before)
    assert lexrow.sort_rows(array, axis, out=array) is array
    assert_array_equal(array, expected)


def test_other_inputs():
    assert lexrow.sort_rows([[3, 1], [2, 0]], axis=None).tolist() == [0, 1, 2, 3]
    assert lexrow.sort_rows(np.broadcast_to([2, 1], (2, 2))).tolist() == [[1, 2], [1, 2]]


def test_options():
    row = np.array([2, np.nan, 5, 2, -1])
    assert lexrow.argsort_rows(row, descending=True).tolist() == [2, 0, 3, 4, 1]
    assert lexrow.argsort_rows(row, nan_first=True, top=3).tolist() == [1, 4, 0]
    assert lexrow.sort_rows(row, top=0).shape == (0,)
    array = numbers((9, 5))
    for top in 2, 99:
        assert_array_equal(lexrow.sort_rows(array, 0, top=top), np.sort(array, 0)[:top])


@pytest.mark.parametrize("axis", [0, 1])
def test_a_sort_in_place_copies_no_whole_array_and_leaves_the_gaps(axis):
    whole = np.random.default_rng(1).integers(0, 255, (3000, 3001), np.uint8)
    expected = whole.copy()
    expected[:, 1:].sort(axis, stable=True)
    tracemalloc.start()
    lexrow.sort_rows(whole[:, 1:], axis, out=whole[:, 1:])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < whole.nbytes / (3 if axis == 0 else 100)
    assert_array_equal(whole, expected)


@pytest.mark.parametrize("view", [lambda a: a[::-1], lambda a: a.T, lambda a: a[:, ::-1]])
def test_out_may_overlap_the_input(view):
    array = numbers((1100, 1100), "i4")
    expected = np.sort(array)
    assert_array_equal(lexrow.sort_rows(array, out=view(array)), expected)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"axis": 2}, np.exceptions.AxisError, "out of bounds"),
        ({"top": -1}, ValueError, "negative"),
        ({"out": np.empty((3, 2), "f4")}, ValueError, r"needs \(2, 3\)"),
        ({"out": np.empty((2, 3), "f8")}, TypeError, "float64"),
        ({"out": np.broadcast_to(np.float32(0), (2, 3))}, ValueError, "read-only"),
        ({"out": [[0] * 3] * 2}, TypeError, "not list"),
    ],
)
def test_bad_arguments(options, error, message):
    with pytest.raises(error, match=message):
        lexrow.sort_rows(numbers((2, 3)), **options)


@pytest.mark.parametrize("dtype", ["c8", "g", "O", "S4"])
def test_other_types_are_refused(dtype):
    with pytest.raises(TypeError, match="expected integers or floats"):
        lexrow.sort_rows(np.zeros((2, 3), dtype))


@pytest.mark.parametrize("step", [1, 2, -1])
def test_segments(step):
    values = numbers(400)[::step]
    offsets = np.array([2, 2, 3, 50, 190], np.int32).repeat(2)[::2]
    expected = values.copy()
    for begin, end in itertools.pairwise(offsets):
        expected[begin:end].sort()
    assert_array_equal(lexrow.sort_segments(values, offsets.tolist()), expected, strict=True)
    assert_array_equal(lexrow.sort_segments(values, offsets, out=np.empty_like(values)), expected)
    assert lexrow.sort_segments(values, offsets, out=values) is values
    assert_array_equal(values, expected)
    assert lexrow.sort_segments([1, 2, 3], [0, 2, 3], descending=True).tolist() == [2, 1, 3]


@pytest.mark.parametrize("offsets", [[], [0, 4], [2, 1], [-1, 2], [0.0, 2.0], [[0, 1]]])
def test_bad_offsets_leave_the_values(offsets):
    values = np.array([3, 2, 1])
    with pytest.raises(ValueError, match=r"offset|values"):
        lexrow.sort_segments(values, offsets, out=values)
    assert values.tolist() == [3, 2, 1]
