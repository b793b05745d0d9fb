#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include <lexrow/kmers.hpp>

#include "base/host_memory.hpp"
#include "kmers/merge.hpp"

namespace lexrow::kmers {

/// Passes batches to its argument.
using Producer = std::function<void(const KmerCounter::Sink&)>;

/// What one call on stored tables works with.
struct TableWorkspace {
  Context& context;
  base::ThreadPool& pool;  ///< The context's.
  u64 memory;
  const std::string& temporary_directory;
  base::Scratch scratch{base::make_host_allocator(), 0};

  MergeWorkspace merging() { return {pool, scratch, memory / 2}; }

  /// What a thread formats at a time. Blocks take turns to claim their places, and each turn may
  /// have to wake a thread.
  [[nodiscard]] u64 block_bytes() const {
    return std::clamp<u64>(memory / 64 / pool.size(), 128 << 10, 512 << 10);
  }

  /// How many k-mers to look up at once. Each is held up to three times, with a count or a place.
  [[nodiscard]] u64 batch_size(unsigned k) const {
    return std::clamp<u64>(memory / (8 * kmer_entry_bytes(k)), 1 << 14, 1 << 21);
  }
};

}  // namespace lexrow::kmers
