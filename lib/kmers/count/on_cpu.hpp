#pragma once

#include <vector>

#include "cpu/radix/record.hpp"
#include "cpu/workspace.hpp"
#include "kmers/count/packed_reads.hpp"
#include "kmers/table_builder.hpp"

namespace lexrow::kmers {

/// The k-mers that one pass can count in `memory` bytes.
u64 pass_capacity(unsigned k, u64 memory);

/// Passes the table of the reads to `sink`, in as many passes as `memory` asks for.
void count_on_cpu(const PackedReads& reads, const KmerJob& job, u64 memory,
                  const cpu::HostWorkspace& workspace, const KmerCounter::Sink& sink);

/// The first limbs of about `size` of the job's k-mers, in rising order.
std::vector<cpu::Record<1>> sample_first_limbs(const PackedReads& reads, const KmerJob& job,
                                               u64 size, const cpu::HostWorkspace& workspace);

}  // namespace lexrow::kmers
