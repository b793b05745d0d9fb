#pragma once

#include <map>
#include <memory>

#include <lexrow/array.hpp>
#include <lexrow/context.hpp>

#include "api/cost_model.hpp"
#include "core/engine.hpp"
#include "core/thread_pool.hpp"

namespace lexrow::detail {

/// Holds a context's engines, and picks one for each call.
class ContextState {
 public:
  explicit ContextState(const ContextOptions& options);

  static ContextState& of(const Context& context);

  [[nodiscard]] const ContextOptions& options() const { return options_; }
  core::ThreadPool& pool() { return pool_; }
  Report& report() { return report_; }
  /// The last word sort's passes over tied words, for tests and benchmarks.
  unsigned& rounds() { return rounds_; }

  core::Engine& cpu() { return *cpu_; }
  core::Engine& choose_engine(const api::Work& work);
  [[nodiscard]] Backend backend_of(const core::Engine& engine) const {
    return &engine == cpu_.get() ? Backend::cpu : Backend::cuda;
  }

  /// Runs the job on the engine that suits it, and fills in the report.
  void run(core::Job& job);

  void release_scratch();

 private:
  core::Engine& device_engine(int device);
  core::Engine& fleet();

  ContextOptions options_;
  core::ThreadPool pool_;
  std::unique_ptr<core::Engine> cpu_;
  // By their first device, which follows the current one unless the options list some.
  std::map<int, std::unique_ptr<core::Engine>> fleets_;
  std::map<int, std::unique_ptr<core::Engine>> device_engines_;
  Report report_;
  unsigned rounds_ = 0;
};

}  // namespace lexrow::detail
