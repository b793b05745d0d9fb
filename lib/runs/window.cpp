#include "runs/window.hpp"

#include <numeric>

namespace lexrow::runs {

bool Window::wants_refill() const { return !is_last_ && 2 * begin_ >= end(); }

void Window::refill(u64 bytes) {
  base::ThreadPool this_thread(1);
  batch_->drop(begin_);
  begin_ = 0;
  is_last_ = batch_->load(input_, {bytes, sizeof(Place) + sizeof(u32)}, this_thread);
  batch_->trim(bytes);
  if (!known_sorted_) find_peaks();
}

void Window::find_peaks() {
  const auto falls = [&](u64 from, u64 to) {
    return batch_->format().compare(batch_->code(to), batch_->code(from)) < 0;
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

}  // namespace lexrow::runs
