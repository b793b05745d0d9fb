#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "keys/collation.hpp"
#include "keys/encodings.hpp"
#include "keys/fields.hpp"

namespace lexrow::keys {

/// What a line is made of.
enum class Syntax { fields, csv, binary };

/// What decides the order of two lines.
struct Ordering {
  std::vector<Key> keys{};  ///< None means that whole lines compare as bytes.
  Syntax syntax = Syntax::fields;
  std::optional<char> separator{};
  bool descending = false;  ///< Whole codes will be compared in reverse.
  std::shared_ptr<const Collation> collation{};

  /// Of CSV. With a mark of 0, each number has to show its own.
  char decimal_mark = '.';
  std::vector<std::string> column_names{};
};

/// Turns the keys of a line into a code: bytes that order as the line should. Lines are never
/// compared in any other way.
class Encoder {
 public:
  /// What one thread needs to encode.
  struct Workspace {
    Fields fields;
    base::TextBuffer filtered;
    std::string unquoted;
    std::string copy;
  };

  explicit Encoder(Ordering ordering);

  /// Roughly how many times longer than its line a code can be.
  [[nodiscard]] u64 expansion() const { return expansion_; }

  /// Appends to `code`. Throws for a CSV record that lacks a key's column or a number.
  void encode(std::string_view line, base::TextBuffer& code, Workspace& workspace) const;

  /// Appends the keys of a line as it spells them, with the separator or a blank between them.
  void append_keys(std::string_view line, base::TextBuffer& text, Workspace& workspace) const;

 private:
  /// What -d, -f and -i do to each byte.
  struct Filter {
    explicit Filter(const Key& key);
    std::string_view apply(std::string_view text, base::TextBuffer& filtered) const;

    std::array<char, 256> replacement{};
    std::array<bool, 256> kept{};
  };

  struct Step {
    Key key;
    std::unique_ptr<Filter> filter;
    Encoding encoding;  ///< Null for the collation.
    bool inverted;
    bool is_text;  ///< A number or a month takes only the first column of a key.
    bool is_table_number;
  };

  void add_step(const Key& key);
  void split(std::string_view line, Fields& fields) const;
  void encode_key(const Step& step, std::string_view text, base::TextBuffer& code,
                  Workspace& workspace) const;

  // The keys of CSV records are in columns.cpp.
  [[nodiscard]] std::pair<u64, u64> columns_of(const Key& key, const Fields& fields) const;
  void encode_columns(const Step& step, base::TextBuffer& code, Workspace& workspace) const;
  void encode_number(const Step& step, std::string_view text, base::TextBuffer& code,
                     Workspace& workspace) const;
  [[noreturn]] void fail(u64 column, const std::string& problem) const;

  Ordering ordering_;
  std::vector<Step> steps_;
  u64 most_fields_ = 0;
  u64 expansion_ = 1;
};

}  // namespace lexrow::keys
