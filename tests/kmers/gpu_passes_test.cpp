// The passes that let a GPU count more than it holds, with a map in the place of the GPU.
#include <map>
#include <random>

#include <gtest/gtest.h>

#include "base/host_memory.hpp"
#include "kmers/count/counter.hpp"
#include "kmers/letters.hpp"
#include "support/kmer_table.hpp"

namespace lexrow::test {
namespace {

constexpr u64 map_capacity = 5000;

std::vector<u64> pack(std::string_view kmer) {
  std::vector<u64> limbs(kmer_limbs(kmer.size()));
  for (u64 i = 0; i < kmer.size(); ++i) {
    limbs[i / 32] |= u64{kmers::base_code(kmer[i])} << (62 - 2 * (i % 32));
  }
  return limbs;
}

std::string unpack(const kmers::PackedBlock& block) {
  std::string text(kmers::PackedBlock::letters, 'N');
  for (u64 i = 0; i < text.size(); ++i) {
    if (block.is_base[i / 64] >> i % 64 & 1)
      text[i] = "ACGT"[block.codes[i / 32] >> i % 32 * 2 & 3];
  }
  return text;
}

class MapBuilder final : public kmers::KmerTableBuilder {
 public:
  explicit MapBuilder(const kmers::KmerJob& job) : job_(job) {}

  [[nodiscard]] u64 capacity() const override { return map_capacity; }

  std::span<kmers::PackedBlock> next_buffer() override {
    return std::span(blocks_).first(finish() ? blocks_.size() : 0);
  }

  void submit(u64 blocks) override {
    for (const kmers::PackedBlock& block : std::span(blocks_).first(blocks)) {
      for (const auto& [kmer, count] : count_naively({unpack(block)}, job_.k, job_.canonical)) {
        const std::vector<u64> limbs = pack(kmer);
        if (job_.lowest <= limbs[0] && limbs[0] <= job_.highest) table_[limbs] += count;
      }
    }
  }

  bool finish() override { return table_.size() <= map_capacity; }

  void drain(const KmerCounter::Sink& sink) override {
    EXPECT_LE(table_.size(), map_capacity);
    for (const auto& [limbs, count] : table_) sink({job_.k, limbs, {&count, 1}});
  }

 private:
  kmers::KmerJob job_;
  std::array<kmers::PackedBlock, 3> blocks_{};
  std::map<std::vector<u64>, u64> table_;
};

/// Returns the number of tables that were started.
u64 check(const std::vector<std::string>& reads, unsigned k, bool canonical, u64 gpus = 1,
          unsigned threads = 2) {
  base::ThreadPool pool(threads);
  u64 passes = 0;
  const auto make = [&](const kmers::KmerJob& range) {
    ++passes;
    return std::make_unique<MapBuilder>(range);
  };
  base::Scratch scratch(base::make_host_allocator(), 0);
  kmers::Counter counter({k, canonical}, std::vector<kmers::Gpu>(gpus, make),
                         {pool, scratch, InstructionSet::portable},
                         threads == 2 ? 16 << 10 : 1 << 20, "");
  for (const std::string_view read : reads) counter.add({&read, 1});
  KmerTable table;
  counter.finish([&](const KmerBatch& batch) {
    for (u64 i = 0; i < batch.counts.size(); ++i) {
      decode_kmer(batch, i, table.emplace_back(std::string(k, 0), batch.counts[i]).first.data());
    }
  });
  EXPECT_TRUE(table == count_naively(reads, k, canonical));
  return passes;
}

/// Lines of `prefix` and `length` random bases, many to a text.
std::vector<std::string> random_texts(u64 count, const std::string& prefix, u64 length) {
  std::mt19937 random(15);
  std::vector<std::string> texts(count);
  for (std::string& text : texts) {
    while (text.size() < 3000) {
      text += 'N' + prefix;
      for (u64 i = 0; i < length; ++i) text += "ACGT"[random() % 4];
    }
  }
  return texts;
}

TEST(GpuPasses, ATableThatFitsTakesOnePass) {
  EXPECT_EQ(check(random_texts(9, "", 99), 4, true), 1);
}

TEST(GpuPasses, ATableThatOverflowsOnItsLastBlock) {
  EXPECT_GT(check(random_texts(2, "", 2999), 21, true), 1);
}

TEST(GpuPasses, RangesFollowTheDistinctKmers) {
  const std::vector<std::string> once = random_texts(6, "", 500);
  std::vector<std::string> reads;
  for (int i = 0; i < 4; ++i) reads.insert(reads.end(), once.begin(), once.end());
  const u64 passes = check(reads, 21, true);
  EXPECT_GE(passes, 5);
  EXPECT_LE(passes, 8);  // Going by all k-mers, not the distinct ones, would take 18.
}

TEST(GpuPasses, SeveralGpusShareTheKeys) {
  EXPECT_EQ(check(random_texts(4, "", 500), 21, true, 3), 3);  // One alone would overflow.
  EXPECT_GT(check(random_texts(12, "", 500), 21, false, 3), 3);
  EXPECT_EQ(check({std::string(9000, 'A')}, 21, true, 3), 1);
  // The first reads mislead, so that the last GPU overflows and the first does not.
  std::vector<std::string> reads = random_texts(3, "AAAAAA", 15);
  reads.insert(reads.begin(), 99, reads.front());
  for (const std::string& read : random_texts(4, "", 500)) reads.push_back(read);
  EXPECT_GT(check(reads, 21, false, 2), 2);
}

TEST(GpuPasses, TheCpuTakesOverFromTooManyPasses) {
  EXPECT_EQ(check(random_texts(50, "", 500), 21, true, 1, 16), 1);
}

TEST(GpuPasses, KmersThatShareTheirFirstLimb) {
  EXPECT_GT(check(random_texts(90, std::string(32, 'T'), 12), 44, false), 1);
}

}  // namespace
}  // namespace lexrow::test
