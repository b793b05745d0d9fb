// Tables that steer the survey to each of its plans, or mislead it.
#include <functional>
#include <string>

#include "base/sample.hpp"
#include "cuda/devices.hpp"
#include "cuda/gpu_test.hpp"
#include "cuda/words/argsort.hpp"
#include "cuda/words/tuning.hpp"

namespace lexrow::test {
namespace {

using cuda::FirstSort;

class WordPlans : public GpuTest {
 protected:
  /// Word i is the digits of `number(i)`, lowest first. A few stray bytes follow no rule.
  /// Returns the course that the sort takes.
  cuda::Course check(u64 count, u64 width, u64 radix, const std::function<u64(u64)>& number) {
    std::string bytes(count * width, 0);
    for (u64 i = 0; i < count; ++i) {
      for (u64 at = 0, rest = number(i); at < width; ++at, rest /= radix) {
        bytes[i * width + at] = static_cast<char>(rest % radix * (256 / radix));
      }
    }
    return check_fixed_width(bytes, width);
  }

  cuda::Course check_fixed_width(const std::string& bytes, u64 width) {
    const u64 count = bytes.size() / width;
    return check_table(bytes, {.count = count, .width = width, .stride = width}, {});
  }

  cuda::Course check_strings(const std::string& bytes, std::vector<u64> offsets) {
    return check_table(bytes,
                       {.layout = jobs::Table::Layout::strings,
                        .count = offsets.size() - 1,
                        .offsets = jobs::indices_at(offsets.data()),
                        .range = {0, bytes.size(), bytes.size()}},
                       offsets);
  }

  /// Text whose alphabet is wide but whose bytes are easy to predict: random syllables, from a
  /// few that hold the lowest and the highest byte too.
  std::string syllables(u64 size) {
    std::string text;
    while (text.size() < size) {
      const u64 syllable = random() % 16;
      for (u64 i = 0; i < 5; ++i) text += static_cast<char>(17 * syllable * (2 * i + 1));
    }
    return text.substr(0, size);
  }

  static u64 scramble(u64 id) { return id * 0x9E3779B97F4A7C15; }

 private:
  /// `host` describes `bytes`, and `offsets` are those of its strings, if it has any.
  cuda::Course check_table(std::string bytes, jobs::Table host, const std::vector<u64>& offsets) {
    for (int stray = 0; stray < 20; ++stray)
      bytes[random() % bytes.size()] = static_cast<char>(random());
    host.bytes = reinterpret_cast<const u8*>(bytes.data());
    const auto word = [&](u32 i) {
      return std::string_view(reinterpret_cast<const char*>(host[i].bytes), host[i].size);
    };

    const u64 count = host.count;
    const GuardedBuffer<char> table(Memory::device, std::vector(bytes.begin(), bytes.end()));
    const GuardedBuffer<u64> bounds(Memory::device, offsets);
    const GuardedBuffer<u32> order(Memory::device, count);
    for (const bool descending : {false, true}) {
      if (host.fixed_width()) {
        argsort(context_, Words{table.data(), count, host.width, 0, Memory::device}, order.data(),
                {descending});
      } else {
        argsort(context_, Strings{table.data(), bounds.data(), count, Memory::device}, order.data(),
                {descending});
      }
      EXPECT_LE(context_.last_call().scratch_bytes, 40 * count);
      // Only the stable permutation has strictly rising pairs of word and valid position.
      const auto out_of_order = [&](u32 a, u32 b) {
        if (a >= count || b >= count) return true;
        const int sign = word(a).compare(word(b));
        return sign == 0 ? a >= b : (sign < 0) == descending;
      };
      const std::vector<u32> result = order.read();
      EXPECT_TRUE(std::ranges::adjacent_find(result, out_of_order) == result.end())
          << count << " x " << host.width << ", descending " << descending;
    }

    jobs::Table on_device = host;
    on_device.bytes = reinterpret_cast<const u8*>(table.data());
    on_device.offsets = jobs::indices_at(bounds.data());
    const cuda::Pinned mailbox = cuda::make_pinned(cuda::Workspace::mailbox_bytes);
    const cuda::Workspace workspace{nullptr, device_memory, cuda::shared_bytes_of(0),
                                    mailbox.get()};
    const cuda::Course course = cuda::argsort(cuda::Text::of(on_device), {static_cast<u32>(count)},
                                              order.data(), workspace);
    workspace.wait();
    return course;
  }

