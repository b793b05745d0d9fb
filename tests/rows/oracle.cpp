// Clang 19 warns about a call inside the std::stable_sort of libstdc++ 12.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include "rows/oracle.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>

namespace lexrow::test {
namespace {

bool is_nan(const NumberType& type, Bits bits) {
  return type.mantissa_bits != 0 && (bits & ~type.sign()) > type.infinity();
}

bool is_zero(const NumberType& type, Bits bits) {
  return type.mantissa_bits != 0 && (bits & ~type.sign()) == 0;
}

double float16_value(Bits bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  const double size = exponent == 31  ? HUGE_VAL
                      : exponent == 0 ? fraction * 0x1p-24
                                      : (1024 + fraction) * (1 << exponent) * 0x1p-25;
  return bits >> 15 ? -size : size;
}

double float_value(const NumberType& type, Bits bits) {
  if (type.type == Type::float16) return float16_value(bits);
  if (type.type == Type::float64) return std::bit_cast<double>(bits);
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits << (32 - 8 * type.size)));
}

std::int64_t signed_value(const NumberType& type, Bits bits) {
  return static_cast<std::int64_t>((bits ^ type.sign()) - type.sign());
}

template <class ValueOf>
std::vector<Bits> stable_order(const NumberType& type, std::span<const Bits> row,
                               const RowOptions& options, ValueOf value_of) {
  struct Item {
    decltype(value_of(type, 0)) value;
    Bits column;
  };
  std::vector<Item> items;
  std::vector<Bits> nans;
  items.reserve(row.size());
  for (Bits column = 0; column < row.size(); ++column) {
    if (is_nan(type, row[column])) {
      nans.push_back(column);
    } else {
      items.push_back({value_of(type, row[column]), column});
    }
  }
  std::stable_sort(items.begin(), items.end(), [&](const Item& a, const Item& b) {
    return options.descending ? a.value > b.value : a.value < b.value;
  });
  std::vector<Bits> order(items.size());
  std::ranges::transform(items, order.begin(), &Item::column);
  order.insert(options.nan_first ? order.begin() : order.end(), nans.begin(), nans.end());
  return order;
}

// Spelling out the fixed order of equal values is what makes every back end agree bit for bit.
// Ascending, -0 comes before +0, and positive NaNs by rising payload come before negative NaNs by
// falling payload. Descending is the reverse.
void order_ties_by_bits(const NumberType& type, std::vector<Bits>& values, bool descending) {
  const auto sort_run = [&](auto is_member, auto rank) {
    const auto member = [&](Bits bits) { return is_member(type, bits); };
    const auto begin = std::ranges::find_if(values, member);
    const auto end = std::find_if_not(begin, values.end(), member);
    std::sort(begin, end, [&](Bits a, Bits b) { return rank(a) < rank(b); });
    if (descending) std::reverse(begin, end);
  };
  sort_run(is_zero, std::bit_not{});
  sort_run(is_nan, [&](Bits bits) { return bits & type.sign() ? ~(bits - type.sign()) : bits; });
}

}  // namespace

SortedRow sort_by_value(const NumberType& type, std::span<const Bits> row,
                        const RowOptions& options) {
  SortedRow sorted;
  if (type.mantissa_bits != 0) {
    sorted.order = stable_order(type, row, options, float_value);
  } else if (type.is_signed) {
    sorted.order = stable_order(type, row, options, signed_value);
  } else {
    sorted.order = stable_order(type, row, options, [](auto&, Bits bits) { return bits; });
  }
  sorted.values_in_order.reserve(row.size());
  for (const Bits column : sorted.order) sorted.values_in_order.push_back(row[column]);
  sorted.values = sorted.values_in_order;
  order_ties_by_bits(type, sorted.values, options.descending);
  return sorted;
}

}  // namespace lexrow::test
