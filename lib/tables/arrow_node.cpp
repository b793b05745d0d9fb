#include "tables/arrow_node.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "base/failure.hpp"
#include "base/partition_point.hpp"
#include "jobs/column.hpp"
#include "tables/arrow_abi.hpp"

namespace lexrow::tables {
namespace {

using Layout = ArrowNode::Layout;

struct Format {
  std::string_view start;
  Layout layout;
  Type type = Type::uint8;
};

/// The first whose start matches counts. Maps, unions and intervals have no order.
constexpr Format formats[] = {
    {"n", Layout::null},
    {"b", Layout::boolean},
    {"c", Layout::number, Type::int8},
    {"C", Layout::number, Type::uint8},
    {"s", Layout::number, Type::int16},
    {"S", Layout::number, Type::uint16},
    {"i", Layout::number, Type::int32},
    {"I", Layout::number, Type::uint32},
    {"l", Layout::number, Type::int64},
    {"L", Layout::number, Type::uint64},
    {"e", Layout::number, Type::float16},
    {"f", Layout::number, Type::float32},
    {"g", Layout::number, Type::float64},
    {"tdD", Layout::number, Type::int32},
    {"tts", Layout::number, Type::int32},
    {"ttm", Layout::number, Type::int32},
    {"td", Layout::number, Type::int64},
    {"tt", Layout::number, Type::int64},
    {"ts", Layout::number, Type::int64},
    {"tD", Layout::number, Type::int64},
    {"d:", Layout::wide_integer},
    {"w:", Layout::fixed_text},
    {"u", Layout::text, Type::int32},
    {"z", Layout::text, Type::int32},
    {"U", Layout::text, Type::int64},
    {"Z", Layout::text, Type::int64},
    {"vu", Layout::text_view},
    {"vz", Layout::text_view},
    {"+r", Layout::runs},
    {"+l", Layout::list, Type::int32},
    {"+L", Layout::list, Type::int64},
    {"+vl", Layout::list_view, Type::int32},
    {"+vL", Layout::list_view, Type::int64},
    {"+w:", Layout::fixed_list},
    {"+s", Layout::structure},
};

constexpr u64 view_bytes = 16;
constexpr u64 longest_inline_view = 12;

void check(bool condition, const char* fault) {
  if (!condition) reject(std::string("the Arrow array is not valid: ") + fault);
}

/// The number that follows a colon or a comma at `mark`.
u64 number_after(std::string_view format, u64 mark) {
  u32 number = 0;
  const char* const end = format.data() + format.size();
  check(std::from_chars(format.data() + mark + 1, end, number).ec == std::errc{},
        "its format lacks a number");
  return number;
}

/// Metadata is a count of pairs, and then each key and value behind its length.
std::string_view extension_of(const ArrowSchema& schema) {
  const char* next = schema.metadata;
  if (next == nullptr) return {};
  const auto read_size = [&] {
    return jobs::load<u32>(reinterpret_cast<const u8*>(std::exchange(next, next + sizeof(u32))), 0);
  };
  const auto read_text = [&] {
    const u32 size = read_size();
    return std::string_view(std::exchange(next, next + size), size);
  };
  for (u32 pairs = read_size(); pairs > 0; --pairs) {
    const std::string_view key = read_text();
    const std::string_view value = read_text();
    if (key == "ARROW:extension:name") return value;
  }
  return {};
}

bool bit_at(const u8* bits, u64 i) { return (bits[i / 8] >> i % 8 & 1) != 0; }

}  // namespace

ArrowNode::ArrowNode(const ArrowSchema* schema, const ArrowArray* array) {
  check(schema != nullptr && array != nullptr, "it or its schema is null");
  check(schema->release != nullptr && array->release != nullptr, "it has been released");
  check(schema->format != nullptr, "it has no format");
  check(array->offset >= 0 && array->length >= 0, "its offset or its length is negative");
  name = schema->name == nullptr ? "" : schema->name;
  offset = array->offset;
  length = array->length;
  parse(schema->format);
  apply_extension(extension_of(*schema));
  take_buffers(*array);
  take_children(*schema, *array);
}

void ArrowNode::set(Layout kind, Type entry_type) {
  layout = kind;
  type = entry_type;
  width = jobs::size_of(type);
}

void ArrowNode::parse(std::string_view format) {
  const Format* const known = std::ranges::find_if(
      formats, [&](const Format& candidate) { return format.starts_with(candidate.start); });
  if (known == std::end(formats)) {
    reject("values of the Arrow format " + quote(format) + " have no order that lexrow knows");
  }
  set(known->layout, known->type);
  if (layout == Layout::text_view) width = view_bytes;
  if (layout == Layout::wide_integer) parse_decimal(format);
  if (layout == Layout::fixed_text || layout == Layout::fixed_list) {
    width = number_after(format, format.find(':'));
  }
  // Timestamps count from one instant in all time zones, but not if they have none.
  constexpr u64 zone_start = 4;
  if (format.starts_with('t')) meaning = format.substr(0, zone_start);
  if (format.starts_with('t') && format.size() > zone_start) meaning += "UTC";
}

/// "d:precision,scale", and the bits after another comma unless they are 128.
void ArrowNode::parse_decimal(std::string_view format) {
  constexpr u64 digits_in_64_bits = 18;
  const u64 first_comma = format.find(',');
  const u64 second_comma = format.find(',', first_comma + 1);
  const u64 bits = second_comma == format.npos ? 128 : number_after(format, second_comma);
  check(bits == 32 || bits == 64 || bits == 128 || bits == 256, "a decimal has an unknown size");
  meaning = std::string(format.substr(0, second_comma)) + ',' + std::to_string(bits);
  if (bits <= 64) return set(Layout::number, bits == 32 ? Type::int32 : Type::int64);
  width = bits / 8;
  fits_64_bits = number_after(format, 1) <= digits_in_64_bits;
}

/// An extension of single values orders as they do, unless it says that they mean nothing to us.
/// One of structs or lists may give their parts any role.
void ArrowNode::apply_extension(std::string_view extension) {
  if (extension == "arrow.bool8") layout = Layout::byte_boolean;
  if (extension == "arrow.opaque" || (!extension.empty() && layout >= Layout::list)) {
    reject("values of the Arrow type " + quote(extension) + " have no order that lexrow knows");
  }
}

void ArrowNode::take_buffers(const ArrowArray& array) {
  if (layout == Layout::null || layout == Layout::runs) return;
  const bool has_data =
      layout == Layout::text || layout == Layout::text_view || layout == Layout::list_view;
  const bool has_values = layout != Layout::fixed_list && layout != Layout::structure;
  check(array.buffers != nullptr && array.n_buffers >= 1 + has_values + has_data,
        "it has too few buffers");
  const auto buffer = [&](std::int64_t i) { return static_cast<const u8*>(array.buffers[i]); };
  if (array.null_count != 0) validity = buffer(0);
  if (has_values) values = buffer(1);
  for (std::int64_t i = 2; i < array.n_buffers; ++i) data.push_back(buffer(i));
  check(!has_values || values != nullptr || length * width == 0, "its values are null");
}

void ArrowNode::take_children(const ArrowSchema& schema, const ArrowArray& array) {
  if (schema.dictionary != nullptr) {
    check(layout == Layout::number && jobs::mantissa_bits(type) == 0, "its codes are no integers");
    layout = Layout::dictionary;
    is_ordered = (schema.flags & ARROW_FLAG_DICTIONARY_ORDERED) != 0;
    children.emplace_back(schema.dictionary, array.dictionary);
    return;
  }
  const std::int64_t wanted = layout == Layout::structure ? schema.n_children
                              : layout == Layout::runs    ? 2
                                                          : layout >= Layout::list;
  check(schema.n_children == wanted && array.n_children == wanted, "it lacks a child");
  for (std::int64_t i = 0; i < wanted; ++i) {
    const ArrowNode& child = children.emplace_back(schema.children[i], array.children[i]);
    const u64 items = layout == Layout::fixed_list ? width : layout == Layout::structure;
    check(child.length >= (offset + length) * items, "a child is too short");
  }
  if (layout == Layout::runs) std::swap(children[0], children[1]);
}

void ArrowNode::slice(u64 first, u64 count) {
  require(first <= length, "`first` is past the end of the Arrow array");
  offset += first;
  length = std::min(count, length - first);
}

void ArrowNode::bring_to_host(Storage& storage) {
  if (length == 0) return;
  const u64 end = offset + length;
  const bool has_offsets = layout == Layout::text || layout == Layout::list;
  validity = storage.on_host(validity, divide_up(end, 8));
  values = storage.on_host(
      values, layout == Layout::boolean ? divide_up(end, 8) : (end + has_offsets) * width);
  if (layout == Layout::text) data[0] = storage.on_host(data[0], integer_at(values, length));
  if (layout == Layout::list_view) data[0] = storage.on_host(data[0], end * width);
  if (layout == Layout::text_view) {
    const u64 count = data.size() - 1;
    data.back() = storage.on_host(data.back(), count * sizeof(u64));
    for (u64 i = 0; i < count; ++i) {
      data[i] = storage.on_host(data[i], jobs::load<u64>(data.back(), i));
    }
  }
  for (ArrowNode& child : children) child.bring_to_host(storage);
}

/// A negative one comes out too large for any check.
u64 ArrowNode::integer_at(const u8* array, u64 row) const {
  const u64 value = jobs::load_unsigned(array, width, offset + row);
  return !jobs::is_unsigned(type) && value >> (8 * width - 1) != 0 ? ~u64{0} : value;
}

bool ArrowNode::hides_nulls() const {
  if (!has_entries()) return layout == Layout::null;
  return children[0].validity != nullptr || children[0].hides_nulls();
}

bool ArrowNode::is_null(u64 row) const {
  if (layout == Layout::null || (validity != nullptr && !bit_at(validity, offset + row))) {
    return true;
  }
  return has_entries() && children[0].is_null(entry_at(row));
}

bool ArrowNode::flag_at(u64 row) const {
  return layout == Layout::boolean ? bit_at(values, offset + row) : *value_at(row) != 0;
}

std::string_view ArrowNode::text_at(u64 row) const {
  const auto text = [](const u8* bytes, u64 size) {
    return std::string_view(reinterpret_cast<const char*>(bytes), size);
  };
  if (layout == Layout::fixed_text) return text(value_at(row), width);
  if (layout == Layout::text) {
    const u64 begin = integer_at(values, row);
    const u64 end = integer_at(values, row + 1);
    check(begin <= end && end <= integer_at(values, length) && end != ~u64{0}, "its offsets fall");
    return text(data[0] + begin, end - begin);
  }
  // A view is its size, and then the text itself, or its start, its buffer and its offset there.
  const u8* const view = value_at(row);
  const u64 size = jobs::load<u32>(view, 0);
  if (size <= longest_inline_view) return text(view + sizeof(u32), size);
  const u64 buffer = jobs::load<u32>(view, 2);
  const u64 begin = jobs::load<u32>(view, 3);
  check(buffer < data.size() - 1 && begin + size <= jobs::load<u64>(data.back(), buffer),
        "a view points outside its buffers");
  return text(data[buffer] + begin, size);
}

u64 ArrowNode::entry_at(u64 row) const {
  const ArrowNode& ends = children.back();
  const auto has_ended = [&](u64 run) { return ends.integer_at(ends.values, run) <= offset + row; };
  const u64 entry = layout == Layout::runs ? base::partition_point(0, ends.length, has_ended)
                                           : integer_at(values, row);
  check(entry < children[0].length, "a code points outside the dictionary");
  return entry;
}

std::pair<u64, u64> ArrowNode::items_at(u64 row) const {
  if (layout == Layout::fixed_list) return {(offset + row) * width, (offset + row + 1) * width};
  const u64 begin = integer_at(values, row);
  const u64 end =
      layout == Layout::list ? integer_at(values, row + 1) : begin + integer_at(data[0], row);
  check(begin <= end && end <= children[0].length, "a list points outside its items");
  return {begin, end};
}

}  // namespace lexrow::tables
