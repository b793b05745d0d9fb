import enum
from typing import Any

from numpy.typing import NDArray

version: str

class Backend(enum.Enum):
    auto = 0
    cpu = 1
    cuda = 2

class Codec(enum.Enum):
    gzip = 1
    zstd = 2
    xz = 3
    bzip2 = 4

class Memory(enum.Enum):
    host = 0
    device = 1

class Type(enum.Enum):
    int8 = 0
    int16 = 1
    int32 = 2
    int64 = 3
    uint8 = 4
    uint16 = 5
    uint32 = 6
    uint64 = 7
    float16 = 8
    bfloat16 = 9
    float32 = 10
    float64 = 11

class Context:
    def __init__(
        self,
        backend: Backend,
        devices: tuple[int, ...],
        stream: int,
        threads: int,
        memory_limit: int,
        temporary_directory: str,
        main_thread: int,
        /,
    ) -> None: ...
    def cancel(self) -> None: ...

class Array:
    def __init__(self, address: int, type: Type, size: int, /) -> None: ...

class Words:
    def __init__(
        self, address: int, count: int, width: int, stride: int, memory: Memory, /
    ) -> None: ...

class Strings:
    def __init__(self, address: int, offsets: Array, count: int, /) -> None: ...

class Numbers:
    def __init__(self, values: Array, count: int, memory: Memory, /) -> None: ...

class Arrow:
    def __init__(self, schema_capsule: object, array_capsule: object, /) -> None: ...

class Column:
    def __init__(
        self,
        values: Numbers | Words | Strings | Arrow,
        codes: Numbers | None,
        validity_address: int,
        validity_offset: int,
        descending: bool,
        nulls_first: bool,
        nan_first: bool,
        natural: bool,
        fold_case: bool,
        /,
    ) -> None: ...

class Index:
    def __init__(self, context: Context, table: list[Column], order: Array, /) -> None: ...
    def search(
        self, context: Context, queries: list[Column], right: bool, places: Array, /
    ) -> None: ...
    def contains(self, context: Context, queries: list[Column], found: Array, /) -> None: ...
    def prefix_range(
        self, context: Context, prefixes: Column, begins: Array, ends: Array, /
    ) -> None: ...
    def find_word(self, word: bytes, /) -> tuple[int, int]: ...
    def find_prefix(self, prefix: bytes, /) -> tuple[int, int]: ...

class Matrix:
    values: Array
    def __init__(
        self, values: Array, rows: int, columns: int, stride: int, memory: Memory, /
    ) -> None: ...

class Segments:
    def __init__(self, values: Array, offsets: Array, count: int, memory: Memory, /) -> None: ...

class RowOptions:
    top: int
    def __init__(self, descending: bool, nan_first: bool, /) -> None: ...

class SetOperation(enum.Enum):
    intersect = 0
    unite = 1
    subtract = 2

class CountRule(enum.Enum):
    min = 1
    max = 2
    sum = 3
    first = 4
    difference = 5
    tables = 6

class KmerFile:
    k: int
    knows_strands: bool
    knows_compression: bool
    compressed_homopolymers: bool
    canonical: bool
    size: int
    @staticmethod
    def open(
        context: Context, path: bytes, canonical: bool | None, k: int, compressed: bool | None, /
    ) -> KmerFile: ...
    @staticmethod
    def collect(
        context: Context, k: int, canonical: bool, compressed: bool, parts: Any, /
    ) -> KmerFile: ...
    @staticmethod
    def combine(
        context: Context, files: list[KmerFile], operation: SetOperation, counts: CountRule, /
    ) -> KmerFile: ...
    def read(
        self, context: Context, first: int, kmers: NDArray[Any], counts: NDArray[Any], /
    ) -> None: ...
    def within(self, context: Context, least: int, most: int, /) -> KmerFile: ...
    def counts_along(self, context: Context, sequence: bytes, /) -> bytearray: ...
    def spectrum(self, context: Context, /) -> bytearray: ...
    def lookup(
        self, context: Context, data: NDArray[Any], offsets: NDArray[Any], counts: NDArray[Any], /
    ) -> None: ...

class Content(enum.Enum):
    kmer_table = 1
    sequences = 2

