#include <map>
#include <random>

#include <lexrow/lexrow.hpp>

#include "base/basics.hpp"
#include "support/backends.hpp"
#include "support/kmer_table.hpp"

namespace lexrow::test {
namespace {

using Sequences = std::vector<std::string>;

KmerTable table_of(KmerCounter& counter, KmerSummary* summary = nullptr) {
  KmerTable table;
  const KmerSummary returned = counter.finish([&](const KmerBatch& batch) {
    EXPECT_FALSE(batch.counts.empty());
    EXPECT_EQ(batch.kmers.size(), batch.counts.size() * kmer_limbs(batch.k));
    for (u64 i = 0; i < batch.counts.size(); ++i) {
      std::string letters(batch.k + 1, '#');
      decode_kmer(batch, i, letters.data());
      if (letters.back() == '#') letters.pop_back();
      table.emplace_back(std::move(letters), batch.counts[i]);
    }
  });
  if (summary != nullptr) *summary = returned;
  return table;
}

template <class Call>
ErrorCode error_of(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.code();
  }
  throw std::logic_error("the call did not fail");
}

class Kmers : public BackendTest {
 protected:
  std::string random_text(u64 size, std::string_view alphabet = "ACGT") {
    std::string text(size, 0);
    for (char& letter : text) letter = alphabet[random_() % alphabet.size()];
    return text;
  }

  /// Overlapping reads of a genome, with a few wrong or unknown letters.
  Sequences random_reads(u64 bases, u64 longest) {
    const std::string genome = random_text(bases / 4 + longest, "ACGTacgtUu");
    Sequences reads;
    for (u64 total = 0; total < bases; total += reads.back().size()) {
      std::string& read =
          reads.emplace_back(genome, random_() % (bases / 4), random_() % (longest + 1));
      if (!read.empty() && random_() % 3 == 0) read[random_() % read.size()] = "ACGTN-"[total % 6];
    }
    return reads;
  }

  KmerTable count(const Sequences& sequences, const KmerOptions& options,
                  KmerSummary* summary = nullptr) {
    KmerCounter counter(context(), options);
    counter.add(std::vector<std::string_view>(sequences.begin(), sequences.end()));
    return table_of(counter, summary);
  }

  void check(const Sequences& sequences, unsigned k, bool canonical = true) {
    EXPECT_TRUE(count(sequences, {k, canonical}) == count_naively(sequences, k, canonical))
        << "k " << k << ", canonical " << canonical;
  }

  void limit_memory(u64 bytes, const std::string& directory = {}) {
    ContextOptions options = GetParam().options;
    options.memory_limit = bytes;
    options.temporary_directory = directory;
    context() = Context(options);
  }

  /// The instruction set changes only how small groups are sorted.
  static bool takes_large_inputs() {
    return GetParam().options.instruction_set == InstructionSet::automatic;
  }

