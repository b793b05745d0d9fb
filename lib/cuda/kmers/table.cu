#include <algorithm>
#include <bit>
#include <utility>

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

#include "cuda/kmers/table.hpp"
#include "cuda/launch.cuh"
#include "cuda/words/sort_words.hpp"

namespace lexrow::cuda {
namespace {

struct TableView {
  u64* kmers;
  u64* counts;
  u64 size;
  u32 limbs;

  TableView(const KmerTable& table, unsigned k)
      : kmers(table.kmers.data()),
        counts(table.counts.data()),
        size(table.size),
        limbs(kmer_limbs(k)) {}

  /// Negative, 0 or positive as entry `i` is below, at or above entry `j` of the other table.
  [[nodiscard]] __device__ int compare(u64 i, const TableView& other, u64 j) const {
    for (u32 limb = 0; limb < limbs; ++limb) {
      const u64 a = kmers[i * limbs + limb];
      const u64 b = other.kmers[j * limbs + limb];
      if (a != b) return a < b ? -1 : 1;
    }
    return 0;
  }

  __device__ void set(u64 i, const TableView& other, u64 j) const {
    for (u32 limb = 0; limb < limbs; ++limb)
      kmers[i * limbs + limb] = other.kmers[j * limbs + limb];
    counts[i] = other.counts[j];
  }
};

/// The first index below `size` that `is_before` is false for. Neighbouring threads look for
/// neighbouring entries, so their probes coincide until the last few.
template <class IsBefore>
__device__ u64 partition_point(u64 size, const IsBefore& is_before) {
  u64 first = 0;
  while (size > 0) {
    const u64 half = size / 2;
    const bool before = is_before(first + half);
    first += before ? half + 1 : 0;
    size = before ? size - half - 1 : half;
  }
  return first;
}

/// Buffers come in few sizes, so that the scratch can lend the same ones again as a table grows.
KmerTable make_table(u64 size, u64 capacity, unsigned k, const Workspace& workspace) {
  const u64 room = std::min(std::bit_ceil(size), capacity);
  return {workspace.take<u64>(room * kmer_limbs(k)), workspace.take<u64>(room), size};
}

}  // namespace

KmerTable count_kmers(const KmerWords& words, unsigned k, const Workspace& workspace) {
  if (words.count == 0) return {};
  const u64* limbs = words.limbs.data();
  const auto first = workspace.take<u32>(words.count);
  const auto counts = workspace.take<u32>(words.count);
  const jobs::WordJob job{.table = {.bytes = reinterpret_cast<const u8*>(limbs),
                                    .count = words.count,
                                    .width = divide_up(k, 4),
                                    .stride = kmer_limbs(k) * sizeof(u64)},
                          .memory = Memory::device,
                          .output = jobs::WordJob::Output::counts,
                          .first = jobs::indices_at(first.data()),
                          .counts = jobs::indices_at(counts.data())};
  const u64 distinct = sort_words(job, workspace).distinct;
  KmerTable table = make_table(distinct, words.count, k, workspace);
  for_each(workspace, table.size, [=, to = TableView(table, k)] __device__(u64 i) {
    for (u32 limb = 0; limb < to.limbs; ++limb) {
      to.kmers[i * to.limbs + limb] = swap_bytes(limbs[job.first[i] * to.limbs + limb]);
    }
    to.counts[i] = job.counts[i];
  });
  return table;
}

bool merge_into(KmerTable& table, KmerTable added, unsigned k, u64 capacity,
                const Workspace& workspace) {
  if (table.size == 0) std::swap(table, added);
  if (added.size == 0) return true;
  const TableView old(table, k);
  const TableView extra(added, k);
  const u64 room = added.counts.size();

  // K-mers that the table has already only add their counts.
  const auto place_buffer = workspace.take<u64>(room);
  const auto novel_flags = workspace.take<u8>(room);
  u64* places = place_buffer.data();
  u8* is_novel = novel_flags.data();
  for_each(workspace, extra.size, [=] __device__(u64 j) {
    const u64 place =
        partition_point(old.size, [&](u64 i) { return old.compare(i, extra, j) < 0; });
    const bool known = place < old.size && old.compare(place, extra, j) == 0;
    if (known) old.counts[place] += extra.counts[j];
    places[j] = place;
    is_novel[j] = !known;
  });

  const auto novel_list = workspace.take<u32>(room);
  const auto novel_count = workspace.take<u32>(1);
  const u32* novel = novel_list.data();
  run_cub(workspace, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(storage, bytes, thrust::counting_iterator<u32>(0), is_novel,
                                      novel_list.data(), novel_count.data(), extra.size,
                                      workspace.stream);
  });
  const u32 novelties = workspace.fetch(novel_count.data());
  if (novelties == 0) return true;
  if (old.size + novelties > capacity) return false;

  // Every entry moves up by the entries of the other kind that sort before it.
  KmerTable merged = make_table(old.size + novelties, capacity, k, workspace);
  const TableView to(merged, k);
  for_each(workspace, novelties,
           [=] __device__(u64 n) { to.set(places[novel[n]] + n, extra, novel[n]); });
  for_each(workspace, old.size, [=] __device__(u64 i) {
    to.set(i + partition_point(novelties, [&](u64 n) { return places[novel[n]] <= i; }), old, i);
  });
  table = std::move(merged);
  return true;
}

}  // namespace lexrow::cuda
