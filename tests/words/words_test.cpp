// Tables of fixed-width words.
#include <algorithm>
#include <bit>
#include <cstring>

#include "bench/word_workloads.hpp"
#include "support/guarded_buffer.hpp"
#include "words/word_test.hpp"

namespace lexrow::test {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";

WordTable generate(const bench::WordWorkload& workload) {
  return {workload.generate(), workload.width};
}

class FixedWidth : public WordTest {
 protected:
  /// `count` draws from the words of `pool`.
  WordTable draw(WordTable pool, u64 count) {
    WordTable table{std::vector<u8>(count * pool.width), pool.width};
    for (u64 i = 0; i < count; ++i) {
      std::memcpy(table.word(i), pool.word(below(pool.count())), pool.width);
    }
    return table;
  }

  WordTable copies(u64 count, u64 width) { return draw(random_words(1, width, letters), count); }
};

INSTANTIATE_TEST_SUITE_P(All, FixedWidth, all_setups(), testing::PrintToStringParamName());

TEST_P(FixedWidth, EverySmallCount) {
  for (u64 count = 0; count <= 70; ++count) {
    check_every_call(random_words(count, 1 + below(20), "ab"), random_variant());
  }
}

TEST_P(FixedWidth, CountsAroundPowersOfTwo) {
  for (const u64 count : sizes_around_powers(7, 14)) {
    check_every_call(random_words(count, 11, "abc"), random_variant());
    check_argsort(random_words(count, 24, every_byte), random_variant());
  }
  for (const u64 count : sizes_around_powers(15, 18)) {
    check_argsort(draw(random_words(count / 2, 12, letters), count), random_variant());
  }
}

TEST_P(FixedWidth, TiesOfSizesAroundPowersOfTwo) {
  const std::vector<u64> sizes = sizes_around_powers(1, 13);
  for (const u64 shared : {9, 40}) {
    WordTable table{{}, shared + 9};
    for (const u64 size : sizes) {
      const std::string prefix = random_string(shared, every_byte);
      for (u64 i = 0; i < size; ++i) {
        const std::string word = prefix + random_string(9, "abc");
        table.bytes.insert(table.bytes.end(), word.begin(), word.end());
      }
    }
    check_every_call(table, random_variant());
  }
}

TEST_P(FixedWidth, EveryNarrowWidth) {
  for (u64 width = 1; width <= 40; ++width) {
    check_every_call(draw(random_words(400, width, every_byte), 700), random_variant());
  }
}

TEST_P(FixedWidth, DifferencesOnlyInTheLastByte) {
  for (const u64 width : {1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 400, 1023, 4097}) {
    for (const u64 count : {u64{20}, std::min<u64>(20'000, 1'000'000 / width)}) {
      WordTable table = copies(count, width);
      for (u64 i = 0; i < count; ++i) table.word(i)[width - 1] = below(256);
      check_every_call(table, random_variant());
    }
  }
}

TEST_P(FixedWidth, OneDifferenceAnywhere) {
  for (const u64 count : {30, 3000, 70'000}) {
    WordTable table = copies(count, 77);
    for (u64 i = 0; i < count; ++i) table.word(i)[below(77)] = below(256);
    check_every_call(table, random_variant());
  }
}

TEST_P(FixedWidth, BytesAreUnsignedAndNulIsOrdinary) {
  for (const std::string_view alphabet : {every_byte, "\0\1"sv, "\0\xFF"sv, "\x7F\x80\xFE\xFF"sv}) {
    for (const u64 width : {2, 19}) {
      check_every_call(random_words(9000, width, alphabet));
      check_argsort(random_words(9000, width, alphabet), awkward);
    }
  }
}

TEST_P(FixedWidth, PaddingWithOneByteAnywhereInIt) {
  for (const u64 width : {11, 12, 16, 19, 20, 31, 32, 33, 36, 43, 44, 100}) {
    WordTable table{std::vector<u8>(3000 * width), width};
    for (u64 i = 0; i < table.count(); ++i) {
      std::fill_n(table.word(i), below(std::min<u64>(width, 14) + 1), 'a');
      table.word(i)[below(width)] |= below(2);
    }
    check_every_call(table, random_variant());
  }
}

TEST_P(FixedWidth, AlphabetsOfEverySize) {
  for (const u64 size : {1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129}) {
    const std::string alphabet = random_string(size, every_byte);
    check_argsort(draw(random_words(15'000, 37, alphabet), 40'000), random_variant());
  }
}

TEST_P(FixedWidth, SortedReversedAndEqualInput) {
  for (const u64 count : {1000, 70'000}) {
    WordTable table = random_words(count, 10, "abc");
    WordTable sorted{{}, 10};
    for (const u64 i : check_argsort(table)) {
      sorted.bytes.insert(sorted.bytes.end(), table.word(i), table.word(i) + 10);
    }
    for (const bool descending : {false, true}) {
      check_argsort(sorted, {.descending = descending});
      check_every_call(copies(count, 21), {.descending = descending});
    }
  }
}

TEST_P(FixedWidth, RareBytesThatASampleWouldMiss) {
  constexpr u64 count = 150'001;
  for (const u8 rare : {0x00, 0x42, 0x4E, 0xFF}) {
    WordTable table = draw(random_words(count / 8, 36, "ACGT"), count);
    table.word(count - 2)[rare % 5] = rare;
    table.word(count / 3)[10 + below(26)] = rare;
    check_argsort(table, random_variant());
  }
}

TEST_P(FixedWidth, OneWordBreaksASharedPrefix) {
  constexpr u64 count = 100'003;
  for (const u8 rare : {0x00, 0xFF}) {
    WordTable table = random_words(count, 48, letters);
    for (u64 i = 0; i < count; ++i) std::memset(table.word(i), 'p', 40);
    table.word(count - 7)[3] = rare;
    table.word(count / 7)[39] = rare;
    check_argsort(table, random_variant());
  }
}

TEST_P(FixedWidth, EveryWorkload) {
  for (const bench::WordWorkload& workload : bench::word_workloads) {
    SCOPED_TRACE(workload.name);
    const WordTable table = generate(workload.resized(workload.width > 32 ? 10'000 : 50'000));
    check_every_call(table);
    check_argsort(table, awkward);
    check_every_call(generate(workload.resized(3001, 53)), awkward);
  }
}

TEST_P(FixedWidth, LargeTables) {
  // The instruction set does not change how a large table is split up.
  const bool every_size = GetParam().options.instruction_set == InstructionSet::automatic;
  for (const bench::WordWorkload& workload : bench::word_workloads) {
    if (workload.name == "seed") continue;
    SCOPED_TRACE(workload.name);
    const u64 count = every_size ? (1 << 20) + below(300'000) : 100'000;
    const WordTable table = generate(workload.resized(count, 32));
    if (workload.name == "dna") {
      check_every_call(table);
    } else {
      check_argsort(table, {.descending = workload.name == "words"});
    }
  }
  check_argsort(random_words(every_size ? (1 << 21) + 1 : 100'000, 5, every_byte), awkward);
}

TEST(CpuWords, ManyThreadsShareTiesOfEverySize) {
  Context one({.backend = Backend::cpu, .threads = 1});
  Context many({.backend = Backend::cpu, .threads = 16});
  for (const bench::WordWorkload& workload : bench::word_workloads) {
    if (workload.name == "seed") continue;
    const WordTable table = generate(workload.resized(450'000, 40));
    const Words words{table.bytes.data(), table.count(), table.width};
    const auto distinct_words = [&](Context& context) {
      std::pair result{std::vector<u32>(words.count), std::vector<u32>(words.count)};
      count_distinct(context, words, result.first, result.second);
      return result;
    };
    EXPECT_TRUE(distinct_words(many) == distinct_words(one)) << workload.name;
  }
}

TEST_P(FixedWidth, OffsetsMayRepeatAndOverlap) {
  const std::vector<u8> text{'b', 'a', 'n', 'a', 'n', 'a', 'b', 'a', 'n', 'd'};
  const GuardedBuffer<u8> bytes(memory(), text);
  const GuardedBuffer<int> offsets(memory(), std::vector{8, 3, 6, 1, 0});
  const Words words{.bytes = bytes.data(), .count = 5, .width = 2, .memory = memory()};
  sort_offsets(context(), words, offsets.data());
  EXPECT_EQ(offsets.read(), (std::vector{3, 1, 6, 0, 8}));

  const GuardedBuffer<int> repeated(memory(), std::vector{2, 2, 0, 4, 0});
  sort_offsets(context(), words, repeated.data(), {.descending = true});
  EXPECT_EQ(repeated.read(), (std::vector{2, 2, 4, 0, 0}));
}

TEST_P(FixedWidth, StrideMayBeBelowTheWidth) {
  const GuardedBuffer<u8> bytes(memory(), std::vector<u8>{'b', 'a', 'n', 'a', 'n', 'a'});
  const GuardedBuffer<u32> order(memory(), 4);
  argsort(context(), Words{bytes.data(), 4, 3, 1, memory()}, order.data());
  EXPECT_EQ(order.read(), (std::vector<u32>{1, 3, 0, 2}));
}

TEST_P(FixedWidth, RoundsGrowWithTheLogarithmOfTheSharedPrefix) {
  for (const u64 shared : {64, 512, 4096}) {
    const u64 count = std::min<u64>(40'000, 20'000'000 / shared);
    const unsigned most_rounds = 2 * std::bit_width(shared);
    WordTable table = draw(random_words(3, shared + 8, letters), count);
    for (u64 i = 0; i < count; ++i) {
      std::memcpy(table.word(i) + shared, random_string(8, letters).data(), 8);
    }
    check_argsort(table);
    EXPECT_LE(rounds(), most_rounds) << "a prefix of " << shared;

    table = copies(count, shared);
    for (u64 i = 0; i < count; ++i) table.word(i)[below(shared)] = below(256);
    check_argsort(table);
    EXPECT_LE(rounds(), most_rounds) << "a staircase of " << shared;
  }

  // Far wider than the first window, and too many words for one block to finish.
  constexpr u64 shared = 1 << 16;
  WordTable table = copies(150, shared + 1);
  for (u64 i = 0; i < table.count(); ++i) table.word(i)[shared] = below(256);
  check_argsort(table);
  EXPECT_LE(rounds(), std::bit_width(shared));
}

TEST_P(FixedWidth, ScratchMemoryDoesNotGrowWithTheWidth) {
  constexpr u64 count = 100'000;
  constexpr u64 fixed_bytes = 4 << 20;
  check_argsort(draw(random_words(count / 50, 200, letters), count));
  const Report report = context().last_call();
  EXPECT_EQ(report.backend, GetParam().options.backend);
  const bool copies_the_table = on_gpu() && memory() == Memory::host;
  if (!copies_the_table) {
    EXPECT_LE(report.scratch_bytes, 40 * count + fixed_bytes);
  }
}

}  // namespace
}  // namespace lexrow::test
