"""PyTorch, CuPy and JAX arrays, against NumPy. Each new shape costs JAX a compilation.

A library that is not installed is skipped, and so is the GPU where there is none. With
LEXROW_REQUIRE_GPU set, the GPU tests of all three fail instead.
"""

import functools
import importlib.util
import os
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lexrow
from lexrow._view import View

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

RNG = np.random.default_rng(1)
MATRIX = RNG.integers(-99, 99, (300, 100)).astype(np.float32)
WORDS = RNG.choice([1, 128, 255], (500, 5)).astype(np.uint8)
DELAY_CYCLES = 200_000_000


class Library(NamedTuple):
    module: Any
    upload: Callable
    download: Callable
    address: Callable


def require(name, place):
    problem = None if importlib.util.find_spec(name) else f"{name} is not installed"
    if place == "gpu":
        try:
            lexrow.sort([b""], context=lexrow.Context(backend="cuda"))
        except RuntimeError as error:
            problem = str(error)
    if problem:
        required = place == "gpu" and os.environ.get("LEXROW_REQUIRE_GPU")
        (pytest.fail if required else pytest.skip)(problem)
    return importlib.import_module(name)


@functools.cache
def load(kind):
    name, place = kind.split("-")
    module = require(name, place)
    if name == "torch":
        upload = functools.partial(module.tensor, device="cuda" if place == "gpu" else "cpu")
        return Library(module, upload, lambda a: a.cpu().numpy(), lambda a: a.data_ptr())
    if name == "cupy":
        return Library(module, module.array, module.asnumpy, lambda a: a.data.ptr)
    upload = functools.partial(module.device_put, device=module.devices(place)[0])
    return Library(module, upload, np.asarray, lambda a: a.unsafe_buffer_pointer())


MUTABLE = ["torch-cpu", "torch-gpu", "cupy-gpu"]
JAX = ["jax-cpu", "jax-gpu"]


def check(library, result, like, expected):
    assert type(result) is type(like)
    assert result.device == like.device
    assert_array_equal(library.download(result), expected)


@pytest.mark.parametrize("kind", MUTABLE + JAX)
def test_rows_and_segments(kind):
    library = load(kind)
    array = library.upload(MATRIX)
    check(library, lexrow.sort_rows(array), array, np.sort(MATRIX))
    check(library, lexrow.argsort_rows(array), array, np.argsort(MATRIX, stable=True))
    check(library, lexrow.sort_rows(array, 0, top=7), array, np.sort(MATRIX, 0)[:7])
    check(library, array, array, MATRIX)

    row = library.upload(MATRIX[0])
    expected = np.concatenate([np.sort(MATRIX[0, :30]), np.sort(MATRIX[0, 30:])])
    for offsets in [0, 30, 100], library.upload(np.array([0, 30, 100], np.int32)):
        check(library, lexrow.sort_segments(row, offsets), row, expected)
    check(library, row, row, MATRIX[0])


@pytest.mark.parametrize("kind", MUTABLE + JAX)
def test_selection(kind):
    library = load(kind)
    array, expected = library.upload(MATRIX), np.sort(MATRIX)
    order = np.argsort(MATRIX, stable=True)
    check(library, lexrow.select_rows(array, [50, -1]), array, expected[:, [50, -1]])
    check(library, lexrow.select_rows(array, 3, 0), array, np.sort(MATRIX, 0)[3])
    best, values = lexrow.argsort_rows(array, top=4, return_values=True)
    check(library, best, array, order[:, :4])
    check(library, values, array, expected[:, :4])

    flat, offsets = library.upload(MATRIX.reshape(-1)), np.arange(0, MATRIX.size + 1, 100, np.int32)
    check(library, lexrow.argsort_segments(flat, offsets), array, order.reshape(-1))
    check(library, lexrow.argsort_segments(flat, offsets, top=4), array, order[:, :4])
    check(library, lexrow.sort_segments(flat, offsets, top=4), array, expected[:, :4])


@pytest.mark.parametrize("kind", MUTABLE + JAX)
def test_words(kind):
    library = load(kind)
    words = library.upload(WORDS)
    order = np.lexsort(WORDS.T[::-1])
    check(library, lexrow.argsort(words), words, order)
    check(library, lexrow.sort(words), words, WORDS[order])
    expected = np.unique(WORDS, axis=0, return_counts=True)
    for result, wanted in zip(lexrow.count_distinct(words), expected, strict=True):
        check(library, result, words, wanted)


