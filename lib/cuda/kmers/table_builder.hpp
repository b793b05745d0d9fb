#pragma once

#include <memory>

#include "cuda/host/station.hpp"
#include "kmers/table_builder.hpp"

namespace lexrow::cuda {

/// It keeps within `room` bytes of the station's device, which must be current.
std::unique_ptr<kmers::KmerTableBuilder> make_kmer_table_builder(const kmers::KmerJob& job,
                                                                 u64 room, Station& station);

}  // namespace lexrow::cuda
