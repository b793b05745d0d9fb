// The allocations of lexrow::io; the command's tests fail its reads and writes. Arguments are made
// beforehand, since that allocates too.
#include <array>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/io/files.hpp>
#include <lexrow/io/kmer_table.hpp>
#include <lexrow/io/rows.hpp>
#include <lexrow/io/sequences.hpp>

#include "faults/faults.hpp"

namespace lexrow::test {
namespace {

class FileFaults : public Faults {
 protected:
  void TearDown() override {
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), files_) << "a file was left";
    fs::remove_all(folder_);
    Faults::TearDown();
  }

  std::string file(const char* name, std::string_view text = {}) {
    std::ofstream(folder_ / name) << text;
    ++files_;
    return folder_ / name;
  }

  static bool holds(Context& context, const std::string& path, std::string_view text) {
    std::array<char, 100> buffer{};
    return std::string_view(buffer.data(), io::InputFile(context, path).read(buffer)) == text;
  }

  /// `check` makes the calls, and says whether their results are right.
  template <class Check>
  void expect(const Check& check) {
    Call call(Memory::host);
    call.run = [&, right = call.result(1)](Context& context) { *right = check(context); };
    const ContextOptions options{.backend = Backend::cpu, .threads = 1};
    EXPECT_GT(sweep(call, options, Fault::host_allocation, Duration::once, Start::warm), 0);
  }

 private:
  fs::path folder_ = make_folder();
  int files_ = 0;
};

TEST_F(FileFaults, CompressedFiles) {
  const std::string path = file("text.gz");
  expect([&](Context& context) {
    io::OutputFile output(context, path);
    output.write("pear\nfig\n");
    output.commit();
    return holds(context, path, "pear\nfig\n");
  });
}

TEST_F(FileFaults, RowsOfAFile) {
  const std::string input = file("rows.csv", "3,1,2\n9,8,7\n");
  const std::string output = file("sorted.csv");
  expect([&](Context& context) {
    io::sort_rows(context, input, output);
    return holds(context, output, "1,2,3\n7,8,9\n");
  });
}

TEST_F(FileFaults, KmersOfAFile) {
  const std::vector<std::string> reads{file("reads.fa", ">read\nAAAAC\n")};
  const std::string output = file("kmers.tsv");
  expect([&](Context& context) {
    KmerCounter counter(context, {.k = 3});
    io::add_sequences(context, counter, reads);
    io::save_kmers(context, counter, output);
    return holds(context, output, "AAA\t2\nAAC\t1\n");
  });
}

TEST_F(FileFaults, KmerTables) {
  const std::string input = file("kmers.tsv", "AAA\t2\nAAC\t1\n");
  const std::string output = file("sum.kff");
  Context own;
  const std::vector<io::KmerTable> tables(2, io::KmerTable::open(own, input, {.canonical = true}));
  const std::array<std::string_view, 1> wanted{"TTT"};
  expect([&](Context& context) {
    io::KmerTable::combine(context, tables, SetOperation::unite).save(context, output);
    return io::KmerTable::open(context, output).lookup(context, wanted)[0] == 4 &&
           io::KmerTable::open(context, input).size() == 2;
  });
}

}  // namespace
}  // namespace lexrow::test
