// The steps of counting on the CPU, each with so little memory that it takes its rare paths.
#include "kmers/count/condense.hpp"

#include <random>

#include <gtest/gtest.h>

#include "base/host_memory.hpp"
#include "kmers/count/range_counter.hpp"
#include "kmers/count/text_source.hpp"
#include "support/kmer_table.hpp"

namespace lexrow::test {
namespace {

using namespace kmers;
using Sequences = std::vector<std::string>;

class Condense : public testing::Test {
 protected:
  static constexpr KmerJob job{31};
  static constexpr u64 plenty = 64 << 20;

  std::string random_text(u64 size) {
    std::string text(size, 0);
    for (char& letter : text) letter = "ACGT"[random_() % 4];
    return text;
  }

  /// Of 150 bases, from both strands, with one error in 200 bases.
  Sequences random_reads(u64 bases, u64 coverage) {
    const std::string genome = random_text(bases / coverage);
    Sequences all(bases / 150);
    for (std::string& read : all) {
      read = genome.substr(random_() % (genome.size() - 150), 150);
      for (char& letter : read) letter = random_() % 150 == 0 ? "ACGT"[random_() % 4] : letter;
      if (random_() % 2 == 0) continue;
      std::ranges::reverse(read);
      for (char& letter : read) letter = "TGCA"[base_code(letter)];
    }
    return all;
  }

  void pack(const Sequences& sequences) {
    reads.consume({host, 1}, [](const PackedBlock&, unsigned) {});
    reads.add(std::vector<std::string_view>(sequences.begin(), sequences.end()));
    reads.close();
  }

  bool pays(const Sequences& sequences, CountBounds bounds = {}) {
    pack(sequences);
    return condensing_pays(reads, job, bounds, plenty, host);
  }

  template <unsigned Limbs>
  KmerTable sorted(const Source<Limbs>& source, u64 memory, u64 shelved, CountFilter& filter) {
    KmerTable table;
    const KmerCounter::Sink append = [&](const KmerBatch& batch) {
      for (u64 i = 0; i < batch.counts.size(); ++i) {
        decode_kmer(batch, i,
                    table.emplace_back(std::string(batch.k, 0), batch.counts[i]).first.data());
      }
    };
    const KmerCounter::Sink sink = [&](const KmerBatch& batch) { filter.pass(batch, append); };
    KmerRange<Limbs> all{};
    all.highest.limbs.fill(~u64{0});
    RangeCounter<Limbs>({job.k, reads.store(), memory, shelved, host, sink}).count(source, all);
    return table;
  }

  /// Checks the table and its summary, and returns the number of records in the chains.
  u64 check(const Sequences& sequences, CountBounds bounds, u64 memory, u64 sorting_memory) {
    pack(sequences);
    const u64 total = reads.kmers();
    CountFilter filter(job.k, bounds, 1 << 20, scratch, pool);
    const Chains chains = condense(reads, job, filter, memory, host);
    const KmerTable table =
        sorted(ChainSource<1, 2>(chains, reads.store(), job), sorting_memory, total / 2, filter);
    reads.store().free(chains.pages);

    KmerTable expected = count_naively(sequences, job.k, job.canonical);
    distinct = expected.size();
    EXPECT_EQ(filter.summary().distinct, distinct);
    EXPECT_EQ(filter.summary().total, total);
    std::erase_if(expected, [&](const auto& entry) { return !bounds.hold(entry.second); });
    EXPECT_TRUE(table == expected);
    wanted = expected.size();
    return chains.records;
  }

  base::ThreadPool pool{3};
  base::Scratch scratch{base::make_host_allocator(), 0};
  cpu::HostWorkspace host{pool, scratch, InstructionSet::portable};
  PackedReads reads{job.k, 64 << 10, "", host};  // Most of its pages lie in a file.
  u64 distinct = 0;
  u64 wanted = 0;

 private:
  std::mt19937_64 random_{29};
};

TEST_F(Condense, PaysForReadsThatRepeatOrAreDropped) {
  EXPECT_TRUE(pays(random_reads(1'000'000, 30)));
  EXPECT_TRUE(pays(Sequences(5000, random_text(150))));
  EXPECT_FALSE(pays({random_text(1'000'000)}));
  EXPECT_TRUE(pays({random_text(1'000'000)}, {.least = 2}));
}

TEST_F(Condense, LeavesOneRecordOfEachWantedKmer) {
  const Sequences deep = random_reads(200'000, 40);
  for (const CountBounds bounds : {CountBounds{}, CountBounds{2, 30}}) {
    const u64 records = check(deep, bounds, plenty, plenty);
    EXPECT_EQ(records, wanted);
  }
}

TEST_F(Condense, RereadsABinThatIsLargerThanTheMemory) {
  const u64 records = check(random_reads(300'000, 15), {.least = 2}, 128 << 10, plenty);
  EXPECT_LT(records, distinct / 2);
}

// A k-mer whose count is too low in each part must not be dropped.
TEST_F(Condense, CountsACrowdedCellInParts) {
  const std::string shared = random_text(26);
  Sequences crowd(1500);
  for (std::string& read : crowd) read = random_text(20) + shared + random_text(20);
  for (u64 i = 0; i < 3000; ++i) crowd.push_back(std::string(crowd[i]));
  for (const u64 memory : {32 << 10, 512 << 10}) {
    const u64 records = check(crowd, {.least = 3}, memory, plenty);
    EXPECT_GT(records, distinct) << memory;
  }
}

TEST_F(Condense, ALargeCountTakesSeveralRecords) {
  EXPECT_EQ(check({std::string(40'000, 'G'), std::string(16'414, 'T')}, {}, plenty, plenty), 3);
  for (const u64 count : {u64{1}, u64{1} << 14, u64{1} << 42, (u64{1} << 56) - 1}) {
    u64 sum = 0;
    Weight::split(count, [&](u64 weight) { sum += Weight(true).count(Record<1>{{weight}}); });
    EXPECT_EQ(sum, count);
  }
}

TEST_F(Condense, KeepsAboutAByteForEachBase) {
  check(random_reads(450'000, 15), {}, plenty, 256 << 10);
  EXPECT_LT(reads.store().peak_bytes(), 1.15 * 450'000);
}

/// Counts how often a source is scanned.
class WatchedText final : public Source<1> {
 public:
  explicit WatchedText(const TextSource<1>& text) : Source<1>(text), text_(text) {}

  [[nodiscard]] Sieve<1> read(u64 begin, u64 end, Sieve<1> sieve) const override {
    scans_made += begin == 0;
    return text_.read(begin, end, sieve);
  }
  [[nodiscard]] std::vector<Kmers> draw(const KmerRange<1>& range, u64 size,
                                        const cpu::HostWorkspace& workspace) const override {
    return text_.draw(range, size, workspace);
  }

  mutable std::atomic<u64> scans_made = 0;

 private:
  const TextSource<1>& text_;
};

TEST_F(Condense, ShelvesBoundTheScansOfTextThatDoesNotRepeat) {
  const Sequences text{random_text(400'000), std::string(50'000, 'G')};
  pack(text);
  const TextSource<1> source(reads, job, host.instruction_set);
  const WatchedText watched(source);
  CountFilter filter(job.k, {}, 1 << 20, scratch, pool);
  EXPECT_TRUE(sorted(watched, 100 << 10, 250'000, filter) == count_naively(text, job.k, true));
  EXPECT_LE(watched.scans_made, 15);  // Passes alone would make 180.
  EXPECT_LT(reads.store().peak_bytes(), 1.15 * 450'000);
}

}  // namespace
}  // namespace lexrow::test
