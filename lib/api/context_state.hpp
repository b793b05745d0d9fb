#pragma once

#include <functional>
#include <map>
#include <memory>

#include <lexrow/array.hpp>
#include <lexrow/context.hpp>

#include "core/engine.hpp"
#include "core/thread_pool.hpp"

namespace lexrow {

/// Holds a context's engines, and picks one for each call.
class Context::State {
 public:
  /// What the choice of engine needs to know about a call.
  struct Work {
    Memory memory = Memory::host;
    const void* data = nullptr;  ///< Any array of the call, to find its GPU by.
    /// The time that a running GPU would save on host data, transfers counted. May be negative.
    double gpu_gain_seconds = 0;
  };

  explicit State(const ContextOptions& options);

  static State& of(const Context& context);

  [[nodiscard]] const ContextOptions& options() const { return options_; }
  core::ThreadPool& pool() { return pool_; }
  Report& report() { return report_; }

  core::Engine& choose_engine(const Work& work);
  [[nodiscard]] Backend backend_of(const core::Engine& engine) const {
    return &engine == cpu_.get() ? Backend::cpu : Backend::cuda;
  }

  /// Makes `call` on the engine that suits the work, and fills in the report.
  void run(const Work& work, const std::function<void(core::Engine&)>& call);

  void release_scratch();

 private:
  core::Engine& gpu_engine(int device);
  core::Engine& gpu_engine_for_host_data();

  ContextOptions options_;
  core::ThreadPool pool_;
  std::unique_ptr<core::Engine> cpu_;
  std::map<int, std::unique_ptr<core::Engine>> gpus_;
  Report report_;
};

}  // namespace lexrow
