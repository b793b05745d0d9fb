// The observer, records, streams of k-mers and <lexrow/io/screening.hpp>, as a user's program
// spells them.
#include <atomic>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <gtest/gtest.h>
#include <unistd.h>

#include <lexrow/error.hpp>
#include <lexrow/io/screening.hpp>

namespace {

using lexrow::io::KmerTable;
using Counts = std::vector<std::uint64_t>;

class PublicScreening : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directory(folder); }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::string write(const std::string& name, const std::string& text) {
    std::ofstream(folder + name) << text;
    return folder + name;
  }

  std::string read(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(folder + name).rdbuf();
    return text.str();
  }

  KmerTable table_of(const std::string& sequence) {
    return KmerTable::open(context, write("table.fa", ">a\n" + sequence + '\n'), {.k = 3});
  }

  const std::string folder =
      testing::TempDir() + "lexrow-screening-" + std::to_string(getpid()) + '/';
  lexrow::Context context;
};

TEST_F(PublicScreening, AnObserverFollowsACallAndCancelsIt) {
  struct Watch : lexrow::Observer {
    void on_read(std::uint64_t bytes) override { bytes_read += bytes; }
    void on_warning(std::string_view message) override { warning = message; }
    void on_progress() override {
      if (cancelled) throw std::range_error("cancelled");
    }
    std::atomic<std::uint64_t> bytes_read = 0;
    std::string warning;
    bool cancelled = false;
  };
  const auto watch = std::make_shared<Watch>();
  lexrow::Context watched({.observer = watch});
  lexrow::KmerCounter counter(watched, {.k = 3});
  const std::vector paths{write("reads", ">a\nAACG\n"), write("empty", "")};
  lexrow::io::add_sequences(watched, counter, paths);
  EXPECT_EQ(watch->bytes_read, 8U);
  EXPECT_NE(watch->warning.find("holds no record"), std::string::npos);

  watch->cancelled = true;
  EXPECT_THROW(lexrow::io::save_kmers(watched, counter, write("table", "old")), std::range_error);
  EXPECT_EQ(read("table"), "old");
  watch->cancelled = false;
  counter.add("AAC");
  lexrow::io::save_kmers(watched, counter, folder + "table");
  EXPECT_EQ(read("table"), "AAC\t1\n");
}

TEST_F(PublicScreening, Records) {
  lexrow::io::SequenceReader reader(context, write("reads", ">a b\r\nAC\r\nGT\r\n>c\r\n"));
  const std::span<const lexrow::io::SequenceRecord> records = reader.read();
  ASSERT_EQ(records.size(), 2U);
  EXPECT_EQ(records[0].title, "a b");
  EXPECT_EQ(records[0].name(), "a");
  EXPECT_EQ(records[0].sequence, "ACGT");
  EXPECT_EQ(records[1].text, ">c\r\n");
  EXPECT_TRUE(reader.read().empty());
}

TEST_F(PublicScreening, TablesSideBySide) {
  const std::vector tables{table_of("AAAAC"), table_of("AACC")};
  const lexrow::io::KmerOverlap overlap = lexrow::io::compare_kmers(context, tables).at(0);
  EXPECT_EQ((Counts{overlap.shared, overlap.only_a, overlap.only_b}), (Counts{1, 1, 1}));

  lexrow::io::OutputFile output(context, folder + "out", {.content = lexrow::io::Content::report});
  lexrow::io::KmerStream(tables, lexrow::SetOperation::unite, lexrow::CountRule::tables,
                         {.least = 2})
      .write(context, output);
  lexrow::io::write_kmer_matrix(context, tables, output, {.max_tables = 1});
  output.commit();
  EXPECT_EQ(read("out"), "AAC\t2\nAAA\t2\t0\nACC\t0\t1\n");

  Counts matrix;
  lexrow::io::read_kmer_matrix(context, tables, [&](auto /*kmers*/, auto counts) {
    matrix.insert(matrix.end(), counts.begin(), counts.end());
  });
  EXPECT_EQ(matrix, (Counts{2, 0, 1, 1, 0, 1}));
}

TEST_F(PublicScreening, TablesBesideSequences) {
  const KmerTable table = table_of("AAAAC");
  EXPECT_EQ(table.counts_along(context, "GTTTNAAC"), (Counts{1, 2, 0, 0, 0, 1}));

  const std::string_view sequences[] = {"AAACC"};
  const lexrow::KmerHits found =
      lexrow::io::count_hits(context, {table}, sequences, {.medians = true, .missing = true});
  EXPECT_EQ((Counts{found.kmers[0], found.hits[0][0], found.missing.at(0).begin}),
            (Counts{3, 2, 2}));
  EXPECT_EQ(found.medians[0][0], 1);

  const std::string reads = write("reads", ">a\nAAACC\n>b\nCCC\n");
  const lexrow::Assessment assessment =
      lexrow::io::assess_assembly(context, table, reads, {.reliable_from = 2});
  EXPECT_EQ((Counts{assessment.kmers, assessment.missing, assessment.found}), (Counts{4, 2, 1}));
  EXPECT_EQ(assessment.qv, lexrow::consensus_quality(3, 4, 2));

  lexrow::io::OutputFile output(context, folder + "out");
  EXPECT_EQ(lexrow::io::filter_sequences(context, table, {reads}, output, {.invert = true}).kept,
            1U);
  output.commit();
  EXPECT_EQ(read("out"), ">b\nCCC\n");
}

}  // namespace
