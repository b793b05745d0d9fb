#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "kmers/run_index.hpp"
#include "kmers/search.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 records_per_prefix = 32;
constexpr u64 kmers_per_task = 1 << 14;
constexpr u64 kmers_in_flight = 32;

/// A stretch of the file is read whole if it has a search for every so many bytes.
constexpr u64 bytes_per_search = 4 << 10;
constexpr u64 typical_stretch = 128 << 10;
constexpr u64 largest_stretch = 1 << 20;

u64 padding(const RecordLayout& layout) {
  return SearchKey::window * layout.size() + RecordLayout::slack;
}

class DirectoryIndex final : public RunIndex {
 public:
  DirectoryIndex(const KmerRun& run, TableWorkspace& workspace)
      : run_(run), limbs_(kmer_limbs(run.layout.k)) {
    const u64 affordable = std::min(workspace.memory / 16, largest_index) / sizeof(u64);
    bits_ = std::bit_width(std::min(run.size / records_per_prefix, affordable) / 2);
    fill(workspace);
  }

  [[nodiscard]] bool reads_file() const override { return true; }
  void lookup(const u64* kmers, std::span<u64> counts, TableWorkspace& workspace) const override;

 private:
  [[nodiscard]] u64 prefix(u64 first_limb) const { return first_limb >> 1 >> (63 - bits_); }
  void fill(TableWorkspace& workspace);

  KmerRun run_;
  u64 limbs_;
  unsigned bits_ = 0;
  std::vector<u64> starts_;  // For each prefix, and then the run's size.
};

void DirectoryIndex::fill(TableWorkspace& workspace) {
  starts_.assign((u64{1} << bits_) + 1, run_.size);
  u64 first = 0;   // The batch's place in the run.
  u64 filled = 0;  // The prefixes up to that of the k-mer in front of the batch.
  merge_runs({&run_, 1}, workspace.merging(), [&](const KmerBatch& batch) {
    const auto prefixes_before = [&](u64 i) {
      return i == 0 ? filled : prefix(batch.kmers[(i - 1) * limbs_]) + 1;
    };
    const u64 size = batch.counts.size();
    workspace.pool.for_ranges(size, kmers_per_task, [&](u64 i, u64 end, unsigned /*thread*/) {
      for (u64 next = prefixes_before(i); i < end; ++i) {
        for (const u64 last = prefixes_before(i + 1); next < last;) starts_[next++] = first + i;
      }
    });
    filled = prefixes_before(size);
    first += size;
  });
}

// The k-mers are divided by their first bits, so that those in one stretch of the file can share a
// read.
void DirectoryIndex::lookup(const u64* kmers, std::span<u64> counts,
                            TableWorkspace& workspace) const {
  const u64 stride = run_.layout.size();
  const u64 wanted = std::min(run_.size * stride / typical_stretch, counts.size() / 16);
  const unsigned shift = bits_ - std::min<unsigned>(std::bit_width(wanted), bits_);
  const u64 stretches = u64{1} << (bits_ - shift);
  std::vector<u64> ends(stretches + 1);
  for (u64 i = 0; i < counts.size(); ++i) ++ends[(prefix(kmers[i * limbs_]) >> shift) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  const auto order = workspace.scratch.take<u64>(counts.size());
  for (u64 i = 0; i < counts.size(); ++i) order[ends[prefix(kmers[i * limbs_]) >> shift]++] = i;

  std::vector<std::vector<char>> buffers(workspace.pool.size());
  workspace.pool.for_each(stretches, [&](u64 stretch, unsigned thread) {
    const std::span<const u64> own(order.data() + (stretch > 0 ? ends[stretch - 1] : 0),
                                   order.data() + ends[stretch]);
    const u64 first = starts_[stretch << shift];
    const u64 bytes = (starts_[(stretch + 1) << shift] - first) * stride;
    const bool whole = bytes <= std::min(own.size() * bytes_per_search, largest_stretch);
    std::vector<char>& buffer = buffers[thread];
    if (whole) {
      buffer.resize(std::max(buffer.size(), bytes + padding(run_.layout)));
      read_whole(*run_.file, run_.offset + first * stride, {buffer.data(), bytes});
    }
    for (u64 j = 0; j < own.size(); ++j) {
      __builtin_prefetch(kmers + own[std::min(j + kmers_in_flight, own.size() - 1)] * limbs_);
      const u64* const kmer = kmers + own[j] * limbs_;
      const u64* const start = &starts_[prefix(*kmer)];
      if (whole) {
        const char* const found =
            SearchKey(run_.layout, kmer)
                .find(&buffer[(start[0] - first) * stride], start[1] - start[0]);
        counts[own[j]] = found != nullptr ? run_.layout.count_of(found) : 0;
      } else {
        counts[own[j]] = search_file(run_, start[0], start[1], kmer);
      }
    }
  });
}

}  // namespace

std::unique_ptr<RunIndex> make_directory_index(const KmerRun& run, TableWorkspace& workspace) {
  return std::make_unique<DirectoryIndex>(run, workspace);
}

}  // namespace lexrow::kmers
