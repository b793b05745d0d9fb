#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <lexrow/context.hpp>

#include "base/thread_pool.hpp"

namespace lexrow::io {

/// What inputs, outputs and formats work with. The library never prints: it reports through the
/// callbacks, from any thread, and what they throw passes through.
struct Environment {
  base::ThreadPool& pool;
  u64 memory = 0;                     ///< The job's bytes. Buffers are a small part of them.
  std::string temporary_directory{};  ///< Empty means the system's.

  std::function<void(std::string_view message)> on_warning = [](std::string_view) {};
  std::function<void(u64 bytes)> on_read = [](u64) {};
  std::function<void(u64 bytes)> on_written = [](u64) {};
  /// Data comes from a terminal or may go to one, where a progress line would be in its way.
  std::function<void()> on_terminal = [] {};
  /// A result that replaces an input of its job has to reach the disk first.
  std::function<bool(const std::string& path)> is_input = [](const std::string&) { return true; };
};

/// With the context's pool, memory limit and directory, and callbacks that do nothing.
Environment environment_of(Context& context);

}  // namespace lexrow::io
