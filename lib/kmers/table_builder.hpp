#pragma once

#include <span>

#include "kmers/accumulator.hpp"
#include "kmers/packed_block.hpp"

namespace lexrow::kmers {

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

  /// Passes the finished table to `sink`, as `KmerAccumulator::drain` does.
  virtual void drain(const KmerCounter::Sink& sink) = 0;
};

}  // namespace lexrow::kmers
