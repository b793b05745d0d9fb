// Argument checks that the public calls share. `name` is what an error calls the argument.
#pragma once

#include <string_view>

#include <lexrow/array.hpp>

#include "base/failure.hpp"
#include "jobs/indices.hpp"
#include "jobs/operation.hpp"

namespace lexrow::api {

/// The elements from the start of the first row to the end of the last.
u64 checked_extent(u64 rows, u64 width, u64 stride, std::string_view name);

const u8* checked_input(Array array, u64 size, std::string_view name);
u8* checked_output(Array array, u64 size, std::string_view name);

jobs::Indices checked_input_indices(Array array, u64 size, std::string_view name);
/// Also checks that the type can hold `largest`.
jobs::Indices checked_output_indices(Array array, u64 size, u64 largest, std::string_view name);

u64 largest_index(Type type);
/// Anything above it is negative, or beyond any memory.
u64 largest_offset(Type type);

}  // namespace lexrow::api
