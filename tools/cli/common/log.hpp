// Everything that goes to standard error.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/basics.hpp"

namespace lexrow::cli {

/// Prints "lexrow: MESSAGE" on a line of its own: an error, a warning or a note.
void note(std::string_view message);

/// Times the phases of a job for --verbose, and shows its progress on a terminal.
class Log {
 public:
  explicit Log(bool verbose);
  ~Log();

  /// Prints a note under --verbose.
  void detail(std::string_view message) const;

  /// Ends the phase before. The times of phases with one name add up.
  void phase(std::string_view name);

  /// Counts bytes towards the progress line. Any thread may call these.
  void count_read(u64 bytes);
  void count_written(u64 bytes);

  /// Takes the progress line off the terminal for good, as results that go there need.
  void hide_progress();

  /// Ends the last phase, and prints the times under --verbose.
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  void end_phase();
  void show_progress();

  bool verbose_;
  std::mutex mutex_;
  std::vector<std::pair<std::string, Clock::duration>> phases_;
  std::string phase_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point phase_start_ = start_;
  Clock::time_point next_progress_;
  std::atomic<bool> progress_wanted_;
  std::atomic<u64> read_ = 0;
  std::atomic<u64> written_ = 0;
};

}  // namespace lexrow::cli
