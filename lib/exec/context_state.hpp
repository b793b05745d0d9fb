#pragma once

#include <map>
#include <memory>

#include <lexrow/array.hpp>
#include <lexrow/context.hpp>

#include "base/thread_pool.hpp"
#include "exec/cost_model.hpp"
#include "jobs/engine.hpp"

namespace lexrow::exec {
class Fleet;
}

namespace lexrow::detail {

/// Holds a context's engines, and picks one for each call.
class ContextState {
 public:
  explicit ContextState(const ContextOptions& options);

  static ContextState& of(const Context& context);

  [[nodiscard]] const ContextOptions& options() const { return options_; }
  base::ThreadPool& pool() { return pool_; }
  /// The options' observer, or one that does nothing.
  Observer& observer() { return options_.observer ? *options_.observer : silent_; }
  /// What a job that can spill may take: the limit, or else half of the usable memory.
  u64 memory_budget();
  Report& report() { return report_; }
  /// The last word sort's passes over tied words, for tests and benchmarks.
  unsigned& rounds() { return rounds_; }

  jobs::Engine& cpu() { return *cpu_; }
  /// The GPUs for data in host memory.
  exec::Fleet& fleet();
  jobs::Engine& choose_engine(const exec::Work& work);
  [[nodiscard]] Backend backend_of(const jobs::Engine& engine) const {
    return &engine == cpu_.get() ? Backend::cpu : Backend::cuda;
  }

  /// Runs the job on the engine that suits it, and fills in the report.
  void run(jobs::Job& job);

  void release_scratch();

 private:
  jobs::Engine& device_engine(int device);

  ContextOptions options_;
  base::ThreadPool pool_;
  std::unique_ptr<jobs::Engine> cpu_;
  // By their first device, which follows the current one unless the options list some.
  std::map<int, std::unique_ptr<jobs::Engine>> fleets_;
  std::map<int, std::unique_ptr<jobs::Engine>> device_engines_;
  Observer silent_;
  u64 memory_budget_ = 0;  // Found on first use, since that reads files.
  Report report_;
  unsigned rounds_ = 0;
};

}  // namespace lexrow::detail
