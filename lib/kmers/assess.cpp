#include "kmers/assess.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>

#include "kmers/set_operations.hpp"

namespace lexrow {

double consensus_quality(unsigned k, std::uint64_t kmers, std::uint64_t missing) {
  if (kmers == 0) return std::numeric_limits<double>::quiet_NaN();
  const double wrong = -std::expm1(std::log1p(-static_cast<double>(missing) / kmers) / k);
  return std::abs(10 * std::log10(wrong));
}

}  // namespace lexrow

namespace lexrow::kmers {
namespace {

constexpr u64 kmers_per_task = 1 << 14;

/// A dip with less of the reads behind it lies among the repeats, and not in front of the main
/// peak.
constexpr double least_reliable_share = 0.1;

/// One thread's k-mers, by their copies in the assembly and their count in the reads.
struct alignas(64) CopySpectrum {
  std::array<std::array<u64, 512>, Assessment::many_copies + 1> common{};
  std::map<std::pair<unsigned, u64>, u64> rare;
  u64 kmers = 0;
  u64 missing = 0;

  void add(std::span<const Holding> holdings) {
    const u64 count = holdings.front().table == 0 ? holdings.front().count : 0;
    const u64 copies = holdings.back().table == 1 ? holdings.back().count : 0;
    const unsigned row = std::min<u64>(copies, Assessment::many_copies);
    ++(count < common[row].size() ? common[row][count] : rare[{row, count}]);
    kmers += copies;
    missing += count == 0 ? copies : 0;
  }
};

/// Errors make the spectrum fall from its first count on. Returns the count after that fall ends.
u64 find_reliable(std::span<const Assessment::Frequency> by_copies) {
  std::map<u64, u64> spectrum;
  double all = 0;
  for (const auto& [copies, count, kmers] : by_copies) {
    if (count > 0) spectrum[count] += kmers;
    all += static_cast<double>(count) * kmers;
  }
  double passed = 0;
  for (const auto& [count, kmers] : spectrum) {
    const auto next = spectrum.find(count + 1);
    const bool rises = next != spectrum.end() && next->second > kmers;
    if (rises && passed == 0) return count;  // The errors have been left out already.
    passed += static_cast<double>(count) * kmers;
    if (rises || next == spectrum.end())
      return passed <= (1 - least_reliable_share) * all ? count + 1 : 0;
  }
  return 0;
}

}  // namespace

Assessment assess(const TablePointer& reads, const TablePointer& assembly, u64 reliable_from,
                  TableWorkspace& workspace) {
  std::vector<CopySpectrum> spectra(workspace.pool.size());
  list_holdings(std::array{reads, assembly}, {}, workspace, [&](const HoldingBatch& batch) {
    workspace.pool.for_ranges(batch.size(), kmers_per_task, [&](u64 i, u64 end, unsigned thread) {
      for (; i < end; ++i) spectra[thread].add(batch[i]);
    });
  });

  Assessment result;
  std::map<std::pair<unsigned, u64>, u64> all;
  for (const CopySpectrum& spectrum : spectra) {
    for (unsigned copies = 0; copies < spectrum.common.size(); ++copies) {
      for (u64 count = 0; count < spectrum.common[copies].size(); ++count) {
        if (const u64 kmers = spectrum.common[copies][count]) all[{copies, count}] += kmers;
      }
    }
    for (const auto& [cell, kmers] : spectrum.rare) all[cell] += kmers;
    result.kmers += spectrum.kmers;
    result.missing += spectrum.missing;
  }
  for (const auto& [cell, kmers] : all) result.spectrum.push_back({cell.first, cell.second, kmers});

  result.reliable_from = reliable_from > 0 ? reliable_from : find_reliable(result.spectrum);
  for (const auto& [copies, count, kmers] : result.spectrum) {
    if (!CountBounds{result.reliable_from}.hold(count)) continue;
    result.reliable += kmers;
    result.found += copies > 0 ? kmers : 0;
  }
  result.qv = consensus_quality(assembly->kind().k, result.kmers, result.missing);
  result.completeness = result.reliable > 0 ? static_cast<double>(result.found) / result.reliable
                                            : std::numeric_limits<double>::quiet_NaN();
  return result;
}

}  // namespace lexrow::kmers
