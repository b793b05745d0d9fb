#pragma once

#include <memory>

#include "cpu/workspace.hpp"
#include "kmers/accumulator.hpp"

namespace lexrow::cpu {

std::unique_ptr<kmers::KmerAccumulator> make_kmer_accumulator(const kmers::KmerJob& job,
                                                              const HostWorkspace& workspace);

}  // namespace lexrow::cpu
