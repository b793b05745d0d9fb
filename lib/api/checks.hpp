// Argument checks that the public calls share. `name` is what an error calls the argument.
#pragma once

#include <new>
#include <string_view>

#include <lexrow/array.hpp>

#include "core/failure.hpp"
#include "core/indices.hpp"
#include "core/operation.hpp"

namespace lexrow::api {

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

/// The elements from the start of the first row to the end of the last.
u64 checked_extent(u64 rows, u64 width, u64 stride, std::string_view name);

const u8* checked_input(Array array, u64 size, std::string_view name);
u8* checked_output(Array array, u64 size, std::string_view name);

core::Indices checked_input_indices(Array array, u64 size, std::string_view name);
/// Also checks that the type can hold `largest`.
core::Indices checked_output_indices(Array array, u64 size, u64 largest, std::string_view name);

u64 largest_index(Type type);
/// Anything above it is negative, or beyond any memory.
u64 largest_offset(Type type);

/// Checks that no array that is written overlaps another.
void check_disjoint(const core::Operands& operands);

}  // namespace lexrow::api
