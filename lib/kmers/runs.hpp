#pragma once

#include <span>
#include <string>
#include <vector>

#include <lexrow/error.hpp>

#include "base/file.hpp"
#include "base/scratch.hpp"
#include "base/thread_pool.hpp"
#include "kmers/letters.hpp"
#include "kmers/records.hpp"

namespace lexrow::kmers {

/// Records of distinct k-mers in rising order, back to back in a file.
struct KmerRun {
  const base::File* file = nullptr;
  RecordLayout layout{};
  u64 offset = 0;
  u64 size = 0;
  u32 table = 0;  ///< A k-mer's count in a table is the sum of its counts in that table's runs.
};

/// Fills `bytes` from a file that is known to hold them.
void read_whole(const base::File& file, u64 position, std::span<char> bytes);

/// For the record at `place`.
[[noreturn]] void fail_record(const KmerRun& run, u64 place, const std::string& problem);
inline constexpr const char* out_of_order =
    "does not sort after the one before it: the table is not sorted";

inline u64 add_counts(u64 a, u64 b) {
  if (a + b < a) throw Error(ErrorCode::index_too_small, "the sum of two counts is above 2^64 - 1");
  return a + b;
}

/// The k-mers of a run that are in memory. Loading them checks their order.
class KmerWindow {
 public:
  /// A part of a refill, which any thread can load.
  struct Load {
    KmerWindow* window;
    u64 begin;
    u64 end;

    void run() const;
  };

  KmerWindow(const KmerRun& run, u64 capacity, base::Scratch& scratch);

  /// If at most half is left, makes room and lists what to load. `check_seams` follows the loads.
  void plan_refill(std::vector<Load>& loads);
  void check_seams(const Load& load) const;

  [[nodiscard]] u32 table() const { return run_.table; }
  [[nodiscard]] u64 begin() const { return begin_; }
  [[nodiscard]] u64 end() const { return end_; }
  /// Whether the run has no k-mers beyond these.
  [[nodiscard]] bool is_last() const { return first_ + end_ == run_.size; }
  [[nodiscard]] const u64* kmer(u64 place) const { return kmers_.data() + (place + 1) * limbs_; }
  [[nodiscard]] const u64* count(u64 place) const { return counts_.data() + place; }

  void advance_to(u64 place) { begin_ = place; }

 private:
  void check_order(u64 begin, u64 end) const;

  KmerRun run_;
  u64 limbs_;
  base::Buffer<u64> kmers_;  // The k-mer in front of place 0 comes first.
  base::Buffer<u64> counts_;
  u64 first_ = 0;  // The number in the run of place 0.
  u64 begin_ = 0;
  u64 end_ = 0;
};

}  // namespace lexrow::kmers
