"""`lexrow rows` on .npy files, against NumPy."""

import gzip
import io
import os
import resource

import numpy as np
import pytest

DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]


def to_bytes(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def with_header(text, data=b""):
    return b"\x93NUMPY\x01\x00" + len(text).to_bytes(2, "little") + text.encode() + data


def sample(shape, dtype="f4"):
    random = np.random.default_rng(7)
    if np.dtype(dtype).kind != "f":
        bits = random.integers(0, 2 if dtype == "?" else 2**64, shape, dtype=np.uint64)
        return bits.astype(dtype)
    values = random.normal(size=shape).round(2)
    special = random.choice([np.nan, np.inf, -np.inf, 0.0, -0.0], shape)
    return np.where(random.random(shape) < 0.1, special, values).astype(dtype)


def stable_order(array, descending=False):
    if descending:
        array = -array if array.dtype.kind == "f" else ~array
    return np.argsort(array, kind="stable")


def check(lexrow, array, *options, descending=False, top=None):
    options += ("-r",) * descending + (() if top is None else ("--top", top))
    order = stable_order(array, descending)[..., :top]
    for extra, expected in [((), np.take_along_axis(array, order, -1)), (("--order",), order)]:
        result = np.load(io.BytesIO(lexrow("rows", *options, *extra, stdin=to_bytes(array))))
        np.testing.assert_array_equal(result, expected, strict=True)


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("dtype", [*DTYPES, ">i2", ">u4", ">i8", ">f2", ">f4", ">f8"])
def test_every_dtype(lexrow, dtype, descending):
    check(lexrow, sample((37, 50), dtype), descending=descending)


def test_every_back_end(lexrow, backend):
    check(lexrow, sample((300, 100)), "--backend", backend)


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray])
@pytest.mark.parametrize(
    "shape", [(9,), (1, 1), (130, 7), (3, 4, 5), (2, 3, 1, 4, 6), (0,), (0, 5), (5, 0), (2, 0, 3)]
)
def test_shapes(lexrow, shape, layout):
    check(lexrow, layout(sample(shape)))


@pytest.mark.parametrize("top", [0, 1, 5, 40, 41])
def test_top(lexrow, top):
    check(lexrow, sample((20, 40), ">f8"), descending=True, top=top)


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray])
@pytest.mark.parametrize(
    "shape", [(3001, 100), (7, 301, 50), (3, 70_000), (2, 3, 900, 20), (20, 2000)]
)
def test_files_larger_than_the_memory(lexrow, shape, layout, tmp_path):
    check(lexrow, layout(sample(shape)), "-S", "100K", "-T", tmp_path)
    assert os.listdir(tmp_path) == []


@pytest.mark.unsanitized
@pytest.mark.parametrize("fortran", [False, True])
def test_a_large_file_is_not_held_in_memory(lexrow, tmp_path, fortran):
    path = tmp_path / "zeros.npy"
    np.lib.format.open_memmap(path, "w+", np.float64, (32_000, 1000), fortran)

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (128 << 20, 128 << 20))

    options = ["--top", 1, "-S", "8M", "--threads", 1, "--backend", "cpu"]
    result = np.load(io.BytesIO(lexrow("rows", path, *options, preexec_fn=limit)))
    np.testing.assert_array_equal(result, np.zeros((32_000, 1)), strict=True)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_format_versions_give_the_bytes_that_numpy_writes(lexrow, version):
    array = sample((4, 6), "i4")
    assert lexrow("rows", stdin=to_bytes(array, version)) == to_bytes(np.sort(array))


def test_headers_of_other_writers(lexrow):
    header = '{"shape":(1L,3L),"fortran_order":False,"descr":"|u1"}\n'
    assert np.load(io.BytesIO(lexrow("rows", stdin=with_header(header, b"\3\1\2")))).tolist() == [
        [1, 2, 3]
    ]


@pytest.mark.parametrize(
    "descr", [*"?bhiqBHIQefd", ">d", "=i4", "|f4", ">u1", "bool", "uint16", "float32", "double"]
)
def test_other_spellings_of_a_dtype(lexrow, descr):
    array = sample((2, 9), descr)
    header = f"{{u'descr': u'{descr}', 'fortran_order': False, 'shape': (2, 9)}}\n"
    array = np.abs(array).astype(descr)  # Leaves no -0 to tie with 0.
    expected = np.take_along_axis(array, stable_order(array), -1)
    assert lexrow("rows", stdin=with_header(header, array.tobytes())) == to_bytes(expected)


def test_gzip_and_sorting_a_file_onto_itself(lexrow, tmp_path):
    array = sample((5, 8), "i8")
    path = tmp_path / "matrix.npy"
    path.write_bytes(gzip.compress(to_bytes(array)))
    assert lexrow("rows", path, "-o", path) == b""
    np.testing.assert_array_equal(np.load(path), np.sort(array))


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray])
@pytest.mark.parametrize("size", [3, 7, 9, 50, 128, 200, -1])
def test_a_truncated_file_leaves_the_output_alone(lexrow, tmp_path, size, layout):
    data = to_bytes(layout(sample((10, 10))))[:size]
    (tmp_path / "in.npy").write_bytes(data)
    output = tmp_path / "out.npy"
    output.write_bytes(b"before")
    message = lexrow.error("rows", tmp_path / "in.npy", "-o", output)
    assert "in.npy': the .npy file is truncated" in message
    assert "truncated" in lexrow.error("rows", "-o", output, stdin=data)
    assert "truncated" in lexrow.error("rows", "-o", output, "-S", "1b", stdin=data)
    assert output.read_bytes() == b"before"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (to_bytes(np.array([1, "a"], dtype=object)), "object"),
        (to_bytes(np.zeros(3, complex)), "complex"),
        (to_bytes(np.zeros(3, [("a", "i4"), ("b", "f8")])), "structured"),
        (to_bytes(np.array(["a", "b"])), "strings"),
        (to_bytes(np.zeros(3, "M8[s]")), "dates"),
        (to_bytes(np.array(1.0)), "no dimensions"),
        (to_bytes(np.zeros(3)) * 2, "more bytes follow"),
        (b"\x93NUMPY\x04\x00\x00\x00", "version 4"),
        (b"\x93NUMPY\x01\x01\x00\x00", "version 1.1"),
        (with_header("{'descr': '<f4', 'fortran_order': False, 'shape': (0,)} x"), "goes on"),
        (with_header("{'descr': ('<f4', (2,))}"), "structured"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "longer than"),
        (b"PK\x03\x04\x14\x00\x00\x00", ".npz"),
        (with_header("{'descr': '<f4', 'shape': (1,)}"), "lacks"),
        (with_header("{'descr': '<f4"), "damaged"),
        (with_header("{'descr': '<f4', 'fortran_order': False, 'shape': (-1,)}"), "shape"),
        (
            with_header(str({"descr": "<f4", "fortran_order": False, "shape": (2**32, 2**32)})),
            "larger",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(lexrow, data, cause):
    assert cause in lexrow.error("rows", stdin=data)


def test_options_for_text_are_refused(lexrow):
    assert "text tables" in lexrow.error("rows", "--header", 1, stdin=to_bytes(np.zeros(3)))
