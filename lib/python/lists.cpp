// Lists of str or bytes. Their items lie all over the heap, so both loops prefetch.
#include <cstdint>
#include <cstring>
#include <string_view>

#include "python/bindings.hpp"

namespace lexrow::python {
namespace {

using std::size_t;

constexpr size_t prefetch_distance = 16;

std::string_view view_of(PyObject* bytes) {
  return {PyBytes_AS_STRING(bytes), static_cast<size_t>(PyBytes_GET_SIZE(bytes))};
}

/// UTF-8 orders as code points do, lone surrogates included. `owner` keeps an encoded copy alive.
std::string_view encode(PyObject* text, nb::object& owner) {
  if (PyUnicode_IS_COMPACT_ASCII(text)) {
    return {static_cast<const char*>(PyUnicode_DATA(text)),
            static_cast<size_t>(PyUnicode_GET_LENGTH(text))};
  }
  owner = nb::steal(PyUnicode_AsEncodedString(text, "utf-8", "surrogatepass"));
  if (!owner.is_valid()) throw nb::python_error();
  return view_of(owner.ptr());
}

/// Returns the items' bytes, perhaps with unused ones after them, and fills in Arrow's offsets.
nb::bytearray pack(const nb::list& list, const Vector<std::int64_t>& offsets) {
  nb::bytearray bytes;
  const size_t count = offsets.size() - 1;
  const bool text = !list.empty() && PyUnicode_Check(PyList_GET_ITEM(list.ptr(), 0));
  size_t end = offsets(0) = 0;
  for (size_t i = 0; i < count; ++i) {
    if (list.size() != count) throw nb::value_error("the list changed size during the call");
    if (i + prefetch_distance < count) {
      __builtin_prefetch(PyList_GET_ITEM(list.ptr(), i + prefetch_distance));
    }
    PyObject* item = PyList_GET_ITEM(list.ptr(), i);
    if (text ? !PyUnicode_Check(item) : !PyBytes_Check(item)) {
      PyErr_Format(PyExc_TypeError, "item %zu is %s, but the items must be all str or all bytes", i,
                   Py_TYPE(item)->tp_name);
      throw nb::python_error();
    }
    nb::object owner;
    const std::string_view word = text ? encode(item, owner) : view_of(item);
    if (end + word.size() > static_cast<size_t>(PyByteArray_GET_SIZE(bytes.ptr()))) {
      bytes.resize(2 * end + word.size());
    }
    std::memcpy(PyByteArray_AS_STRING(bytes.ptr()) + end, word.data(), word.size());
    offsets(i + 1) = end += word.size();
  }
  return bytes;
}

nb::object take(const nb::list& list, const Vector<const std::int64_t>& positions) {
  const size_t count = positions.size();
  nb::object taken = nb::steal(PyList_New(count));
  if (!taken.is_valid()) throw nb::python_error();
  PyObject** to = PySequence_Fast_ITEMS(taken.ptr());
  PyObject** from = PySequence_Fast_ITEMS(list.ptr());
  const size_t size = list.size();
  for (size_t i = 0; i < count; ++i) {
    if (static_cast<size_t>(positions(i)) >= size) {
      throw nb::value_error("the list changed size during the call");
    }
  }
  for (size_t i = 0; i < count; ++i) {
    if (i + 2 * prefetch_distance < count) {
      __builtin_prefetch(static_cast<void*>(from + positions(i + 2 * prefetch_distance)));
      __builtin_prefetch(from[positions(i + prefetch_distance)], 1);
    }
    to[i] = Py_NewRef(from[positions(i)]);
  }
  return taken;
}

}  // namespace

void bind_lists(nb::module_& module) {
  module.def("pack", pack);
  module.def("take", take);
}

}  // namespace lexrow::python
