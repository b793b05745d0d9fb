#include "io/rows/npy_header.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include "base/failure.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::io::rows {
namespace {

constexpr u64 longest_header = 1 << 20;
constexpr u64 most_dimensions = 64;  // NumPy's own limit.
constexpr u64 header_alignment = 64;

constexpr std::pair<std::string_view, Type> sortable_types[] = {
    {"b1", Type::uint8},  {"i1", Type::int8},    {"i2", Type::int16},   {"i4", Type::int32},
    {"i8", Type::int64},  {"u1", Type::uint8},   {"u2", Type::uint16},  {"u4", Type::uint32},
    {"u8", Type::uint64}, {"f2", Type::float16}, {"f4", Type::float32}, {"f8", Type::float64}};

/// What else numpy.dtype takes for those, apart from the names whose size depends on the machine.
constexpr std::pair<std::string_view, std::string_view> aliases[] = {
    {"?", "b1"},      {"b", "i1"},       {"h", "i2"},       {"i", "i4"},       {"q", "i8"},
    {"B", "u1"},      {"H", "u2"},       {"I", "u4"},       {"Q", "u8"},       {"e", "f2"},
    {"f", "f4"},      {"d", "f8"},       {"bool", "b1"},    {"int8", "i1"},    {"int16", "i2"},
    {"int32", "i4"},  {"int64", "i8"},   {"uint8", "u1"},   {"uint16", "u2"},  {"uint32", "u4"},
    {"uint64", "u8"}, {"float16", "f2"}, {"float32", "f4"}, {"float64", "f8"}, {"half", "f2"},
    {"single", "f4"}, {"double", "f8"},  {"float", "f8"}};

constexpr std::pair<char, std::string_view> other_kinds[] = {
    {'O', "Python objects"}, {'c', "complex numbers"}, {'S', "strings"},
    {'U', "strings"},        {'V', "raw records"},     {'M', "dates"},
    {'m', "time spans"},     {'f', "extended floats"}};

/// Reads the Python dictionary that describes the array.
class HeaderParser {
 public:
  HeaderParser(std::string_view text, const std::string& name) : rest_(text), name_(name) {}

  NpyHeader parse() {
    std::optional<std::string_view> dtype;
    std::optional<bool> fortran_order;
    std::optional<std::vector<u64>> shape;
    expect("{");
    parse_list("}", [&] {
      const std::string_view key = parse_string();
      expect(":");
      if (key == "descr") {
        if (accept("[") || accept("("))
          fail_malformed(name_, "a structured dtype cannot be sorted");
        dtype = parse_string();
      } else if (key == "fortran_order") {
        fortran_order = accept("True");
        if (!*fortran_order) expect("False");
      } else if (key == "shape") {
        shape = parse_shape();
      } else {
        fail("it has the unknown key " + quote(key));
      }
    });
    skip_blanks();
    if (!rest_.empty()) fail("it goes on with " + quote(rest_.substr(0, 20)));
    if (!dtype || !fortran_order || !shape) fail("it lacks descr, fortran_order or shape");
    return {.dtype = std::string(*dtype), .fortran_order = *fortran_order, .shape = *shape};
  }

 private:
  [[noreturn]] void fail(const std::string& reason) const {
    fail_malformed(name_, "the .npy header is damaged: " + reason);
  }

  void skip_blanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool accept(std::string_view token) {
    skip_blanks();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail("expected " + quote(token) + " at " + quote(rest_.substr(0, 20)));
  }

  void parse_list(std::string_view closer, const std::function<void()>& parse_entry) {
    while (!accept(closer)) {
      parse_entry();
      if (!accept(",")) return expect(closer);
    }
  }

  std::string_view parse_string() {
    accept("u");  // Python 2 marked its Unicode strings so.
    const std::string_view mark = accept("\"") ? "\"" : "'";
    if (mark == "'") expect(mark);
    const std::string_view text = rest_.substr(0, rest_.find(mark));
    rest_.remove_prefix(text.size());
    expect(mark);
    return text;
  }

  std::vector<u64> parse_shape() {
    std::vector<u64> shape;
    expect("(");
    parse_list(")", [&] {
      const auto [end, error] =
          std::from_chars(rest_.data(), rest_.data() + rest_.size(), shape.emplace_back());
      if (error != std::errc{}) fail("its shape holds " + quote(rest_.substr(0, 20)));
      rest_.remove_prefix(end - rest_.data());
      accept("L");  // Python 2 wrote its long integers so.
    });
    return shape;
  }

