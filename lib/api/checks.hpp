// Argument checks that the public calls share. `name` is what an error calls the argument.
#pragma once

#include <string_view>

#include <lexrow/words.hpp>

#include "base/failure.hpp"
#include "jobs/table.hpp"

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

jobs::Table checked_table(Context& context, const Words& words);
jobs::Table checked_table(Context& context, const Strings& strings);

/// Checks an array of `count` positions in a table of `rows` rows.
jobs::Indices checked_positions(Context& context, Memory memory, Array positions, u64 count,
                                u64 rows, std::string_view name);

/// Checks an array that is to get an entry below `rows` for each of `count` things.
jobs::Indices checked_order(Array order, u64 count, u64 rows, std::string_view name);

}  // namespace lexrow::api
