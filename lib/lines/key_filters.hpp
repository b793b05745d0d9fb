#pragma once

#include <memory>
#include <span>
#include <vector>

#include "lines/job.hpp"
#include "runs/batch.hpp"

namespace lexrow::lines {

/// The keys of the files of `only_in` and `not_in`. Those of a file that fit its share of the
/// memory are looked up as lines are read. Otherwise they are sorted on disk, and meet the sorted
/// lines.
class KeyFilters {
 public:
  explicit KeyFilters(Job& job);
  ~KeyFilters();

  /// The job's plan is ready.
  void read_files();

  [[nodiscard]] bool any_in_memory() const { return !in_memory_.empty(); }
  [[nodiscard]] bool any_on_disk() const { return !on_disk_.empty(); }

  /// Of the batch's last `wanted.size()` lines, clears the entries of those that are refused.
  void mark_in_memory(const runs::Batch& batch, std::span<u8> wanted) const;

  /// Lines have to come in the order of their codes.
  bool passes_on_disk(const runs::Batch& batch, u64 line);

 private:
  class KeySet;

  /// Where one thread encodes keys.
  struct Encoded {
    base::TextBuffer code;
    keys::Encoder::Buffers buffers;
  };

  std::string_view key_of(const runs::Batch& batch, u64 line, Encoded& encoded) const;

  Job& job_;
  std::vector<std::unique_ptr<KeySet>> in_memory_;
  std::vector<std::unique_ptr<KeySet>> on_disk_;
  Encoded encoded_;
};

}  // namespace lexrow::lines
