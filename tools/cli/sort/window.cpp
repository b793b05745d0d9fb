#include "cli/sort/window.hpp"

#include <numeric>

#include "cli/sort/writer.hpp"

namespace lexrow::cli::sort {

bool Window::wants_refill() const { return !batch_->is_last() && 2 * begin_ >= end(); }

void Window::refill(u64 bytes, const Job& job) {
  core::ThreadPool this_thread(1);
  batch_->drop(begin_);
  begin_ = 0;
  batch_->load({.bytes = bytes, .extra_per_line = sizeof(Place) + sizeof(u32)}, this_thread);
  if (!known_sorted_) find_peaks(job);
}

void Window::find_peaks(const Job& job) {
  const auto falls = [&](u64 from, u64 to) {
    return job.compare(batch_->code(to), batch_->code(from)) < 0;
  };
  peaks_.clear();
  u64 line = 1;
  while (line < end() && !falls(line - 1, line)) ++line;
  if (line >= end()) return;
  peaks_.resize(end());
  std::iota(peaks_.begin(), peaks_.end(), 0);
  for (; line < end(); ++line) {
    if (falls(peaks_[line - 1], line)) peaks_[line] = peaks_[line - 1];
  }
}

}  // namespace lexrow::cli::sort
