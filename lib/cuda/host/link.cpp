#include "cuda/host/link.hpp"

#include <algorithm>
#include <cstring>

#include "cuda/engine.hpp"
#include "cuda/tuning.hpp"

namespace lexrow::cuda {
namespace {

/// Copies between `size` bytes of the packed rows, from `begin` on, and a buffer of just those.
void copy_on_host(Direction direction, const Area& area, u64 begin, u64 size, u8* buffer) {
  const u64 width = area.contiguous() ? area.bytes() : area.width;
  for (u64 row = begin / width, at = begin % width; size > 0; ++row, at = 0) {
    u8* there = area.data + row * area.pitch + at;
    const u64 run = std::min(size, width - at);
    direction == Direction::in ? std::memcpy(buffer, there, run) : std::memcpy(there, buffer, run);
    buffer += run;
    size -= run;
  }
}

}  // namespace

Channel::Channel() : ring_(tuning::ring_buffer_bytes) {}

void Channel::move(Direction direction, const Area& area, u8* packed, u64 begin, u64 end) {
  if (begin == end) return;
  const u64 step = ring_.buffer_size();
  const u64 turns = divide_up(end - begin, step);
  const auto at = [=](u64 turn) { return begin + turn * step; };
  const auto size = [=](u64 turn) { return std::min(step, end - at(turn)); };

  if (area.contiguous() && is_pinned(area.data + begin) && is_pinned(area.data + end - 1)) {
    direction == Direction::in ? ring_.copy(0, packed + begin, area.data + begin, end - begin)
                               : ring_.copy(0, area.data + begin, packed + begin, end - begin);
  } else if (direction == Direction::in) {
    for (u64 turn = 0; turn < turns; ++turn) {
      u8* buffer = ring_.acquire(turn);
      copy_on_host(direction, area, at(turn), size(turn), buffer);
      ring_.copy(turn, packed + at(turn), buffer, size(turn));
    }
  } else {
    for (u64 turn = 0; turn <= turns; ++turn) {
      if (turn < turns) ring_.copy(turn, ring_.acquire(turn), packed + at(turn), size(turn));
      if (turn == 0) continue;
      copy_on_host(direction, area, at(turn - 1), size(turn - 1), ring_.acquire(turn - 1));
    }
  }
  ring_.wait();
}

Link::Link(int device, unsigned threads)
    : device_(device),
      pool_(std::clamp(threads, tuning::least_channels, tuning::most_channels)),
      channels_(pool_.size()) {}

void Link::move(Direction direction, const Area& area, u8* packed) {
  const u64 share = std::clamp(divide_up(area.bytes(), channels_.size()),
                               tuning::ring_buffer_bytes / 4, 16 * tuning::ring_buffer_bytes);
  for_each(divide_up(area.bytes(), share), channels_.size(), [&](u64 part, Channel& channel) {
    channel.move(direction, area, packed, part * share, std::min(area.bytes(), (part + 1) * share));
  });
}

void Link::for_each(u64 count, u64 most_channels, const std::function<void(u64, Channel&)>& task) {
  pool_.for_each_among(most_channels, count, [&](u64 index, unsigned channel) {
    check(cudaSetDevice(device_));
    if (!channels_[channel]) channels_[channel] = std::make_unique<Channel>();
    task(index, *channels_[channel]);
  });
}

}  // namespace lexrow::cuda
