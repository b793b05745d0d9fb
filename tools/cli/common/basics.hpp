#pragma once

#include <cstdint>
#include <string>

#include <lexrow/error.hpp>

namespace lexrow::cli {

using u8 = std::uint8_t;
using u64 = std::uint64_t;

/// The command line is wrong.
[[noreturn]] inline void reject(const std::string& message) {
  throw Error(ErrorCode::invalid_argument, message);
}

}  // namespace lexrow::cli
