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
_HOST, _DEVICE = _native.Memory.host, _native.Memory.device
_NUMPY_TYPES = {np.dtype(kind.name): kind for kind in _native.Type if kind.name != "bfloat16"}


class Library:
    """NumPy, and the base of the others. An instance stands for one library on one device."""

    module: Any = np
    index_type: Any = np.int64
    flag_type: Any = np.bool_
    gpu: int | None = None
    stream = 0
    memory = _HOST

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

    def cast(self, array: Any, dtype: Any) -> Any:
        return array.astype(dtype)

    def is_dense(self, array: Any) -> bool:
        """Whether it is a plain array of numbers that lie back to back, and is not empty."""
        is_plain = type(array) is np.ndarray and array.dtype in _NUMPY_TYPES
        return bool(is_plain and array.flags.c_contiguous and array.size and array.ndim)

    def dense_matrix(self, array: Any) -> _native.Matrix:
        """The rows of such an array, at far less cost than through `view`."""
        return _native.dense_matrix(array, _NUMPY_TYPES[array.dtype])

    def view(self, array: Any) -> View:
        dtype = array.dtype
        layout = dtype.itemsize, array.shape, array.strides
        address = array.ctypes.data
        return View(array, address, _name_of(dtype), *layout, _HOST, dtype.isnative)

    def row_major_view(self, array: Any) -> View:
        """Of the array itself if the native module can use it as it lies, or else of a copy."""
        view = self.view(array)
        return view if view.row_stride() is not None else self.view(self.copy(array))

    def fill(
        self,
        context: Context | None,
        call: Callable[..., Any],
        arguments: Sequence[Any],
        count: int,
        *types: Any,
    ) -> list[Any]:
        """New arrays of `count` entries, which `call(native, *arguments, *arrays)` fills: one for
        each type, or one of indices. If it returns a number, they are cut to that many entries."""
        with self.on_device():
            arrays = [self.empty((count,), dtype) for dtype in types or [self.index_type]]
            views = list(map(self.view, arrays))
            with self.borrow(context) as native:
                filled = call(native, *arguments, *(view.array() for view in views))
            return arrays if filled is None else [array[:filled] for array in arrays]


class _Torch(Library):
    def __init__(self, array: Any) -> None:
        self.module = sys.modules["torch"]
        self.index_type, self.flag_type = self.module.int64, self.module.bool
        self._device = array.device
        if not array.is_cpu:
            self.gpu = self._device.index if array.is_cuda else _gpu_of(array)
            self.memory = _DEVICE
            # As Triton does. The public way builds a Stream, which takes as long as a small sort.
            self.stream = self.module._C._cuda_getCurrentRawStream(self.gpu)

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
        return self.module.empty(*shape, dtype=dtype, device=self._device)

    def copy(self, array: Any) -> Any:
        return array.clone(memory_format=self.module.contiguous_format)

    def cast(self, array: Any, dtype: Any) -> Any:
        return array.to(dtype)

    def is_dense(self, array: Any) -> bool:
        is_plain = type(array) is self.module.Tensor and not (array.requires_grad or array.is_neg())
        has_numbers = array.dtype in _torch_types() and array.numel() and array.ndim
        return bool(is_plain and has_numbers and array.is_contiguous())

    def dense_matrix(self, array: Any) -> _native.Matrix:
        size, columns = array.numel(), array.shape[-1]
        values = _native.Array(array.data_ptr(), _torch_types()[array.dtype], size)
        return _native.Matrix(values, size // columns, columns, columns, self.memory)

    def view(self, array: Any) -> View:
        return View.of_dlpack(array, None if self.gpu is None else _SAME_STREAM, self.memory)


class _CuPy(Library):
    def __init__(self, array: Any) -> None:
        self.module = sys.modules["cupy"]
        self.gpu, self.memory = array.device.id, _DEVICE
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
        self.memory = _HOST if self.gpu is None else _DEVICE
        (self._device,) = array.devices()

    @contextmanager
    def borrow(self, context: Context | None) -> Iterator[_native.Context]:
        with super().borrow(context) as native:
            yield native
            if self.gpu is not None:
                _native.synchronize(native, self.gpu)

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


def is_traced(array: object) -> bool:
    """Whether `torch.compile` is looking at a call on this array, rather than making it."""
    return is_instance(array, "torch", "Tensor") and sys.modules["torch"].compiler.is_compiling()


def exports_arrow(column: object) -> bool:
    return hasattr(column, "__arrow_c_array__") or hasattr(column, "__arrow_c_stream__")


def is_arrow_array(column: object) -> bool:
    return is_instance(column, "pyarrow", "Array") or is_instance(column, "pyarrow", "ChunkedArray")


def is_pandas_array(column: object) -> bool:
    return (
        is_instance(column, "pandas", "Series")
        or is_instance(column, "pandas", "Index")
        or is_instance(column, "pandas.api.extensions", "ExtensionArray")
    )


def _gpu_of(array: Any) -> int | None:
    kind, number = array.__dlpack_device__()
    if kind == _DLPACK_CPU:
        return None
    if kind != _DLPACK_CUDA:
        raise TypeError(f"expected the memory of the CPU or a CUDA GPU, not DLPack's kind {kind}")
    return int(number)


@functools.cache
def _torch_types() -> dict[Any, _native.Type]:
    return {getattr(sys.modules["torch"], kind.name, None): kind for kind in _native.Type}


@functools.cache
def _name_of(dtype: np.dtype[Any]) -> str:
    return dtype.name  # NumPy takes microseconds to work it out.
