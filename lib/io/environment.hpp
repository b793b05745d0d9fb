#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <lexrow/context.hpp>

#include "base/thread_pool.hpp"

namespace lexrow::io {

/// What inputs, outputs and formats take from a context.
struct Environment {
  base::ThreadPool& pool;
  Observer& observer;
  Codecs& codecs;
  u64 memory = 0;                     ///< The job's bytes. Buffers are a small part of them.
  std::string temporary_directory{};  ///< Empty means the system's.
  /// The observer's, unless a call has a function of its own.
  std::function<void(std::string_view message)> on_warning{};
};

Environment environment_of(Context& context);

}  // namespace lexrow::io
