#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include <lexrow/kmers.hpp>

#include "kmers/parts.hpp"

namespace lexrow::kmers {

/// The last step of a table: sums up every k-mer, and passes on those whose count is wanted.
class CountFilter {
 public:
  /// `memory` is the most that it takes from `scratch`.
  CountFilter(unsigned k, CountBounds bounds, u64 memory, base::Scratch& scratch,
              base::ThreadPool& pool);

  void pass(const KmerBatch& batch, const KmerCounter::Sink& sink);

  [[nodiscard]] CountBounds bounds() const { return bounds_; }

  /// Sums up a k-mer without passing it on.
  void note(u64 count, unsigned thread) {
    Spectrum& spectrum = spectra_[thread];
    ++(count < spectrum.common.size() ? spectrum.common[count] : spectrum.rare[count]);
  }

  [[nodiscard]] KmerSummary summary() const;

 private:
  /// One thread's number of k-mers with each count.
  struct alignas(64) Spectrum {
    std::array<u64, 512> common{};
    std::map<u64, u64> rare;
  };

  void pass_wanted(const KmerBatch& batch, u64 first, u64 size, const KmerParts& wanted,
                   const KmerCounter::Sink& sink) const;

  CountBounds bounds_;
  base::ThreadPool& pool_;
  std::vector<Spectrum> spectra_;
  u64 most_filtered_;
  std::optional<KmerParts> wanted_;  // Absent if every count is wanted.
};

}  // namespace lexrow::kmers
