// What the bindings of the k-mer counter and of stored tables share.
#pragma once

#include <string_view>
#include <vector>

#include <lexrow/kmers.hpp>

#include "base/basics.hpp"
#include "python/bindings.hpp"

namespace lexrow::python {

/// The strings of Arrow's layout.
std::vector<std::string_view> views_of(const Vector<const u8>& bytes,
                                       const Vector<const std::int64_t>& offsets);

/// Pairs of 64-bit integers.
nb::bytearray spectrum_of(const KmerSummary& summary);

void bind_kmer_table(nb::module_& module);

}  // namespace lexrow::python
