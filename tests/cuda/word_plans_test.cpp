// Tables that steer the survey to each of its plans, or mislead it.
#include <functional>
#include <string>

#include "cuda/gpu_test.hpp"
#include "cuda/tuning.hpp"

namespace lexrow::test {
namespace {

class WordPlans : public GpuTest {
 protected:
  /// Word i is the digits of `number(i)`, lowest first. A few stray bytes follow no rule.
  void check(u64 count, u64 width, u64 radix, const std::function<u64(u64)>& number) {
    std::string bytes(count * width, 0);
    for (u64 i = 0; i < count; ++i) {
      for (u64 at = 0, rest = number(i); at < width; ++at, rest /= radix) {
        bytes[i * width + at] = static_cast<char>(rest % radix * (256 / radix));
      }
    }
    for (int stray = 0; stray < 20; ++stray)
      bytes[random() % bytes.size()] = static_cast<char>(random());

    const GuardedBuffer<char> table(Memory::device, std::vector(bytes.begin(), bytes.end()));
    const GuardedBuffer<u32> order(Memory::device, count);
    for (const bool descending : {false, true}) {
      argsort(context_, Words{table.data(), count, width, 0, Memory::device}, order.data(),
              {descending});
      EXPECT_LE(context_.last_call().scratch_bytes, 40 * count);
      // Only the stable permutation has strictly rising pairs of word and valid position.
      const auto out_of_order = [&](u32 a, u32 b) {
        if (a >= count || b >= count) return true;
        const int sign = bytes.compare(a * width, width, bytes, b * width, width);
        return sign == 0 ? a >= b : (sign < 0) == descending;
      };
      const std::vector<u32> result = order.read();
      EXPECT_TRUE(std::ranges::adjacent_find(result, out_of_order) == result.end())
          << count << " x " << width << ", radix " << radix << ", descending " << descending;
    }
  }

  static u64 scramble(u64 id) { return id * 0x9E3779B97F4A7C15; }

 private:
  Context context_;
};

TEST_F(WordPlans, KeysOfEveryLength) {
  for (const u64 count : {cuda::tuning::few_pairs, cuda::tuning::few_pairs + 1}) {
    for (const u64 width : {1, 2, 3, 4, 7, 8, 9, 16, 31, 32, 63, 64, 65}) {
      for (const u64 radix : {2, 4, 26, 256}) {
        check(count, width, radix,
              [&](u64) { return scramble(random() % (width % 2 ? count : 9000)); });
      }
    }
  }
}

TEST_F(WordPlans, TiesOnBothSidesOfTheLargestSmallOne) {
  for (const u64 tie :
       {cuda::tuning::small_tie - 1, cuda::tuning::small_tie, cuda::tuning::small_tie + 1}) {
    for (const u64 ties : {3, 1100}) {
      check(tie * ties, 8, 256, [&](u64 i) { return scramble(i % ties) >> 16 | random() << 56; });
    }
  }
}

TEST_F(WordPlans, ASampleWhoseKeysAllTie) {
  for (const u64 width : {64, 65, 70})
    check(cuda::tuning::few_pairs + 1, width, 2, [](u64) { return 5; });
}

TEST_F(WordPlans, FewDistinctWordsGoThroughTheDictionary) {
  constexpr u64 least = cuda::tuning::dictionary_least_words;
  for (const u64 count : {least - 1, least}) {
    check(count, 13, 26, [&](u64) { return scramble(random() % (1 + random() % 50'000)); });
  }
  check(least, 16, 16,
        [&](u64) { return scramble(random() % 3 == 0 ? random() : random() % 100); });
}

TEST_F(WordPlans, TheDictionaryGivesUpOnTooManyWords) {
  check(cuda::tuning::dictionary_least_words, 16, 16,
        [&](u64) { return scramble(random() % 3 == 0 ? random() % 100 : random()); });
}

}  // namespace
}  // namespace lexrow::test
