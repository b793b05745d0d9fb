#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "runs/merge.hpp"

namespace lexrow::runs {

/// The lines of one input of a merge that are in memory, and how many of them are merged.
///
/// An input of -m may be out of order. A line that sorts before an earlier one then leaves the
/// merge right behind its predecessor, as if it had the largest code so far: its `rank`. Ranks
/// never fall, so they can be searched.
class Window {
 public:
  Window(Input input, const Format& format, bool known_sorted)
      : input_(std::move(input)),
        batch_(std::make_unique<Batch>(format)),
        known_sorted_(known_sorted) {}

  [[nodiscard]] const Batch& batch() const { return *batch_; }
  [[nodiscard]] u64 begin() const { return begin_; }
  [[nodiscard]] u64 end() const { return batch_->size(); }
  /// Whether the input has no lines beyond these.
  [[nodiscard]] bool is_last() const { return is_last_; }
  void advance_to(u64 line) { begin_ = line; }

  [[nodiscard]] bool is_sorted() const { return peaks_.empty(); }
  [[nodiscard]] std::string_view rank(u64 line) const {
    return batch_->code(is_sorted() ? line : peaks_[line]);
  }

  /// A refill moves what is left, so it waits until that is at most half.
  [[nodiscard]] bool wants_refill() const;
  /// Runs on the calling thread alone.
  void refill(u64 bytes);

 private:
  void find_peaks();

  Input input_;
  std::unique_ptr<Batch> batch_;
  bool known_sorted_;
  bool is_last_ = false;
  u64 begin_ = 0;
  std::vector<u32> peaks_;  // For each line, the line up to it with the largest code.
};

/// Lines of one window, whose codes all start with the same `shared_prefix` bytes, as
/// the tournament takes them.
struct Cursor {
  [[nodiscard]] bool done() const { return place.line == end; }
  [[nodiscard]] u64 chunk() const { return keys::first_chunk(rest) ^ flip; }
  [[nodiscard]] int compare(const Cursor& other) const {
    return batch->format().compare(rest, other.rest);
  }

  void advance() {
    ++place.line;
    if (!done()) load();
  }

  void load() {
    rest = batch->code(place.line);
    rest.remove_prefix(shared_prefix);
    __builtin_prefetch(rest.end() + 128);
  }

  const Batch* batch;
  Place place;
  u32 end;
  u64 flip;  ///< All ones for a descending order.
  u64 shared_prefix = 0;
  std::string_view rest{};  ///< Of the next line's code, after that prefix.
};

}  // namespace lexrow::runs
