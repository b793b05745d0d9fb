// What the names of a table's columns say about it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "io/rows/table_line.hpp"

namespace lexrow::io::rows {

/// Without their quotes.
std::vector<std::string_view> cells_of(std::string_view record, char separator);

/// Whether a name such as "id", "user_id" or "Index" says that a column holds no values.
bool names_identifiers(std::string_view name);

enum class Years { none, names, names_or_values };

/// Whether the first of the rows is a header such as "country,2019,2020".
Years judge_years(std::span<const TableLine> rows, char separator);

}  // namespace lexrow::io::rows
