#pragma once

#include <memory>
#include <span>
#include <string>

#include "cli/io/output.hpp"
#include "cli/sort/job.hpp"

namespace lexrow::cli::sort {

/// A line of one of several batches.
struct Place {
  u32 batch;
  u32 line;
};

/// Gathers lines in the order given and writes them in one form, on all threads.
class Writer {
 public:
  Writer(Output& output, Form form, Job& job) : output_(output), form_(form), job_(job) {}

  [[nodiscard]] Form form() const { return form_; }

  /// The first `lines` of a batch as they stand, never counted.
  void write_header(const Batch& batch, u64 lines);
  void write(const Batch& batch, std::span<const u32> order);
  void write(std::span<const Batch* const> batches, std::span<const Place> order);
  /// Distinct lines whose counts are known already.
  void write_counted(const Batch& batch, std::span<const u32> order, std::span<const u32> counts);

  /// Writes the last count, which more lines could have added to until now.
  void finish();

 private:
  class Piece;

  template <class Lines, class Format>
  void write_pieces(const Lines& lines, u64 begin, u64 end, const Format& format);
  template <class Lines>
  void write_each(const Lines& lines, Form form);
  template <class Lines>
  void count_repeats(const Lines& lines);

  Output& output_;
  Form form_;
  Job& job_;
  std::string open_line_;  // As stored. It has been seen `open_count_` times, and not written.
  u64 open_count_ = 0;
};

}  // namespace lexrow::cli::sort
