// Three stages overlap. The caller fills one pinned buffer, the other crosses the link into a batch
// of blocks, and a thread cuts the k-mers out of the batch before. Every merge moves the whole
// table, so that thread lets the k-mers wait until their buffer is full.
#include "cuda/kmers/table_builder.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <string>
#include <utility>

#include <lexrow/error.hpp>

#include "cuda/host/ring.hpp"
#include "cuda/kmers/table.hpp"
#include "cuda/tuning.hpp"
#include "jobs/footprint.hpp"
#include "jobs/word_job.hpp"

namespace lexrow::cuda {
namespace {

using kmers::PackedBlock;

/// How the device's memory is shared between the batches, the waiting k-mers and the table, which a
/// merge holds twice.
struct Budget {
  /// The table is much longer than one sort where memory allows, since each range costs a pass.
  static constexpr u64 sorts_per_table = 16;
  /// A narrow range keeps few of a batch's k-mers, so a batch has many letters for each.
  static constexpr u64 batch_bytes_per_kmer = 4;
  static constexpr u64 fewest_waiting = 2 * PackedBlock::letters;

  u64 waiting_kmers;
  u64 batch_blocks;
  u64 table_entries;

  Budget(unsigned k, u64 room) {
    const u64 kmer_bytes = kmer_limbs(k) * sizeof(u64);
    const u64 entry_bytes = kmer_bytes + sizeof(u64);
    const u64 sort_bytes = 2 * sizeof(u32) + jobs::sorting_bytes_per_word;
    const u64 waiting_bytes = 2 * batch_bytes_per_kmer + kmer_bytes +
                              std::max(sort_bytes, entry_bytes + merging_bytes_per_kmer);
    const u64 usable = room - std::min(room, jobs::fixed_footprint);
    const auto waiting_for = [&](u64 sorts) {
      return usable / (waiting_bytes + 2 * sorts * entry_bytes);
    };
    const u64 least = std::min(waiting_for(2), 2 * fewest_waiting);
    waiting_kmers = std::clamp(waiting_for(sorts_per_table), least, tuning::kmer_batch_letters);
    batch_blocks = std::min(waiting_kmers * batch_bytes_per_kmer / sizeof(PackedBlock),
                            tuning::kmer_batch_letters / PackedBlock::letters);
    table_entries = (usable - waiting_kmers * waiting_bytes) / (2 * entry_bytes);
    if (waiting_kmers < fewest_waiting) {
      throw Error(ErrorCode::out_of_memory,
                  "the memory limit, or other work on the GPU, leaves only " +
                      std::to_string(room) + " bytes to count k-mers in");
    }
  }
};

class TableBuilder final : public kmers::KmerTableBuilder {
 public:
  TableBuilder(const kmers::KmerJob& job, u64 room, Station& station)
      : job_(job),
        budget_(job.k, room),
        station_(station),
        ring_(std::min(tuning::kmer_buffer_bytes, budget_.batch_blocks * sizeof(PackedBlock))) {
    station_.take_turn([&] {
      const Workspace& workspace = station_.workspace();
      for (auto& batch : batches_) batch = workspace.take<PackedBlock>(budget_.batch_blocks);
      waiting_.limbs = workspace.take<u64>(budget_.waiting_kmers * kmer_limbs(job.k));
    });
  }

  [[nodiscard]] u64 capacity() const override { return budget_.table_entries; }

  std::span<PackedBlock> next_buffer() override {
    const DeviceScope scope(station_.device());
    if (filled_ == budget_.batch_blocks) start_counting();
    if (!fits_) return {};
    buffer_ = reinterpret_cast<PackedBlock*>(ring_.acquire(++turn_));
    return {buffer_,
            std::min(ring_.buffer_size() / sizeof(PackedBlock), budget_.batch_blocks - filled_)};
  }

  void submit(u64 blocks) override {
    const DeviceScope scope(station_.device());
    ring_.copy(turn_, batches_[0].data() + filled_, buffer_, blocks * sizeof(PackedBlock));
    filled_ += blocks;
  }

  bool finish() override {
    const DeviceScope scope(station_.device());
    start_counting();
    wait_for_counting();
    if (fits_) station_.take_turn([&] { fits_ = merge_waiting(); });
    return fits_;
  }

  void drain(const KmerCounter::Sink& sink) override {
    const u64 limbs = kmer_limbs(job_.k);
    const u64 step = ring_.buffer_size() / sizeof(u64) / (limbs + 1);
    const u64 turns = divide_up(table_.size, step);
    const auto size = [&](u64 turn) { return std::min(step, table_.size - turn * step); };
    for (u64 turn = 0; turn <= turns; ++turn) {
      if (turn < turns) start_download(turn, turn * step, size(turn));
      if (turn == 0) continue;
      const auto* counts = reinterpret_cast<const u64*>(ring_.acquire(turn - 1));
      const u64 count = size(turn - 1);
      sink({.k = job_.k, .kmers = {counts + count, count * limbs}, .counts = {counts, count}});
    }
  }

 private:
  void wait_for_counting() {
    if (counting_.valid()) fits_ = counting_.get();
  }

  void start_counting() {
    wait_for_counting();
    if (!fits_) return;
    ring_.wait();
    std::swap(batches_[0], batches_[1]);
    const std::span blocks = batches_[1].span().first(std::exchange(filled_, 0));
    counting_ = std::async(std::launch::async | std::launch::deferred,
                           [this, blocks] { return count_batch(blocks); });
  }

  /// Returns whether the table still fits, as `merge_waiting` does.
  bool count_batch(std::span<PackedBlock> blocks) {
    check(cudaSetDevice(station_.device()));
    bool fits = true;
    station_.take_turn([&] {
      while (fits && !extract_kmers(blocks, job_, waiting_, station_.workspace())) {
        fits = merge_waiting();
      }
    });
    return fits;
  }

  bool merge_waiting() {
    KmerTable added = count_kmers(waiting_, job_.k, station_.workspace());
    waiting_.count = 0;
    return merge_into(table_, std::move(added), job_.k, capacity(), station_.workspace());
  }

  void start_download(u64 turn, u64 first, u64 count) {
    const DeviceScope scope(station_.device());
    const u64 kmer_bytes = kmer_limbs(job_.k) * sizeof(u64);
    u8* buffer = ring_.acquire(turn);
    ring_.copy(turn, buffer, &table_.counts[first], count * sizeof(u64));
    ring_.copy(turn, buffer + count * sizeof(u64), &table_.kmers[first * kmer_limbs(job_.k)],
               count * kmer_bytes);
  }

  kmers::KmerJob job_;
  Budget budget_;
  Station& station_;

  KmerWords waiting_;  // These two are the counting thread's while it runs.
  KmerTable table_;

  std::array<Buffer<PackedBlock>, 2> batches_;  // The one being filled, and the one being counted.
  u64 filled_ = 0;
  Ring ring_;  // After the buffers that it copies to and from, so that its copies end first.
  u64 turn_ = 0;
  PackedBlock* buffer_ = nullptr;

  bool fits_ = true;
  std::future<bool> counting_;  // Last, so that it ends first.
};

}  // namespace

std::unique_ptr<kmers::KmerTableBuilder> make_kmer_table_builder(const kmers::KmerJob& job,
                                                                 u64 room, Station& station) {
  return std::make_unique<TableBuilder>(job, room, station);
}

}  // namespace lexrow::cuda
