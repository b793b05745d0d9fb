#pragma once

#include <string>

#include <lexrow/columns.hpp>

#include "tables/storage.hpp"

namespace lexrow::tables {

/// A column whose values are `Numbers`, `Words` or `Strings`.
struct PlainColumn {
  Column column;
  /// Tells apart what has one layout but does not compare, such as seconds and milliseconds. Empty
  /// for plain numbers and for text. Other words are codes, to which the flags have been applied.
  std::string meaning{};
};

/// Points at the array's own buffers wherever a sort can read them, and encodes the rest. The
/// result has none of the `flags` set.
PlainColumn plain_column(Storage& storage, const Arrow& arrow, const Column& flags);

/// As the public `columns_of`.
Columns fields_of(const Arrow& batch);

}  // namespace lexrow::tables