@pytest.mark.parametrize("kind", MUTABLE)
def test_views_are_sorted_where_they_lie(kind):
    library = load(kind)
    parts = [np.s_[:], np.s_[5:, 3:50], np.s_[:, ::2], np.s_[:0]]
    for part in parts + [np.s_[::-1]] * (kind == "cupy-gpu"):
        array, expected = library.upload(MATRIX), MATRIX.copy()
        view = array[part]
        assert lexrow.sort_rows(view, out=view) is view
        expected[part].sort()
        check(library, array, array, expected)
    with pytest.raises(TypeError, match="like the input"):
        lexrow.sort_rows(array, out=MATRIX.copy())


@pytest.mark.parametrize("kind", MUTABLE + JAX)
def test_the_input_is_not_copied(kind, monkeypatch):
    library = load(kind)
    array, addresses = library.upload(MATRIX), []
    native_array = lexrow._native.Array
    monkeypatch.setattr(
        lexrow._native, "Array", lambda *a: addresses.append(a[0]) or native_array(*a)
    )
    result = lexrow.sort_rows(array)
    assert addresses == [library.address(array), library.address(result)]


@pytest.mark.parametrize("kind", ["torch-cpu", "torch-gpu"])
def test_torch_types(kind):
    library = load(kind)
    array = library.upload(MATRIX)
    for dtype in library.module.bfloat16, library.module.float16, library.module.int8:
        result = lexrow.sort_rows(array.to(dtype))
        assert result.dtype == dtype
        check(library, result.float(), array, np.sort(MATRIX))
    with pytest.raises((BufferError, RuntimeError), match="detach"):
        lexrow.sort_rows(array.requires_grad_())


@pytest.mark.parametrize("kind", ["torch-cpu", "torch-gpu"])
def test_torch_views_that_negate_their_memory(kind):
    library = load(kind)
    array = library.upload(MATRIX)
    negated = library.module.complex(array, array).conj().imag
    check(library, lexrow.sort_rows(negated), array, np.sort(-MATRIX))
    with pytest.raises(ValueError, match="negated"):
        lexrow.sort_rows(array, out=negated)


def test_autograd_notices_a_sort_in_place():
    library = load("torch-cpu")
    array, weights = library.upload(MATRIX), library.upload(MATRIX).requires_grad_()
    loss = (array * weights).sum()
    lexrow.sort_rows(array, out=array)
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()
    with library.module.inference_mode():
        array = library.upload(MATRIX)
        check(library, lexrow.sort_rows(array, out=array), array, np.sort(MATRIX))


@pytest.mark.parametrize("kind", ["torch-cpu", "torch-gpu"])
@pytest.mark.parametrize("dynamic", [False, True])
def test_torch_compile_traces_the_row_calls(kind, dynamic):
    library = load(kind)
    torch, context = library.module, lexrow.Context(threads=1)

    def calls(x, offsets):
        flat, out = x.reshape(-1), x.clone()
        lexrow.sort_rows(out, out=out, descending=True)
        return [
            out,
            lexrow.sort_rows(x + 1, 0, top=7, context=context) * 2,
            lexrow.sort_rows(x, None),
            lexrow.argsort_rows(x),
            *lexrow.argsort_rows(x, descending=True, top=500, return_values=True),
            lexrow.select_rows(x, [1, -1]),
            lexrow.select_rows(x, 3, 0),
            lexrow.sort_segments(flat, [0, 30, 100]),
            *lexrow.argsort_segments(flat, offsets, top=4, return_values=True),
        ]

    arguments = library.upload(MATRIX), library.upload([0, 2, 50])
    compiled = torch.compile(calls, fullgraph=True, dynamic=dynamic, backend="aot_eager")
    for traced, eager in zip(compiled(*arguments), calls(*arguments), strict=True):
        assert traced.equal(eager)
    torch.library.opcheck(
        torch.ops.lexrow.argsort_rows, (arguments[0], 0, False, False, 5, True, 0)
    )


@pytest.mark.parametrize("kind", MUTABLE + JAX)
def test_groups_members_and_an_index(kind):
    library = load(kind)
    values, queries = MATRIX[0].astype(np.int32), MATRIX[1].astype(np.int32)
    array, sought = library.upload(values), library.upload(queries)
    _, first = np.unique(values, return_index=True)
    check(library, lexrow.unique(array), array, np.unique(values))
    check(library, lexrow.unique(array, input_order=True), array, values[np.sort(first)])
    index = lexrow.Index(array)
    for wanted in sought, library.upload(MATRIX[1]), queries, queries.tolist():
        check(library, lexrow.isin(array, wanted), array, np.isin(values, queries))
        check(library, index.contains(wanted), array, np.isin(queries, values))
        check(library, index.searchsorted(wanted), array, np.searchsorted(np.sort(values), queries))
    assert int(values[0]) in index
    with pytest.raises(TypeError, match="not all the queries"):
        index.searchsorted(0.5)
    begins, ends = lexrow.Index(library.upload(WORDS)).prefix_range(library.upload(WORDS[:, :2]))
    check(library, ends - begins, array, (WORDS[:, None, :2] == WORDS[:, :2]).all(2).sum(1))


