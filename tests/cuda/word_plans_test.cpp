// Tables that steer the survey to each of its routes, or mislead it.
#include <functional>
#include <string>

#include "cuda/devices.hpp"
#include "cuda/gpu_test.hpp"
#include "cuda/words/argsort.hpp"
#include "cuda/words/tuning.hpp"

namespace lexrow::test {
namespace {

using cuda::Route;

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

  int stray_bytes = 20;

  static u64 scramble(u64 id) { return id * 0x9E3779B97F4A7C15; }

 private:
  /// `host` describes `bytes`, and `offsets` are those of its strings, if it has any.
  cuda::Course check_table(std::string bytes, jobs::Table host, const std::vector<u64>& offsets) {
    for (int stray = 0; stray < stray_bytes; ++stray)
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
    cuda::Course course = cuda::argsort(cuda::Text::of(on_device), {static_cast<u32>(count)},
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
        const Route route = check(count, width, radix, number).route;
        if (width <= cuda::tuning::longest_integer_word &&
            count > cuda::tuning::least_short_per_byte * width) {
          EXPECT_EQ(route, Route::short_words);
        } else if (count <= most_unsurveyed || radix > 4) {
          EXPECT_EQ(route, count <= most_unpacked ? Route::few_words : Route::msd);
        }
      }
    }
  }
}

TEST_F(WordPlans, ManyWordsTakeRadixPassesIfTheirKeysHaveFewBits) {
  constexpr u64 count = cuda::tuning::most_unsurveyed_short + 1;
  const auto any = [&](u64) { return random(); };
  EXPECT_EQ(check(count, 2, 256, any).route, Route::short_words);
  EXPECT_EQ(check(count, 4, 256, any).route, Route::short_words);
  EXPECT_EQ(check(count, 5, 256, any).route, Route::msd);
  EXPECT_EQ(check(count, 5, 2, any).route, Route::short_words);
  EXPECT_EQ(check(count, 12, 2, any).route, Route::short_words);
}

// Each width of item, at each alignment, with keys that hold whole words and keys that do not.
TEST_F(WordPlans, AlignedWordsArePackedByTheFirstPartition) {
  constexpr u64 count = cuda::tuning::least_packed_in_partition;
  for (const u64 width : {8, 12, 20, 32, 72}) {
    for (const u64 copies : {1, 3}) {
      const auto number = [&](u64) { return scramble(random() % (count / copies)); };
      EXPECT_EQ(check(count, width, width < 20 ? 256 : 26, number).route, Route::msd) << width;
    }
  }
}

TEST_F(WordPlans, TiesOnBothSidesOfTheLargestSmallOne) {
  constexpr u64 largest = cuda::tuning::small_tie_of_few;
  for (const u64 tie : {largest - 1, largest, largest + 1}) {
    for (const u64 ties : {300, 2200}) {
      const auto number = [&](u64 i) { return scramble(i % ties) >> 16 | random() << 56; };
      const cuda::Course course = check(tie * ties, 8, 256, number);
      // A larger table packs these words whole, and so leaves no tie.
      if (course.route == Route::few_words) {
        EXPECT_EQ(course.rounds, tie > largest ? 1 : 0) << tie;
      }
    }
  }
}

// The first 16 bytes fill any key, so the sorted words have ties of every size up to several
// blocks' worth of marks, and at every offset among them.
TEST_F(WordPlans, TiesOfEverySizeAreFoundInTheMarks) {
  std::string bytes;
  for (u64 tie = 0; tie < 3000; ++tie) {
    const u64 head[] = {random(), random()};
    for (u64 size = tie % 500 == 0 ? 20 * tie : 1 + tie % 100; size > 0; --size) {
      bytes.append(reinterpret_cast<const char*>(head), sizeof(head));
      bytes += syllables(10);
    }
  }
  const cuda::Course course = check_fixed_width(bytes, 26);
  EXPECT_EQ(course.route, Route::msd);
  EXPECT_GE(course.rounds, 1);
}

TEST_F(WordPlans, ASampleWhoseKeysAllTieSkipsTheFirstSort) {
  stray_bytes = 0;
  std::string bytes;
  for (u64 i = 0; i <= cuda::tuning::most_unsurveyed; ++i)
    bytes += std::string(64, 'x') + syllables(6);
  EXPECT_EQ(check_fixed_width(bytes, 70).route, Route::skipped);
}

TEST_F(WordPlans, FewDistinctWordsGoThroughTheDictionary) {
  const auto a_fifth_rare = [&](u64) {
    return scramble(random() % 5 == 0 ? random() : random() % 100);
  };
  EXPECT_EQ(check(cuda::tuning::dictionary_least_words, 16, 16, a_fifth_rare).route,
            Route::dictionary);
}

// The widths give keys that hold whole words, and ties that take one round or several.
TEST_F(WordPlans, PredictableWordsTie) {
  for (const u64 width : {25, 27, 64, 65}) {
    std::string bytes;
    for (u64 i = 0; i < 1'800'000; ++i) bytes += syllables(width);
    EXPECT_EQ(check_fixed_width(bytes, width).route, Route::msd) << width;
  }
}

// Runs of three share their bytes, so many words are equal, or a prefix of another.
TEST_F(WordPlans, PredictableStringsTie) {
  std::string bytes;
  std::vector<u64> offsets{0};
  for (u64 run = 0; run < 600'000; ++run) {
    const std::string text = syllables(random() % 80);
    for (int i = 0; i < 3; ++i) {
      bytes += text.substr(0, text.size() - std::min<u64>(text.size(), random() % 3));
      offsets.push_back(bytes.size());
    }
  }
  EXPECT_EQ(check_strings(bytes, offsets).route, Route::msd);
}

TEST_F(WordPlans, TheDictionaryGivesUpOnTooManyWords) {
  const auto a_third_rare = [&](u64) {
    return scramble(random() % 3 == 0 ? random() : random() % 100);
  };
  EXPECT_EQ(check(cuda::tuning::dictionary_least_words, 16, 16, a_third_rare).route, Route::msd);
}

}  // namespace
}  // namespace lexrow::test
