#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "json/scanner.hpp"
#include "keys/encodings.hpp"
#include "keys/fields.hpp"
#include "keys/ordering.hpp"

namespace lexrow::keys {

/// Turns the keys of a line into a code: bytes that order as the line should.
///
/// A line is followed by its line end and by `readable_slack` bytes. Bad data is an `Error` whose
/// message starts with the place within the line.
class Encoder {
 public:
  /// What one thread needs to encode.
  struct Buffers {
    std::string_view line;  ///< The one that was split last, without a count in front.
    u64 count = 1;          ///< How many lines it stands for.
    Fields fields;
    json::Scanner json;
    Collation::Draft collated;
    base::TextBuffer filtered;
    std::string text;  ///< Of a key that had to be rewritten.
    std::string number;
    std::string tail;
  };

  explicit Encoder(Ordering ordering);

  [[nodiscard]] const Ordering& ordering() const { return ordering_; }
  /// Roughly how many times longer than its line a code can be.
  [[nodiscard]] u64 expansion() const { return expansion_; }

  /// Appends to `code`.
  void encode(std::string_view line, base::TextBuffer& code, Buffers& buffers) const;

  /// The first step of `encode`, which checks the line's syntax and reads its count.
  void split(std::string_view line, Buffers& buffers) const;
  /// Of the line that was split: the text of a key, or of its first column.
  std::string_view text_of(u64 key, Buffers& buffers) const;

  /// The first path of JSON that no line has had so far, if any.
  [[nodiscard]] const std::string* unseen_path() const;

  // These write what the option `counted` reads. They are in counts.cpp.
  void append_count(u64 count, base::TextBuffer& text) const;
  /// A line of fields without its count.
  [[nodiscard]] std::string_view uncounted(std::string_view line) const {
    return ordering_.counted && ordering_.syntax == Syntax::fields ? without_count(line) : line;
  }
  /// Appends a count and the keys as the line spells them, in the line's own syntax.
  void append_counted_keys(u64 count, std::string_view line, base::TextBuffer& text,
                           Buffers& buffers) const;
  /// The header for such records of CSV.
  [[nodiscard]] std::string header_of_counts(std::string_view header) const;

 private:
  /// What -d, -f and -i do to each byte.
  struct Filter {
    explicit Filter(const Key& key);
    std::string_view apply(std::string_view text, base::TextBuffer& filtered) const;

    std::array<char, 256> replacement{};
    std::array<bool, 256> kept{};
  };

  struct Step {
    u64 index;  ///< Among the keys.
    const Key& key;
    std::unique_ptr<Filter> filter;
    Encoding encoding;  ///< Null for the collation.
    bool inverted;
    bool is_random;
    char reading;          ///< 'n', 'h' or 'D' for a value of a table, and otherwise 0.
    bool is_text;          ///< Any other key takes only the first of its columns.
    bool is_whole_column;  ///< One, of a record without padding.
  };

  /// Where a key lies in a line of JSON.
  struct Member {
    u32 node = 0;
    std::string label;  ///< What stands in front of its value in a line with a count.
  };

  void add_step(u64 index);
  void encode_step(const Step& step, base::TextBuffer& code, Buffers& buffers) const;
  // These return false, and append nothing, for a missing value.
  bool encode_key(const Step& step, base::TextBuffer& code, Buffers& buffers) const;
  bool encode_text(const Step& step, std::string_view text, base::TextBuffer& code,
                   Buffers& buffers) const;
  [[noreturn]] void fail(u64 key, const std::string& problem) const;

  // columns.cpp
  void split_record(Buffers& buffers) const;
  void check_columns(Buffers& buffers) const;
  std::string_view text_of_column(const Key& key, u64 column, Buffers& buffers) const;
  static u64 last_column(const Key& key, const Fields& fields);
  bool encode_columns(const Step& step, base::TextBuffer& code, Buffers& buffers) const;
  [[noreturn]] void fail_in_column(u64 column, const std::string& problem) const;

  // members.cpp
  void add_members();
  bool encode_member(const Step& step, base::TextBuffer& code, Buffers& buffers) const;
  void encode_token(const Step& step, std::string_view token, base::TextBuffer& code,
                    Buffers& buffers) const;

  // values.cpp
  bool encode_value(const Step& step, std::string_view text, base::TextBuffer& code,
                    Buffers& buffers) const;
  bool encode_date(const Step& step, std::string_view text, base::TextBuffer& code) const;
  bool encode_number(const Step& step, std::string_view text, char mark, base::TextBuffer& code,
                     Buffers& buffers) const;

  // counts.cpp
  static std::string_view without_count(std::string_view line);
  void read_count(std::string_view line, Buffers& buffers) const;
  [[nodiscard]] std::string name_of_count() const;
  void append_columns(base::TextBuffer& text, const Fields& fields) const;

  const Ordering ordering_;
  std::vector<Step> steps_;
  u64 most_fields_ = 0;
  u64 expansion_ = 1;

  json::Paths paths_;
  std::vector<Member> members_;  // One for each key, and a last one for the count.
  mutable std::vector<std::atomic<bool>> seen_;
};

}  // namespace lexrow::keys
