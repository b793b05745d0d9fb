#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include <lexrow/kmers.hpp>

#include "core/kmer_parts.hpp"

namespace lexrow::api {

/// The last step of a table: sums up every k-mer, and passes on those whose count is wanted.
class Tally {
 public:
  /// `memory` is the most that it takes from `scratch`.
  Tally(const KmerOptions& options, u64 memory, core::Scratch& scratch, core::ThreadPool& pool);

  void pass(const KmerBatch& batch, const KmerCounter::Sink& sink);

  [[nodiscard]] KmerSummary summary() const;

 private:
  /// One thread's number of k-mers with each count.
  struct alignas(64) Spectrum {
    std::array<u64, 512> common{};
    std::map<u64, u64> rare;
  };

  void pass_wanted(const KmerBatch& batch, u64 first, u64 size, const core::KmerParts& wanted,
                   const KmerCounter::Sink& sink) const;

  KmerOptions options_;
  core::ThreadPool& pool_;
  std::vector<Spectrum> spectra_;
  u64 most_filtered_;
  std::optional<core::KmerParts> wanted_;  // Absent if every count is wanted.
};

}  // namespace lexrow::api
