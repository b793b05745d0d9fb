#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/engine.hpp"
#include "core/thread_pool.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::api {

/// Sorts host data of any size on one or more engines of bounded memory, which are the GPUs. It
/// cuts a job into pieces that need no merging: rows by blocks, and words, k-mers and a row that is
/// too long by key range. Its own lists of pieces are in host memory, outside any limit.
class Fleet final : public core::Engine {
 public:
  /// `pool` is the context's. Each engine gets an equal share of as many threads.
  Fleet(std::vector<std::unique_ptr<core::Engine>> engines, core::ThreadPool& pool);

  core::WordResult sort_words(const core::WordJob& job) override;
  void sort_rows(const core::RowJob& job) override;
  std::unique_ptr<core::KmerAccumulator> make_kmer_accumulator(const core::KmerJob& job) override;

  /// Of the engine that has the least.
  u64 room(u64 wanted) override;
  /// The first engine's.
  core::Scratch& scratch() override { return workers_.front().engine->scratch(); }
  void release() override;

 private:
  struct Worker {
    std::unique_ptr<core::Engine> engine;
    std::unique_ptr<core::ThreadPool> pool;  ///< Gathers and scatters its pieces.
  };

  /// Does `task` for each piece, on whichever worker is free.
  void deal(u64 pieces, const std::function<void(u64 piece, Worker& worker)>& task);

  /// The most that one piece of a job may take. Throws if the engines have next to no room.
  u64 piece_limit(u64 footprint);

  /// How many pieces a job should have for the sake of speed alone.
  [[nodiscard]] u64 spread(u64 footprint) const;

  void sort_long_row(const core::RowJob& job, u64 limit);

  std::vector<Worker> workers_;
  core::ThreadPool dealers_;
  core::Scratch host_scratch_;
  cpu::Workspace host_;
};

}  // namespace lexrow::api