  Context context_;
};

TEST_F(WordPlans, KeysOfEveryLength) {
  using cuda::tuning::most_unpacked;
  using cuda::tuning::most_unsurveyed;
  for (const u64 count :
       {most_unpacked, most_unpacked + 1, cuda::tuning::few_pairs + 1, most_unsurveyed + 1}) {
    for (const u64 width : {1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 31, 32, 63, 64, 65}) {
      for (const u64 radix : {2, 4, 26, 256}) {
        const auto number = [&](u64) { return scramble(random() % (width % 2 ? count : 9000)); };
        const bool is_short = width <= cuda::tuning::longest_integer_word &&
                              count > cuda::tuning::least_short_per_byte * width;
        const FirstSort expected = is_short                   ? FirstSort::short_words
                                   : count <= most_unpacked   ? FirstSort::blocks
                                   : count <= most_unsurveyed ? FirstSort::partition
                                                              : FirstSort::radix;
        EXPECT_EQ(check(count, width, radix, number).first_sort, expected);
      }
    }
  }
}

TEST_F(WordPlans, ManyShortWordsAreIntegersUnlessTheirAlphabetSparesPasses) {
  constexpr u64 count = cuda::tuning::most_unsurveyed_short + 1;
  const auto any = [&](u64) { return random(); };
  for (const u64 width : {1, 2, 3}) {
    EXPECT_EQ(check(count, width, 256, any).first_sort, FirstSort::short_words) << width;
  }
  for (const u64 width : {3, 4, 5, 6}) {
    EXPECT_EQ(check(count, width, 2, any).first_sort, FirstSort::radix) << width;
  }
}

// The sampled words are the smallest, so nearly all others fall into the last bucket.
TEST_F(WordPlans, APartitionSurvivesAMisleadingSample) {
  constexpr u64 count = 150'000;
  const base::Sample sample{
      divide_up(count, cuda::tuning::typical_bucket) * cuda::tuning::samples_per_bucket, count};
  std::vector<bool> sampled(count);
  for (u64 i = 0; i < sample.size; ++i) sampled[sample[i]] = true;
  const auto number = [&](u64 i) { return random() << 8 | (sampled[i] ? 0 : 1); };
  EXPECT_EQ(check(count, 7, 256, number).first_sort, FirstSort::partition);
}

TEST_F(WordPlans, TiesOnBothSidesOfTheLargestSmallOne) {
  constexpr u64 largest = cuda::tuning::small_tie;
  for (const u64 tie : {largest - 1, largest, largest + 1}) {
    for (const u64 ties : {300, 1100}) {
      const auto number = [&](u64 i) { return scramble(i % ties) >> 16 | random() << 56; };
      const cuda::Course course = check(tie * ties, 8, 256, number);
      // A larger table packs these words whole, and so leaves no tie.
      if (course.first_sort == FirstSort::blocks) {
        EXPECT_EQ(course.rounds, tie > largest ? 1 : 0) << tie;
      }
    }
  }
}

TEST_F(WordPlans, ASampleWhoseKeysAllTieSkipsTheFirstSort) {
  for (const u64 width : {64, 65, 70}) {
    EXPECT_EQ(check(cuda::tuning::most_unsurveyed + 1, width, 2, [](u64) { return 5; }).first_sort,
              width <= 64 ? FirstSort::radix : FirstSort::skipped)
        << width;
  }
}

TEST_F(WordPlans, FewDistinctWordsGoThroughTheDictionary) {
  constexpr u64 least = cuda::tuning::dictionary_least_words;
  const auto skewed = [&](u64) { return scramble(random() % (1 + random() % 50'000)); };
  EXPECT_EQ(check(least - 1, 13, 26, skewed).first_sort, FirstSort::radix);
  EXPECT_EQ(check(least, 13, 26, skewed).first_sort, FirstSort::dictionary);
  const auto a_third_rare = [&](u64) {
    return scramble(random() % 3 == 0 ? random() : random() % 100);
  };
  EXPECT_EQ(check(least, 16, 16, a_third_rare).first_sort, FirstSort::dictionary);
}

TEST_F(WordPlans, ASmallTableTakesTheDictionaryIfMostWordsAreRepeats) {
  const auto few = [&](u64) { return scramble(random() % 500); };
  EXPECT_EQ(check(cuda::tuning::most_unsurveyed + 1, 16, 16, few).first_sort,
            FirstSort::dictionary);
}

// The widths give keys that hold whole words, half keys, and keys that stop at the last position.
TEST_F(WordPlans, PredictableWordsAreCodedByAModel) {
  for (const u64 width : {25, 27, 60, 63, 64, 65}) {
    std::string bytes;
    for (u64 i = 0; i < 1'800'000; ++i) bytes += syllables(width);
    EXPECT_EQ(check_fixed_width(bytes, width).first_sort, FirstSort::modelled_radix) << width;
  }
}

// Runs of three share their bytes, so many words are equal, or a prefix of another.
TEST_F(WordPlans, PredictableStringsAreCodedByAModel) {
  std::string bytes;
  std::vector<u64> offsets{0};
  for (u64 run = 0; run < 600'000; ++run) {
    const std::string text = syllables(random() % 80);
    for (int i = 0; i < 3; ++i) {
      bytes += text.substr(0, text.size() - std::min<u64>(text.size(), random() % 3));
      offsets.push_back(bytes.size());
    }
  }
  EXPECT_EQ(check_strings(bytes, offsets).first_sort, FirstSort::modelled_radix);
}

TEST_F(WordPlans, TheDictionaryGivesUpOnTooManyWords) {
  const auto mostly_rare = [&](u64) {
    return scramble(random() % 3 == 0 ? random() % 100 : random());
  };
  EXPECT_EQ(check(cuda::tuning::dictionary_least_words, 16, 16, mostly_rare).first_sort,
            FirstSort::radix_after_dictionary);
}

}  // namespace
}  // namespace lexrow::test
