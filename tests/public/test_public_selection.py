"""The Python names and arguments of selection from rows."""

import numpy as np

import lexrow


def test_select_rows():
    matrix = np.array([[3, 1, 2], [9, 7, 8]])
    options = {"axis": -1, "descending": False, "nan_first": False, "context": lexrow.Context()}
    assert lexrow.select_rows(matrix, [1, 0], **options).tolist() == [[2, 1], [8, 7]]
    assert lexrow.select_rows(matrix, -1).tolist() == [3, 9]


def test_positions_with_values():
    order, values = lexrow.argsort_rows(np.array([3, 1, 2]), top=2, return_values=True)
    assert (order.tolist(), values.tolist()) == ([1, 2], [1, 2])


def test_segments():
    values, offsets = np.array([3, 1, 2, 9]), np.array([0, 3, 4])
    assert lexrow.argsort_segments(values, offsets).tolist() == [1, 2, 0, 0]
    assert lexrow.sort_segments(values, offsets, top=2).tolist() == [[1, 2], [9, 0]]
    options = {"descending": True, "nan_first": False, "top": 2, "context": lexrow.Context()}
    order, found = lexrow.argsort_segments(values, offsets, **options, return_values=True)
    assert (order.tolist(), found.tolist()) == ([[0, 2], [0, -1]], [[3, 2], [9, 0]])
