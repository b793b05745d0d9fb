#include "tables/arrow_column.hpp"

#include <algorithm>
#include <utility>

#include "base/failure.hpp"
#include "jobs/column.hpp"
#include "tables/arrow_abi.hpp"
#include "tables/arrow_node.hpp"
#include "tables/strings.hpp"
#include "tables/text_codes.hpp"

namespace lexrow::tables {
namespace {

using Layout = ArrowNode::Layout;

/// From the highest byte down, with the sign turned so that negative numbers come first.
void write_wide_integer(const ArrowNode& node, u64 row, u8* code) {
  std::reverse_copy(node.value_at(row), node.value_at(row) + node.width, code);
  code[0] ^= 0x80;
}

/// Encodes any value so that no code is a prefix of another. A value starts with a mark that tells
/// whether it is null, and a list ends with a byte below all marks.
///
/// A descending column's codes are turned round as a whole, but its nulls and NaN must not be.
class ValueEncoder {
 public:
  explicit ValueEncoder(const Column& flags)
      : text_encoding_(field_encoding(flags)),
        null_mark_(flags.nulls_first != flags.descending ? value_mark - 1 : value_mark + 1) {
    for (int type = 0; type <= static_cast<int>(Type::float64); ++type) {
      number_keys_.emplace_back(static_cast<Type>(type), false,
                                flags.nan_first != flags.descending);
    }
  }

  void append(const ArrowNode& node, u64 row, base::TextBuffer& code) const {
    const bool is_null = node.is_null(row);
    code.append(is_null ? null_mark_ : value_mark);
    if (!is_null) append_value(node, row, code);
  }

  void append_value(const ArrowNode& node, u64 row, base::TextBuffer& code) const {
    switch (node.layout) {
      case Layout::null:
        return;
      case Layout::boolean:
      case Layout::byte_boolean:
        return code.append(static_cast<char>(node.flag_at(row)));
      case Layout::number:
        return append_number(node, row, code);
      case Layout::wide_integer:
        write_wide_integer(node, row, reinterpret_cast<u8*>(code.room(node.width)));
        return code.commit(code.data() + code.size() + node.width);
      case Layout::fixed_text:
      case Layout::text:
      case Layout::text_view:
        return text_encoding_(node.text_at(row), code);
      case Layout::dictionary:
      case Layout::runs:
        if (node.is_ordered) return append_number(node, row, code);
        return append_value(node.children[0], node.entry_at(row), code);
      case Layout::list:
      case Layout::list_view:
      case Layout::fixed_list:
        for (auto [item, end] = node.items_at(row); item < end; ++item) {
          append(node.children[0], item, code);
        }
        return code.append(end_mark);
      case Layout::structure:
        for (const ArrowNode& field : node.children) append(field, node.offset + row, code);
    }
  }

 private:
  static constexpr char end_mark = 0;
  static constexpr char value_mark = 2;

  void append_number(const ArrowNode& node, u64 row, base::TextBuffer& code) const {
    const u64 key = number_keys_[static_cast<int>(node.type)](node.value_at(row), node.width, 0);
    const u64 bytes = swap_bytes(key << (64 - 8 * node.width));
    code.append({reinterpret_cast<const char*>(&bytes), node.width});
  }

