#pragma once

#include <memory>

#include <lexrow/context.hpp>

#include "core/engine.hpp"
#include "core/thread_pool.hpp"

namespace lexrow::cpu {

std::unique_ptr<core::Engine> make_engine(const ContextOptions& options, core::ThreadPool& pool);

}  // namespace lexrow::cpu
