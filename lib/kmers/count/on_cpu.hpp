#pragma once

#include <vector>

#include "cpu/radix/record.hpp"
#include "cpu/workspace.hpp"
#include "kmers/count/packed_reads.hpp"
#include "kmers/count_filter.hpp"
#include "kmers/table_builder.hpp"

namespace lexrow::kmers {

/// Passes the table of the reads to `sink`, less some k-mers that `filter` does not want and has
/// been told of. It may use up the reads. `memory` includes what their store holds.
void count_on_cpu(PackedReads& reads, const KmerJob& job, CountFilter& filter, u64 memory,
                  const cpu::HostWorkspace& workspace, const KmerCounter::Sink& sink);

/// The same for a narrow range of keys, with no filter. It leaves the reads as they are.
void count_range_on_cpu(PackedReads& reads, const KmerJob& job, u64 memory,
                        const cpu::HostWorkspace& workspace, const KmerCounter::Sink& sink);

/// The first limbs of about `size` of the job's k-mers, in rising order.
std::vector<cpu::Record<1>> sample_first_limbs(const PackedReads& reads, const KmerJob& job,
                                               u64 size, const cpu::HostWorkspace& workspace);

}  // namespace lexrow::kmers
