#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/io/kmer_table.hpp>
#include <lexrow/io/screening.hpp>
#include <lexrow/io/sequences.hpp>

#include "faults/file_faults.hpp"

namespace lexrow::test {
namespace {

using io::KmerTable;
using io::OutputFile;

class KmerFileFaults : public FileFaults {
 protected:
  static bool equal(std::span<const u64> found, std::initializer_list<u64> expected) {
    return std::ranges::equal(found, expected);
  }

  /// A table keeps its index, so only one that is opened anew makes it under the fault.
  const std::vector<KmerTable>& tables(Context& context) {
    tables_[0] = KmerTable::open(context, first_kff_);
    return tables_;
  }

  const std::string reads_ = file("reads.fa", ">a\nAAACC\n>b\nCCC\n");
  const std::array<std::string_view, 1> sequences_{"AAACC"};

 private:
  KmerTable parse(const char* name, std::string_view text) {
    return KmerTable::open(own_, file(name, text),
                           {.canonical = true, .compressed_homopolymers = false});
  }

  void SetUp() override { tables_[0].save(own_, first_kff_); }

  std::vector<KmerTable> tables_{parse("a.tsv", "AAA\t2\nAAC\t1\n"),
                                 parse("b.tsv", "AAC\t1\nACC\t1\n")};
  const std::string first_kff_ = file("a.kff");
};

TEST_F(KmerFileFaults, CountingAFile) {
  const std::vector paths{reads_};
  const std::string output = file("kmers.tsv");
  expect_text(output, "AAA\t1\nAAC\t1\nACC\t1\nCCC\t1\n", [&](Context& context) {
    KmerCounter counter(context, {.k = 3});
    io::add_sequences(context, counter, paths);
    io::save_kmers(context, counter, output);
  });
}

TEST_F(KmerFileFaults, CountingAStream) {
  struct Text : io::Stream {
    [[nodiscard]] std::string name() const override { return "text"; }
    std::size_t read(std::span<char> buffer) override {
      const u64 size = rest.copy(buffer.data(), buffer.size());
      rest.remove_prefix(size);
      return size;
    }
    std::string_view rest = ">a\nAACCGTTT\n";
  };
  expect_output("ACG\t2\n", [](Context& context, OutputFile& output) {
    KmerCounter counter(context, {.k = 3, .compress_homopolymers = true});
    Text text;
    io::add_sequences(context, counter, text);
    io::KmerStream(io::KmerStream(counter).keep(context)).write(context, output);
  });
}

TEST_F(KmerFileFaults, OpeningTextAndSequences) {
  const std::string text = file("unsorted.tsv", "AAC\t1\nAAA\t2\n");
  expect([&](Context& context) {
    return KmerTable::open(context, text).size() == 2 &&
           KmerTable::open(context, reads_, {.k = 3}).size() == 4;
  });
}

TEST_F(KmerFileFaults, CombiningTables) {
  const std::string output = file("sum.kff");
  const std::array<std::string_view, 2> wanted{"TTT", "AAC"};
  expect([&](Context& context) {
    KmerTable::combine(context, tables(context), SetOperation::unite).save(context, output);
    return equal(KmerTable::open(context, output).lookup(context, wanted), {2, 2});
  });
}

TEST_F(KmerFileFaults, StreamsAndHistograms) {
  expect_output("1 2\n2 1\n", [&](Context& context, OutputFile& output) {
    const io::KmerStream stream(tables(context), SetOperation::unite, CountRule::tables);
    io::write_histogram(output, stream.read(context, [](const KmerBatch& /*batch*/) {}));
  });
}

TEST_F(KmerFileFaults, ComparingTables) {
  expect([&](Context& context) {
    const io::KmerOverlap overlap = io::compare_kmers(context, tables(context)).at(0);
    return overlap.shared == 1 && overlap.only_a == 1 && overlap.only_b == 1;
  });
}

TEST_F(KmerFileFaults, Matrices) {
  expect_output("AAA\t2\t0\nAAC\t1\t1\nACC\t0\t1\n", [&](Context& context, OutputFile& output) {
    io::write_kmer_matrix(context, tables(context), output);
  });
  expect([&](Context& context) {
    u64 total = 0;
    io::read_kmer_matrix(context, tables(context), [&total](auto /*kmers*/, auto counts) {
      for (const u64 count : counts) total += count;
    });
    return total == 5;
  });
}

TEST_F(KmerFileFaults, CountsAlongASequence) {
  expect([&](Context& context) {
    return equal(tables(context)[0].counts_along(context, "GTTTNAAC"), {1, 2, 0, 0, 0, 1});
  });
}

TEST_F(KmerFileFaults, Queries) {
  const std::array<std::string_view, 1> wanted{"TTT"};
  expect_output("AAA\t2\nAAA\t2\nAAC\t1\nACC\t0\nCCC\t0\n",
                [&](Context& context, OutputFile& output) {
                  io::query_kmers(context, tables(context)[0], wanted, output);
                  io::query_sequences(context, tables(context)[0], reads_, output);
                });
}

TEST_F(KmerFileFaults, Hits) {
  expect([&](Context& context) {
    const KmerHits found =
        io::count_hits(context, tables(context), sequences_, {.medians = true, .missing = true});
    return equal(found.kmers, {3}) && equal(found.hits[0], {2}) && equal(found.hits[1], {2}) &&
           found.medians[0][0] == 1 && found.missing.at(0).begin == 2;
  });
}

TEST_F(KmerFileFaults, AssessingAnAssembly) {
  expect([&](Context& context) {
    const Assessment found =
        io::assess_assembly(context, tables(context)[0], reads_, {.reliable_from = 2});
    return found.kmers == 4 && found.missing == 2 && found.found == 1;
  });
}

TEST_F(KmerFileFaults, FilteringMates) {
  const std::vector mates{reads_, file("mates.fa", ">a\nGGG\n>b\nGGG\n")};
  expect_output(">a\nAAACC\n>a\nGGG\n", [&](Context& context, OutputFile& output) {
    io::filter_sequences(context, tables(context)[0], mates, output);
  });
}

}  // namespace
}  // namespace lexrow::test
