#include "rows/numbers.hpp"

#include <cstring>
#include <random>
#include <sstream>

namespace lexrow::test {

std::vector<Bits> special_values(const NumberType& type) {
  std::vector<Bits> values{0, 1, type.sign() - 2, type.sign() - 1};
  if (type.mantissa_bits != 0) {
    const Bits least_normal = Bits{1} << type.mantissa_bits;
    const Bits infinity = type.infinity();
    values.insert(values.end(), {least_normal - 1, least_normal, infinity - 1, infinity,
                                 infinity + 1, infinity + least_normal / 2});
  }
  for (std::size_t i = 0, count = values.size(); i < count; ++i) {
    values.push_back(values[i] | type.sign());
  }
  return values;
}

std::vector<Bits> make_values(const NumberType& type, Content content, std::size_t count) {
  std::mt19937_64 random(count * 131 + static_cast<unsigned>(type.type));
  const std::vector<Bits> special = special_values(type);
  const std::array<Bits, 3> few{random(), random(), random()};
  std::vector<Bits> values(count);
  const auto draw = [&](std::size_t i) -> Bits {
    const Bits bits = random();
    const auto pick = static_cast<std::uint32_t>(bits >> 16);
    switch (content) {
      case Content::mixed:
        if (bits % 16 == 0) return special[pick % special.size()];
        return bits % 16 == 1 && i > 0 ? values[i - 1] : random();
      case Content::special:
        return special[pick % special.size()];
      case Content::few:
        return few[pick % 3];
      case Content::close:
        return few[0] + bits % 1000;
      case Content::clusters:
        return few[pick % 2] + bits % 50;
      case Content::rising:
        return i;
      case Content::falling:
        return count - i;
      case Content::sawtooth:
        return i % 128;
      default:
        return bits;
    }
  };
  for (std::size_t i = 0; i < count; ++i) values[i] = draw(i) & type.ones();
  return values;
}

Bytes pack(const NumberType& type, std::span<const Bits> values) {
  // Each value overwrites the high bytes of the one before it.
  Bytes bytes(values.size() * type.size + sizeof(Bits));
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::memcpy(&bytes[i * type.size], &values[i], sizeof(Bits));
  }
  bytes.resize(values.size() * type.size);
  return bytes;
}

std::string difference(const NumberType& type, const Bytes& actual,
                       std::span<const Bits> expected) {
  if (actual == pack(type, expected)) return "";
  if (actual.size() != expected.size() * type.size) return "the sizes differ";
  for (std::size_t i = 0;; ++i) {
    Bits bits = 0;
    std::memcpy(&bits, &actual[i * type.size], type.size);
    if (bits == (expected[i] & type.ones())) continue;
    std::ostringstream message;
    message << "entry " << i << std::hex << " is 0x" << bits << ", not 0x"
            << (expected[i] & type.ones());
    return message.str();
  }
}

std::string describe(const NumberType& type, const RowOptions& options) {
  std::string text = type.name;
  if (options.descending) text += ", descending";
  if (options.nan_first) text += ", NaN first";
  if (options.top != RowOptions{}.top) text += ", top " + std::to_string(options.top);
  return text;
}

}  // namespace lexrow::test
