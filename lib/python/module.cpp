#include <exception>
#include <string>
#include <vector>

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <lexrow/lexrow.hpp>

#include "python/bindings.hpp"

namespace lexrow::python {
namespace {

using std::size_t;

PyObject* exception_type(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument:
    case ErrorCode::malformed_input:
      return PyExc_ValueError;
    case ErrorCode::index_too_small:
      return PyExc_OverflowError;
    case ErrorCode::out_of_memory:
      return PyExc_MemoryError;
    case ErrorCode::io_failure:
      return PyExc_OSError;
    default:
      return PyExc_RuntimeError;
  }
}

void translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    // A message may quote bytes of the input, which need not be UTF-8.
    PyErr_Format(exception_type(error.code()), "%s", error.what());
  }
}

/// The rows of a C-contiguous array that is not empty, valid while the array lives.
Matrix dense_matrix(nb::handle array, Type type) {
  Py_buffer buffer;
  if (PyObject_GetBuffer(array.ptr(), &buffer, PyBUF_ND) != 0) throw nb::python_error();
  const size_t size = buffer.len / buffer.itemsize;
  const size_t columns = buffer.shape[buffer.ndim - 1];
  const Matrix matrix{{buffer.buf, type, size}, size / columns, columns};
  PyBuffer_Release(&buffer);
  return matrix;
}

void bind_views(nb::module_& module) {
  nb::enum_<Memory>(module, "Memory").value("host", Memory::host).value("device", Memory::device);
  nb::enum_<Type>(module, "Type")
      .value("int8", Type::int8)
      .value("int16", Type::int16)
      .value("int32", Type::int32)
      .value("int64", Type::int64)
      .value("uint8", Type::uint8)
      .value("uint16", Type::uint16)
      .value("uint32", Type::uint32)
      .value("uint64", Type::uint64)
      .value("float16", Type::float16)
      .value("bfloat16", Type::bfloat16)
      .value("float32", Type::float32)
      .value("float64", Type::float64);
  nb::class_<Array>(module, "Array")
      .def("__init__", [](Array* self, Address data, Type type, size_t size) {
        new (self) Array(pointer(data), type, size);
      });
  nb::class_<Words>(module, "Words")
      .def("__init__",
           [](Words* self, Address bytes, size_t count, size_t width, size_t stride,
              Memory memory) { new (self) Words{pointer(bytes), count, width, stride, memory}; });
  nb::class_<Strings>(module, "Strings")
      .def("__init__", [](Strings* self, Address bytes, Array offsets, size_t count) {
        new (self) Strings{pointer(bytes), offsets, count};
      });
  nb::class_<Matrix>(module, "Matrix")
      .def(nb::init<Array, size_t, size_t, size_t, Memory>())
      .def_ro("values", &Matrix::values);
  module.def("dense_matrix", dense_matrix);
  nb::class_<Segments>(module, "Segments").def(nb::init<Array, Array, size_t, Memory>());
  nb::class_<RowOptions>(module, "RowOptions")
      .def(nb::init<bool, bool>())
      .def_rw("top", &RowOptions::top);
}

}  // namespace

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  // Contexts may outlive the module in daemon threads and in the children of a fork.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = LEXROW_VERSION;
  module.def("synchronize", &synchronize, WithoutGil());
  bind_context(module);
  bind_views(module);
  bind_columns(module);
  bind_dlpack(module);
  bind_lines(module);
  bind_kmers(module);
  bind_lists(module);
  bind_rows(module);
}

}  // namespace lexrow::python
