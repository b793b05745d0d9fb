// lexrow._native mirrors the C++ interface and trusts the addresses that it is given. The Python
// package around it knows the array libraries, and keeps their memory alive during a call.
#pragma once

#include <cstdint>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

namespace lexrow::python {

namespace nb = nanobind;

using Address = std::uintptr_t;

inline void* pointer(Address address) { return reinterpret_cast<void*>(address); }

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class T>
using Vector = nb::ndarray<T, nb::ndim<1>, nb::c_contig>;

/// `access` is PyBUF_READ or PyBUF_WRITE. Python must not keep it beyond the bytes.
nb::object memory_view(const char* data, std::size_t size, int access);

void bind_columns(nb::module_& module);
void bind_context(nb::module_& module);
void bind_dlpack(nb::module_& module);
void bind_lines(nb::module_& module);
void bind_kmers(nb::module_& module);
void bind_lists(nb::module_& module);
void bind_rows(nb::module_& module);

}  // namespace lexrow::python
