// Clang 19 warns about a call inside the std::stable_sort of libstdc++ 12.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include "words/word_test.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "support/guarded_buffer.hpp"

namespace lexrow::test {
namespace {

using Views = std::vector<std::string_view>;

Views views_of(const WordTable& table) {
  Views views(table.count());
  for (u64 i = 0; i < views.size(); ++i) {
    views[i] = {reinterpret_cast<const char*>(&table.bytes[i * table.width]), table.width};
  }
  return views;
}

Views views_of(const StringTable& table) { return {table.begin(), table.end()}; }

std::string describe(u64 count, const Variant& variant) {
  return (testing::Message() << count << " words, descending " << variant.descending
                             << ", wide indices " << variant.wide_indices << ", shift "
                             << variant.shift << ", gap " << variant.gap)
      .GetString();
}

template <class T>
testing::AssertionResult same(const std::vector<T>& actual, const std::vector<T>& expected) {
  if (actual == expected) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << actual.size() << " entries for " << expected.size() << ", the first wrong one at "
         << std::ranges::mismatch(actual, expected).in1 - actual.begin();
}

/// A large table is not sorted again: only one order has every neighbour in its stable place.
testing::AssertionResult is_stable_order(const std::vector<u64>& order, const Views& words,
                                         bool descending) {
  constexpr u64 largest_sorted_again = 5000;
  const auto compare = [&](u64 a, u64 b) {
    return descending ? words[b].compare(words[a]) : words[a].compare(words[b]);
  };
  if (words.size() <= largest_sorted_again) {
    std::vector<u64> expected(words.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, [&](u64 a, u64 b) { return compare(a, b) < 0; });
    return same(order, expected);
  }
  for (u64 i = 0; i < order.size(); ++i) {
    if (order[i] >= words.size()) return testing::AssertionFailure() << "no position at " << i;
    const int sign = i == 0 ? -1 : compare(order[i - 1], order[i]);
    if (sign > 0) return testing::AssertionFailure() << "out of order at " << i;
    if (sign == 0 && order[i - 1] >= order[i]) {
      return testing::AssertionFailure() << "not stable at " << i;
    }
  }
  return testing::AssertionSuccess();
}

/// An array of the variant's index type and alignment.
class IndexBuffer {
 public:
  IndexBuffer(Memory memory, const Variant& variant, const std::vector<u64>& values)
      : width_(variant.wide_indices ? 8 : 4), bytes_(memory, narrow(values), variant.shift) {}

  IndexBuffer(Memory memory, const Variant& variant, u64 size)
      : width_(variant.wide_indices ? 8 : 4), bytes_(memory, size * width_, variant.shift) {}

  [[nodiscard]] Array array() const {
    return {bytes_.data(), width_ == 8 ? Type::int64 : Type::uint32, bytes_.size() / width_};
  }

  [[nodiscard]] std::vector<u64> read(u64 count) const {
    const std::vector<u8> bytes = bytes_.read();
    std::vector<u64> values(count);
    for (u64 i = 0; i < count; ++i) std::memcpy(&values[i], &bytes[i * width_], width_);
    return values;
  }

 private:
  [[nodiscard]] std::vector<u8> narrow(const std::vector<u64>& values) const {
    std::vector<u8> bytes(values.size() * width_);
    for (u64 i = 0; i < values.size(); ++i) std::memcpy(&bytes[i * width_], &values[i], width_);
    return bytes;
  }

  u64 width_;
  GuardedBuffer<u8> bytes_;
};

/// The gaps hold bytes that change from word to word, so a sort that looks at them goes wrong.
std::vector<u8> join(const Views& words, u64 front, u64 gap, bool last_gap) {
  std::vector<u8> bytes(front, 0xEE);
  for (u64 i = 0; i < words.size(); ++i) {
    bytes.insert(bytes.end(), words[i].begin(), words[i].end());
    if (last_gap || i + 1 < words.size()) bytes.insert(bytes.end(), gap, static_cast<u8>(i * 167));
  }
  return bytes;
}

struct PlacedWords {
  PlacedWords(Memory memory, const WordTable& table, const Variant& variant)
      : bytes(memory, variant.gap == 0 ? table.bytes : join(views_of(table), 0, variant.gap, false),
              variant.shift),
        view{bytes.data(), table.count(), table.width, table.width + variant.gap, memory} {}

