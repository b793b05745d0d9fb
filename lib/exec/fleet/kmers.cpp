// Every engine reads all the text and counts one range of k-mers, so their tables just follow one
// another.
#include <algorithm>
#include <cmath>
#include <utility>

#include "exec/fleet/fleet.hpp"

namespace lexrow::exec {
namespace {

class RangedBuilder final : public kmers::KmerTableBuilder {
 public:
  explicit RangedBuilder(std::vector<std::unique_ptr<kmers::KmerTableBuilder>> ranges)
      : ranges_(std::move(ranges)), buffers_(ranges_.size()) {}

  [[nodiscard]] u64 capacity() const override {
    u64 least = ~u64{0};
    for (const auto& range : ranges_) least = std::min(least, range->capacity());
    return least * ranges_.size();
  }

  std::span<kmers::PackedBlock> next_buffer() override {
    u64 size = ~u64{0};
    for (u64 i = 0; i < ranges_.size(); ++i) {
      buffers_[i] = ranges_[i]->next_buffer();
      size = std::min(size, buffers_[i].size());
    }
    return buffers_.front().first(size);
  }

  void submit(u64 blocks) override {
    for (u64 i = 1; i < ranges_.size(); ++i)
      std::copy_n(buffers_[0].data(), blocks, buffers_[i].data());
    for (const auto& range : ranges_) range->submit(blocks);
  }

  bool finish() override {
    return std::ranges::all_of(ranges_, [](const auto& range) { return range->finish(); });
  }

  void drain(const KmerCounter::Sink& sink) override {
    for (const auto& range : ranges_) range->drain(sink);
  }

 private:
  std::vector<std::unique_ptr<kmers::KmerTableBuilder>> ranges_;
  std::vector<std::span<kmers::PackedBlock>> buffers_;
};

/// The first limb that this share of random k-mers lies below. A canonical k-mer is the smaller of
/// two, so they crowd at the low end.
u64 quantile(double share, bool canonical) {
  const double place = canonical ? 1 - std::sqrt(1 - share) : share;
  return place < 1 ? static_cast<u64>(std::ldexp(place, 64)) : ~u64{0};
}

/// The inverse of `quantile`.
double share_below(u64 limb, bool canonical) {
  const double place = std::ldexp(limb, -64);
  return canonical ? 1 - (1 - place) * (1 - place) : place;
}

}  // namespace

std::unique_ptr<kmers::KmerTableBuilder> Fleet::make_kmer_table_builder(const kmers::KmerJob& job) {
  std::vector<std::unique_ptr<kmers::KmerTableBuilder>> ranges;
  kmers::KmerJob range = job;
  const double first = share_below(job.lowest, job.canonical);
  const double last = share_below(job.highest, job.canonical);
  for (const Worker& worker : workers_) {
    const double share = (ranges.size() + 1.0) / workers_.size();
    const u64 cut = quantile(std::lerp(first, last, share), job.canonical);
    range.highest = share < 1 ? std::clamp(cut, range.lowest, job.highest) : job.highest;
    ranges.push_back(worker.engine->make_kmer_table_builder(range));
    if (range.highest == job.highest) break;
    range.lowest = range.highest + 1;
  }
  return std::make_unique<RangedBuilder>(std::move(ranges));
}

}  // namespace lexrow::exec
