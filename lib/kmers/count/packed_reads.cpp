#include "kmers/count/packed_reads.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>
#include <vector>

#include "kmers/count/tuning.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 first_buffer = 256 << 10;
constexpr u64 largest_buffer = 8 << 20;

/// A text that is packed where it lies leaves its last block partly empty.
constexpr u64 shortest_packed_in_place = 64 << 10;

/// Pages are as large as leaves each thread room for enough of them at once.
u64 blocks_per_page(u64 memory, u64 threads) {
  const u64 per_thread = std::max(memory / threads, std::min(memory, tuning::thread_memory));
  return std::bit_floor(per_thread / 2 / tuning::fewest_piles / sizeof(PackedBlock));
}

}  // namespace

PackedReads::PackedReads(unsigned k, u64 memory, const std::string& temporary_directory,
                         const cpu::HostWorkspace& workspace)
    : k_(k),
      most_waiting_(std::clamp(memory / 4, smallest_buffer, largest_buffer)),
      page_blocks_(
          std::clamp<u64>(blocks_per_page(memory, workspace.pool.size()), 2, most_page_blocks)),
      workspace_(workspace),
      store_(page_blocks_ * sizeof(PackedBlock), memory, temporary_directory, workspace.scratch) {}

void PackedReads::add(std::span<const std::string_view> texts) {
  std::vector<std::string_view> long_texts;
  for (const std::string_view text : texts) {
    if (text.size() >= std::min(shortest_packed_in_place, most_waiting_)) {
      long_texts.push_back(text);
    } else if (text.size() >= k_) {
      collect(text);
    }
  }
  if (!long_texts.empty()) pack(long_texts);
}

void PackedReads::close() {
  pack_buffer();
  buffer_ = {};
}

void PackedReads::collect(std::string_view text) {
  if (buffer_.size() - waiting_ <= text.size()) {
    pack_buffer();
    const u64 size = blocks_ == 0 ? std::min(first_buffer, most_waiting_) : most_waiting_;
    if (buffer_.size() < size) {
      buffer_ = {};
      buffer_ = workspace_.scratch.take<char>(size);
    }
  }
  waiting_ += text.copy(&buffer_[waiting_], text.size());
  buffer_[waiting_++] = '\n';
}

void PackedReads::pack_buffer() {
  const std::string_view text(buffer_.data(), std::exchange(waiting_, 0));
  if (!text.empty()) pack({&text, 1});
}

// A last page that is not full is written again, with the first new blocks behind its own.
void PackedReads::pack(std::span<const std::string_view> texts) {
  const u64 step = PackedBlock::letters - (k_ - 1);
  std::vector<u64> firsts{blocks_};  // Of each text's blocks, and then their end.
  for (const std::string_view text : texts) {
    firsts.push_back(firsts.back() + divide_up(text.size() - (k_ - 1), step));
  }
  const u64 end = firsts.back();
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
    for (u64 i = page * page_blocks_ + count; i < end && count < page_blocks_; ++i, ++count) {
      const u64 text = std::ranges::upper_bound(firsts, i) - firsts.begin() - 1;
      const auto letters = texts[text].substr((i - firsts[text]) * step, PackedBlock::letters);
      blocks[count].pack({reinterpret_cast<const u8*>(letters.data()), letters.size()});
      for (const u64 starts : blocks[count].kmer_starts(k_)) found += std::popcount(starts);
    }
    pages_[page] = store_.put({reinterpret_cast<u8*>(blocks.data()), count * sizeof(PackedBlock)});
    kmers += found;
  });
  kmers_ += kmers;
  blocks_ = end;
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
