// Turns the caller's views of words into checked tables.
#pragma once

#include <lexrow/words.hpp>

#include "jobs/table.hpp"

namespace lexrow::api {

jobs::Table checked_table(Context& context, const Words& words);
jobs::Table checked_table(Context& context, const Strings& strings);

/// Checks an array of `count` positions in a table of `rows` rows.
jobs::Indices checked_positions(Context& context, Memory memory, Array positions, u64 count,
                                u64 rows, std::string_view name);

/// Checks an array that is to get an entry below `rows` for each of `count` things.
jobs::Indices checked_order(Array order, u64 count, u64 rows, std::string_view name);

}  // namespace lexrow::api
