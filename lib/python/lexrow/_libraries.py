"""What differs between NumPy, PyTorch, CuPy and JAX: allocation, export and stream order.

Results are allocated by the input's own library. PyTorch and CuPy arrays are sorted on that
library's current stream, like one of its own operations, so neither side has to wait and memory
that is freed right after a call is not reused too early. JAX does not expose its stream, so there
a call waits for its inputs, and then for its own work.
"""

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import numpy as np

from lexrow import _native
from lexrow._context import Context, default_context
from lexrow._view import View

_SAME_STREAM = -1  # Tells __dlpack__ that the consumer needs no synchronisation.
_DLPACK_CPU, _DLPACK_CUDA = 1, 2


class Library:
    """NumPy, and the base of the others. An instance stands for one library on one device."""

    module: Any = np
    index_type: Any = np.int64
    gpu: int | None = None
    stream = 0

    @property
    def memory(self) -> _native.Memory:
        return _native.Memory.host if self.gpu is None else _native.Memory.device

    @property
    def block_size(self) -> int:
        """The values to copy at a time where strides keep an array from being sorted as it lies."""
        return 1 << 20 if self.gpu is None else 1 << 26

    @property
    def place(self) -> str:
        """Arrays can be used in one call if this is the same. Each library has its own stream."""
        return "the CPU" if self.gpu is None else f"GPU {self.gpu} in {self.module.__name__}"

    def on_device(self) -> AbstractContextManager[object]:
        return nullcontext()

    def borrow(self, context: Context | None) -> AbstractContextManager[_native.Context]:
        return (context or default_context)._borrow(self.gpu, self.stream)

    def convert(self, array: Any) -> Any:
        if isinstance(array, np.ma.MaskedArray):
            raise TypeError("a masked array would lose its mask: fill it first")
        return np.asarray(array)

    def claim_output(self, out: Any) -> None:
        if not isinstance(out, np.ndarray) or isinstance(out, np.ma.MaskedArray):
            raise TypeError(f"out must be a NumPy array like the input, not {type(out).__name__}")
        if not out.flags.writeable:
            raise ValueError("out is read-only")

    def empty(self, shape: Sequence[int], dtype: Any) -> Any:
        return self.module.empty(shape, dtype)

    def copy(self, array: Any) -> Any:
        """A new row-major array."""
        return array.astype(array.dtype.newbyteorder("="), order="C")

    def view(self, array: Any) -> View:
        dtype = array.dtype
        layout = dtype.itemsize, array.shape, array.strides
        address = array.ctypes.data
        return View(array, address, _name_of(dtype), *layout, _native.Memory.host, dtype.isnative)

    def row_major_view(self, array: Any) -> View:
        """Of the array itself if the native module can use it as it lies, or else of a copy."""
        view = self.view(array)
        return view if view.row_stride() is not None else self.view(self.copy(array))

    def empty_positions(self, count: int) -> tuple[Any, View]:
        positions = self.empty((count,), self.index_type)
        return positions, self.view(positions)

    def positions(
        self,
        count: int,
        context: Context | None,
        fill: Callable[[_native.Context, _native.Array], None],
    ) -> Any:
        """A new array of positions, which a native call fills."""
        with self.on_device():
            positions, view = self.empty_positions(count)
            with self.borrow(context) as native:
                fill(native, view.array())
        return positions


class _Torch(Library):
    def __init__(self, array: Any) -> None:
        self.module = sys.modules["torch"]
        self.index_type = self.module.int64
        self._device = array.device
        if array.device.type != "cpu":
            self.gpu = _gpu_of(array)
            self.stream = self.module.cuda.current_stream(array.device).cuda_stream

    def on_device(self) -> AbstractContextManager[object]:
        return nullcontext() if self.gpu is None else self.module.cuda.device(self._device)

    def convert(self, array: Any) -> Any:
        # DLPack cannot say that a view, such as `x.conj().imag`, negates its memory.
        return self.module.as_tensor(array, device=self._device).resolve_neg()

    def claim_output(self, out: Any) -> None:
        if not isinstance(out, self.module.Tensor) or out.device != self._device:
            raise TypeError(f"out must be a tensor on {self._device}, like the input")
        if out.is_neg():
            raise ValueError("out is a negated view of its memory")
        if not out.is_inference():  # So that autograd notices if it had saved the old values.
            self.module.autograd.graph.increment_version(out)

    def empty(self, shape: Sequence[int], dtype: Any) -> Any:
        return self.module.empty(shape, dtype=dtype, device=self._device)

    def copy(self, array: Any) -> Any:
        return array.clone(memory_format=self.module.contiguous_format)

    def view(self, array: Any) -> View:
        return View.of_dlpack(array, None if self.gpu is None else _SAME_STREAM, self.memory)


