// Every failure is a lexrow::Error. main() prints its message after "lexrow: " and exits 2.
#pragma once

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

#include <lexrow/error.hpp>

namespace lexrow::cli {

constexpr int failure_status = 2;

/// The user's text in quotes, for a message: control bytes are escaped and a long text is cut.
inline std::string quote(std::string_view text) {
  constexpr std::size_t longest = 200;
  constexpr std::string_view hex = "0123456789abcdef";
  std::string quoted = "'";
  for (const unsigned char byte : text.substr(0, longest)) {
    if (byte < ' ' || byte == 0x7f) {
      quoted += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
    } else {
      quoted += static_cast<char>(byte);
    }
  }
  return quoted + (text.size() > longest ? "...'" : "'");
}

/// The command line is wrong.
[[noreturn]] inline void reject(const std::string& message) {
  throw Error(ErrorCode::invalid_argument, message);
}

/// The data is wrong. `place` is the file's name, with the line or record where there is one.
[[noreturn]] inline void fail_malformed(const std::string& place, const std::string& message) {
  throw Error(ErrorCode::malformed_input, place + ": " + message);
}

/// A system call failed: "cannot ACTION NAME: REASON".
[[noreturn]] inline void fail_system(const char* action, const std::string& name,
                                     int code = errno) {
  throw Error(ErrorCode::io_failure, std::string("cannot ") + action + ' ' + name + ": " +
                                         std::generic_category().message(code));
}

}  // namespace lexrow::cli
