#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "cpu/workspace.hpp"
#include "kmers/packed_block.hpp"

namespace lexrow::kmers {

/// Keeps text so that it can be read many times: in memory while it fits, and then in a temporary
/// file. Blocks overlap by k - 1 letters, so every k-mer lies in exactly one of them.
class PackedReads {
 public:
  static constexpr u64 smallest_buffer = 4096;

  /// It holds at most `memory` bytes of the workspace's scratch, half as much again for a buffer.
  PackedReads(unsigned k, u64 memory, std::string temporary_directory,
              const cpu::HostWorkspace& workspace);

  /// A place for the caller to collect text in.
  std::span<u8> buffer();

  /// No k-mer spans two texts.
  void append(std::span<const u8> text);

  /// Frees the buffer, so that counting can use its memory.
  void drop_buffer() { buffer_ = {}; }
  void clear();

  [[nodiscard]] u64 blocks() const { return blocks_; }
  [[nodiscard]] u64 kmers() const { return kmers_; }
  [[nodiscard]] u64 held_bytes() const {
    return slabs_.size() * slab_blocks_ * sizeof(PackedBlock);
  }

  /// Calls `visit(block)` for each block from `begin` to `end`. Many threads may do so at once.
  template <class Visit>
  void for_each(u64 begin, u64 end, const Visit& visit) const {
    std::array<PackedBlock, 64> loaded;
    while (begin < end) {
      const std::span<const PackedBlock> some = view(begin, end - begin, loaded);
      for (const PackedBlock& block : some) visit(block);
      begin += some.size();
    }
  }

 private:
  std::span<PackedBlock> room();
  void spill();
  [[nodiscard]] std::span<const PackedBlock> view(u64 first, u64 most,
                                                  std::span<PackedBlock> loaded) const;

  const unsigned k_;
  const std::string directory_;
  const u64 memory_;
  const u64 slab_blocks_;
  const cpu::HostWorkspace& workspace_;
  base::Buffer<u8> buffer_;
  base::File file_;                               // The first `spilled_` blocks.
  std::vector<base::Buffer<PackedBlock>> slabs_;  // The others.
  u64 spilled_ = 0;
  u64 blocks_ = 0;
  u64 kmers_ = 0;
};

}  // namespace lexrow::kmers
