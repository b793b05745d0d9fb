// Runs jobs in host memory on one GPU. Rows stream through in blocks, each on a channel of its own,
// so that uploads, kernels and downloads overlap. Other jobs, and each single row, have to fit.
#include <algorithm>
#include <utility>

#include "cuda/engine.hpp"
#include "cuda/host/link.hpp"
#include "cuda/host/station.hpp"
#include "cuda/kmers/table_builder.hpp"
#include "cuda/tuning.hpp"
#include "jobs/footprint.hpp"

namespace lexrow::cuda {
namespace {

class HostEngine final : public jobs::Engine {
 public:
  explicit HostEngine(const HostShare& share)
      : sharers_(share.sharers),
        trusts_limit_(share.allocator && share.memory_limit != 0),
        station_(share.device, share.memory_limit, share.allocator),
        link_(share.device, share.threads) {}

  void run(jobs::Job& job) override {
    const DeviceScope scope(station_.device());
    const jobs::Operands& operands = job.operands();
    require_on_host(operands);
    if (job.rows() == 1) return run_whole(job.copy(), link_);
    const bool pinned = std::ranges::all_of(
        operands, [](const jobs::Operand& operand) { return is_pinned(operand.area().data); });
    stream_blocks(job, pinned ? tuning::pinned_channels : tuning::most_channels);
  }

  std::unique_ptr<kmers::KmerTableBuilder> start_kmer_table(const kmers::KmerJob& job) {
    const DeviceScope scope(station_.device());
    return cuda::make_kmer_table_builder(job, room(~u64{0}), station_);
  }

  u64 room(u64 wanted) override {
    wanted = std::min<u64>(wanted, scratch().available());
    if (trusts_limit_ || wanted <= scratch().idle()) return wanted;  // The driver takes a while.
    const DeviceScope scope(station_.device());
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    const u64 usable = free - std::min<u64>(free, tuning::reserved_bytes);
    return std::min<u64>(wanted, scratch().idle() + usable / sharers_);
  }

  base::Scratch& scratch() override { return station_.workspace().scratch; }

 private:
  void stream_blocks(jobs::Job& job, u64 most_channels) {
    const u64 typical_row = jobs::footprint(job) / job.rows();
    const u64 wanted = std::clamp(tuning::block_rows * typical_row, tuning::block_bytes,
                                  tuning::largest_block_bytes);
    const u64 share = room(tuning::most_channels * wanted) / tuning::most_channels;
    const std::vector<jobs::RowBlock> blocks = jobs::plan_blocks(job, share);
    const u64 largest =
        jobs::fixed_footprint + std::ranges::max(blocks, {}, &jobs::RowBlock::footprint).footprint;
    const u64 channels = room(largest * std::min<u64>(blocks.size(), most_channels)) / largest;

    const auto run_block = [&](u64 i, Mover& mover) {
      run_whole(job.slice(blocks[i].first, blocks[i].rows), mover);
    };
    if (channels > 1) return link_.for_each(blocks.size(), channels, run_block);
    for (u64 i = 0; i < blocks.size(); ++i) run_block(i, link_);
  }

  void run_whole(std::unique_ptr<jobs::Job> job, Mover& mover) {
    Staging staging(std::move(job));
    station_.take_turn([&] { staging.take_buffers(station_.workspace()); });
    staging.copy_in(mover);
    station_.take_turn([&] { staging.job().run(station_.workspace()); });
    staging.copy_out(mover);
  }

  unsigned sharers_;
  bool trusts_limit_;  // What the program's own pool holds does not show as free memory.
  Station station_;
  Link link_;
};

}  // namespace

std::unique_ptr<jobs::Engine> make_host_engine(const HostShare& share) {
  require_usable(share.device);
  const DeviceScope scope(share.device);
  return std::make_unique<HostEngine>(share);
}

std::unique_ptr<kmers::KmerTableBuilder> start_kmer_table(jobs::Engine& host_engine,
                                                          const kmers::KmerJob& job) {
  return static_cast<HostEngine&>(host_engine).start_kmer_table(job);
}

}  // namespace lexrow::cuda