  GuardedBuffer<u8> bytes;
  Words view;
};

struct PlacedStrings {
  PlacedStrings(Memory memory, const StringTable& table, const Variant& variant)
      : bytes(memory, join(views_of(table), variant.first_offset, variant.gap, true),
              variant.shift),
        offsets(memory, variant, offsets_of(table, variant)),
        view{bytes.data(), offsets.array(), table.size(), memory, variant.gap} {}

  static std::vector<u64> offsets_of(const StringTable& table, const Variant& variant) {
    std::vector<u64> all{variant.first_offset};
    for (const std::string& text : table) all.push_back(all.back() + text.size() + variant.gap);
    return all;
  }

  GuardedBuffer<u8> bytes;
  IndexBuffer offsets;
  Strings view;
};

/// Returns nothing if the order is wrong.
template <class View>
std::vector<u64> checked_order(Context& context, const View& view, const Views& words,
                               const Variant& variant) {
  const IndexBuffer buffer(view.memory, variant, view.count);
  argsort(context, view, buffer.array(), {.descending = variant.descending});
  std::vector<u64> order = buffer.read(view.count);
  const testing::AssertionResult right = is_stable_order(order, words, variant.descending);
  EXPECT_TRUE(right) << "argsort of " << describe(view.count, variant);
  if (!right) order.clear();
  return order;
}

template <class View>
void check_count_distinct(Context& context, const View& view, const Views& words,
                          const Variant& variant, const std::vector<u64>& order) {
  std::vector<u64> expected_first;
  std::vector<u64> expected_counts;
  for (const u64 position : order) {
    if (expected_first.empty() || words[position] != words[expected_first.back()]) {
      expected_first.push_back(position);
      expected_counts.push_back(0);
    }
    ++expected_counts.back();
  }
  const IndexBuffer first(view.memory, variant, view.count);
  const IndexBuffer counts(view.memory, variant, view.count);
  const u64 distinct = count_distinct(context, view, first.array(), counts.array(),
                                      {.descending = variant.descending});
  ASSERT_EQ(distinct, expected_first.size());
  EXPECT_TRUE(same(first.read(distinct), expected_first));
  EXPECT_TRUE(same(counts.read(distinct), expected_counts));
}

void check_sorted_strings(Context& context, const PlacedStrings& strings, const StringTable& table,
                          const Variant& variant, const std::vector<u64>& order) {
  const std::vector<u8> bytes = strings.bytes.read();
  const std::vector<u64> offsets = PlacedStrings::offsets_of(table, variant);
  std::vector<u8> expected;
  std::vector<u64> expected_offsets{0};
  for (const u64 i : order) {
    expected.insert(expected.end(), bytes.begin() + offsets[i], bytes.begin() + offsets[i + 1]);
    expected_offsets.push_back(expected.size());
  }
  const GuardedBuffer<u8> sorted(strings.view.memory, expected.size(), variant.shift);
  const IndexBuffer sorted_offsets(strings.view.memory, variant, order.size() + 1);
  sort_strings(context, strings.view, sorted.data(), sorted_offsets.array(),
               {.descending = variant.descending});
  EXPECT_TRUE(same(sorted.read(), expected));
  EXPECT_TRUE(same(sorted_offsets.read(order.size() + 1), expected_offsets));
}

}  // namespace

std::vector<u64> sizes_around_powers(unsigned first, unsigned last) {
  std::vector<u64> sizes;
  for (u64 power = u64{1} << first; power <= u64{1} << last; power *= 2) {
    for (const u64 size : {power - 1, power, power + 1}) {
      if (sizes.empty() || size > sizes.back()) sizes.push_back(size);
    }
  }
  return sizes;
}

std::string WordTest::random_string(u64 size, std::string_view alphabet) {
  std::string text(size, 0);
  u64 bits = 0;
  for (u64 i = 0; i < size; ++i, bits >>= 8) {
    if (i % 8 == 0) bits = random_();
    text[i] = alphabet.empty() ? bits : alphabet[(bits & 255) * alphabet.size() >> 8];
  }
  return text;
}

WordTable WordTest::random_words(u64 count, u64 width, std::string_view alphabet) {
  const std::string text = random_string(count * width, alphabet);
  return {{text.begin(), text.end()}, width};
}

StringTable WordTest::random_strings(u64 count, u64 longest, std::string_view alphabet) {
  StringTable table(count);
  for (std::string& text : table) text = random_string(below(longest + 1), alphabet);
  return table;
}

Variant WordTest::random_variant() {
  return {.descending = below(2) == 0,
          .wide_indices = below(2) == 0,
          .shift = below(2) * below(16),
          .gap = below(2) * below(6),
          .first_offset = below(2) * below(40)};
}

std::vector<u64> WordTest::check_argsort(const WordTable& table, const Variant& variant) {
  SCOPED_TRACE("width " + std::to_string(table.width));
  const PlacedWords words(memory(), table, variant);
  return checked_order(context(), words.view, views_of(table), variant);
}

std::vector<u64> WordTest::check_argsort(const StringTable& table, const Variant& variant) {
  const PlacedStrings strings(memory(), table, variant);
  return checked_order(context(), strings.view, views_of(table), variant);
}

void WordTest::check_every_call(const WordTable& table, const Variant& variant) {
  SCOPED_TRACE(describe(table.count(), variant) + ", width " + std::to_string(table.width));
  const PlacedWords words(memory(), table, variant);
  const Views views = views_of(table);
  const std::vector<u64> order = checked_order(context(), words.view, views, variant);
  if (order.size() != table.count()) return;
  check_count_distinct(context(), words.view, views, variant, order);
  check_sort(table, variant, order);
  check_sort_offsets(table, variant);
}

void WordTest::check_every_call(const StringTable& table, const Variant& variant) {
  SCOPED_TRACE(describe(table.size(), variant));
  const PlacedStrings strings(memory(), table, variant);
  const Views views = views_of(table);
  const std::vector<u64> order = checked_order(context(), strings.view, views, variant);
  if (order.size() != table.size()) return;
  check_count_distinct(context(), strings.view, views, variant, order);
  check_sorted_strings(context(), strings, table, variant, order);
}

void WordTest::check_sort(const WordTable& table, const Variant& variant,
                          const std::vector<u64>& order) {
  std::vector<u8> expected(table.bytes.size());
  for (u64 i = 0; i < order.size(); ++i) {
    std::memcpy(&expected[i * table.width], &table.bytes[order[i] * table.width], table.width);
  }
  const PlacedWords words(memory(), table, variant);
  const GuardedBuffer<u8> sorted(memory(), expected.size(), variant.shift / 2);
  sort(context(), words.view, sorted.data(), {.descending = variant.descending});
  EXPECT_TRUE(same(sorted.read(), expected)) << "sort";
  if (variant.gap != 0) return;
  EXPECT_TRUE(same(words.bytes.read(), table.bytes)) << "sort changed its input";
  sort(context(), words.view, words.bytes.data(), {.descending = variant.descending});
  EXPECT_TRUE(same(words.bytes.read(), expected)) << "sort in place";
}

// Ties keep the order that their offsets came in, not that of their places in the table.
void WordTest::check_sort_offsets(const WordTable& table, const Variant& variant) {
  const u64 stride = table.width + variant.gap;
  std::vector<u64> places(table.count());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::shuffle(places, random_);
  const Views in_table = views_of(table);
  Views pointed_to(places.size());
  std::vector<u64> offsets(places.size());
  std::vector<u64> position_of(places.size());
  for (u64 i = 0; i < places.size(); ++i) {
    pointed_to[i] = in_table[places[i]];
    offsets[i] = places[i] * stride;
    position_of[places[i]] = i;
  }

  const PlacedWords words(memory(), table, variant);
  const IndexBuffer buffer(memory(), variant, offsets);
  sort_offsets(context(), words.view, buffer.array(), {.descending = variant.descending});
  std::vector<u64> order = buffer.read(places.size());
  for (u64& entry : order) {
    ASSERT_TRUE(entry % stride == 0 && entry / stride < places.size()) << "offset " << entry;
    entry = position_of[entry / stride];
  }
  EXPECT_TRUE(is_stable_order(order, pointed_to, variant.descending)) << "sort_offsets";
}

}  // namespace lexrow::test
