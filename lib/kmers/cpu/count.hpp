#pragma once

#include <vector>

#include "cpu/workspace.hpp"
#include "kmers/accumulator.hpp"
#include "kmers/cpu/packed_reads.hpp"

namespace lexrow::cpu {

/// The bytes that counting may take: what the scratch allows, or half of the usable memory.
u64 counting_memory(const base::Scratch& scratch);

/// The k-mers that one pass can count in `memory` bytes.
u64 pass_capacity(unsigned k, u64 memory);

/// Passes the table of the reads to `sink`, in as many passes as `memory` asks for.
void count_kmers(const PackedReads& reads, const kmers::KmerJob& job, u64 memory,
                 const HostWorkspace& workspace, const KmerCounter::Sink& sink);

/// The first limbs of about `size` of the job's k-mers, in rising order.
std::vector<u64> sample_first_limbs(const PackedReads& reads, const kmers::KmerJob& job, u64 size,
                                    const HostWorkspace& workspace);

}  // namespace lexrow::cpu
