"""Paths and open files, as the library takes them."""

import os
import stat
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import IO, Any, TypeVar

from lexrow import _native

Path = str | os.PathLike[str]
File = Path | IO[Any]
_T = TypeVar("_T")

_SECONDS_TO_STOP = 0.5


def list_files(files: File | Iterable[File]) -> list[Any]:
    """Paths as str, and open files as they are."""
    if isinstance(files, str | bytes | os.PathLike) or hasattr(files, "read"):
        listed: Iterable[Any] = [files]
    else:
        listed = files.to_pylist() if hasattr(files, "to_pylist") else files
    return [file if hasattr(file, "read") else os.fsdecode(file) for file in listed]


def native_path(path: Path) -> bytes:
    """The library would read "-" as a standard stream."""
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError("the path holds a NUL")
    return b"./-" if name == b"-" else name


def open_output(
    native: _native.Context,
    path: Path,
    content: _native.Content,
    inputs: Iterable[Path] | None = None,
) -> _native.OutputFile:
    """It refuses to replace a file of another kind, or one of the inputs."""
    paths = None if inputs is None else list(map(native_path, inputs))
    return _native.OutputFile(native, native_path(path), content, paths)


def reading(native: _native.Context, paths: Iterable[Path], call: Callable[[], _T]) -> _T:
    """Makes a call that reads the paths, so that Ctrl-C ends it.

    A pipe may stall for ever, and is read by a daemon thread, which an interrupt leaves behind.
    """
    modes = [os.stat(path).st_mode for path in paths]
    if all(map(stat.S_ISREG, modes)):
        return call()
    outcome: Future[_T] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    try:
        return outcome.result()
    except BaseException:
        native.cancel()
        worker.join(_SECONDS_TO_STOP)
        raise


def reader_of(file: Any) -> Callable[[memoryview], int]:
    """Returns a `readinto` for any open file, even one of text."""
    held = memoryview(b"")

    def read_into(room: memoryview) -> int:
        nonlocal held
        if not held:
            data = file.read(len(room))
            held = memoryview(
                data.encode(errors="surrogateescape") if isinstance(data, str) else data
            )
        size = min(len(held), len(room))
        room[:size], held = held[:size], held[size:]
        return size

    return read_into
