#pragma once

#include <memory>

#include <lexrow/context.hpp>

#include "base/thread_pool.hpp"
#include "jobs/engine.hpp"

namespace lexrow::cpu {

std::unique_ptr<jobs::Engine> make_engine(const ContextOptions& options, base::ThreadPool& pool);

}  // namespace lexrow::cpu
