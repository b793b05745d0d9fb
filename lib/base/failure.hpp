// Builds the messages of errors, and throws them.
#pragma once

#include <cerrno>
#include <new>
#include <string>
#include <string_view>

#include <lexrow/error.hpp>

#include "base/basics.hpp"

namespace lexrow {

/// An argument or an option is wrong.
[[noreturn]] void reject(const std::string& message);

inline void require(bool condition, std::string_view message) {
  if (!condition) reject(std::string(message));
}

[[noreturn]] void report_no_memory();

/// Every step of a public call that may allocate goes through this, so that callers see only
/// `Error`.
template <class Step>
auto allocating(const Step& step) {
  try {
    return step();
  } catch (const std::bad_alloc&) {
    report_no_memory();
  }
}

/// The data is wrong. `place` is the file's name, with the line or record where there is one.
[[noreturn]] void fail_malformed(const std::string& place, const std::string& message);

/// A system call failed: "cannot ACTION NAME: REASON".
[[noreturn]] void fail_system(const char* action, const std::string& name, int code = errno);

}  // namespace lexrow
