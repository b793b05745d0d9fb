#include "kmers/count/packed_reads.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "kmers/count/tuning.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 first_buffer = 256 << 10;
constexpr u64 largest_buffer = 8 << 20;

/// Pages are as large as leaves each thread room for enough of them at once.
u64 blocks_per_page(u64 memory, u64 threads) {
  const u64 per_thread = std::max(memory / threads, std::min(memory, tuning::thread_memory / 2));
  return std::bit_floor(per_thread / 2 / tuning::fewest_hands / sizeof(PackedBlock));
}

}  // namespace

PackedReads::PackedReads(unsigned k, u64 memory, const std::string& temporary_directory,
                         const cpu::HostWorkspace& workspace)
    : k_(k),
      memory_(memory),
      page_blocks_(
          std::clamp<u64>(blocks_per_page(memory, workspace.pool.size()), 2, most_page_blocks)),
      workspace_(workspace),
      store_(page_blocks_ * sizeof(PackedBlock), memory, temporary_directory, workspace.scratch) {}

std::span<u8> PackedReads::buffer() {
  const u64 wanted = std::min(memory_ / 4, blocks_ == 0 ? first_buffer : largest_buffer);
  const u64 size = std::max(wanted, smallest_buffer);
  if (buffer_.size() < size) {
    drop_buffer();
    buffer_ = workspace_.scratch.take<u8>(size);
  }
  return buffer_.span();
}

// A last page that is not full is written again, with the first new blocks behind its own.
void PackedReads::append(std::span<const u8> text) {
  if (text.size() < k_) return;
  const u64 step = PackedBlock::letters - (k_ - 1);
  const u64 end = blocks_ + divide_up(text.size() - (k_ - 1), step);
  const u64 first_page = blocks_ / page_blocks_;
  pages_.resize(divide_up(end, page_blocks_));
  std::atomic<u64> kmers = 0;
  workspace_.pool.for_each(pages_.size() - first_page, [&](u64 task, unsigned /*thread*/) {
    const u64 page = first_page + task;
    std::array<PackedBlock, most_page_blocks> blocks;
    u64 count = 0;
    for_each(page * page_blocks_, blocks_, [&](const PackedBlock& old) { blocks[count++] = old; });
    if (count > 0) store_.free({&pages_[page], 1});
    u64 found = 0;
    for (; count < std::min(page_blocks_, end - page * page_blocks_); ++count) {
      const auto rest = text.subspan((page * page_blocks_ + count - blocks_) * step);
      blocks[count].pack(rest.first(std::min(rest.size(), PackedBlock::letters)));
      for (const u64 starts : blocks[count].kmer_starts(k_)) found += std::popcount(starts);
    }
    pages_[page] = store_.put({reinterpret_cast<u8*>(blocks.data()), count * sizeof(PackedBlock)});
    kmers += found;
  });
  kmers_ += kmers;
  blocks_ = end;
}

void PackedReads::clear() {
  drop_buffer();
  store_.free(pages_);
  pages_ = {};
  blocks_ = kmers_ = 0;
}

/// At least one block from `first` on.
std::span<const PackedBlock> PackedReads::view(u64 first, u64 most, PackedBlock* loaded) const {
  const u64 place = first % page_blocks_;
  const u64 count = std::min(most, page_blocks_ - place);
  const u8* const bytes =
      store_.get(pages_[first / page_blocks_], reinterpret_cast<u8*>(loaded),
                 place * sizeof(PackedBlock), (place + count) * sizeof(PackedBlock));
  return {reinterpret_cast<const PackedBlock*>(bytes), count};
}

}  // namespace lexrow::kmers
