// The program rapidgzip, which inflates one ordinary gzip stream on many threads.
#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <span>
#include <string>
#include <thread>

#include <sys/types.h>

#include "base/file.hpp"

namespace lexrow::io {

/// One run of it, on a regular file.
///
/// It takes a truncated stream for a whole one. So it gets the file through a pipe, followed by one
/// more member that holds random bytes, and only an output that ends with those is whole.
class Rapidgzip {
 public:
  /// Inflates `file` from `start` on. `fed` counts the bytes that have been read from it. Both
  /// outlive this. If the program cannot be started, the first `read` fails.
  Rapidgzip(const std::string& program, unsigned threads, const base::File& file, u64 start,
            std::atomic<u64>& fed);
  Rapidgzip(const Rapidgzip&) = delete;
  Rapidgzip& operator=(const Rapidgzip&) = delete;
  ~Rapidgzip() { stop(); }

  /// Fills `buffer` unless the data ends first, and returns the number of bytes. It returns nothing
  /// if the program has failed, whether on damaged data or otherwise, and takes no more calls then.
  std::optional<u64> read(std::span<char> buffer);

 private:
  void feed(const base::File& pipe, const base::File& file, u64 position, std::atomic<u64>& fed);
  bool has_ended_well();
  int wait() noexcept;
  void stop() noexcept;

  std::array<char, 16> mark_{};
  pid_t process_ = 0;
  base::File output_;
  std::string ahead_;  // Read from the output, and not yet passed on.
  bool ended_ = false;
  std::jthread feeder_;
};

}  // namespace lexrow::io
