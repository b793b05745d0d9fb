// What only the library can show: pieces cut anywhere, sinks, and the state after an error. The
// command's tests cover the options.

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <lexrow/error.hpp>
#include <lexrow/lines.hpp>

#include "support/backends.hpp"

namespace lexrow {
namespace {

std::string join(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line;
  return text;
}

void add_in_pieces(LineSorter& sorter, std::string_view text, std::size_t longest) {
  std::minstd_rand random(longest);
  while (!text.empty()) {
    const std::size_t size = std::min(random() % (longest + 1), text.size());
    sorter.add(text.substr(0, size));
    text.remove_prefix(size);
  }
}

std::string finish(LineSorter& sorter) {
  std::string result;
  sorter.finish([&](std::string_view lines) {
    EXPECT_TRUE(lines.ends_with('\n'));
    result += lines;
  });
  return result;
}

/// Records whose first byte is their key. Some are longer than a block of the output.
std::vector<std::string> random_records(std::size_t count) {
  std::minstd_rand random(count);
  std::vector<std::string> records;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string text(i % 5000 == 1 ? 40'000 : random() % 9, ',');
    records.push_back(char('a' + random() % 20) + (",\"" + text) + std::to_string(i) + "\"\r\n");
  }
  return records;
}

std::string sorted_by_first_byte(const std::vector<std::string>& records) {
  std::vector<std::string> buckets(128);
  for (const std::string& record : records) buckets[record[0]] += record;
  return join(buckets);
}

class LineSorterOnEachBackend : public test::BackendTest {};
INSTANTIATE_TEST_SUITE_P(All, LineSorterOnEachBackend, test::all_setups(),
                         testing::PrintToStringParamName());

TEST_P(LineSorterOnEachBackend, SortsAgainAfterFinishing) {
  LineSorter sorter(context(), {.keys = {{.fields = "1,1"}}, .separator = ',', .stable = true});
  for (const std::size_t count : {20'000, 0, 10}) {
    sorter.add(join(random_records(count)));
    EXPECT_EQ(finish(sorter), sorted_by_first_byte(random_records(count)));
  }
}

TEST(LineSorter, TakesPiecesCutAnywhere) {
  const std::vector<std::string> records = random_records(12'000);
  const std::string heading = "\xEF\xBB\xBFsep=,\r\n# note\r\nkey,\"te\nxt\"\r\n";
  const auto middle = records.begin() + 9000;
  for (const std::size_t memory : {0, 20'000}) {
    for (const std::size_t longest : {3, 5000, 1'000'000}) {
      Context context({.backend = Backend::cpu, .threads = 3, .memory_limit = memory});
      LineSorter sorter(context, {.keys = {{.column = "key"}}, .comments = "#"});
      const std::string first = heading + join({records.begin(), middle});
      add_in_pieces(sorter, first.substr(0, first.size() - 2), longest);
      sorter.end_file();
      add_in_pieces(sorter, "key,\"te\nxt\"\n" + join({middle, records.end()}), longest);
      EXPECT_EQ(finish(sorter), heading + sorted_by_first_byte(records)) << memory << longest;
    }
  }
}

TEST(LineSorter, KeepsACountWithItsLongLine) {
  Context context({.backend = Backend::cpu, .memory_limit = 100'000});
  LineSorter sorter(context, {.output = LineOutput::counts});
  const std::string line = std::string(30'000, 'a') + '\n';
  sorter.add(line + "b\n" + line);
  EXPECT_EQ(finish(sorter), "      2 " + line + "      1 b\n");
}

TEST(LineSorter, IsEmptyAfterAnError) {
  Context context;
  LineSorter sorter(context, {.keys = {{.column = "a:n"}}});
  sorter.add("a\n1\n");
  sorter.end_file();
  sorter.add("a\nx\n");
  try {
    finish(sorter);
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ErrorCode::malformed_input);
    EXPECT_STREQ(error.what(), "file 2, record 2, column 1 ('a'): 'x' is not a number");
  }
  sorter.add("a\n3\n");
  EXPECT_THROW(sorter.finish([](std::string_view) { throw std::range_error("full"); }),
               std::range_error);
  sorter.add("b,a\nx,10\ny,9\n");
  EXPECT_EQ(finish(sorter), "b,a\ny,9\nx,10\n");
}

TEST(LineSorter, RefusesCsvInUtf16) {
  Context context;
  LineSorter sorter(context, {.csv = true});
  try {
    sorter.add(std::string_view("\xFF\xFEx\0\n\0", 6));
    finish(sorter);
    FAIL();
  } catch (const Error& error) {
    EXPECT_TRUE(std::string_view(error.what()).starts_with("file 1: this is UTF-16"))
        << error.what();
  }
}

TEST_P(LineSorterOnEachBackend, TakesAFunctionAsAKey) {
  const auto length = [](std::string_view line, std::string& key) {
    if (line == "bad") throw std::range_error("the caller's");
    key += std::to_string(line.size());
  };
  LineSorter sorter(context(), {.keys = {{.function = length, .modifiers = "nr"}}, .stable = true});
  sorter.add("b\n0123456789\na\nxy\n");
  EXPECT_EQ(finish(sorter), "0123456789\nxy\nb\na\n");
  sorter.add("bad\n");
  EXPECT_THROW(finish(sorter), std::range_error);
}

TEST(LineSorter, SelectsByTheKeysOfASource) {
  const LineSource list = [text = std::string_view("7\nb")](std::span<char> buffer) mutable {
    const std::size_t size = text.copy(buffer.data(), 1);
    text.remove_prefix(size);
    return size;
  };
  Context context;
  LineSorter sorter(
      context,
      {.keys = {{.column = "k"}}, .jsonl = true, .not_in = {{.source = list, .is_list = true}}});
  for (int round = 0; round < 2; ++round) {
    add_in_pieces(sorter, "{\"k\":\"c\"}\n{\"k\":7}\n{\"k\":\"b\"}\n{\"k\":8}", 3);
    EXPECT_EQ(finish(sorter), "{\"k\":8}\n{\"k\":\"c\"}\n");
  }
}

TEST(LineSorter, NamesItsOwnOptionsInErrors) {
  Context context;
  try {
    const LineSorter sorter(context, {.descending = true, .unique = true, .input_order = true});
    FAIL();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "options `input_order` and `descending` are incompatible");
  }
}

/// Exits with 0 if the numbers are read with a decimal point where the locale has a comma.
[[noreturn]] void sort_in_germany(const std::string& folder) {
  // NOLINTBEGIN(concurrency-mt-unsafe): the process is the test's own.
  setenv("LOCPATH", folder.c_str(), 1);
  if (std::setlocale(LC_ALL, "de_DE") == nullptr) std::_Exit(2);
  // NOLINTEND(concurrency-mt-unsafe)
  Context context({.backend = Backend::cpu});
  LineSorter sorter(context, {.modifiers = "g", .unique = true});
  sorter.add("1.9\n1.2\n1.5\n");
  std::_Exit(finish(sorter) == "1.2\n1.5\n1.9\n" ? 0 : 1);
}

TEST(LineSorterDeathTest, IgnoresTheProgramsLocale) {
  const std::string folder = testing::TempDir() + "lexrow-locale-" + std::to_string(getpid());
  std::filesystem::create_directory(folder);
  const std::string command = "localedef -i de_DE -f ISO-8859-1 " + folder + "/de_DE";
  // NOLINTNEXTLINE(concurrency-mt-unsafe, bugprone-command-processor)
  ASSERT_EQ(std::system(command.c_str()), 0);
  EXPECT_EXIT(sort_in_germany(folder), testing::ExitedWithCode(0), "");
  std::filesystem::remove_all(folder);
}

TEST(LineSorter, ChecksItsArguments) {
  Context context;
  EXPECT_THROW(LineSorter(context, {.keys = {{.fields = "0"}}}), Error);
  EXPECT_THROW(LineSorter(context, {.modifiers = "x"}), Error);
  EXPECT_THROW(LineSorter(context, {.record_size = 4, .key_bytes = {{~std::size_t{0}, 2}}}), Error);
  EXPECT_THROW(LineSorter(context).finish(nullptr), Error);
  EXPECT_THROW(find_disorder(context, nullptr), Error);
  EXPECT_THROW(find_disorder(context, [](std::span<char> buffer) { return buffer.size() + 1; }),
               Error);
}

}  // namespace
}  // namespace lexrow
