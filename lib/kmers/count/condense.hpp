#pragma once

#include "kmers/count/chains.hpp"
#include "kmers/count/packed_reads.hpp"
#include "kmers/count_filter.hpp"

namespace lexrow::kmers {

/// Whether the reads repeat their k-mers so often, or the bounds drop so many, that condensing them
/// in `memory` bytes takes less time than it saves.
bool condensing_pays(const PackedReads& reads, const KmerJob& job, CountBounds bounds, u64 memory,
                     const cpu::HostWorkspace& workspace);

/// Replaces the reads with their distinct k-mers, in no order. A k-mer may have several records,
/// whose weights add up. Most of those that the filter would drop go straight into its spectrum.
///
/// It takes `memory` bytes beside the reads' store.
Chains condense(PackedReads& reads, const KmerJob& job, CountFilter& filter, u64 memory,
                const cpu::HostWorkspace& workspace);

}  // namespace lexrow::kmers