  std::string_view rest_;
  const std::string& name_;
};

void resolve_dtype(NpyHeader& header, const std::string& name) {
  constexpr char native = std::endian::native == std::endian::little ? '<' : '>';
  constexpr char foreign = native == '<' ? '>' : '<';
  std::string_view code = header.dtype;
  header.swapped = code.starts_with(foreign);
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  for (const auto& [alias, meaning] : aliases) {
    if (code == alias) code = meaning;
  }
  for (const auto& [known, type] : sortable_types) {
    if (code != known) continue;
    header.type = type;
    const char byte_order = header.swapped ? foreign : native;
    header.dtype = (jobs::size_of(type) == 1 ? '|' : byte_order) + std::string(known);
    return;
  }
  for (const auto& [kind, what] : other_kinds) {
    if (!code.starts_with(kind)) continue;
    fail_malformed(name, "dtype " + quote(header.dtype) + " holds " + std::string(what) +
                             ", which cannot be sorted");
  }
  fail_malformed(name, "dtype " + quote(header.dtype) + " is unknown");
}

void check_shape(const NpyHeader& header, const std::string& name) {
  if (header.shape.empty()) fail_malformed(name, "the array has no dimensions, and so no rows");
  if (header.shape.size() > most_dimensions)
    fail_malformed(name, "the array has over 64 dimensions");
  u64 room = (u64{1} << 60) - 1;
  for (const u64 size : header.shape) room /= std::max<u64>(size, 1);
  if (room == 0) fail_malformed(name, "the array's shape is larger than any file");
}

std::string read_header_bytes(Input& input, u64 count) {
  std::string bytes(count, '\0');
  if (input.read(bytes) < count) {
    fail_malformed(input.name(), "the .npy file is truncated inside its header");
  }
  return bytes;
}

}  // namespace

u64 NpyHeader::rows() const {
  return std::accumulate(shape.begin(), shape.end() - 1, u64{1}, std::multiplies{});
}

u64 NpyHeader::data_bytes() const { return rows() * columns() * jobs::size_of(type); }

NpyHeader read_npy_header(Input& input) {
  const std::string version =
      read_header_bytes(input, npy_magic.size() + 2).substr(npy_magic.size());
  const u8 major = version[0];
  const u8 minor = version[1];
  if (major < 1 || major > 3 || minor != 0) {
    fail_malformed(input.name(), ".npy version " + std::to_string(major) + '.' +
                                     std::to_string(minor) + " is not 1.0, 2.0 or 3.0");
  }
  u64 length = 0;
  for (u32 shift = 0; const u8 byte : read_header_bytes(input, major == 1 ? 2 : 4)) {
    length |= u64{byte} << std::exchange(shift, shift + 8);
  }
  if (length > longest_header) fail_malformed(input.name(), "the .npy header is longer than 1 MiB");
  return parse_npy_header(read_header_bytes(input, length), input.name());
}

NpyHeader parse_npy_header(std::string_view dictionary, const std::string& name) {
  NpyHeader header = HeaderParser(dictionary, name).parse();
  resolve_dtype(header, name);
  check_shape(header, name);
  return header;
}

std::string format_npy_header(std::string_view dtype, const std::vector<u64>& shape) {
  std::string text = "{'descr': '" + std::string(dtype) + "', 'fortran_order': False, 'shape': (";
  for (u64 axis = 0; axis < shape.size(); ++axis) {
    text.append(axis > 0 ? ", " : "").append(std::to_string(shape[axis]));
  }
  text += shape.size() == 1 ? ",), }" : "), }";
  const u64 prefix = npy_magic.size() + 4;
  text.resize(round_up(prefix + text.size() + 1, header_alignment) - prefix, ' ');
  text.back() = '\n';
  const std::string version_and_length{1, 0, static_cast<char>(text.size() % 256),
                                       static_cast<char>(text.size() / 256)};
  return std::string(npy_magic) + version_and_length + text;
}

void fail_truncated_data(const Input& input, const NpyHeader& header, u64 bytes_found) {
  fail_malformed(input.name(), "the .npy file is truncated: it has " + std::to_string(bytes_found) +
                                   " of its " + std::to_string(header.data_bytes()) +
                                   " bytes of data");
}

}  // namespace lexrow::io::rows
