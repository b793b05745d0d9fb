#pragma once

#include <memory>
#include <vector>

#include "base/thread_pool.hpp"
#include "cpu/workspace.hpp"
#include "jobs/engine.hpp"
#include "jobs/row_job.hpp"
#include "jobs/word_job.hpp"

namespace lexrow::exec {

/// Sorts host data of any size on one or more engines of bounded memory, which are the GPUs. It
/// cuts a job into parts that need no merging: rows by blocks, and words and a row that is
/// too long by key range. A job that neither fits nor splits runs on the host. What the fleet does
/// on the host takes memory outside any limit.
class Fleet final : public jobs::Engine {
 public:
  /// `pool` is the context's. Each engine gets an equal share of as many threads.
  Fleet(std::vector<std::unique_ptr<jobs::Engine>> engines, base::ThreadPool& pool);

  void run(jobs::Job& job) override;

  [[nodiscard]] std::vector<jobs::Engine*> engines() const;

  /// Of the engine that has the least.
  u64 room(u64 wanted) override;
  /// The first engine's.
  base::Scratch& scratch() override { return workers_.front().engine->scratch(); }
  void release() override;

 private:
  struct Worker {
    std::unique_ptr<jobs::Engine> engine;
    std::unique_ptr<base::ThreadPool> pool;  ///< Gathers and scatters its parts.
  };

  /// Calls `task(part, worker)` for each part, on whichever worker is free.
  template <class Task>
  void deal(u64 parts, const Task& task) {
    dealers_.for_each_among(workers_.size(), parts,
                            [&](u64 part, unsigned worker) { task(part, workers_[worker]); });
  }

  /// The most that one part of a job may take. Throws if the engines have next to no room.
  u64 part_limit(u64 footprint);

  /// How many parts a job should have for the sake of speed alone.
  [[nodiscard]] u64 spread(u64 footprint) const;

  void run_in_blocks(const jobs::Job& job, u64 target, u64 limit);
  void run_in_key_ranges(const jobs::Job& job, u64 parts, u64 limit);
  void sort_words(const jobs::WordJob& job, u64 parts, u64 limit);
  void sort_long_row(const jobs::RowJob& job, u64 parts, u64 limit);

  std::vector<Worker> workers_;
  base::ThreadPool dealers_;
  base::Scratch host_scratch_;
  cpu::HostWorkspace host_;
};

}  // namespace lexrow::exec
