"""The calls on tables of words, against Python's sorted, Counter and bisect."""

import bisect
import collections
import random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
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
        ranks, distinct = lexrow.rank(table, descending=descending)
        assert to_list(distinct) == [word for word, _ in tally]
        assert [tally[rank][0] for rank in ranks] == list(words)
        assert lexrow.argsort(table, descending=descending, top=7).tolist() == order[:7]
        assert to_list(lexrow.sort(table, descending=descending, top=7)) == expected[:7]
        ordered = lexrow.sort(table, descending=descending)
        merged = lexrow.merge(ordered, ordered[:0], ordered, descending=descending)
        assert to_list(merged) == [word for word, count in tally for _ in range(2 * count)]
        counts = collections.Counter(expected)
        starts = {word: place for place, word in reversed(list(enumerate(expected)))}
        places = lexrow.searchsorted(ordered, table, descending=descending)
        assert places.tolist() == [starts[word] for word in words]
        places = lexrow.searchsorted(
            table, table, "right", sorter=np.array(order, int), descending=descending
        )
        assert places.tolist() == [starts[word] + counts[word] for word in words]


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


def as_list(result):
    words = result.to_pylist() if hasattr(result, "to_pylist") else list(result)
    return [word if isinstance(word, str) else None for word in words]


WITH_NULLS = {
    "list": list,
    "objects": lambda words: np.array([np.nan if w is None else w for w in words], object),
    "StringDType": lambda words: np.array(words, np.dtypes.StringDType(na_object=None)),
    "StringDType with NaN": lambda words: np.array(
        [w or np.nan for w in words], np.dtypes.StringDType(na_object=np.nan)
    ),
    "Series": pd.Series,
    "Series of objects": lambda words: pd.Series(words, dtype=object),
    "Series of strings": lambda words: pd.Series(words, dtype="string[python]"),
    "values": lambda words: pd.Series(words).values,
    "pd.NA": lambda words: pd.array(words, "string").to_numpy(),
    "Index": pd.Index,
    "Categorical": pd.Categorical,
    "Polars": pl.Series,
    "Polars categorical": lambda words: pl.Series(words, dtype=pl.Categorical),
}


@pytest.mark.parametrize("make", WITH_NULLS.values(), ids=WITH_NULLS.keys())
def test_containers_with_missing_words(make):
    words = [None, "b", None, "a", "b"]
    check(make(words), words, as_list)


def test_collections_of_distinct_words():
    for words in {"b", "a"}, {"b": 1, "a": 2}.keys(), pd.Series(["b", "a", "b"]).unique():
        assert as_list(lexrow.sort(words)) == ["a", "b"]


@pytest.mark.parametrize("make", [list, pa.array, np.array, lambda w: np.array(w, "S")])
def test_natural_order(make):
    words, order = make(["file10", "file2", "file", "a1.10", "a1.9"]), [4, 3, 2, 1, 0]
    assert lexrow.argsort(words, natural=True).tolist() == order
    ordered = lexrow.sort(words, natural=True)
    assert lexrow.searchsorted(ordered, words, natural=True).tolist() == order
    merged = lexrow.merge(ordered[1::2], ordered[::2], natural=True)
    assert list(merged) == list(ordered)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("make", [list, pa.array, lambda words: np.array(words, "S")])
def test_queries_of_another_kind_and_width(make, side):
    words = [b"", b"ab", b"ab", b"abc", b"b"]
    queries = [b"", b"a", b"ab", b"abc", b"abcd", b"c"]
    expected = [getattr(bisect, f"bisect_{side}")(words, query) for query in queries]
    for wanted in queries, pa.array(queries), np.array(queries), [q.decode() for q in queries]:
        assert lexrow.searchsorted(make(words), wanted, side).tolist() == expected
    assert lexrow.searchsorted(make(words), "ab", side) == expected[2]
    assert lexrow.searchsorted(make(words), b"ab\0", side) == 3


def test_mistakes_in_search_and_merge():
    with pytest.raises(ValueError, match="side"):
        lexrow.searchsorted(["a"], ["a"], "middle")
    with pytest.raises(ValueError, match="sorter"):
        lexrow.searchsorted(["a"], ["a"], sorter=[0, 1])
    with pytest.raises(ValueError, match="sorted"):
        lexrow.merge(["b", "a"], ["c"])
    with pytest.raises(TypeError, match="types differ"):
        lexrow.merge(["a"], pa.array(["b"]))
    with pytest.raises(ValueError, match="top"):
        lexrow.sort(["a"], top=-1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a", b"b"], "item 1 is bytes"),
        ([None, b"a", "a"], "item 2 is str"),
        ("abc", "not str"),
        (5, "not int"),
        (np.zeros((2, 2), np.int8), "uint8, not int8.*argsort_rows"),
        (np.zeros((2, 2), "S1"), "uint8, not .S1"),
        ({"a": "b"}, "single str"),
    ],
)
def test_other_input_is_refused(words, message):
    with pytest.raises(TypeError, match=message):
        lexrow.argsort(words)


def test_every_missing_value_of_pandas_is_null():
    assert lexrow.argsort([pd.NaT, "b", pd.NA, "a"]).tolist() == [3, 1, 0, 2]


def test_odd_arguments_of_searchsorted():
    assert lexrow.searchsorted([], "a", sorter=[]) == 0
    assert lexrow.searchsorted(np.array([b"a", b"\xff"]), "\ud800") == 1
    with pytest.raises(TypeError, match="sorter must hold"):
        lexrow.searchsorted(["a"], "a", sorter=[0.0])


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("kind", [pa.string(), pa.string_view(), "dictionary"])
def test_the_top_of_large_chunks_keeps_ties_in_order(kind, descending):
    numbers = np.random.default_rng(3).integers(0, 5000, 140_000)
    words = pa.array(numbers, mask=numbers % 9 == 0).cast(pa.string())
    chunks = [words[:90_000], words[:0], words[90_000:90_007], words[90_007:]]
    table = pa.chunked_array(
        [
            chunk.dictionary_encode() if kind == "dictionary" else chunk.cast(kind)
            for chunk in chunks
        ]
    )
    for top in 0, 100:
        options = {"descending": descending, "top": top}
        expected = pc.array_sort_indices(words, "descending" if descending else "ascending")[:top]
        assert lexrow.argsort(table, **options).tolist() == expected.to_pylist()
        found = lexrow.sort(table, **options)
        assert found.to_pylist() == words.take(expected).to_pylist()
        assert found.type == lexrow.sort(table[:5]).type