class OldProducer:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


@pytest.mark.parametrize("wrap", [np.asarray, OldProducer])
def test_both_versions_of_dlpack_are_read(wrap):
    array = MATRIX[5::2, ::-3]
    view = View.of_dlpack(wrap(array), None, lexrow._native.Memory.host)
    assert (view.address, view.type_name) == (array.ctypes.data, "float32")
    assert (tuple(view.shape), tuple(view.strides)) == (array.shape, array.strides)


# In the next two tests the input is written late, on a stream that the default one does not wait
# for. The second pass counts: the first allocates and loads kernels, which synchronises.


def test_torch_stream_order():
    library = load("torch-gpu")
    torch, values = library.module, library.upload(MATRIX)
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(2):
            array = torch.zeros_like(values)
            torch.cuda.synchronize()
            torch.cuda._sleep(DELAY_CYCLES)
            array.copy_(values)
            result = lexrow.sort_rows(array)
            array.zero_()
            check(library, result.clone(), values, np.sort(MATRIX))
            result.zero_()


def test_cupy_stream_order():
    library = load("cupy-gpu")
    cupy, values = library.module, library.upload(MATRIX)
    code = (
        'extern "C" __global__ void delay(long long n) { n += clock64(); while (clock64() < n); }'
    )
    delay = cupy.RawKernel(code, "delay")
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True):
        for _ in range(2):
            array = cupy.zeros_like(values)
            delay((1,), (1,), (np.int64(DELAY_CYCLES),))
            array[...] = values
            result = lexrow.sort_rows(array)
            array.fill(0)
            check(library, result.copy(), values, np.sort(MATRIX))
            result.fill(0)


@pytest.mark.parametrize("kind", JAX)
def test_jax_waits_for_pending_work(kind):
    library = load(kind)
    jax, values = library.module, library.upload(MATRIX)
    slow = jax.jit(lambda a: jax.lax.fori_loop(0, 3000, lambda _, b: b + 1, a))
    for _ in range(2):
        check(library, lexrow.sort_rows(slow(values)), values, np.sort(MATRIX) + 3000)
    with pytest.raises(TypeError, match="immutable"):
        lexrow.sort_rows(values, out=values)
    with pytest.raises(TypeError, match="outside jit"):
        jax.jit(lexrow.sort_rows)(values)


def test_host_arrays_through_the_gpu():
    require("numpy", "gpu")
    context = lexrow.Context(backend="cuda")
    assert_array_equal(lexrow.sort_rows(MATRIX, context=context), np.sort(MATRIX))
    words = [bytes(word[: i % 6]) for i, word in enumerate(WORDS)]
    assert lexrow.sort(words, context=context) == sorted(words)
    table = lexrow.count_kmers(sequences="ACGTACG", k=3, context=context)
    assert (table.decode().tolist(), table.counts.tolist()) == ([b"ACG", b"GTA"], [3, 2])


@pytest.mark.parametrize("kind", [*MUTABLE, *JAX])
def test_tables_of_arrays(kind):
    library = load(kind)
    columns = {"word": WORDS[:300, :1], "few": MATRIX[:, 0].astype(np.int32) % 3, "x": MATRIX[:, 1]}
    table = {name: library.upload(np.array(column)) for name, column in columns.items()}
    order = np.lexsort([columns["x"], -columns["few"], columns["word"][:, 0]])
    flags = {"by": list(table), "descending": [False, True, False]}
    check(library, lexrow.argsort_table(table, **flags), table["x"], order)
    result = lexrow.sort_table(table, **flags, top=20)
    merged = lexrow.merge(result, {name: column[:0] for name, column in result.items()}, **flags)
    for name, column in columns.items():
        check(library, result[name], table[name], column[order[:20]])
        check(library, merged[name], table[name], column[order[:20]])
    if kind.endswith("gpu"):
        with pytest.raises(ValueError, match="column 'host' is on the CPU"):
            lexrow.sort_table({**table, "host": columns["x"]}, "x")


@pytest.mark.parametrize("kind", [*MUTABLE, *JAX])
def test_rank_search_and_merge_of_words(kind):
    library = load(kind)
    words = library.upload(WORDS)
    distinct, inverse = np.unique(WORDS, axis=0, return_inverse=True)
    ranks, found = lexrow.rank(words)
    check(library, ranks, words, inverse.ravel())
    check(library, found, words, distinct)
    check(library, lexrow.searchsorted(found, words), words, inverse.ravel())
    check(library, lexrow.merge(found, found), words, distinct.repeat(2, axis=0))
