// KFF: any bytes give an error or a table, and both ways of reading a sorted file agree.

#include "io/kff/kff.hpp"

#include <map>

#include <sys/mman.h>

#include <lexrow/error.hpp>

#include "base/host_memory.hpp"
#include "harness.hpp"
#include "kmers/merge.hpp"

namespace lexrow::fuzz {
namespace {

using Table = std::map<std::vector<u64>, u64>;

KmerCounter::Sink add_to(Table& table, bool sorted) {
  return [&table, sorted](const KmerBatch& batch) {
    const u64 limbs = kmer_limbs(batch.k);
    require(batch.kmers.size() == batch.counts.size() * limbs);
    for (u64 i = 0; i < batch.counts.size(); ++i) {
      const auto first = batch.kmers.begin() + i * limbs;
      const std::vector<u64> kmer(first, first + limbs);
      require(batch.counts[i] > 0);
      require(!sorted || table.empty() || table.rbegin()->first < kmer);
      table[kmer] += batch.counts[i];
    }
  };
}

}  // namespace

void check(std::string_view input) {
  using namespace io;
  const base::File file(memfd_create("table", 0), "file");
  file.write(input);
  try {
    KffContents contents = read_kff_contents(file);
    const auto runs = sorted_runs(file, contents);
    contents.canonical &= !runs;  // Runs are taken as they are spelled.
    Table expanded;
    expand_blocks(file, contents, 7, add_to(expanded, false));
    require(expanded.size() <= 4 * input.size());
    if (!runs) return;

    base::ThreadPool pool(1);
    base::Scratch scratch(base::make_host_allocator(), 0);
    Table merged;
    kmers::merge_runs(*runs, {pool, scratch, 0}, add_to(merged, true));
    require(merged == expanded);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::index_too_small) return;  // Counts that add up past 64 bits.
    require(error.code() == ErrorCode::malformed_input);
    const std::string_view message = error.what();
    require(message.starts_with("file: ") && message.find('\n') == std::string_view::npos);
  }
}

}  // namespace lexrow::fuzz