class _CuPy(Library):
    def __init__(self, array: Any) -> None:
        self.module = sys.modules["cupy"]
        self.gpu = array.device.id
        with self.on_device():
            self.stream = self.module.cuda.get_current_stream().ptr

    def on_device(self) -> AbstractContextManager[object]:
        device: AbstractContextManager[object] = self.module.cuda.Device(self.gpu)
        return device

    def convert(self, array: Any) -> Any:
        return self.module.asarray(array)

    def claim_output(self, out: Any) -> None:
        if not isinstance(out, self.module.ndarray) or out.device.id != self.gpu:
            raise TypeError(f"out must be a CuPy array on GPU {self.gpu}, like the input")

    def copy(self, array: Any) -> Any:
        return array.copy(order="C")

    def view(self, array: Any) -> View:
        return View.of_dlpack(array, _SAME_STREAM, self.memory)


class _Jax(Library):
    """Arrays are immutable, so only new ones are written, before anything else has seen them."""

    block_size = sys.maxsize  # A slice is a copy.

    def __init__(self, array: Any) -> None:
        self._jax = sys.modules["jax"]
        if isinstance(array, self._jax.core.Tracer):
            raise TypeError("lexrow cannot be traced: call it outside jit, grad and vmap")
        self.module = self._jax.numpy
        self.index_type = self._jax.dtypes.canonicalize_dtype(np.int64)
        self.gpu = _gpu_of(array)
        (self._device,) = array.devices()

    @contextmanager
    def borrow(self, context: Context | None) -> Iterator[_native.Context]:
        with super().borrow(context) as native:
            yield native
            if self.gpu is not None:
                _native.wait_for_default_stream(self.gpu)

    def convert(self, array: Any) -> Any:
        return self._jax.device_put(self.module.asarray(array), self._device)

    def claim_output(self, out: Any) -> None:
        raise TypeError("JAX arrays are immutable, so there is no out")

    def empty(self, shape: Sequence[int], dtype: Any) -> Any:
        return self.module.zeros(shape, dtype, device=self._device)

    def copy(self, array: Any) -> Any:
        return self.module.array(array, copy=True)

    def view(self, array: Any) -> View:
        return View.of_dlpack(array.block_until_ready(), None, self.memory)


NUMPY = Library()
_OTHERS = (("torch", "Tensor", _Torch), ("cupy", "ndarray", _CuPy), ("jax", "Array", _Jax))


def library_of(array: object) -> Library:
    """Whatever belongs to none of the others is left to NumPy."""
    library = other_library(array)
    return NUMPY if library is None else library(array)


def other_library(array: object) -> Callable[[Any], Library] | None:
    if not isinstance(array, np.ndarray):
        for module, name, library in _OTHERS:
            if is_instance(array, module, name):
                return library
    return None


def is_instance(value: object, module: str, name: str) -> bool:
    """Imports nothing: there can be no instance of a class that was never loaded."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _gpu_of(array: Any) -> int | None:
    kind, number = array.__dlpack_device__()
    if kind == _DLPACK_CPU:
        return None
    if kind != _DLPACK_CUDA:
        raise TypeError(f"expected the memory of the CPU or a CUDA GPU, not DLPack's kind {kind}")
    return int(number)


@functools.cache
def _name_of(dtype: np.dtype[Any]) -> str:
    return dtype.name  # NumPy takes microseconds to work it out.
