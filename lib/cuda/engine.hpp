// The CUDA back end as the rest of the library sees it: plain C++, present in every build.
#pragma once

#include <memory>
#include <vector>

#include <lexrow/context.hpp>
#include <lexrow/system.hpp>

#include "core/engine.hpp"
#include "core/thread_pool.hpp"

namespace lexrow::cuda {

/// Throws `unavailable`, with the reason, if there is no driver or no GPU.
std::vector<Gpu> list_gpus();

/// The calling thread's current GPU. Throws like `list_gpus`.
int current_device();

/// The GPU that holds `data`. Throws if no GPU can read it.
int device_of(const void* data);

std::unique_ptr<core::Engine> make_engine(int device, const ContextOptions& options,
                                          core::ThreadPool& pool);

}  // namespace lexrow::cuda
