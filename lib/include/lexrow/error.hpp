#pragma once

#include <stdexcept>
#include <string>

namespace lexrow {

enum class ErrorCode {
  invalid_argument,
  index_too_small,  ///< The index type cannot hold every position or count.
  unavailable,      ///< The back end, device or instruction set cannot be used here.
  out_of_memory,    ///< An allocation failed, or the job does not fit the memory limit.
  device_failure,   ///< CUDA reported an error.
  io_failure,       ///< A file could not be read or written.
  malformed_input,  ///< The data does not follow its format.
};

/// The only exception that lexrow throws. The context stays usable afterwards.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace lexrow
