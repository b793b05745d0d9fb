// Three stages overlap. The caller parses into one pinned buffer, the other crosses the link into a
// batch of text, and a thread counts the batch before and merges it into the table.
#include "cuda/kmers/accumulator.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <string>
#include <utility>

#include <lexrow/error.hpp>

#include "core/footprint.hpp"
#include "core/word_job.hpp"
#include "cuda/host/ring.hpp"
#include "cuda/kmers/table.hpp"
#include "cuda/tuning.hpp"

namespace lexrow::cuda {
namespace {

/// How the device's memory is shared between a batch and the table, which a merge holds twice.
struct Budget {
  /// The table is many batches long where memory allows, since each range of keys costs a pass.
  static constexpr u64 batches_per_table = 16;

  u64 batch_letters;
  u64 table_entries;

  Budget(unsigned k, u64 room) {
    const u64 kmer_bytes = kmer_limbs(k) * sizeof(u64);
    const u64 entry_bytes = kmer_bytes + sizeof(u64);
    // Two buffers of text; then the k-mers, new and waiting, their runs, and either the sort or its
    // result.
    const u64 letter_bytes =
        2 + 2 * kmer_bytes + 2 * sizeof(u32) + std::max(core::sorting_bytes_per_word, entry_bytes);
    const u64 usable = room - std::min(room, core::fixed_footprint);
    const auto batch_for = [&](u64 batches) {
      return usable / (letter_bytes + 2 * batches * entry_bytes);
    };
    const u64 least = std::min(batch_for(2), 2 * core::KmerAccumulator::smallest_buffer);
    batch_letters = std::clamp(batch_for(batches_per_table), least, tuning::kmer_batch_letters);
    table_entries = (usable - batch_letters * letter_bytes) / (2 * entry_bytes);
    if (batch_letters <= core::KmerAccumulator::smallest_buffer) {
      throw Error(ErrorCode::out_of_memory,
                  "the memory limit, or other work on the GPU, leaves only " +
                      std::to_string(room) + " bytes to count k-mers in");
    }
  }
};

class Accumulator final : public core::KmerAccumulator {
 public:
  Accumulator(const core::KmerJob& job, u64 room, Station& station)
      : job_(job),
        budget_(job.k, room),
        station_(station),
        ring_(round_up(std::min(tuning::kmer_buffer_bytes, budget_.batch_letters), sizeof(u64))) {
    station_.take_turn([&] {
      for (Buffer<u8>& text : texts_) text = station_.workspace().take<u8>(budget_.batch_letters);
      if (job.lowest == 0 && job.highest == ~u64{0}) return;
      waiting_.limbs = station_.workspace().take<u64>(budget_.batch_letters * kmer_limbs(job.k));
    });
  }

  // K-mers that wait, are being counted or are being read may all be new.
  [[nodiscard]] u64 capacity() const override {
    return budget_.table_entries - std::min(budget_.table_entries, 3 * budget_.batch_letters);
  }

  std::span<u8> next_buffer() override {
    const DeviceScope scope(station_.device());
    if (budget_.batch_letters - filled_ <= smallest_buffer) start_counting();
    if (most_entries_ + budget_.batch_letters > budget_.table_entries) return {};
    buffer_ = ring_.acquire(++turn_);
    return {buffer_, std::min(ring_.buffer_size(), budget_.batch_letters - filled_) - 1};
  }

  void submit(u64 size) override {
    const DeviceScope scope(station_.device());
    buffer_[size++] = '\n';
    ring_.copy(turn_, texts_[0].data() + filled_, buffer_, size);
    filled_ += size;
  }

  void drain(const KmerCounter::Sink& sink) override {
    {
      const DeviceScope scope(station_.device());
      start_counting();
      counting_.get();
      if (waiting_.count > 0) station_.take_turn([&] { count_waiting(); });
    }
    const KmerTable table = std::exchange(table_, {});
    most_entries_ = 0;
    const u64 limbs = kmer_limbs(job_.k);
    const u64 step = ring_.buffer_size() / sizeof(u64) / (limbs + 1);
    const u64 turns = divide_up(table.size(), step);
    const auto size = [&](u64 turn) { return std::min(step, table.size() - turn * step); };
    for (u64 turn = 0; turn <= turns; ++turn) {
      if (turn < turns) start_download(table, turn, turn * step, size(turn));
      if (turn == 0) continue;
      const auto* counts = reinterpret_cast<const u64*>(ring_.acquire(turn - 1));
      const u64 count = size(turn - 1);
      sink({.k = job_.k, .kmers = {counts + count, count * limbs}, .counts = {counts, count}});
    }
  }

 private:
  void start_counting() {
    if (counting_.valid()) counting_.get();
    ring_.wait();
    most_entries_ = table_.size() + waiting_.count + filled_;
    std::swap(texts_[0], texts_[1]);
    counting_ = std::async(std::launch::async | std::launch::deferred,
                           [this, size = std::exchange(filled_, 0)] { count_batch(size); });
  }

  void count_batch(u64 size) {
    if (size == 0) return;
    check(cudaSetDevice(station_.device()));
    station_.take_turn([&] {
      const Workspace& workspace = station_.workspace();
      KmerWords words = extract_kmers(texts_[1].data(), size, job_, workspace);
      if (waiting_.limbs.size() == 0) {
        KmerTable added = count_kmers(words, job_.k, workspace);
        words = {};
        return merge_into(table_, std::move(added), job_.k, workspace);
      }
      // A narrow range keeps few k-mers of a batch, and every merge moves the whole table.
      if (u64{waiting_.count} + words.count > budget_.batch_letters) count_waiting();
      const u64 limbs = kmer_limbs(job_.k);
      workspace.copy(waiting_.limbs.data() + waiting_.count * limbs, words.limbs.data(),
                     words.count * limbs * sizeof(u64));
      waiting_.count += words.count;
    });
  }

  void count_waiting() {
    const Workspace& workspace = station_.workspace();
    merge_into(table_, count_kmers(waiting_, job_.k, workspace), job_.k, workspace);
    waiting_.count = 0;
  }

  void start_download(const KmerTable& table, u64 turn, u64 first, u64 count) {
    const DeviceScope scope(station_.device());
    const u64 kmer_bytes = kmer_limbs(job_.k) * sizeof(u64);
    u8* buffer = ring_.acquire(turn);
    ring_.copy(turn, buffer, &table.counts[first], count * sizeof(u64));
    ring_.copy(turn, buffer + count * sizeof(u64), &table.kmers[first * kmer_limbs(job_.k)],
               count * kmer_bytes);
  }

  core::KmerJob job_;
  Budget budget_;
  Station& station_;

  std::array<Buffer<u8>, 2> texts_;  // The batch being filled, and the one being counted.
  u64 filled_ = 0;
  Ring ring_;
  u64 turn_ = 0;
  u8* buffer_ = nullptr;

  KmerWords waiting_;           // Only for a range of keys.
  KmerTable table_;             // These two are the counting thread's while it runs.
  u64 most_entries_ = 0;        // Of the table, once that thread is done.
  std::future<void> counting_;  // Last, so that it ends first.
};

}  // namespace

std::unique_ptr<core::KmerAccumulator> make_kmer_accumulator(const core::KmerJob& job, u64 room,
                                                             Station& station) {
  return std::make_unique<Accumulator>(job, room, station);
}

}  // namespace lexrow::cuda
