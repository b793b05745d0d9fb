#pragma once

#include <optional>

#include "kmers/count/packed_reads.hpp"
#include "kmers/table_builder.hpp"

namespace lexrow::kmers {

/// The exact count of a narrow range of keys, which shows how often the reads repeat their k-mers.
struct Trial {
  u64 kmers = 0;
  u64 distinct = 0;
  u64 wanted = 0;  ///< The distinct ones whose count is within the bounds.
};

/// Scans the reads once. Returns nothing if the range holds far more or far fewer k-mers than it
/// would in random text, as happens when a few sequences make up the text.
std::optional<Trial> run_trial(const PackedReads& reads, const KmerJob& job, CountBounds bounds,
                               const cpu::HostWorkspace& workspace);

}  // namespace lexrow::kmers
