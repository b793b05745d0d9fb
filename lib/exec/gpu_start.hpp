#pragma once

#include <future>

#include "exec/cost_model.hpp"

namespace lexrow::exec {

/// Whether a context that is left to choose would try a GPU for this work in host memory.
bool gpu_may_pay(const Work& work, const ContextOptions& options);

/// If such a try would have to start CUDA, starts it on another thread, so that the caller can read
/// its input meanwhile. The future is otherwise not valid. A failure can be left in it, since the
/// try meets it again.
std::future<void> start_cuda_for(const Work& work, const ContextOptions& options);

}  // namespace lexrow::exec
