// Words and prefixes in an Index, against a scan of the sorted words.
#include <algorithm>
#include <cctype>
#include <optional>
#include <thread>

#include "columns/random_table.hpp"
#include "support/backends.hpp"

namespace lexrow::test {
namespace {

using Word = std::optional<std::string>;

std::vector<Word> random_words(Random& random, u64 count, bool with_nulls) {
  std::vector<Word> words(count);
  for (Word& word : words) {
    if (with_nulls && random() % 9 == 0) continue;
    std::string letters(random() % 7, ' ');
    for (char& letter : letters) letter = "\0aAb\xFF"[random() % 5];
    word = letters;
  }
  return words;
}

class PlacedWords {
 public:
  PlacedWords(Memory memory, const std::vector<Word>& words) {
    std::vector<char> bytes;
    std::vector<u32> offsets{0};
    std::vector<u8> bits(words.size() / 8 + 1);
    for (u64 i = 0; i < words.size(); ++i) {
      const std::string word = words[i].value_or("");
      bytes.insert(bytes.end(), word.begin(), word.end());
      offsets.push_back(bytes.size());
      bits[i / 8] |= words[i].has_value() << i % 8;
    }
    column = {.values = Strings{bytes_.emplace(memory, bytes).data(),
                                offsets_.emplace(memory, offsets).data(), words.size(), memory},
              .validity = {bits_.emplace(memory, bits).data()}};
  }

  Column column;

 private:
  std::optional<GuardedBuffer<char>> bytes_;
  std::optional<GuardedBuffer<u32>> offsets_;
  std::optional<GuardedBuffer<u8>> bits_;
};

/// Counts the words in front of those whose first `length` bytes are `query`, and then those too.
Index::Range scan(const std::vector<Word>& words, const Column& flags, const std::string& query,
                  u64 length) {
  const auto folded = [&](std::string text) {
    for (char& c : text) c = flags.fold_case && c >= 'a' && c <= 'z' ? std::toupper(c) : c;
    return text;
  };
  Index::Range range;
  for (const Word& word : words) {
    const int order = !word ? (flags.nulls_first ? -1 : 1)
                            : folded(word->substr(0, length)).compare(folded(query)) *
                                  (flags.descending ? -1 : 1);
    range.begin += order < 0;
    range.end += order <= 0;
  }
  return range;
}

using IndexTest = BackendTest;
INSTANTIATE_TEST_SUITE_P(All, IndexTest, all_setups(), testing::PrintToStringParamName());

TEST_P(IndexTest, WordsAndPrefixes) {
  for (u64 seed = 0; seed < 32 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    const std::vector<Word> words =
        random_words(random, seed < 2 ? seed : random() % 900, seed & 8);
    PlacedWords table(memory(), words);
    table.column.descending = seed & 1;
    table.column.nulls_first = seed & 2;
    table.column.fold_case = seed & 4;
    const Index index(context(), {table.column});
    ASSERT_EQ(index.size(), words.size());

    const std::vector<Word> queries = random_words(random, 40, false);
    const GuardedBuffer<u64> begins(memory(), queries.size());
    const GuardedBuffer<u64> ends(memory(), queries.size());
    index.prefix_range(context(), PlacedWords(memory(), queries).column, begins.data(),
                       ends.data());
    for (u64 i = 0; i < queries.size(); ++i) {
      const std::string query = queries[i].value_or("");
      const Index::Range starting = scan(words, table.column, query, query.size());
      EXPECT_EQ((Index::Range{begins.read()[i], ends.read()[i]}), starting);
      if (memory() == Memory::device) continue;
      const Index::Range equal = scan(words, table.column, query, std::string::npos);
      EXPECT_EQ(index.prefix_range(query), starting);
      EXPECT_EQ(index.equal_range(query), equal);
      EXPECT_EQ(index.contains(query), equal.begin < equal.end);
    }
  }
}

TEST(Index, OutlivesItsContextAndServesThreads) {
  std::vector<std::string> words(5000);
  for (u64 i = 0; i < words.size(); ++i) words[i] = "v" + std::to_string(i * 7 % words.size());
  const std::vector<std::string_view> views(words.begin(), words.end());
  const Index index = [&] {
    Context context;
    return Index(context, {{.values = views, .natural = true}});
  }();
  const auto look_up = [&] {
    Context context({.threads = 1});
    std::vector<u64> places(views.size());
    index.search(context, {{views}}, places);
    for (u64 i = 0; i < views.size(); ++i) {
      EXPECT_EQ(places[i], i * 7 % views.size());
      EXPECT_EQ(index.position(index.equal_range(views[i]).begin), i);
    }
  };
  const std::jthread other(look_up);
  look_up();
}

TEST(Index, RefusesWhatItCannotAnswer) {
  Context context;
  const std::vector<int> numbers{1, 2};
  const std::vector<std::string_view> words{"a"};
  const Index of_numbers(context, {{Numbers{numbers, 2}}});
  Index natural(context, {{.values = words, .natural = true}});
  EXPECT_THROW((void)of_numbers.contains("a"), Error);
  EXPECT_THROW((void)of_numbers.position(2), Error);
  EXPECT_THROW((void)natural.prefix_range("a"), Error);
  const Index moved = std::move(natural);
  EXPECT_THROW((void)natural.size(), Error);  // NOLINT(bugprone-use-after-move)
}

}  // namespace
}  // namespace lexrow::test
