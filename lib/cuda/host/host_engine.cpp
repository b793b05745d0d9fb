// Sorts host memory on one GPU. Rows stream through in blocks, each on a lane of its own, so that
// uploads, sorts and downloads overlap. Words and each single row have to fit.
#include <algorithm>

#include "core/footprint.hpp"
#include "core/row_blocks.hpp"
#include "cuda/engine.hpp"
#include "cuda/host/link.hpp"
#include "cuda/host/station.hpp"
#include "cuda/kmers/accumulator.hpp"
#include "cuda/rows/sort_rows.hpp"
#include "cuda/tuning.hpp"
#include "cuda/words/sort_words.hpp"

namespace lexrow::cuda {
namespace {

u64 longest_segment(const core::RowJob& job) {
  u64 longest = 0;
  for (u64 row = 0; row < job.rows; ++row) {
    longest = std::max(longest, job.offsets[row + 1] - job.offsets[row]);
  }
  return longest;
}

class HostEngine final : public core::Engine {
 public:
  explicit HostEngine(const HostShare& share)
      : sharers_(share.sharers),
        station_(share.device, share.memory_limit),
        link_(share.device, share.threads) {}

  core::WordResult sort_words(const core::WordJob& job) override {
    const DeviceScope scope(station_.device());
    require_on_host({job.table.bytes, job.order.data, job.sorted, job.first.data, job.counts.data});
    Staging staging(Memory::host, station_.workspace());
    core::WordJob staged;
    core::WordResult result;
    station_.take_turn([&] { staged = staging.stage(job); });
    staging.copy_in(link_);
    station_.take_turn([&] { result = cuda::sort_words(staged, station_.workspace()); });
    staging.copy_out(link_, result.distinct);
    return result;
  }

  void sort_rows(const core::RowJob& job) override {
    const DeviceScope scope(station_.device());
    require_on_host({job.input, job.output, job.order.data});
    const u64 typical_row = core::row_footprint(job, core::value_count(job) / job.rows);
    const u64 wanted = std::clamp(tuning::block_rows * typical_row, tuning::block_bytes,
                                  tuning::largest_block_bytes);
    const u64 share = room(tuning::most_lanes * wanted) / tuning::most_lanes;
    const std::vector<core::RowBlock> blocks = core::plan_blocks(job, share);
    const u64 largest =
        core::fixed_footprint + std::ranges::max(blocks, {}, &core::RowBlock::footprint).footprint;
    const bool pinned = is_pinned(job.input) && is_pinned(job.order ? job.order.data : job.output);
    const u64 most_lanes = pinned ? tuning::pinned_lanes : tuning::most_lanes;
    const u64 lanes = room(largest * std::min<u64>(blocks.size(), most_lanes)) / largest;
    if (lanes <= 1) {
      for (const core::RowBlock& block : blocks) sort_block(core::slice(job, block), link_);
      return;
    }
    link_.for_each(blocks.size(), lanes, [&](u64 block, Lane& lane) {
      sort_block(core::slice(job, blocks[block]), lane);
    });
  }

  std::unique_ptr<core::KmerAccumulator> make_kmer_accumulator(const core::KmerJob& job) override {
    const DeviceScope scope(station_.device());
    return cuda::make_kmer_accumulator(job, room(~u64{0}), station_);
  }

  u64 room(u64 wanted) override {
    wanted = std::min<u64>(wanted, scratch().available());
    if (wanted <= scratch().idle()) return wanted;  // Asking the driver takes a while.
    const DeviceScope scope(station_.device());
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    const u64 usable = free - std::min<u64>(free, tuning::reserved_bytes);
    return std::min<u64>(wanted, scratch().idle() + usable / sharers_);
  }

  core::Scratch& scratch() override { return station_.workspace().scratch; }

 private:
  void sort_block(core::RowJob job, Mover& mover) {
    const u64 first = job.offsets ? job.offsets[0] : 0;
    const u64 last = job.offsets ? job.offsets[job.rows] : 0;
    if (job.offsets) job.columns = longest_segment(job);
    Staging staging(Memory::host, station_.workspace());
    station_.take_turn([&] {
      job.offsets = staging.stage_offsets(job.offsets, job.rows);
      job = staging.stage(job, first, last);
    });
    staging.copy_in(mover);
    station_.take_turn([&] { cuda::sort_rows(job, station_.workspace()); });
    staging.copy_out(mover);
  }

  unsigned sharers_;
  Station station_;
  Link link_;
};

}  // namespace

std::unique_ptr<core::Engine> make_host_engine(const HostShare& share) {
  require_usable(share.device);
  const DeviceScope scope(share.device);
  return std::make_unique<HostEngine>(share);
}

}  // namespace lexrow::cuda