 private:
  std::mt19937_64 random_{31};
};

// Sequences are always in host memory.
INSTANTIATE_TEST_SUITE_P(All, Kmers, setups_in(Memory::host), testing::PrintToStringParamName());

TEST_P(Kmers, SmallCases) {
  EXPECT_EQ(count({"", "ACGT"}, {3, false}), (KmerTable{{"ACG", 1}, {"CGT", 1}}));
  EXPECT_EQ(count({"ACGT"}, {3}), (KmerTable{{"ACG", 2}}));
  EXPECT_EQ(count({"ACGT"}, {4}), (KmerTable{{"ACGT", 1}}));
  EXPECT_EQ(count({"uuNac", "g\nt"}, {2, false}), (KmerTable{{"AC", 1}, {"TT", 1}}));
  EXPECT_EQ(count({random_text(36)}, {35}).size(), 2);
  EXPECT_EQ(count({}, {}), KmerTable{});
  EXPECT_EQ(count({"ACG", "T", "NNNNNN"}, {4}), KmerTable{});
}

TEST_P(Kmers, TheLargestKmerIsNotMistakenForPadding) {
  for (const unsigned k : {1, 31, 32, 33, 64, 96, 255}) {
    const Sequences poly_t{std::string(k + 4, 'T') + "N" + std::string(k - 1, 'T')};
    EXPECT_EQ(count(poly_t, {k, false}), (KmerTable{{std::string(k, 'T'), 5}}));
    EXPECT_EQ(count(poly_t, {k, true}), (KmerTable{{std::string(k, 'A'), 5}}));
  }
}

TEST_P(Kmers, PackingIsAsDocumented) {
  KmerCounter counter(context(), {.k = 34, .canonical = false});
  counter.add("TGCA" + std::string(28, 'A') + "CG");
  std::vector<u64> limbs;
  counter.finish(
      [&](const KmerBatch& batch) { limbs.assign(batch.kmers.begin(), batch.kmers.end()); });
  EXPECT_EQ(limbs, (std::vector<u64>{0xE400'0000'0000'0000, 0x6000'0000'0000'0000}));
  EXPECT_EQ(context().last_call().backend, GetParam().options.backend);
}

TEST_P(Kmers, EveryK) {
  const Sequences reads = random_reads(2500, 400);
  for (unsigned k = 1; k <= 255; ++k) check(reads, k, k % 3 != 0);
}

TEST_P(Kmers, EveryByteValue) {
  std::string text;
  for (int byte = 0; byte < 256; ++byte) text += random_text(3) + static_cast<char>(byte);
  check({text}, 4, false);
}

TEST_P(Kmers, Reads) {
  const Sequences reads = random_reads(takes_large_inputs() ? 600'000 : 100'000, 300);
  for (const unsigned k : {7, 31, 33, 101}) check(reads, k, k != 33);
}

TEST_P(Kmers, SkewedInput) {
  Sequences reads{std::string(60'000, 'A'), random_text(60'000, "AAAAAAAAAAAAAAAAAAAC")};
  const std::string adapter = random_text(70);
  for (int i = 0; i < 2000; ++i) reads.push_back(adapter + random_text(10));
  for (const unsigned k : {2, 32, 80}) check(reads, k);
}

TEST_P(Kmers, OneRecordLongerThanAnyBuffer) {
  const bool large_buffers = takes_large_inputs() && GetParam().options.memory_limit == 0;
  const u64 copies = large_buffers ? 40'000 : 1000;
  const std::string unit = random_text(1009);
  std::string record;
  for (u64 i = 0; i < copies; ++i) record += unit;
  for (const unsigned k : {5, 27}) {
    KmerTable expected = count_naively({unit + unit.substr(0, k - 1)}, k, true);
    for (auto& [kmer, count] : expected) count *= copies;
    EXPECT_TRUE(count({record + unit.substr(0, k - 1)}, {k}) == expected) << k;
  }
}

TEST_P(Kmers, ShortAndLongSequencesInTurn) {
  Sequences reads;
  for (const u64 size : {65'535, 65'536, 30, 31, 70'000, 0, 2048, 66'594}) {
    reads.push_back(random_text(size));
  }
  KmerCounter counter(context());
  for (const std::string& read : reads) counter.add(read);
  const KmerTable expected = count_naively(reads, 31, true);
  EXPECT_TRUE(table_of(counter) == expected);
  EXPECT_TRUE(count(reads, {}) == expected);
}

TEST_P(Kmers, BoundsFilterTheTableButNotTheSummary) {
  Sequences reads = random_reads(150'000, 200);
  reads.emplace_back(1000, 'C');
  KmerTable expected = count_naively(reads, 15, true);
  std::map<u64, u64> spectrum;
  u64 total = 0;
  for (const auto& [kmer, count] : expected) {
    ++spectrum[count];
    total += count;
  }

  KmerSummary summary;
  const KmerTable table = count(reads, {.k = 15, .min_count = 2, .max_count = 4}, &summary);
  EXPECT_EQ(summary.total, total);
  EXPECT_EQ(summary.distinct, expected.size());
  ASSERT_EQ(summary.spectrum.size(), spectrum.size());
  for (const auto& [count, kmers] : summary.spectrum) EXPECT_EQ(kmers, spectrum[count]);
  std::erase_if(expected, [](const auto& entry) { return entry.second < 2 || entry.second > 4; });
  EXPECT_TRUE(table == expected);
}

// They are condensed, for k-mers with and without room for a weight in their last limb.
TEST_P(Kmers, DeepReads) {
  constexpr u64 copies = 40;
  const Sequences once = random_reads(24'000, 1200);
  Sequences reads;
  for (u64 i = 0; i < copies; ++i) reads.insert(reads.end(), once.begin(), once.end());
  for (const unsigned k : {17, 24, 25, 31, 32, 33, 57, 64, 101, 248, 255}) {
    KmerTable expected = count_naively(once, k, k % 4 != 1);
    for (auto& [kmer, count] : expected) count *= copies;
    EXPECT_TRUE(count(reads, {k, k % 4 != 1}) == expected) << k;
  }
}

TEST_P(Kmers, SpillsPastTheMemoryLimit) {
  Sequences reads = random_reads(takes_large_inputs() ? 600'000 : 100'000, 5000);
  reads.emplace_back(100'000, 'A');
  for (const unsigned k : {3, 31, 70}) {
    KmerTable expected = count_naively(reads, k, true);
    // The CPU's smallest limit would make so many passes that it fills shelves.
    for (const u64 limit : {u64{4} << 20, on_gpu() ? 8 << 20 : kmer_limbs(k) << 17}) {
      limit_memory(limit);
      EXPECT_TRUE(count(reads, {k}) == expected) << "k " << k << ", limit " << limit;
      EXPECT_LE(context().last_call().scratch_bytes, limit);
    }
    std::erase_if(expected, [](const auto& entry) { return entry.second < 3; });
    EXPECT_TRUE(count(reads, {.k = k, .min_count = 3}) == expected) << "k " << k;
  }
}

TEST_P(Kmers, FrequentKmersAndLongSharedPrefixesPastTheMemoryLimit) {
  Sequences reads{std::string(30'000, 'C'), random_text(30'000, "AAAAAAAAAAAAAAAAAAAC")};
  const std::string adapter = random_text(70);
  for (int i = 0; i < 3000; ++i) reads.push_back(adapter + random_text(12) + "NNNN");
  for (const unsigned k : {1, 7, 8, 9, 32, 33, 80}) {
    limit_memory(on_gpu() ? 2 << 20 : kmer_limbs(k) * 200'000);
    check(reads, k, true);
    check(reads, k, false);
  }
}

TEST_P(Kmers, ACounterIsEmptyAfterFinishingOrFailing) {
  limit_memory(4 << 20, "/no/such/directory");
  KmerCounter counter(context(), {.k = 2, .canonical = false});
  const auto expect_empty = [&] {
    counter.add("GGG");
    EXPECT_EQ(table_of(counter), (KmerTable{{"GG", 2}}));
  };
  expect_empty();
  expect_empty();
  EXPECT_EQ(error_of([&] { counter.add(std::string(20 << 20, 'A')); }), ErrorCode::io_failure);
  expect_empty();
  counter.add("ACGT");
  EXPECT_THROW(counter.finish([](const KmerBatch&) { throw std::range_error("from the sink"); }),
               std::range_error);
  expect_empty();
}

TEST_P(Kmers, BadArguments) {
  for (const KmerOptions& options :
       {KmerOptions{0}, KmerOptions{256}, KmerOptions{3, true, 2, 1}}) {
    EXPECT_EQ(error_of([&] { count({}, options); }), ErrorCode::invalid_argument);
  }
  EXPECT_EQ(error_of([&] { KmerCounter(context()).finish({}); }), ErrorCode::invalid_argument);
  char letter = 0;
  EXPECT_EQ(error_of([&] { decode_kmer({.k = 1}, 0, &letter); }), ErrorCode::invalid_argument);
  limit_memory(100);
  EXPECT_EQ(error_of([&] { count({"ACGT"}, {2}); }), ErrorCode::out_of_memory);
}

}  // namespace
}  // namespace lexrow::test
