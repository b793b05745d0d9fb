// Compressed runs. Each small frame is compressed alone, so that threads share the work, and a
// merge of many runs needs little memory for each.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "base/stream.hpp"

namespace lexrow::runs {

/// A codec, which this library has none of. Several threads may call it at once.
struct Packer {
  /// Appends to `packed`.
  std::function<void(std::string_view bytes, base::TextBuffer& packed)> pack;
  /// Returns how many of `bytes` it has filled.
  std::function<u64(std::string_view packed, std::span<char> bytes)> unpack;
};

/// Passes on to `sink`, as frames, whatever `write` writes.
void write_packed(const Packer& packer, base::Sink& sink, base::ThreadPool& pool,
                  const std::function<void(base::Sink&)>& write);

std::unique_ptr<base::Source> unpacked(const Packer& packer, std::unique_ptr<base::Source> frames);

}  // namespace lexrow::runs
