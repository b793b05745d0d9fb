#pragma once

#include <span>

#include <lexrow/kmers.hpp>

#include "base/basics.hpp"

namespace lexrow::kmers {

inline constexpr unsigned largest_k = 255;
inline constexpr u8 not_a_base = 4;

/// 0 to 3 for A, C, G and T or U in either case, and `not_a_base` for every other byte.
LEXROW_HOST_DEVICE constexpr u8 base_code(u8 letter) {
  const u8 lower = letter | 0x20;
  const bool is_base = lower == 'a' || lower == 'c' || lower == 'g' || lower == 't' || lower == 'u';
  return is_base ? ((letter >> 1) ^ (letter >> 2)) & 3 : not_a_base;
}

struct KmerJob {
  unsigned k = 0;  ///< From 1 to `largest_k`.
  bool canonical = true;
  /// Only k-mers whose first limb is within these bounds count.
  u64 lowest = 0;
  u64 highest = ~u64{0};
  /// The context's. It is no string because kernels take the job by value.
  const char* temporary_directory = "";
};

/// A back end's part of counting k-mers: as many as fit its memory. The caller spills what it
/// drains from a full accumulator, merges, and filters by count.
///
/// Calls come one at a time, from any thread, outside any loop of the thread pool. The caller may
/// destroy the accumulator at any point, and does so after an exception.
class KmerAccumulator {
 public:
  /// The least that `next_buffer` may return.
  static constexpr u64 smallest_buffer = 4096;

  virtual ~KmerAccumulator() = default;

  /// Host memory for the caller to write text to, or nothing if the accumulator is full. An empty
  /// accumulator is never full: it throws if the memory limit leaves no room.
  virtual std::span<u8> next_buffer() = 0;

  /// Takes the first `size` bytes, at least 1, of the buffer that was returned last. Each run of k
  /// bases in them is a k-mer, and none spans two buffers. It may return before the work is done.
  virtual void submit(u64 size) = 0;

  /// Passes the distinct k-mers submitted so far to `sink`, in rising order and in host memory, and
  /// is empty afterwards. The sink spreads each batch over the thread pool, so batches should be
  /// large: a million k-mers or more. A buffer that was not submitted is void.
  virtual void drain(const KmerCounter::Sink& sink) = 0;
};

}  // namespace lexrow::kmers
