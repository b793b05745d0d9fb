#pragma once

#include <atomic>
#include <functional>
#include <memory>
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
  /// Whether an input is running rapidgzip. One at a time may, so that its memory stays bounded.
  std::shared_ptr<std::atomic<bool>> has_inflater = std::make_shared<std::atomic<bool>>();

  /// What a decoder may spend on threads.
  [[nodiscard]] u64 codec_memory() const { return memory / 8; }
};

Environment environment_of(Context& context);

}  // namespace lexrow::io
