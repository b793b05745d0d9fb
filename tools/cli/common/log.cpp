#include "cli/common/log.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <tuple>

#include <sys/uio.h>
#include <unistd.h>

namespace lexrow::cli {
namespace {

constexpr std::chrono::seconds first_progress{1};
constexpr std::chrono::milliseconds progress_interval{200};
constexpr const char* erase_line = "\r\033[K";

std::atomic<bool> progress_on_screen = false;

void erase_progress() {
  if (progress_on_screen.exchange(false)) std::fputs(erase_line, stderr);
}

void print_time(const char* name, std::chrono::duration<double> time) {
  std::fprintf(stderr, "lexrow: %-10s %8.3f s\n", name, time.count());
}

}  // namespace

void note(std::string_view message) {
  erase_progress();
  // One write, so that lines do not mingle, and no allocation, since memory may have run out.
  const auto part = [](std::string_view text) {
    return iovec{const_cast<char*>(text.data()), text.size()};
  };
  const std::array line = {part("lexrow: "), part(message), part("\n")};
  std::ignore = writev(STDERR_FILENO, line.data(), line.size());
}

Log::Log(bool verbose)
    : verbose_(verbose),
      next_progress_(start_ + first_progress),
      progress_wanted_(isatty(STDERR_FILENO) != 0) {}

Log::~Log() { erase_progress(); }

void Log::on_detail(std::string_view message) {
  if (verbose_) note(message);
}

void Log::on_warning(std::string_view message) { note("warning: " + std::string(message)); }

void Log::on_phase(std::string_view name) {
  {
    const std::lock_guard lock(mutex_);
    end_phase();
    phase_ =
        std::ranges::find(phases_, name, &decltype(phases_)::value_type::first) - phases_.begin();
    if (phase_ == phases_.size()) phases_.emplace_back(name, Clock::duration::zero());
  }
  show_progress();
}

void Log::on_read(u64 bytes) {
  read_ += bytes;
  show_progress();
}

void Log::on_written(u64 bytes) {
  written_ += bytes;
  show_progress();
}

void Log::on_terminal() {
  const std::lock_guard lock(mutex_);
  progress_wanted_ = false;
  erase_progress();
}

void Log::finish() noexcept {
  on_terminal();
  end_phase();
  if (!verbose_) return;
  for (const auto& [name, time] : phases_) print_time(name.c_str(), time);
  print_time("total", Clock::now() - start_);
}

void Log::end_phase() {
  const Clock::time_point now = Clock::now();
  const Clock::duration time = now - std::exchange(phase_start_, now);
  if (phase_ < phases_.size()) phases_[phase_].second += time;
}

void Log::show_progress() {
  if (!progress_wanted_) return;
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (!progress_wanted_ || now < next_progress_) return;
  next_progress_ = now + progress_interval;
  progress_on_screen = true;
  std::fprintf(stderr, "%slexrow: %s read, %s written (%s)", erase_line, format_size(read_).c_str(),
               format_size(written_).c_str(),
               phases_.empty() ? "start" : phases_[phase_].first.c_str());
}

}  // namespace lexrow::cli
