#include "io/sequences/reader.hpp"

#include <random>

#include <gtest/gtest.h>

#include <lexrow/error.hpp>

#include "support/kmer_table.hpp"

namespace lexrow::io::sequences {
namespace {

using Sequences = std::vector<std::string>;

constexpr unsigned k = 4;

struct Result {
  test::KmerTable table;
  Totals totals;
  std::string error;
};

Result read_in_blocks(std::string_view text, u64 block_size, u64 slice_size) {
  static base::ThreadPool pool(2);
  Reader reader("file", {k}, pool, slice_size);
  Sequences sequences;
  try {
    for (u64 i = 0; i < text.size(); i += block_size) {
      for (const std::string_view part : reader.read(text.substr(i, block_size))) {
        sequences.emplace_back(part);
      }
    }
    const auto totals = reader.finish();
    return {test::count_naively(sequences, k, false), totals, ""};
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ErrorCode::malformed_input);
    return {.error = error.what()};
  }
}

/// Also checks that it makes no difference where the text is cut.
Result read(std::string_view text) {
  const Result whole = read_in_blocks(text, text.size(), text.size() + 1);
  const std::pair<u64, u64> cuts[] = {{1, 9},    {2, 9},       {7, 9},
                                      {300, 40}, {1 << 20, 5}, {1 << 20, 90}};
  for (const auto& [block_size, slice_size] : cuts) {
    const Result cut = read_in_blocks(text, block_size, slice_size);
    EXPECT_EQ(cut.error, whole.error) << block_size << ", " << slice_size;
    EXPECT_EQ(cut.table, whole.table) << block_size << ", " << slice_size;
    EXPECT_EQ(cut.totals.records, whole.totals.records);
    EXPECT_EQ(cut.totals.bases, whole.totals.bases);
    EXPECT_EQ(cut.totals.skipped, whole.totals.skipped);
  }
  return whole;
}

void expect_records(std::string_view text, const Sequences& records) {
  SCOPED_TRACE(text);
  const Result result = read(text);
  EXPECT_EQ(result.error, "");
  EXPECT_EQ(result.table, test::count_naively(records, k, false));
  EXPECT_EQ(result.totals.records, records.size());
}

/// Files in every style that the reader accepts.
class RandomFile {
 public:
  explicit RandomFile(u64 seed) : random_(seed) {
    const bool fastq = below(2) == 0;
    const u64 width = below(2) == 0 ? 1 + below(12) : 1000;
    ending_ = std::array{"\n", "\n", "\r\n", " \t\n", "\n\n", "\r"}[below(6)];
    if (below(4) == 0) text = "\xEF\xBB\xBF";
    for (u64 count = 1 + below(40); count > 0; --count) {
      const std::string title = letters(below(9), "@+>x y");
      records.push_back(letters(below(4) * below(12), "ACGTACGTacguN"));
      text += (fastq ? "@" : ">") + title + ending_;
      wrap(records.back(), width);
      if (!fastq) continue;
      text += "+" + (below(2) == 0 ? title : "") + ending_;
      wrap(letters(records.back().size(), "@@++>A;"), width);
    }
    if (below(2) == 0) text.pop_back();
  }

  u64 below(u64 limit) { return random_() % limit; }

  std::string text;
  Sequences records;

 private:
  std::string letters(u64 size, std::string_view alphabet) {
    std::string result(size, 0);
    for (char& letter : result) letter = alphabet[below(alphabet.size())];
    return result;
  }

  void wrap(const std::string& line, u64 width) {
    for (u64 i = 0; i == 0 || i < line.size(); i += width) text += line.substr(i, width) + ending_;
  }

