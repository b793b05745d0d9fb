// Everything that goes to standard error.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lexrow/context.hpp>

#include "cli/common/basics.hpp"

namespace lexrow::cli {

/// Prints "lexrow: MESSAGE" on a line of its own: an error, a warning or a note.
void note(std::string_view message);

/// Times the phases of a job for --verbose, and shows its progress on a terminal.
class Log final : public Observer {
 public:
  explicit Log(bool verbose);
  ~Log() override;

  /// Ends the phase before. The times of phases with one name add up.
  void on_phase(std::string_view name) override;
  void on_read(u64 bytes) override;
  void on_written(u64 bytes) override;
  /// Takes the progress line off the terminal for good.
  void on_terminal() override;
  void on_warning(std::string_view message) override;
  /// Prints it under --verbose.
  void on_detail(std::string_view message) override;

  /// Ends the last phase, and prints the times under --verbose.
  void finish() noexcept;

 private:
  using Clock = std::chrono::steady_clock;

  void end_phase();
  void show_progress();

  bool verbose_;
  std::mutex mutex_;
  std::vector<std::pair<std::string, Clock::duration>> phases_;
  std::size_t phase_ = 0;  // The current one's place, if there are any.
  Clock::time_point start_ = Clock::now();
  Clock::time_point phase_start_ = start_;
  Clock::time_point next_progress_;
  std::atomic<bool> progress_wanted_;
  std::atomic<u64> read_ = 0;
  std::atomic<u64> written_ = 0;
};

}  // namespace lexrow::cli
