#include "kmers/run_index.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

namespace lexrow::kmers {
namespace {

/// Every process and every table has a copy of its own, so this stays far below a job's memory.
constexpr u64 largest_copy = 512 << 20;
constexpr u64 records_per_prefix_on_disk = 32;

constexpr u64 kmers_per_task = 1 << 12;
constexpr u64 kmers_in_flight = 32;
constexpr u64 bytes_per_task = 1 << 20;

/// A stretch of the file is read whole if it has a search for every so many bytes.
constexpr u64 bytes_per_search = 4 << 10;
constexpr u64 typical_stretch = 128 << 10;
constexpr u64 largest_stretch = 1 << 20;

u64 padding(const RecordLayout& layout) {
  return SearchKey::window * layout.size() + RecordLayout::slack;
}

}  // namespace

RunIndex::RunIndex(const KmerRun& run, TableWorkspace& workspace)
    : run_(run), limbs_(kmer_limbs(run.layout.k)) {
  const u64 bytes = run.size * run.layout.size();
  const bool fits = bytes + run.size * sizeof(u64) <= std::min(workspace.memory / 8, largest_copy);
  const u64 most_prefixes = std::min(workspace.memory / 16, largest_copy) / sizeof(u64);
  const u64 prefixes =
      fits ? run.size : std::min(run.size / records_per_prefix_on_disk, most_prefixes);
  bits_ = std::bit_width(prefixes / 2);
  fill_directory(workspace);
  if (!fits) return;
  records_ = memory_.take<char>(bytes + padding(run.layout));
  workspace.pool.for_ranges(bytes, bytes_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
    read_whole(*run.file, run.offset + begin, {&records_[begin], end - begin});
  });
  std::ranges::fill(records_.span().subspan(bytes), 0);
}

void RunIndex::fill_directory(TableWorkspace& workspace) {
  starts_ = memory_.take<u64>((u64{1} << bits_) + 1);
  u64 first = 0;   // The batch's place in the run.
  u64 filled = 0;  // The prefixes up to that of the k-mer in front of the batch.
  merge_runs({&run_, 1}, workspace.merging(), [&](const KmerBatch& batch) {
    const auto prefixes_before = [&](u64 i) {
      return i == 0 ? filled : prefix(batch.kmers[(i - 1) * limbs_]) + 1;
    };
    const u64 size = batch.counts.size();
    workspace.pool.for_ranges(size, 4 * kmers_per_task, [&](u64 i, u64 end, unsigned /*thread*/) {
      for (u64 next = prefixes_before(i); i < end; ++i) {
        for (const u64 last = prefixes_before(i + 1); next < last;) starts_[next++] = first + i;
      }
    });
    filled = prefixes_before(size);
    first += size;
  });
  std::ranges::fill(starts_.span().subspan(filled), run_.size);
}

void RunIndex::lookup(std::span<const u64> kmers, std::span<u64> counts,
                      TableWorkspace& workspace) const {
  if (!is_in_memory()) return search_stretches(kmers.data(), counts, workspace);
  workspace.pool.for_ranges(counts.size(), kmers_per_task, [&](u64 begin, u64 end, unsigned) {
    search_memory(&kmers[begin * limbs_], counts.subspan(begin, end - begin));
  });
}

// A search waits for memory twice, so the next ones ask for their entry and their records early.
void RunIndex::search_memory(const u64* kmers, std::span<u64> counts) const {
  const RecordLayout layout = run_.layout;
  const u64 limbs = limbs_;
  const u64* const starts = starts_.data();
  const char* const records = records_.data();
  const auto entry = [=, shift = 63 - bits_](u64 i) {
    return starts + (kmers[i * limbs] >> 1 >> shift);
  };
  for (u64 ahead = 0; ahead < counts.size() + kmers_in_flight; ++ahead) {
    if (ahead < counts.size()) __builtin_prefetch(entry(ahead));
    if (const u64 i = ahead - kmers_in_flight / 2; i < counts.size()) {
      const char* const first = records + *entry(i) * layout.size();
      __builtin_prefetch(first);
      __builtin_prefetch(first + SearchKey::window * layout.size() - 1);
    }
    if (const u64 i = ahead - kmers_in_flight; i < counts.size()) {
      const u64* const start = entry(i);
      const char* const found = SearchKey(layout, kmers + i * limbs)
                                    .find(records + start[0] * layout.size(), start[1] - start[0]);
      counts[i] = layout.count_of(found != nullptr ? found : records) & -u64{found != nullptr};
    }
  }
}

// The k-mers are divided by their first bits, so that those in one stretch of the file can share a
// read.
void RunIndex::search_stretches(const u64* kmers, std::span<u64> counts,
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

}  // namespace lexrow::kmers
