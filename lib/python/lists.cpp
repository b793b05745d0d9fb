// Lists of str or bytes. Their items lie all over the heap, so both loops prefetch.
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "python/bindings.hpp"

namespace lexrow::python {
namespace {

using std::size_t;

constexpr size_t prefetch_distance = 16;
constexpr size_t items_between_signals = 1 << 20;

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

[[noreturn]] void refuse(PyObject* item, size_t position) {
  PyErr_Format(PyExc_TypeError, "item %zu is %s, but the items must be all str or all bytes",
               position, Py_TYPE(item)->tp_name);
  throw nb::python_error();
}

/// None, or what pandas and NumPy put in its place.
bool is_missing(PyObject* item) {
  if (PyFloat_Check(item)) return std::isnan(PyFloat_AS_DOUBLE(item));
  const std::string_view type = Py_TYPE(item)->tp_name;
  return item == Py_None || type.ends_with("NAType") || type.ends_with("NaTType");
}

/// Returns the items' bytes, perhaps with unused ones after them, and Arrow's validity bitmap,
/// which is empty if no item is missing. Fills in Arrow's offsets.
nb::tuple pack(const nb::list& list, const Vector<std::int64_t>& offsets) {
  nb::bytearray bytes;
  std::vector<unsigned char> validity;
  const size_t count = offsets.size() - 1;
  size_t first = 0;
  while (first < list.size() && is_missing(PyList_GET_ITEM(list.ptr(), first))) ++first;
  const bool text = first < list.size() && PyUnicode_Check(PyList_GET_ITEM(list.ptr(), first));
  size_t end = offsets(0) = 0;
  for (size_t i = 0; i < count; ++i) {
    if (i % items_between_signals == 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
    if (list.size() != count) throw nb::value_error("the list changed size during the call");
    if (i + prefetch_distance < count) {
      __builtin_prefetch(PyList_GET_ITEM(list.ptr(), i + prefetch_distance));
    }
    PyObject* item = PyList_GET_ITEM(list.ptr(), i);
    if (text ? !PyUnicode_Check(item) : !PyBytes_Check(item)) {
      if (!is_missing(item)) refuse(item, i);
      validity.resize((count + 7) / 8, 0xFF);
      validity[i / 8] ^= 1 << i % 8;
      offsets(i + 1) = end;
      continue;
    }
    nb::object owner;
    const std::string_view word = text ? encode(item, owner) : view_of(item);
    if (end + word.size() > static_cast<size_t>(PyByteArray_GET_SIZE(bytes.ptr()))) {
      bytes.resize(2 * end + word.size());
    }
    std::memcpy(PyByteArray_AS_STRING(bytes.ptr()) + end, word.data(), word.size());
    offsets(i + 1) = end += word.size();
  }
  return nb::make_tuple(bytes, nb::bytes(validity.data(), validity.size()));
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
