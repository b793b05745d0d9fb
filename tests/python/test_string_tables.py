"""argsort, sort and count_distinct, against Python's sorted and Counter."""

import collections
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import lexrow

TEXT = ["a", "b", "\0", "\x7f", "é", "ż", "\uffff", "😀"]


def texts(count, seed=1):
    rng = random.Random(seed)
    return ["".join(rng.choices(TEXT, k=rng.choice([0, 1, 2, 3, 20]))) for _ in range(count)]


def binaries(count):
    return [text.encode()[::-1] for text in texts(count)]


def check(table, words, to_list):
    """`words` is the table as a list, with None for a null."""
    present = [i for i, word in enumerate(words) if word is not None]
    nulls = [i for i, word in enumerate(words) if word is None]
    for descending in False, True:
        order = sorted(present, key=words.__getitem__, reverse=descending) + nulls
        expected = [words[i] for i in order]
        assert lexrow.argsort(table, descending=descending).tolist() == order
        assert to_list(lexrow.sort(table, descending=descending)) == expected
        distinct, counts = lexrow.count_distinct(table, descending=descending)
        tally = list(collections.Counter(expected).items())
        assert list(zip(to_list(distinct), counts.tolist(), strict=True)) == tally


@pytest.mark.parametrize("count", [0, 1, 2, 3000])
@pytest.mark.parametrize("make", [texts, binaries])
def test_lists(make, count):
    words = make(count)
    check(words, words, list)
    check(tuple(words), words, list)


def test_lone_surrogates_order_as_in_python():
    words = ["\ue000", "\udc80", "\ud7ff", "😀", "\ud83d\ude00", ""]
    check(words, words, list)


def test_a_sorted_list_holds_the_same_objects():
    words = ["b" * 50, "a" * 50]
    assert lexrow.sort(words)[0] is words[1]


@pytest.mark.parametrize("part", [np.s_[:], np.s_[::3], np.s_[::-1], np.s_[:0], np.s_[5:6]])
@pytest.mark.parametrize("dtype", ["S", "S1", "U", "T", "O"])
def test_numpy_strings(dtype, part):
    words = np.array(binaries(500) if dtype[0] == "S" else texts(500), dtype)[part]
    check(words, words.tolist(), np.ndarray.tolist)
    assert lexrow.sort(words).dtype == words.dtype


@pytest.mark.parametrize("part", [np.s_[:], np.s_[:, 2:7], np.s_[::-2, ::2], np.s_[:0]])
@pytest.mark.parametrize("order", "CF")
def test_character_matrices(order, part):
    words = np.random.default_rng(1).choice([0, 1, 255], (400, 9)).astype(np.uint8, order)[part]
    words.flags.writeable = False
    check(words, list(map(bytes, words)), lambda result: list(map(bytes, result)))


ARROW_TYPES = [
    pa.string(),
    pa.large_string(),
    pa.string_view(),
    pa.binary(),
    pa.large_binary(),
    pa.binary_view(),
    pa.binary(3),
    pa.dictionary(pa.int32(), pa.string()),
]


@pytest.mark.parametrize("null_share", [0, 0.2, 1])
@pytest.mark.parametrize("kind", ARROW_TYPES, ids=str)
def test_arrow(kind, null_share):
    rng = random.Random(2)
    words = binaries(300) if "binary" in str(kind) else texts(300)
    if kind == pa.binary(3):
        words = [word.ljust(3)[:3] for word in words]
    whole = pa.array([None if rng.random() < null_share else word for word in words], kind)
    chunked = pa.chunked_array([whole[200:], whole[:0], whole[3:100]])
    for table in whole, whole[13:250], whole[:0], chunked, pa.chunked_array([], kind):
        check(table, table.to_pylist(), lambda result: result.to_pylist())
        result = lexrow.sort(table)
        assert isinstance(result, pa.ChunkedArray) == isinstance(table, pa.ChunkedArray)
        assert result.type == kind or "view" in str(kind) or pa.types.is_dictionary(kind)


def test_arrow_strings_are_gathered_by_several_threads():
    words = [str(i * 7919 % 100_003) for i in range(100_000)]
    result = lexrow.sort(pa.array([None, *words]), context=lexrow.Context(threads=3))
    result.validate(full=True)
    assert result.to_pylist() == [*sorted(words), None]


def test_arrow_binaries_of_no_width():
    words = [b"", None, b""]
    check(pa.array(words, pa.binary(0)), words, pa.Array.to_pylist)


def test_arrow_nulls_may_cover_bytes():
    buffers = [b"\x05", np.array([0, 1, 4, 5], np.int32), b"b\xff\xff\xffa"]
    words = pa.Array.from_buffers(pa.string(), 3, list(map(pa.py_buffer, buffers)))
    check(words, ["b", None, "a"], pa.Array.to_pylist)
    lexrow.sort(words).validate(full=True)


def test_arrow_dictionaries_may_hold_nulls_and_differ_by_chunk():
    first = pa.DictionaryArray.from_arrays([0, 1, None], ["b", None])
    second = pa.DictionaryArray.from_arrays([1, 0], ["b", "a"])
    words = ["b", None, None, "a", "b"]
    check(pa.chunked_array([first, second]), words, pa.ChunkedArray.to_pylist)


def test_arrow_extension_types_sort_as_their_storage():
    words = [b"b" * 16, None, b"a" * 16]
    check(pa.array(words, pa.binary(16)).cast(pa.uuid()), words, pa.Array.to_pylist)


def test_anything_that_exports_arrow():
    check(pd.Series(["b", None, "a", "b"]), ["b", None, "a", "b"], pa.ChunkedArray.to_pylist)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a", b"b"], "item 1 is bytes"),
        ([b"a", None], "item 1 is NoneType"),
        ([1], "item 0 is int"),
        ("abc", "not str"),
        (np.arange(3), "1D array of int64"),
        (np.zeros((2, 2), np.int8), "uint8, not int8"),
        (np.zeros((2, 2), "S1"), "uint8, not bytes"),
        (np.ma.array([b"a"]), "mask"),
        (pa.array([1]), "not int64"),
    ],
)
def test_other_input_is_refused(words, message):
    with pytest.raises(TypeError, match=message):
        lexrow.argsort(words)
