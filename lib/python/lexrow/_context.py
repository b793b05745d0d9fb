"""Settings, and the native contexts that hold threads and scratch memory between calls."""

import functools
import itertools
import operator
import os
import sys
import threading
import warnings
import weakref
from collections.abc import Callable, Iterable
from typing import Any, Literal

from lexrow import _native

_PER_THREAD_STREAM = 2  # cudaStreamPerThread: one handle, but another stream in every thread.
_numbers = itertools.count()
by_number: "weakref.WeakValueDictionary[int, Context]" = weakref.WeakValueDictionary()


class Context:
    """Settings for calls, and the threads and scratch memory that they reuse.

    Any number of threads may share a context. It survives a fork, and pickles as its settings.

    Args:
        backend: Where arrays in host memory are sorted. Those on a GPU are sorted there.
        devices: The GPUs that sort host data; by default the current one.
        threads: For each call; by default every core that the process may use.
        memory_limit: The most scratch bytes of a call, on the host and on each GPU.
        temporary_directory: Where k-mers past the memory limit spill.
    """

    def __init__(
        self,
        *,
        backend: Literal["auto", "cpu", "cuda"] = "auto",
        devices: Iterable[int] = (),
        threads: int | None = None,
        memory_limit: int | None = None,
        temporary_directory: str | os.PathLike[str] | None = None,
    ) -> None:
        if backend not in _native.Backend.__members__:
            raise ValueError(f"backend must be 'auto', 'cpu' or 'cuda', not {backend!r}")
        for name, value in ("threads", threads), ("memory_limit", memory_limit):
            if value is not None and operator.index(value) < 1:
                raise ValueError(f"{name} must be at least 1, not {value}")
        self._backend = backend
        self._devices = tuple(map(operator.index, devices))
        self._threads = threads
        self._memory_limit = memory_limit
        self._temporary_directory = os.fspath(temporary_directory or "")
        self._idle: dict[tuple[int | None, ...], list[_native.Context]] = {}
        self._number = next(_numbers)
        by_number[self._number] = self

    def release_scratch(self) -> None:
        """Frees the memory and the threads that earlier calls left for reuse."""
        self._idle = {}

    def __reduce__(self) -> tuple[Callable[..., "Context"], tuple[Any, ...]]:
        settings = ("backend", "devices", "threads", "memory_limit", "temporary_directory")
        return _unpickle, tuple((name, getattr(self, f"_{name}")) for name in settings)

    def _borrow(self, device: int | None = None, stream: int = 0) -> "_Loan":
        # A native context serves one call at a time, and its scratch memory one stream. The child
        # of a fork cannot use its parent's GPU state. Each step on `_idle` is atomic, so there is
        # no lock for a fork to leave held.
        thread = threading.get_ident() if stream == _PER_THREAD_STREAM else None
        idle = self._idle.setdefault((os.getpid(), device, stream, thread), [])
        try:
            native = idle.pop()
        except IndexError:
            native = _native.Context(
                _native.Backend[self._backend],
                self._devices,
                stream,
                self._threads or 0,
                self._memory_limit or 0,
                self._temporary_directory,
                threading.main_thread().ident or 0,
            )
        return _Loan(native, idle)


class _Loan:
    """Gives a native context back after a `with`. A generator would outlast a small sort."""

    def __init__(self, native: _native.Context, idle: list[_native.Context]) -> None:
        self._native, self._idle = native, idle

    def __enter__(self) -> _native.Context:
        return self._native

    def __exit__(self, exception_type: object, *_: object) -> None:
        if exception_type is None:  # A traceback may hold on to a user of the context.
            self._idle.append(self._native)


def number_of(context: Context | None) -> int:
    """An operator of PyTorch takes no objects, so it finds its context in `by_number`."""
    return (default_context if context is None else context)._number


def warn(message: bytes) -> None:
    """Gives a warning of the library's, at the line that called the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message.decode(errors="replace"), stacklevel=level)


@functools.cache
def _unpickle(*settings: tuple[str, Any]) -> Context:
    """The tasks that a worker process receives share one context, and so reuse its memory."""
    return Context(**dict(settings))


default_context = Context()
"""Serves the calls that name no context. Assigning to this name does not change that."""
