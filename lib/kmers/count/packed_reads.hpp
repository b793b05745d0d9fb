#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "cpu/workspace.hpp"
#include "kmers/count/pages.hpp"
#include "kmers/packed_block.hpp"

namespace lexrow::kmers {

/// Keeps text so that it can be read many times. Blocks overlap by k - 1 letters, so every k-mer
/// lies in exactly one of them.
class PackedReads {
 public:
  static constexpr u64 smallest_buffer = 4096;

  /// Its store holds at most `memory` bytes of the workspace's scratch, and its buffer a quarter as
  /// much again.
  PackedReads(unsigned k, u64 memory, const std::string& temporary_directory,
              const cpu::HostWorkspace& workspace);

  /// No k-mer spans two texts. Short ones wait in the buffer, and count only once they are packed.
  void add(std::span<const std::string_view> texts);

  /// Packs what waits, and frees the buffer so that counting can use its memory.
  void close();

  [[nodiscard]] PageStore& store() { return store_; }
  [[nodiscard]] u64 blocks() const { return blocks_; }
  [[nodiscard]] u64 kmers() const { return kmers_; }

  /// Calls `visit(block)` for each block from `begin` to `end`. Many threads may do so at once.
  template <class Visit>
  void for_each(u64 begin, u64 end, const Visit& visit) const {
    std::array<PackedBlock, most_page_blocks> loaded;
    while (begin < end) {
      const std::span<const PackedBlock> some = view(begin, end - begin, loaded.data());
      for (const PackedBlock& block : some) visit(block);
      begin += some.size();
    }
  }

  /// Calls `visit(block, member)` for each block on a team, and frees the pages as it goes.
  template <class Visit>
  void consume(const cpu::Team& team, const Visit& visit) {
    team.for_each(pages_.size(), [&](u64 page, unsigned member) {
      for_each(page * page_blocks_, std::min((page + 1) * page_blocks_, blocks_),
               [&](const PackedBlock& block) { visit(block, member); });
      store_.free({&pages_[page], 1});
    });
    pages_ = {};
    blocks_ = kmers_ = 0;
  }

 private:
  static constexpr u64 most_page_blocks = PageStore::largest_page / sizeof(PackedBlock);

  void collect(std::string_view text);
  void pack_buffer();
  void pack(std::span<const std::string_view> texts);
  [[nodiscard]] std::span<const PackedBlock> view(u64 first, u64 most, PackedBlock* loaded) const;

  const unsigned k_;
  const u64 most_waiting_;
  const u64 page_blocks_;
  const cpu::HostWorkspace& workspace_;
  PageStore store_;
  base::Buffer<char> buffer_;
  u64 waiting_ = 0;  // Of its bytes.
  Pile pages_;       // In order, and all but the last are full.
  u64 blocks_ = 0;
  u64 kmers_ = 0;
};

}  // namespace lexrow::kmers
