#pragma once

#include <span>

#include <lexrow/kmers.hpp>

#include "kmers/packed_block.hpp"

namespace lexrow::kmers {

struct KmerJob {
  unsigned k = 0;  ///< From 1 to `largest_k`.
  bool canonical = true;
  /// Only k-mers whose first limb is within these bounds count.
  u64 lowest = 0;
  u64 highest = ~u64{0};
};

/// Counts the k-mers of packed text into one table of bounded size, which is how a GPU counts. If
/// the table overflows, the caller starts again with a narrower range of keys.
///
/// Calls come one at a time, from any thread, outside any loop of the thread pool. The caller may
/// destroy the builder at any point, and does so after an exception.
class KmerTableBuilder {
 public:
  virtual ~KmerTableBuilder() = default;

  /// The distinct k-mers that the table holds.
  [[nodiscard]] virtual u64 capacity() const = 0;

  /// Host memory for the caller to write blocks to, or nothing if the table is known to overflow.
  virtual std::span<PackedBlock> next_buffer() = 0;

  /// Takes the first `blocks` of the last buffer. It may return before the work is done.
  virtual void submit(u64 blocks) = 0;

  /// Ends the input and waits for the work. Returns false if the table overflowed.
  virtual bool finish() = 0;

  /// Passes the finished table to `sink`, in rising order and in host memory. The sink spreads each
  /// batch over the thread pool, so batches should be large: a million k-mers or more.
  virtual void drain(const KmerCounter::Sink& sink) = 0;
};

}  // namespace lexrow::kmers
