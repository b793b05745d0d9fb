#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/thread_pool.hpp"
#include "kmers/letters.hpp"

namespace lexrow::kmers {

/// Sequences as a table counts them: as they are, or with their homopolymers compressed.
class CountedText {
 public:
  CountedText(std::span<const std::string_view> sequences, bool compress, base::ThreadPool& pool)
      : sequences_(sequences) {
    if (!compress) return;
    copies_.resize(sequences.size());
    views_.assign(sequences.begin(), sequences.end());
    sequences_ = views_;
    pool.for_ranges(views_.size(), views_.size() / 256 + 1, [&](u64 i, u64 end, unsigned) {
      for (; i < end; ++i) {
        if (!has_homopolymer(views_[i])) continue;
        char* const copy = (copies_[i] = views_[i]).data();
        views_[i] = {copy, compress_homopolymers(copies_[i], copy)};
      }
    });
  }

  [[nodiscard]] std::span<const std::string_view> sequences() const { return sequences_; }

 private:
  std::span<const std::string_view> sequences_;
  std::vector<std::string> copies_;
  std::vector<std::string_view> views_;
};

}  // namespace lexrow::kmers
