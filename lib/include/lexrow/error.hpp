#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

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

/// A text in quotes, as messages show it: control bytes are escaped, and a long text is cut.
std::string quote(std::string_view text);

/// A number of bytes as messages show it, such as "1.5 GiB".
std::string format_size(std::uint64_t bytes);

}  // namespace lexrow