  std::mt19937_64 random_;
  std::string ending_;
};

TEST(Reader, FilesInEveryStyle) {
  for (u64 seed = 0; seed < 200; ++seed) {
    const RandomFile file(seed);
    expect_records(file.text, file.records);
  }
}

TEST(Reader, DamagedFilesGiveOneResultWhereverTheyAreCut) {
  u64 refused = 0;
  for (u64 seed = 0; seed < 300; ++seed) {
    RandomFile file(seed);
    file.text[file.below(file.text.size())] = "\n\r @+>A1"[file.below(8)];
    SCOPED_TRACE(file.text);
    refused += !read(file.text).error.empty();
  }
  EXPECT_GT(refused, 50);
}

TEST(Reader, EveryByteOfAPlainRecordIsChecked) {
  const std::string_view first = "@a\nACGT\n+\nIIII\n";
  std::string whole(first);
  whole += "@b\nACGTA\n+\nIIIII\n@c\nTTGCA\n+c\n@IIII\n";
  for (u64 place = first.size(); place < whole.size(); ++place) {
    for (const char* other : {"", "\n", "\r", "\rx", " ", "@", "+", "N", "1", "AA", "\x80"}) {
      const std::string text = std::string(whole).replace(place, 1, other);
      SCOPED_TRACE(text);
      read(text);
    }
  }
}

TEST(Reader, UnusualFiles) {
  expect_records("", {});
  expect_records("\n \r\n", {});
  expect_records(">", {""});
  expect_records({"\xFE\xFF\0>\xD8\x3D\xDE\0\0\n\0A\0C\0G\0T", 18}, {"ACGT"});
  expect_records("@a\n\n+\n\n@b\nACGT\n+\n@III\n", {"", "ACGT"});
  expect_records("@a\n+\n@b\nACGT\n+b\n+III", {"", "ACGT"});
  expect_records(";about\n>a\nAC GT\n;more\n\tTT\n", {"ACGTTT"});
  expect_records(">" + std::string(5000, 't') + "\nACGT-ACGT*\n", {"ACGTNACGT"});
}

TEST(Reader, MalformedRecordsAreNamed) {
  const std::string good = "@a\nACGT\n+\nIIII\n";
  const std::pair<std::string, std::string> cases[] = {
      {"ACGT\n", "record 1: FASTA starts with '>'"},
      {std::string(">\0a\0\n\0A\0", 8), "record 1: a NUL (is it UTF-16"},
      {std::string("\xFF\xFE>\0\n\0A", 7), "record 1: a byte of value 239 (not ASCII)"},
      {"\xEF\xBB", "record 1: FASTA starts with '>'"},
      {"\xEF>a\n", "record 1: FASTA starts with '>'"},
      {">a\nAC\rGT\n", "record 1: a carriage return inside a line"},
      {">a\nAC\n>b\nACGT>c\nAC\n", "record 2: '>' in the sequence"},
      {">a\n1 ACGT\n", "record 1: '1' in the sequence"},
      {good + "@b\nACGT\n+\nIII\n", "record 2: the quality is shorter"},
      {good + "@b\nACGT\n+\nIII\n" + good, "record 2: the quality and the sequence differ"},
      {good + "@b\nACGT\n+\nIIIII\n", "record 2: the quality and the sequence differ"},
      {good + "@b\nACGT\n", "record 2: the input ends"},
      {good + "@b\nACGT\n" + good, "record 2: '@' in the sequence"},
      {good + "@b\nACGT\n+c\nIIII\n", "record 2: the title after '+'"},
      {good + "@bc d\nACGT\n+b\nIIII\n", "record 2: the title after '+'"},
      {good + "@b\nAC GT\n+\nIIIII\n", "record 2: a blank inside the sequence"},
      {good + "@b\nACGT\n+\nI II\n", "record 2: a blank inside the quality"},
      {good + "@b\nACGT\n+\nI\x7FII\n", "record 2: a byte of value 127 in the quality"},
      {good + ">b\nACGT\n", "record 2: the title starts with '>'"},
  };
  for (const auto& [text, message] : cases) {
    const std::string error = read(text).error;
    EXPECT_TRUE(error.starts_with("file: " + message)) << text << " gave " << error;
  }
}

TEST(Reader, Totals) {
  const Totals dna = read(">a\nACGTN\nRYacgu\n>b\n").totals;
  EXPECT_EQ(dna.records, 2);
  EXPECT_EQ(dna.bases, 11);
  EXPECT_EQ(dna.skipped, 3);
  EXPECT_EQ(dna.doubt(), nullptr);
  const Totals protein = read(">p\nMKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQ*\n").totals;
  EXPECT_TRUE(std::string_view(protein.doubt()).starts_with(" looks like protein"));
}

}  // namespace
}  // namespace lexrow::io::sequences
