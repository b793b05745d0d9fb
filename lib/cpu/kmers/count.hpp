#pragma once

#include <span>

#include "core/kmer_accumulator.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu {

/// The bytes of text that fit `memory` together with what `count_kmers` needs for them.
u64 countable_text(unsigned k, u64 memory);

/// Passes the table of the texts to `sink`. Each has at least k bytes.
void count_kmers(std::span<const std::span<const u8>> texts, const core::KmerJob& job,
                 const Workspace& workspace, const KmerCounter::Sink& sink);

}  // namespace lexrow::cpu
