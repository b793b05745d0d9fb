// Tables of variable-length strings.
#include <algorithm>
#include <bit>

#include "words/word_test.hpp"

namespace lexrow::test {
namespace {

using namespace std::string_literals;
using namespace std::string_view_literals;

using VariableLength = WordTest;
INSTANTIATE_TEST_SUITE_P(All, VariableLength, all_setups(), testing::PrintToStringParamName());

TEST_P(VariableLength, AProperPrefixComesFirst) {
  const StringTable table{"a\0"s, "b", "a", "", "a\0\0"s, "a", "\0"s};
  EXPECT_EQ(check_argsort(table), (std::vector<u64>{3, 6, 2, 5, 0, 4, 1}));
  EXPECT_EQ(check_argsort(table, awkward), (std::vector<u64>{1, 4, 0, 2, 5, 6, 3}));
}

TEST_P(VariableLength, EverySmallCount) {
  for (u64 count = 0; count <= 70; ++count) {
    check_every_call(random_strings(count, below(20), "ab"), random_variant());
  }
}

TEST_P(VariableLength, CountsAroundPowersOfTwo) {
  for (const u64 count : sizes_around_powers(7, 14)) {
    check_every_call(random_strings(count, 14, "abc"), random_variant());
  }
  for (const u64 count : sizes_around_powers(15, 17)) {
    check_argsort(random_strings(count, 15, "abcde"), random_variant());
  }
}

TEST_P(VariableLength, OnlyEmptyStrings) {
  for (const u64 count : {1, 50, 70'000}) {
    check_every_call(StringTable(count));
    check_every_call(StringTable(count), awkward);
  }
}

TEST_P(VariableLength, StringsThatDifferOnlyInLength) {
  for (const std::string_view alphabet : {"\0"sv, "a"sv, "\xFF"sv}) {
    for (const u64 count : {25, 2000, 40'000}) {
      check_every_call(random_strings(count, 90, alphabet), random_variant());
    }
  }
}

TEST_P(VariableLength, BytesAreUnsignedAndNulIsOrdinary) {
  for (const std::string_view alphabet : {every_byte, "\0\1"sv, "\0\xFF"sv, "\0\0\0\0\0\0\0\n"sv}) {
    const StringTable table = random_strings(20'000, 40, alphabet);
    check_every_call(table);
    check_every_call(table, awkward);
  }
}

TEST_P(VariableLength, PathsWithSharedPrefixes) {
  const StringTable names = random_strings(12, 25, "abcdefghijklmnopqrstuvwxyz");
  for (const u64 count : {300, 90'000}) {
    StringTable table(count, "https://example.org");
    for (std::string& path : table) {
      for (u64 depth = below(7); depth > 0; --depth) path += '/' + names[below(1 + below(12))];
    }
    check_every_call(table, {.gap = 1});
    check_every_call(table, awkward);
  }
}

TEST_P(VariableLength, RareStringsThatASampleWouldMiss) {
  StringTable table(120'001);
  for (std::string& text : table) text = "sample_" + random_string(10 + below(30), "ACGT");
  for (const std::string& rare : {""s, "sam"s, "sample_"s, "sample_AN"s, "sample_\0"s, "z"s}) {
    table[below(table.size())] = rare;
    check_argsort(table, random_variant());
  }
}

TEST_P(VariableLength, FewLettersInEachColumn) {
  for (const u64 shortest : {14, 31, 50}) {
    StringTable pool(9000);
    for (std::string& text : pool) text = "id:" + random_string(shortest, "ACGT");
    StringTable table(70'000);
    for (std::string& text : table) text = pool[below(9000)] + random_string(below(3), "\0T"sv);
    check_every_call(table, random_variant());
  }
}

TEST_P(VariableLength, OneStringMakesUpMostOfTheTable) {
  StringTable table = random_strings(200'000, 14, "abcdefgh");
  for (std::string& text : table) {
    if (below(10) < 7) text = "abcdabcdabcdabcd";
  }
  check_every_call(table, random_variant());
}

TEST_P(VariableLength, HugeStringsCostNoMoreThanTheirBytes) {
  constexpr u64 huge = 10'000'000;
  StringTable table = random_strings(100'000, 12, "ab");
  table[777] = std::string(huge, 'a');
  check_every_call(table);
  EXPECT_LE(context().last_call().scratch_bytes, 3 * huge);

  table[5] = table[99'000] = table[777];
  table[5].back() = 'b';
  table[40'000] = std::string(huge - 1, 'a');
  check_every_call(table, awkward);
  EXPECT_LE(rounds(), 2 * std::bit_width(huge));
}

TEST_P(VariableLength, RoundsGrowWithTheLogarithmOfTheSharedPrefix) {
  for (const u64 longest : {64, 512, 4096}) {
    const std::string base = random_string(longest, every_byte);
    StringTable table(6000);
    for (std::string& text : table) text = base.substr(0, below(longest));
    check_argsort(table, random_variant());
    EXPECT_LE(rounds(), 2 * std::bit_width(longest)) << longest;
  }

  // Far longer than the first window, and too many strings for one block to finish.
  constexpr u64 shared = 1 << 16;
  StringTable table(150, random_string(shared, every_byte));
  for (std::string& text : table) text += random_string(below(4), every_byte);
  check_argsort(table, random_variant());
  EXPECT_LE(rounds(), std::bit_width(shared));
}

// Counting folds repeats in a cache, if the middle of the table has many.
TEST_P(VariableLength, FrequentStringsAmongRareOnes) {
  StringTable frequent = random_strings(300, 40, "ab");
  for (u64 size = 0; size < 20; ++size) frequent.emplace_back(size, '\0');
  StringTable table = random_strings(410'000, 20, "abc");
  for (u64 i = table.size() / 4; i < table.size(); ++i) {
    if (below(8) > 0) table[i] = frequent[below(frequent.size())];
  }
  check_every_call(table, random_variant());
}

TEST_P(VariableLength, LargeTable) {
  const bool full_size = GetParam().options.instruction_set == InstructionSet::automatic;
  check_every_call(random_strings(full_size ? 1'100'000 : 100'000, 15, "aaabbc\xC5"), {.gap = 1});
}

}  // namespace
}  // namespace lexrow::test
