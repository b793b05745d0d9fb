#pragma once

#include <memory>

#include "core/kmer_table_builder.hpp"
#include "cuda/host/station.hpp"

namespace lexrow::cuda {

/// It keeps within `room` bytes of the station's device, which must be current.
std::unique_ptr<core::KmerTableBuilder> make_kmer_table_builder(const core::KmerJob& job, u64 room,
                                                                Station& station);

}  // namespace lexrow::cuda
