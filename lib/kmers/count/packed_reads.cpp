#include "kmers/count/packed_reads.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

#include "base/failure.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 largest_slab = 6 << 20;
constexpr u64 first_buffer = 256 << 10;
constexpr u64 largest_buffer = 8 << 20;
constexpr u64 blocks_per_task = 128;

}  // namespace

PackedReads::PackedReads(unsigned k, u64 memory, std::string temporary_directory,
                         const cpu::HostWorkspace& workspace)
    : k_(k),
      directory_(std::move(temporary_directory)),
      memory_(memory),
      slab_blocks_(std::max<u64>(std::min(memory / 4, largest_slab) / sizeof(PackedBlock), 1)),
      workspace_(workspace) {}

std::span<u8> PackedReads::buffer() {
  const u64 wanted = std::min(memory_ / 2, blocks_ == 0 ? first_buffer : largest_buffer);
  const u64 size = std::max(wanted, smallest_buffer);
  if (buffer_.size() < size) {
    drop_buffer();
    buffer_ = workspace_.scratch.take<u8>(size);
  }
  return buffer_.span();
}

void PackedReads::append(std::span<const u8> text) {
  const u64 step = PackedBlock::letters - (k_ - 1);
  while (text.size() >= k_) {
    const std::span<PackedBlock> blocks = room();
    const u64 count = std::min(blocks.size(), divide_up(text.size() - (k_ - 1), step));
    std::atomic<u64> kmers = 0;
    workspace_.pool.for_ranges(count, blocks_per_task, [&](u64 i, u64 end, unsigned /*thread*/) {
      u64 found = 0;
      for (; i < end; ++i) {
        const std::span<const u8> rest = text.subspan(i * step);
        blocks[i].pack(rest.first(std::min(rest.size(), PackedBlock::letters)));
        for (const u64 starts : blocks[i].kmer_starts(k_)) found += std::popcount(starts);
      }
      kmers += found;
    });
    kmers_ += kmers;
    blocks_ += count;
    text = text.subspan(std::min(text.size(), count * step));
  }
}

void PackedReads::clear() {
  drop_buffer();
  slabs_.clear();
  file_ = {};
  spilled_ = blocks_ = kmers_ = 0;
}

/// The unused part of the last slab, which is never empty.
std::span<PackedBlock> PackedReads::room() {
  const u64 used = blocks_ % slab_blocks_;
  if (used == 0) {
    if (file_ || (slabs_.size() + 1) * slab_blocks_ * sizeof(PackedBlock) > memory_) spill();
    slabs_.push_back(workspace_.scratch.take<PackedBlock>(slab_blocks_));
  }
  return slabs_.back().span().subspan(used);
}

void PackedReads::spill() {
  if (!file_) file_ = base::File::temporary(directory_);
  for (const base::Buffer<PackedBlock>& slab : slabs_) {
    file_.write({reinterpret_cast<const char*>(slab.data()), slab.span().size_bytes()});
  }
  slabs_.clear();
  spilled_ = blocks_;
}

/// At least one block from `first` on.
std::span<const PackedBlock> PackedReads::view(u64 first, u64 most,
                                               std::span<PackedBlock> loaded) const {
  if (first >= spilled_) {
    const u64 place = (first - spilled_) % slab_blocks_;
    const std::span<const PackedBlock> slab = slabs_[(first - spilled_) / slab_blocks_].span();
    return slab.subspan(place, std::min(most, slab_blocks_ - place));
  }
  loaded = loaded.first(std::min({most, loaded.size(), spilled_ - first}));
  const std::span bytes(reinterpret_cast<char*>(loaded.data()), loaded.size_bytes());
  if (file_.read_at(first * sizeof(PackedBlock), bytes) < bytes.size()) {
    fail_system("read", file_.name(), EIO);
  }
  return loaded;
}

}  // namespace lexrow::kmers
