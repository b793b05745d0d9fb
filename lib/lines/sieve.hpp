#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lines/distinct_lines.hpp"
#include "lines/key_filters.hpp"
#include "lines/order.hpp"

namespace lexrow::lines {

/// Drops the lines that cannot be written, as soon as they are read: those that a filter refuses,
/// those beyond the top N, and the repeats of a code. A batch then holds only what the result
/// needs.
class Sieve {
 public:
  Sieve(Job& job, const LinePlan& plan, const KeyFilters& filters)
      : job_(job), plan_(plan), filters_(filters), distinct_(job.pool), hashes_(plan.hashes) {}

  [[nodiscard]] bool is_active() const {
    return hashes_ || filters_.any_in_memory() || cuts_to_top();
  }
  /// Whether the batch holds no code twice.
  [[nodiscard]] bool hashes() const { return hashes_; }
  [[nodiscard]] const DistinctLines& table() const { return distinct_; }

  /// Sifts the lines from `first` on.
  void sift(runs::Batch& batch, u64 first);

  /// Keeps only the lines of an order of distinct ones, with their counts, and hashes from now on.
  void keep_distinct(runs::Batch& batch, const Order& order);

  /// Call it before the batch is sorted and emptied. It brings the counts up to date.
  void flush(runs::Batch& batch) { distinct_.flush(batch); }

  /// For a flushed batch that holds the whole input: drops the lines too rare for the top N.
  void drop_rare(runs::Batch& batch);

 private:
  [[nodiscard]] bool cuts_to_top() const {
    const bool by_count = plan_.orders_by_tag && !plan_.format.tags.positions;
    return plan_.top == 0 || (plan_.top != no_limit && !by_count);
  }
  void mark_below(std::string_view bound, const runs::Batch& batch);
  void keep_top(runs::Batch& batch);
  void keep_top_of_shuffle(runs::Batch& batch);
  void keep_wanted(runs::Batch& batch);
  void review_hashing(runs::Batch& batch, u64 read, u64 kept);

  Job& job_;
  const LinePlan& plan_;
  const KeyFilters& filters_;
  DistinctLines distinct_;
  bool hashes_;
  u64 rehash_at_ = no_limit;          // The batch's size at which a pause in hashing ends.
  std::vector<u8> wanted_;            // For each of the batch's last lines.
  std::optional<std::string> bound_;  // The code of the N-th line so far, and 8 zeros.
  u64 kept_ = 0;                      // By the last `keep_top`.
  bool closed_ = false;               // No further line can be among the top N.
};

}  // namespace lexrow::lines
