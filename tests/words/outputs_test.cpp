// Gathers, tables that are in order already, and ranges of the standard library's strings.
#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "support/guarded_buffer.hpp"
#include "words/word_test.hpp"

namespace lexrow::test {
namespace {

using WordOutputs = WordTest;

INSTANTIATE_TEST_SUITE_P(All, WordOutputs, all_setups(), testing::PrintToStringParamName());

TEST_P(WordOutputs, GatherWordsAtAnyPositions) {
  for (const u64 width : {1, 2, 4, 8, 11, 40}) {
    WordTable table = random_words(1000, width, every_byte);
    std::vector<int> positions(below(3) * 35'000);
    std::vector<u8> expected;
    for (int& position : positions) {
      position = static_cast<int>(below(table.count()));
      expected.insert(expected.end(), table.word(position), table.word(position) + width);
    }
    const GuardedBuffer<u8> bytes(memory(), table.bytes, 1);
    const GuardedBuffer<int> at(memory(), positions, 1);
    const GuardedBuffer<u8> gathered(memory(), expected.size(), 3);
    gather(context(), Words{bytes.data(), table.count(), width, 0, memory()}, at.data(), at.size(),
           gathered.data());
    EXPECT_TRUE(gathered.read() == expected) << width;
  }
}

TEST_P(WordOutputs, GatherStringsWithinTheCapacity) {
  const std::string text = "xa long string of more than a vectorbc";
  const GuardedBuffer<char> bytes(memory(), std::vector(text.begin(), text.end()));
  const GuardedBuffer<int> offsets(memory(), std::vector{1, 36, 36, 38});
  const Strings strings{bytes.data(), offsets.data(), 3, memory()};
  const GuardedBuffer<int> at(memory(), std::vector{1, 2, 1, 1, 2, 0, 1, 3});
  const GuardedBuffer<char> gathered(memory(), 39);
  const GuardedBuffer<long> starts(memory(), 9);
  const auto gather_first = [&](u64 count, u64 capacity) {
    return gather(context(), strings, at.data(), count, gathered.data(), capacity, starts.data());
  };
  EXPECT_THROW(gather_first(8, 39), Error);
  EXPECT_THROW(gather_first(7, 38), Error);
  EXPECT_EQ(gather_first(7, 39), 39);
  EXPECT_EQ(std::string(gathered.read().data(), 39), "bcbca long string of more than a vector");
  EXPECT_TRUE(std::ranges::equal(std::span<const long>(starts.read()).first(8),
                                 std::array{0, 0, 2, 2, 2, 4, 39, 39}));
  EXPECT_EQ(gather_first(0, 0), 0);
}

TEST_P(WordOutputs, SortedTablesTakeNoRounds) {
  StringTable table = random_strings(70'000, 6, "ab");
  for (std::string& text : table) text.insert(0, 100, "pq"[below(2)]);
  for (const Variant& variant : {Variant{}, awkward}) {
    std::ranges::sort(table);
    if (variant.descending) std::ranges::reverse(table);
    check_every_call(table, variant);
    if (!on_gpu()) {
      EXPECT_EQ(rounds(), 0);
    }
    std::swap(table.back(), table[table.size() / 2]);
    check_every_call(table, variant);
    if (!on_gpu()) {
      EXPECT_GT(rounds(), 0);
    }
  }
}

using DeviceWordOutputs = WordOutputs;
INSTANTIATE_TEST_SUITE_P(All, DeviceWordOutputs, setups_in(Memory::device),
                         testing::PrintToStringParamName());

// A GPU looks for order only in a large table.
TEST_P(DeviceWordOutputs, LargeSortedTablesTakeNoRounds) {
  constexpr u64 count = 9'000'000;
  WordTable table{std::vector<u8>(count * 72, 'p'), 72};
  for (const bool descending : {false, true}) {
    for (u64 i = 0; i < count; ++i) table.word(i)[71] = (descending ? count - 1 - i : i) / 40'000;
    check_argsort(table, {.descending = descending});
    EXPECT_EQ(rounds(), 0);
    table.word(count - 1)[71] = 100;
    check_argsort(table, {.descending = descending});
    EXPECT_GT(rounds(), 0);
  }
}

TEST_P(WordOutputs, APrefixThatAllOrNearlyAllShare) {
  StringTable strings = random_strings(30'000, 5, std::string_view("a\0", 2));
  for (std::string& text : strings) text.insert(0, "https://www.");
  WordTable words = random_words(30'000, 20, "ab");
  for (u64 i = 0; i < words.count(); ++i) std::memset(words.word(i), 'p', 12);
  for (const Variant& variant : {Variant{}, awkward}) {
    check_every_call(strings, variant);
    check_every_call(words, variant);
  }
  strings.back() = "https://ww";
  words.word(words.count() - 1)[11] = 'a';
  check_argsort(strings);
  check_argsort(words);
}

TEST_P(WordOutputs, RangesOfStrings) {
  for (const u64 count : {0, 1, 40'000}) {
    StringTable strings = random_strings(count, 30, std::string_view("a\0\xFF", 3));
    std::vector<std::string_view> views(strings.begin(), strings.end());
    StringTable expected = strings;
    std::ranges::sort(expected, std::greater{});
    sort_strings(context(), views, {.descending = true});
    EXPECT_TRUE(std::ranges::equal(views, expected));
    std::ranges::reverse(expected);
    sort_strings(context(), strings);
    EXPECT_TRUE(strings == expected);
  }
}

TEST(CpuWords, ASortInPlaceThatIsCancelledLosesNothing) {
  struct Cancel : Observer {
    int checks_left = -1;
    void on_progress() override {
      if (checks_left-- == 0) throw std::range_error("cancelled");
    }
  };
  const auto cancel = std::make_shared<Cancel>();
  Context context({.backend = Backend::cpu, .threads = 1, .observer = cancel});
  std::vector<u64> rising(40'000);
  for (u64 i = 0; i < rising.size(); ++i) rising[i] = i * sizeof(u64);
  const auto check = [&](const auto& sort_in_place) {
    for (int round = 0; cancel->checks_left < 0; ++round) {
      std::vector<u64> values = rising;
      cancel->checks_left = round;
      try {
        sort_in_place(values);
      } catch (const std::range_error&) {
        std::ranges::sort(values);
        ASSERT_TRUE(values == rising) << round;
      }
    }
    cancel->checks_left = -1;
  };
  const auto words_in = [](const std::vector<u64>& values) {
    return Words{values.data(), values.size(), sizeof(u64)};
  };
  check([&](std::vector<u64>& values) { sort(context, words_in(values), values.data()); });
  check([&](std::vector<u64>& values) { sort_offsets(context, words_in(rising), values); });
}

}  // namespace
}  // namespace lexrow::test
