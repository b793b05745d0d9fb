#pragma once

#include <memory>

#include "core/kmer_accumulator.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu {

std::unique_ptr<core::KmerAccumulator> make_kmer_accumulator(const core::KmerJob& job,
                                                             const Workspace& workspace);

}  // namespace lexrow::cpu
