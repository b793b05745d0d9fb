#pragma once

#include <span>
#include <string>

#include "lines/order.hpp"
#include "runs/merge.hpp"

namespace lexrow::lines {

/// Gathers lines in the order given and writes them in one form, on all threads.
class Writer {
 public:
  /// It writes at most `limit` lines.
  Writer(base::Sink& sink, Form form, u64 limit, const Job& job)
      : sink_(sink), form_(form), left_(limit), job_(job) {}

  /// Writes what a later merge needs.
  static Writer of_run(base::Sink& sink, const LinePlan& plan, const Job& job);

  [[nodiscard]] bool is_full() const { return left_ == 0 && open_count_ == 0; }

  void write(const Order& order);
  void write(std::span<const runs::Batch* const> batches, std::span<const runs::Place> order);

  /// Writes the last count, which more lines could have added to until now.
  void finish();

 private:
  class Block;

  template <class Lines, class Format>
  void write_blocks(const Lines& lines, u64 begin, u64 end, const Format& format);
  template <class Lines>
  void write_each(const Lines& lines);
  template <class Lines>
  void count_repeats(const Lines& lines);
  u64 take(u64 lines);
  [[nodiscard]] const keys::Encoder& encoder() const { return *job_.plan().format.encoder; }

  base::Sink& sink_;
  Form form_;
  u64 left_;
  const Job& job_;
  std::string open_line_;  // As stored. It has been seen `open_count_` times, and not written.
  u64 open_count_ = 0;
};

}  // namespace lexrow::lines