class OutputFile:
    def __init__(
        self, context: Context, path: bytes, content: Content, inputs: list[bytes] | None, /
    ) -> None: ...
    def close(self) -> None: ...
    def commit(self) -> None: ...

class SequenceOptions:
    def __init__(self, min_quality: int, phred_offset: int, /) -> None: ...

class Counter:
    def __init__(
        self,
        context: Context,
        k: int,
        canonical: bool,
        least: int,
        most: int,
        bases: int,
        compress: bool,
        /,
    ) -> None: ...
    def add(self, data: NDArray[Any], offsets: NDArray[Any], /) -> None: ...
    def add_files(
        self, context: Context, paths: list[bytes], options: SequenceOptions, /
    ) -> None: ...
    def add_stream(
        self, context: Context, name: str, read_into: Any, options: SequenceOptions, /
    ) -> None: ...
    def finish(self) -> tuple[bytearray, bytearray, bytearray]: ...

def sort(context: Context, words: Words, sorted_address: int, descending: bool, /) -> None: ...
def sort_rows(
    context: Context, matrix: Matrix, order: Array | None, out: Matrix | None, flags: RowOptions, /
) -> None: ...
def sort_segments(
    context: Context, rows: Segments, order: Array | None, out: Array | None, flags: RowOptions, /
) -> None: ...
def select_rows(
    context: Context, matrix: Matrix, ranks: list[int], selected: Matrix, options: RowOptions, /
) -> None: ...
def dense_matrix(array: NDArray[Any], type: Type, /) -> Matrix: ...
def estimate_bases(paths: list[bytes], /) -> int: ...
def save_kmers(context: Context, table: KmerFile | Counter, output: OutputFile, /) -> bytearray: ...
def usable_cores() -> int: ...
def kmer_hits(
    context: Context, tables: list[KmerFile], path: bytes, medians: bool, missing: bool, /
) -> list[Any]: ...
def assess_assembly(
    context: Context, reads: KmerFile, path: bytes, reliable_from: int, contigs: bool, /
) -> tuple[tuple[int, int, float, int, int, int, float], bytearray, list[Any]]: ...
def consensus_quality(k: int, kmers: int, missing: int, /) -> float: ...
def compare_kmers(context: Context, tables: list[KmerFile], /) -> bytearray: ...
def read_kmer_matrix(
    context: Context, tables: list[KmerFile], fewest: int, most: int, /
) -> tuple[bytearray, bytearray]: ...
def filter_sequences(
    context: Context,
    table: KmerFile,
    paths: list[bytes],
    output: OutputFile,
    mates: OutputFile | None,
    min_hits: int,
    min_share: float,
    invert: bool,
    /,
) -> tuple[int, int]: ...
def decode_kmers(packed: NDArray[Any], letters: NDArray[Any], /) -> None: ...
def argsort(context: Context, table: list[Column], order: Array, /) -> None: ...
def rank(context: Context, table: list[Column], ranks: Array, first: Array, /) -> int: ...
def count_distinct(
    context: Context, table: list[Column], first: Array, counts: Array, /
) -> int: ...
def unique(context: Context, table: list[Column], input_order: bool, first: Array, /) -> int: ...
def is_sorted(context: Context, table: list[Column], order: Array | None, /) -> bool: ...
def contains(
    context: Context, table: list[Column], queries: list[Column], found: Array, /
) -> None: ...
def search(
    context: Context,
    table: list[Column],
    order: Array | None,
    queries: list[Column],
    right: bool,
    places: Array,
    /,
) -> None: ...
def merge(context: Context, tables: list[list[Column]], order: Array, /) -> None: ...
def gather_words(context: Context, words: Words, positions: Array, address: int, /) -> None: ...
def gather_strings(
    context: Context,
    strings: Strings,
    positions: Array,
    address: int,
    capacity: int,
    offsets: Array,
    /,
) -> int: ...
def sort_file(
    context: Context, inputs: list[bytes], output: bytes, options: dict[str, Any], /
) -> None: ...
def pack(items: list[Any], offsets: NDArray[Any], /) -> tuple[bytearray, bytes]: ...
def take(items: list[Any], positions: NDArray[Any], /) -> list[Any]: ...
def read_dlpack(capsule: object, /) -> tuple[int, int, int, list[int], list[int]]: ...
def synchronize(context: Context, device: int, /) -> None: ...
