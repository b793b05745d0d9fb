#include "csv/reader.hpp"

#include <random>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "csv/guess.hpp"
#include "csv/split.hpp"

namespace lexrow::csv {
namespace {

using Records = std::vector<std::vector<std::string>>;

/// The state machine of Python's csv module, a byte at a time.
Records read_slowly(std::string_view text, bool padded) {
  enum { start, plain, quoted, closed } state = start;
  Records records;
  bool in_record = false;
  char before = 0;
  for (const char byte : text) {
    if (std::exchange(before, byte) == '\r' && byte == '\n' && !in_record) continue;
    if (!std::exchange(in_record, true)) records.emplace_back(1);
    if (state == quoted && byte == '"') {
      state = closed;
    } else if (state == quoted || (state == closed && byte == '"')) {
      records.back().back() += byte;
      state = quoted;
    } else if (byte == ',') {
      records.back().emplace_back();
      state = start;
    } else if (byte == '\n' || byte == '\r') {
      in_record = false;
      state = start;
    } else if (state == start && byte == '"') {
      state = quoted;
    } else if (!(padded && state == start && byte == ' ')) {
      records.back().back() += byte;
      state = plain;
    }
  }
  return records;
}

void read(std::string_view text, Dialect dialect, Records& records, u64 most_fields = ~u64{0}) {
  std::string buffer;
  for (Reader reader(text, dialect); reader.next(most_fields);) {
    records.emplace_back();
    for (const auto field : reader.fields()) records.back().emplace_back(unquote(field, buffer));
  }
}

std::string random_text(std::mt19937& random) {
  constexpr std::string_view alphabets[] = {"a,\"\n\r ", "aaaaaaaaaaaa,,\"\n", "\"\"\",\n",
                                            "    \","};
  const std::string_view alphabet = alphabets[random() % std::size(alphabets)];
  std::string text(random() % 400, 0);
  for (char& byte : text) byte = alphabet[random() % alphabet.size()];
  return text;
}

TEST(CsvReader, AgreesWithAStateMachine) {
  std::mt19937 random(1);
  for (int round = 0; round < 4000; ++round) {
    const std::string text = random_text(random);
    const bool padded = round % 2 == 1;
    const u64 most_fields = round % 3 == 0 ? random() % 3 : text.size() + 1;
    Records expected = read_slowly(text, padded);
    for (auto& fields : expected) fields.resize(std::min(fields.size(), most_fields));
    Records found;
    read(text, {',', padded}, found, most_fields);
    for (Records* records : {&expected, &found}) {
      for (auto& fields : *records) {
        for (auto& field : fields) field = padded ? std::string(trim_blanks(field)) : field;
      }
    }
    ASSERT_EQ(found, expected) << text;
  }
}

TEST(CsvReader, LongBlocksHoldWholeRecords) {
  std::mt19937 random(3);
  base::ThreadPool pool(1);
  for (int round = 0; round < 300; ++round) {
    // Quotes in pairs leave open which start is right, and so does a long stretch without any.
    constexpr std::string_view fillers[] = {"\"\",\"\"\n", "a,b\n", "ab"};
    std::string text;
    while (text.size() < 8000) {
      text += random_text(random);
      const std::string_view filler = fillers[random() % std::size(fillers)];
      for (u64 count = random() % 2 * 300; count > 0; --count) text += filler;
    }
    Records found;
    for (const auto block : split(text, {}, 600 + random() % 1500, false, pool))
      read(block, {}, found);
    ASSERT_EQ(found, read_slowly(text, false)) << round;
  }
}

TEST(CsvReader, BlocksHoldWholeRecords) {
  std::mt19937 random(2);
  base::ThreadPool pool(1);
  for (int round = 0; round < 4000; ++round) {
    const std::string text = random_text(random);
    const std::string_view start = std::string_view(text).substr(0, random() % 500);
    Records found;
    u64 taken = 0;
    for (const auto block : split(start, {}, random() % 150, start.size() < text.size(), pool)) {
      ASSERT_EQ(block.data(), text.data() + taken);
      read(block, {}, found);
      taken += block.size();
    }
    Records left_over;
    read(start.substr(taken), {}, left_over);
    ASSERT_LE(left_over.size(), 1U) << text;
    read(std::string_view(text).substr(taken), {}, found);
    ASSERT_EQ(found, read_slowly(text, false)) << text;
  }
}

TEST(CsvReader, RunsOfBlanksAreOneSeparator) {
  Records found;
  read(" a \t\"b c\" \n\n\"\" d", {' ', true}, found);
  EXPECT_EQ(found, (Records{{"a", "b c"}, {""}, {"", "d"}}));
}

TEST(CsvReader, ReportsAQuoteThatNeverCloses) {
  Reader reader("a\r\n\"b\nc\n", {});
  ASSERT_TRUE(reader.next());
  EXPECT_EQ(reader.record(), "a\r\n");
  EXPECT_FALSE(reader.unclosed());
  ASSERT_TRUE(reader.next());
  EXPECT_TRUE(reader.unclosed());
  EXPECT_FALSE(reader.next());
}

char separator_of(std::string_view text) {
  return find_separator(text, [&](char separator, SeparatorFit& fit) {
    for (Reader reader(text, {separator}); reader.next() && fit.add(reader.fields());) continue;
  });
}

TEST(CsvReader, FindsTheSeparatorThatFitsAllRecords) {
  EXPECT_EQ(separator_of("name"), ',');
  EXPECT_EQ(separator_of("x;\"a,b,\nc\"\n"), ';');
  EXPECT_EQ(separator_of("name;price, net, EUR\nA;9,10\n"), ';');
  EXPECT_EQ(separator_of("Sales, May\nRome, Italy\na;b\nx;1,5\ny;2,5\n"), ';');
  EXPECT_EQ(separator_of("id,ids\n1,3|4\n2,5|6\n"), ',');
  EXPECT_EQ(separator_of("1,x,a|b\n2,y,c|d\n"), ',');
  EXPECT_EQ(separator_of("id\tgenres\n5\" disk\ta,b,c\n"), '\t');
}

}  // namespace
}  // namespace lexrow::csv
