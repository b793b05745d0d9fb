// The names of <lexrow/io/files.hpp>, sequences.hpp and kmer_table.hpp, as a user's program spells
// them.
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <unistd.h>

#include <lexrow/error.hpp>
#include <lexrow/io/files.hpp>
#include <lexrow/io/kmer_table.hpp>
#include <lexrow/io/sequences.hpp>

namespace {

using lexrow::CountRule;
using lexrow::SetOperation;
using lexrow::io::KmerTable;
using Counts = std::map<std::string, std::uint64_t>;

class PublicIo : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder); }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::string write(const std::string& name, std::string_view text) {
    lexrow::io::OutputFile file(context, folder + name);
    for (const char letter : text) file.write({&letter, 1});
    file.commit();
    return folder + name;
  }

  std::string read(const std::string& name) {
    lexrow::io::InputFile file(context, folder + name);
    std::string text(1000, 0);
    text.resize(file.read(text));
    return text;
  }

  static lexrow::KmerCounter::Sink add_to(Counts& counts) {
    return [&counts](const lexrow::KmerBatch& batch) {
      std::string letters(batch.k, 0);
      for (std::size_t i = 0; i < batch.counts.size(); ++i) {
        lexrow::decode_kmer(batch, i, letters.data());
        counts[letters] = batch.counts[i];
      }
    };
  }

  Counts counts_of(const KmerTable& table) {
    Counts counts;
    EXPECT_EQ(table.read(context, add_to(counts)).distinct, table.size());
    return counts;
  }

  lexrow::Context context{{.backend = lexrow::Backend::cpu}};
  const std::string folder = testing::TempDir() + "lexrow-io-" + std::to_string(getpid()) + '/';
};

TEST_F(PublicIo, FilesChangeOnlyOnCommit) {
  for (const std::string name : {"a", "a.gz", "a.zst", "a.xz", "a.bz2"}) {
    const std::string path = write(name, "old");
    lexrow::io::OutputFile(context, path).write("never committed");
    EXPECT_EQ(read(name), "old");
    EXPECT_EQ(std::filesystem::file_size(path) == 3, name == "a");
  }
  lexrow::io::OutputFile file(context, folder + "b");
  file.commit();
  EXPECT_THROW(file.write("late"), lexrow::Error);
  EXPECT_THROW(read("absent"), lexrow::Error);
}

TEST_F(PublicIo, CountingFiles) {
  std::string notes;
  lexrow::KmerCounter counter(context, {.k = 3});
  EXPECT_EQ(counter.options().k, 3U);
  const lexrow::io::SequenceOptions options{
      .min_quality = 20, .on_note = [&](std::string_view note) { notes += note; }};
  const lexrow::io::SequenceSummary read_in = lexrow::io::add_sequences(
      context, counter, {write("r.fq.gz", "@r\nACGTTT\n+\nIIIII#\n"), write("empty.fa", "")},
      options);
  EXPECT_EQ(read_in.records, 1U);
  EXPECT_EQ(read_in.bases, 6U);
  EXPECT_EQ(read_in.skipped, 1U);
  EXPECT_NE(notes.find("empty.fa"), std::string::npos);
  EXPECT_EQ(lexrow::io::save_kmers(context, counter, folder + "t.txt").total, 3U);
  EXPECT_EQ(read("t.txt"), "AAC\t1\nACG\t2\n");
}

TEST_F(PublicIo, AStoredTableOpens) {
  const KmerTable table = KmerTable::open(context, LEXROW_PUBLIC_FOLDER "/table.kff");
  EXPECT_EQ(table.k(), 5U);
  EXPECT_TRUE(table.canonical());
  EXPECT_EQ(counts_of(table), (Counts{{"AAAAA", 300}, {"AAAAC", 1}, {"AAACG", 1}, {"AACGT", 2}}));
  const std::string_view kmers[] = {"ttttt", "CCCCC", "ACGTT"};
  EXPECT_EQ(table.lookup(context, kmers), (std::vector<std::uint64_t>{300, 0, 2}));
  Counts part;
  table.read(context, 2, 99, add_to(part));
  EXPECT_EQ(part, (Counts{{"AAACG", 1}, {"AACGT", 2}}));
}

TEST_F(PublicIo, CombiningTables) {
  const lexrow::io::KmerFileOptions forward{.canonical = false};
  const KmerTable a = KmerTable::open(context, write("a", "AA\t5\nAC\t1\n"), forward);
  const KmerTable b = KmerTable::collect(context, 2, false, [&](const auto& sink) {
    lexrow::KmerCounter counter(context, {.k = 2, .canonical = false});
    counter.add("AAAT");
    counter.finish(sink);
  });
  const auto combined = [&](SetOperation operation, CountRule counts) {
    KmerTable::combine(context, {a, b}, operation, counts).save(context, folder + "c.kff");
    return counts_of(KmerTable::open(context, folder + "c.kff"));
  };
  EXPECT_EQ(counts_of(KmerTable::combine(context, {a, b}, SetOperation::unite)),
            (Counts{{"AA", 7}, {"AC", 1}, {"AT", 1}}));
  EXPECT_EQ(combined(SetOperation::intersect, CountRule::min), (Counts{{"AA", 2}}));
  EXPECT_EQ(combined(SetOperation::intersect, CountRule::max), (Counts{{"AA", 5}}));
  EXPECT_EQ(combined(SetOperation::intersect, CountRule::sum), (Counts{{"AA", 7}}));
  EXPECT_EQ(combined(SetOperation::intersect, CountRule::first), (Counts{{"AA", 5}}));
  EXPECT_EQ(combined(SetOperation::subtract, CountRule::automatic), (Counts{{"AC", 1}}));
  EXPECT_EQ(combined(SetOperation::subtract, CountRule::difference),
            (Counts{{"AA", 3}, {"AC", 1}}));
  EXPECT_THROW(combined(SetOperation::unite, CountRule::difference), lexrow::Error);
  EXPECT_THROW(KmerTable::collect(context, 2, true,
                                  [&](const auto& sink) {
                                    const std::uint64_t all_t = 0xF000'0000'0000'0000;
                                    const std::uint64_t count = 1;
                                    sink({2, {&all_t, 1}, {&count, 1}});
                                  }),
               lexrow::Error);
}

}  // namespace
