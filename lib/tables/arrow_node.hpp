// An array of the Arrow C data interface, with its format parsed and its shape checked.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lexrow/columns.hpp>

#include "jobs/indices.hpp"
#include "tables/storage.hpp"

namespace lexrow::tables {

struct ArrowNode {
  enum class Layout {
    null,
    boolean,
    byte_boolean,
    number,
    wide_integer,  ///< Little-endian and signed, as in a decimal.
    fixed_text,
    text,
    text_view,
    dictionary,  ///< The child holds the entries, and so it does for runs.
    runs,
    list,
    list_view,
    fixed_list,
    structure,
  };

  /// Reads no buffer. Refuses a type that has no order.
  ArrowNode(const ArrowSchema* schema, const ArrowArray* array);

  /// Keeps at most `count` rows from `first` on.
  void slice(u64 first, u64 count);

  /// Points it at buffers that the host can read, which the functions below need.
  void bring_to_host(Storage& storage);

  [[nodiscard]] bool is_null(u64 row) const;
  [[nodiscard]] bool flag_at(u64 row) const;
  [[nodiscard]] const u8* value_at(u64 row) const { return values + (offset + row) * width; }
  [[nodiscard]] std::string_view text_at(u64 row) const;
  /// The child's row for a row of a dictionary or of runs.
  [[nodiscard]] u64 entry_at(u64 row) const;
  /// The child's rows for a row of lists.
  [[nodiscard]] std::pair<u64, u64> items_at(u64 row) const;

  [[nodiscard]] bool has_entries() const {
    return layout == Layout::dictionary || layout == Layout::runs;
  }
  /// Whether a row may be null though the bitmap does not say so.
  [[nodiscard]] bool hides_nulls() const;

  Layout layout = Layout::null;
  Type type = Type::uint8;  ///< Of numbers, codes or offsets.
  u64 width = 0;            ///< The bytes of an entry of `values`, or the items of a fixed list.
  bool is_ordered = false;  ///< A dictionary's rows compare by their codes.
  bool fits_64_bits = false;
  /// What a number stands for, such as a unit of time or a decimal's scale. Empty if it is plain.
  std::string meaning;
  std::string_view name;

  u64 offset = 0;
  u64 length = 0;
  const u8* validity = nullptr;  ///< Null if no bit is clear.
  const u8* values = nullptr;    ///< Or the codes, offsets or views.
  /// The buffers after those: the text, or the sizes of list views. Views of text have several, and
  /// then one of their sizes.
  std::vector<const u8*> data;
  std::vector<ArrowNode> children;  ///< Of runs, the entries and then the ends.

 private:
  void parse(std::string_view format);
  void parse_decimal(std::string_view format);
  void apply_extension(std::string_view extension);
  void take_buffers(const ArrowArray& array);
  void take_children(const ArrowSchema& schema, const ArrowArray& array);
  void set(Layout kind, Type entry_type);
  [[nodiscard]] u64 integer_at(const u8* array, u64 row) const;
};

}  // namespace lexrow::tables
