// What the bindings of the k-mer counter and of stored tables share.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/kmers.hpp>

#include "python/bindings.hpp"

namespace lexrow::python {

using u8 = std::uint8_t;
using u64 = std::uint64_t;

/// The strings of Arrow's layout.
std::vector<std::string_view> views_of(const Vector<const u8>& bytes,
                                       const Vector<const std::int64_t>& offsets);

/// Paths come as bytes, which need not be UTF-8. These may be called without the GIL.
std::string path_of(const nb::bytes& path);
std::vector<std::string> paths_of(const std::vector<nb::bytes>& paths);

template <class Call>
auto without_gil(const Call& call) {
  const nb::gil_scoped_release meanwhile;
  return call();
}

/// For NumPy to view. The items hold only 64-bit numbers.
template <class Items>
nb::bytearray bytes_of(const Items& items) {
  return nb::bytearray(items.data(), items.size() * sizeof(*items.data()));
}

void append(nb::bytearray& bytes, std::span<const u64> numbers);

void bind_kmer_table(nb::module_& module);
void bind_screening(nb::module_& module);

}  // namespace lexrow::python
