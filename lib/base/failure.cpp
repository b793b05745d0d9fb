#include "base/failure.hpp"

#include <cmath>
#include <system_error>

namespace lexrow {
namespace {

// Made in advance: a message takes memory, but a copy of an exception does not.
const Error no_memory(ErrorCode::out_of_memory, "out of host memory");

}  // namespace

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 200;
  constexpr std::string_view hex = "0123456789abcdef";
  return allocating([&] {
    std::string quoted = "'";
    for (const unsigned char byte : text.substr(0, longest)) {
      if (byte < ' ' || byte == 0x7f) {
        quoted += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
      } else {
        quoted += static_cast<char>(byte);
      }
    }
    return quoted + (text.size() > longest ? "...'" : "'");
  });
}

std::string format_size(u64 bytes) {
  if (bytes < 1024) return std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes");
  double size = static_cast<double>(bytes) / 1024;
  const char* prefix = "KMGTPE";
  while (size >= 1024) {
    size /= 1024;
    ++prefix;
  }
  const long tenths = std::lrint(size * 10);  // printf would take the locale's decimal mark.
  return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10) + ' ' + *prefix + "iB";
}

void reject(const std::string& message) { throw Error(ErrorCode::invalid_argument, message); }

void report_no_memory() { throw Error(no_memory); }

void fail_malformed(const std::string& place, const std::string& message) {
  throw Error(ErrorCode::malformed_input, place + ": " + message);
}

void fail_system(const char* action, const std::string& name, int code) {
  throw Error(ErrorCode::io_failure, std::string("cannot ") + action + ' ' + name + ": " +
                                         std::generic_category().message(code));
}

}  // namespace lexrow
