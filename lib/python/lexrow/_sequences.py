"""Feeds a k-mer counter from files and from sequences in memory."""

import contextlib
import io
import itertools
import os
import queue
import threading
import time
from collections.abc import Iterable, Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from lexrow import _native
from lexrow._keys import pack
from lexrow._libraries import is_instance

Path = str | os.PathLike[str]
File = Path | IO[Any]

_CHUNK_BYTES_PER_THREAD = 1 << 20
_SEQUENCES_PER_BATCH = 1 << 12
_SECONDS_TO_STOP = 0.5
_COMPRESSED = ".gz", ".bgz", ".zst", ".xz", ".bz2"


def list_files(files: File | Iterable[File]) -> list[Any]:
    """Paths as str, and open files as they are."""
    if isinstance(files, str | bytes | os.PathLike) or hasattr(files, "read"):
        listed: Iterable[Any] = [files]
    else:
        listed = files.to_pylist() if hasattr(files, "to_pylist") else files
    return [file if hasattr(file, "read") else os.fsdecode(file) for file in listed]


def expected_bases(files: list[Any]) -> int:
    # Half of FASTQ is bases, and compression shrinks it to about a quarter.
    paths = (file for file in files if isinstance(file, str))
    return sum(os.path.getsize(p) * (4 if p.endswith(_COMPRESSED) else 1) // 2 for p in paths)


def add_sequences(counter: _native.Counter, sequences: Any) -> None:
    """Missing sequences hold no k-mers."""
    if is_instance(sequences, "pandas", "Series"):
        sequences = sequences.dropna()
    elif hasattr(sequences, "to_pylist"):
        batches = range(0, len(sequences), _SEQUENCES_PER_BATCH)
        parts = [sequences[start : start + _SEQUENCES_PER_BATCH] for start in batches]
        sequences = itertools.chain.from_iterable(part.to_pylist() for part in parts)
    remaining = (sequence for sequence in sequences if sequence is not None)
    while batch := list(itertools.islice(remaining, _SEQUENCES_PER_BATCH)):
        counter.add(*pack(batch))


def add_files(counter: _native.Counter, files: list[Any], threads: int) -> list[str]:
    """Returns warnings of files that hold protein or no record.

    Paths are read side by side, since decompression takes one thread each. A read may stall for
    ever, so their threads are daemons, which an interrupt leaves behind.
    """
    share = max(1, threads // max(1, len(files)))
    paths = [file for file in files if isinstance(file, str)]
    waiting = iter(paths)
    outcomes: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()
    stopped = threading.Event()
    doubts = []

    def add(file: Any, name: str) -> None:
        reader = _native.Reader(counter, name, share)
        for chunk in read_chunks(file, name, share * _CHUNK_BYTES_PER_THREAD):
            if stopped.is_set():
                return
            reader.read(chunk)
        if doubt := reader.finish():
            doubts.append(name + doubt)

    def work() -> None:
        try:
            for path in itertools.takewhile(lambda _: not stopped.is_set(), waiting):
                with open(path, "rb", buffering=0) as file:
                    add(file, repr(path))
            outcomes.put(None)
        except BaseException as error:
            outcomes.put(error)

    workers = [threading.Thread(target=work, daemon=True) for _ in paths[:threads]]
    try:
        for worker in workers:
            worker.start()
        for file in files:
            if not isinstance(file, str):
                add(file, repr(getattr(file, "name", file)))
        for _ in workers:
            if error := outcomes.get():
                raise error
        return doubts
    finally:
        stopped.set()
        deadline = time.monotonic() + _SECONDS_TO_STOP
        for worker in filter(threading.Thread.is_alive, workers):
            worker.join(max(0, deadline - time.monotonic()))


class _Content(io.RawIOBase):
    """The bytes of any open file. It has no name and no short reads, so xopen always finds the
    compression from the first bytes."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self._held = b""
        self.failure: Exception | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        room = memoryview(buffer).cast("B")
        done = 0
        try:
            while done < len(room) and (length := self._read_some(room[done:])):
                done += length
        except Exception as error:
            self.failure = error
            raise
        return done

    def _read_some(self, room: memoryview) -> int:
        if hasattr(self._file, "readinto"):
            return int(self._file.readinto(room))
        data = self._held or self._file.read(len(room))
        data = data.encode(errors="surrogateescape") if isinstance(data, str) else data
        length = min(len(data), len(room))
        room[:length], self._held = data[:length], data[length:]
        return length


def read_chunks(file: Any, name: str, size: int) -> Iterator[NDArray[np.uint8]]:
    """Each chunk is valid until the next one is read."""
    from xopen import xopen

    chunk = np.empty(size, np.uint8)
    content = _Content(file)
    with contextlib.closing(xopen(io.BufferedReader(content), "rb", threads=0)) as stream:
        try:
            while length := stream.readinto(chunk):  # type: ignore[attr-defined]
                yield chunk[:length]
        except Exception as error:  # Each codec has exceptions of its own.
            if error is content.failure or isinstance(error, MemoryError):
                raise
            raise ValueError(f"{name}: damaged compressed data: {error}") from error