  keys::Encoding text_encoding_;
  char null_mark_;
  std::vector<jobs::NumberKeys> number_keys_;  // By type.
};

ArrowNode on_host(Storage& storage, ArrowNode node) {
  node.bring_to_host(storage);
  return node;
}

/// The same for two arrays if their values have the same codes, whatever their layouts.
std::string describe(Storage& storage, const ArrowNode& node) {
  const auto inner = [&] { return describe(storage, node.children[0]); };
  const std::string type = std::to_string(static_cast<int>(node.type));
  if (node.is_ordered) {
    const ArrowNode categories = on_host(storage, node.children[0]);
    const ValueEncoder encoder({});
    base::TextBuffer codes;
    for (u64 i = 0; i < categories.length; ++i) encoder.append(categories, i, codes);
    return "ordered " + type + '<' + inner() + '>' + std::string(codes.view());
  }
  if (node.has_entries()) return inner();
  if (node.layout == Layout::structure) {
    std::string fields;
    for (const ArrowNode& field : node.children) {
      fields.append(field.name).append(":").append(describe(storage, field)).append(",");
    }
    return "struct<" + fields + '>';
  }
  if (node.layout >= Layout::list) return "list<" + inner() + '>';
  if (node.layout >= Layout::fixed_text) return "text";
  return node.meaning.empty() ? type : node.meaning;
}

/// An array of `count` entries of `width` bytes. `write(i, entry)` fills each.
template <class Write>
const void* make_entries(Storage& storage, u64 count, u64 width, const Write& write) {
  base::Buffer<u8> entries = storage.draft(count * width);
  storage.pool().for_ranges(count, rows_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
    for (u64 i = begin; i < end; ++i) write(i, &entries[i * width]);
  });
  return storage.keep(std::move(entries));
}

/// Of `number_of(node, row)` for each row.
template <class NumberOf>
Numbers make_numbers(Storage& storage, const ArrowNode& given, Type type,
                     const NumberOf& number_of) {
  const ArrowNode node = on_host(storage, given);
  const auto write = [&](u64 row, u8* entry) { jobs::store(entry, 0, number_of(node, row)); };
  const void* const numbers = make_entries(storage, node.length, jobs::size_of(type), write);
  return {{numbers, type}, node.length, storage.memory()};
}

Validity validity_of(Storage& storage, const ArrowNode& given) {
  if (!given.hides_nulls()) return {given.validity, given.offset};
  const ArrowNode node = on_host(storage, given);
  return {make_entries(storage, divide_up(node.length, 8), 1, [&](u64 byte, u8* bits) {
    *bits = 0;
    for (u64 row = 8 * byte; row < std::min(8 * byte + 8, node.length); ++row) {
      *bits |= !node.is_null(row) << row % 8;
    }
  })};
}

PlainColumn wide_integers(Storage& storage, const ArrowNode& given) {
  if (given.fits_64_bits) {
    const auto low_half = [](const ArrowNode& node, u64 row) {
      return jobs::load<u64>(node.value_at(row), 0);
    };
    return {{make_numbers(storage, given, Type::int64, low_half)}, given.meaning};
  }
  const ArrowNode node = on_host(storage, given);
  const auto write = [&](u64 row, u8* code) { write_wide_integer(node, row, code); };
  const void* const words = make_entries(storage, node.length, node.width, write);
  return {{Words{words, node.length, node.width, 0, storage.memory()}}, node.meaning};
}

Strings packed_text(Storage& storage, const ArrowNode& given) {
  const ArrowNode node = on_host(storage, given);
  return pack_strings(storage, node.length, [&](u64 row) {
    return node.is_null(row) ? std::string_view() : node.text_at(row);
  });
}

Strings encoded_values(Storage& storage, const ArrowNode& given, const Column& flags) {
  const ArrowNode node = on_host(storage, given);
  const ValueEncoder encoder(flags);
  return encode_rows(storage, node.length, [&](u64 row, base::TextBuffer& code) {
    if (!node.is_null(row)) encoder.append_value(node, row, code);
  });
}

/// All but the nulls.
PlainColumn values_of(Storage& storage, const ArrowNode& node, const Column& flags) {
  const Memory memory = storage.memory();
  const void* const start = node.values == nullptr ? nullptr : node.value_at(0);
  const Numbers numbers{{start, node.type}, node.length, memory};
  if (node.layout == Layout::number) return {{numbers}, node.meaning};
  if (node.is_ordered) return {{numbers}, describe(storage, node)};
  if (node.layout == Layout::text) {
    return {{Strings{node.data[0], numbers.values, node.length, memory}}};
  }
  if (node.layout == Layout::fixed_text && node.width > 0) {
    return {{Words{start, node.length, node.width, 0, memory}}};
  }
  if (node.has_entries()) {
    PlainColumn plain = values_of(storage, node.children[0], flags);
    require(!plain.column.codes, "the entries of a dictionary or of runs have codes of their own");
    const auto run_of = [](const ArrowNode& runs, u64 row) { return runs.entry_at(row); };
    plain.column.codes =
        node.layout == Layout::runs ? make_numbers(storage, node, Type::uint64, run_of) : numbers;
    return plain;
  }
  if (node.layout == Layout::boolean || node.layout == Layout::byte_boolean) {
    const auto flag_of = [](const ArrowNode& all, u64 row) { return u8{all.flag_at(row)}; };
    return {{make_numbers(storage, node, Type::uint8, flag_of)}};
  }
  if (node.layout == Layout::wide_integer) return wide_integers(storage, node);
  if (node.layout < Layout::list) return {{packed_text(storage, node)}};
  return {{encoded_values(storage, node, flags)}, describe(storage, node)};
}

ArrowNode node_of(const Arrow& arrow) {
  ArrowNode node(arrow.schema, arrow.array);
  node.slice(arrow.first, arrow.count);
  return node;
}

}  // namespace

PlainColumn plain_column(Storage& storage, const Arrow& arrow, const Column& flags) {
  const ArrowNode node = node_of(arrow);
  PlainColumn plain = values_of(storage, node, flags);
  plain.column.validity = validity_of(storage, node);
  return plain;
}

// The fields are not parsed here, since those that are no keys may be of any type.
Columns fields_of(const Arrow& batch) {
  require(batch.schema != nullptr && batch.array != nullptr, "the batch or its schema is null");
  require(batch.schema->release != nullptr && batch.array->release != nullptr,
          "the batch has been released");
  const ArrowArray& array = *batch.array;
  require(batch.schema->format == std::string_view("+s") &&
              batch.schema->n_children == array.n_children,
          "the Arrow array is neither a record batch nor an array of structs");
  require(array.null_count == 0 || array.buffers[0] == nullptr,
          "the structs may be null, which their fields do not show: pass them as one column");
  require(batch.first <= static_cast<u64>(array.length), "`first` is past the end of the batch");
  Columns columns;
  for (std::int64_t i = 0; i < array.n_children; ++i) {
    columns.push_back({Arrow{batch.schema->children[i], array.children[i], batch.memory,
                             array.offset + batch.first,
                             std::min<u64>(batch.count, array.length - batch.first)}});
  }
  return columns;
}

}  // namespace lexrow::tables
