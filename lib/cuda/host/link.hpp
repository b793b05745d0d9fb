// Moves host data at the speed of the link. The driver copies pageable memory on one thread, at a
// fraction of that, so several channels each copy a part through pinned buffers of their own.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "base/thread_pool.hpp"
#include "cuda/host/ring.hpp"
#include "cuda/staging.hpp"

namespace lexrow::cuda {

/// One thread's way to the device. Its copies return when they are done.
class Channel final : public Mover {
 public:
  Channel();

  void move(Direction direction, const Area& area, u8* packed) override {
    move(direction, area, packed, 0, area.bytes());
  }

  /// Only the bytes from `begin` up to `end` of the packed rows.
  void move(Direction direction, const Area& area, u8* packed, u64 begin, u64 end);

 private:
  Ring ring_;
};

class Link final : public Mover {
 public:
  Link(int device, unsigned threads);

  /// Shares the copy among all channels.
  void move(Direction direction, const Area& area, u8* packed) override;

  /// Runs the tasks side by side on at most `most_channels` channels.
  void for_each(u64 count, u64 most_channels,
                const std::function<void(u64 index, Channel& channel)>& task);

 private:
  int device_;
  base::ThreadPool pool_;
  std::vector<std::unique_ptr<Channel>> channels_;
};

}  // namespace lexrow::cuda
