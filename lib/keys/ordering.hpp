#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "csv/scanner.hpp"
#include "keys/collation.hpp"
#include "keys/key.hpp"

namespace lexrow::keys {

/// What a line is made of.
enum class Syntax { fields, csv, json, binary };

/// What the start of a CSV file says of its records. Each record is held to it.
struct CsvRules {
  csv::Dialect dialect{};
  std::vector<std::string> names{};
  u64 columns = 0;
  bool has_header = false;  ///< Then no record may have more columns.
  /// The options leave open what quotes mean, so a record that can be read either way is refused.
  bool quotes_are_guessed = false;
  /// No number shows the decimal mark, so one of any column may contradict it.
  bool mark_is_guessed = false;
};

/// What decides the order of two lines.
struct Ordering {
  std::vector<Key> keys{};  ///< None means that whole lines compare as bytes.
  Syntax syntax = Syntax::fields;
  std::optional<char> separator{};  ///< Of fields.
  CsvRules csv{};
  bool descending = false;  ///< Whole codes will be compared in reverse.
  std::shared_ptr<const Collation> collation{};
  char decimal_mark = '.';  ///< Of CSV and JSON. With 0, each number has to show its own.
  u64 seed = 0;             ///< For the modifier R.

  bool ignores_cr = false;  ///< At the end of a line of fields.
  bool counted = false;     ///< Each line has a count in front.
  bool tab_counts = false;  ///< A tab stands behind a count that is written, and no padding before.

  /// Whether a key is read as a value of a table: strictly, and with missing ones last.
  [[nodiscard]] bool reads_value(const Key& key) const {
    return key.has('D') || (syntax != Syntax::fields && key.has_any("ghn"));
  }
};

}  // namespace lexrow::keys
