// What the libFuzzer harnesses share. Each defines check(), which states what holds for any input.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <source_location>
#include <string_view>

#include "base/basics.hpp"

namespace lexrow::fuzz {

void check(std::string_view input);

inline void require(bool property, std::source_location place = std::source_location::current()) {
  if (property) return;
  std::fprintf(stderr, "%s:%u: the property does not hold\n", place.file_name(), place.line());
  std::abort();
}

/// Removes and returns the text up to the first `end`, or all of it.
inline std::string_view take_until(char end, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(taken.size() + (taken.size() < text.size() ? 1 : 0));
  return taken;
}

}  // namespace lexrow::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): each harness is a program of its own.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  lexrow::fuzz::check({data, size});
  return 0;
}
