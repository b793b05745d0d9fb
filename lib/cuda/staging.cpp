#include "cuda/staging.hpp"

#include <algorithm>

namespace lexrow::cuda {

u8* Staging::stage(const Area& area, u32 alignment, Use use) {
  const bool aligned = reinterpret_cast<std::uintptr_t>(area.data) % alignment == 0;
  if (area.data == nullptr || (memory_ == Memory::device && aligned)) {
    return const_cast<u8*>(area.data);
  }
  // Never empty, since a null array would mean that the job has none.
  copies_.push_back({area, workspace_.take<u8>(std::max<u64>(area.rows * area.width, 1)), use});
  u8* copy = copies_.back().buffer.data();
  if (use != Use::write) copy_rows(copy, area.width, area.data, area.pitch, area);
  return copy;
}

core::Indices Staging::stage(core::Indices indices, u64 count, Use use) {
  return {stage(Area{indices.data, count * indices.width}, std::max(indices.width, 1U), use),
          indices.width};
}

void Staging::truncate(const u8* staged, u64 bytes) {
  for (Copy& copy : copies_) {
    if (copy.buffer.data() == staged) copy.area.width = bytes;
  }
}

void Staging::finish() {
  for (const auto& [area, buffer, use] : copies_) {
    if (use == Use::read) continue;
    copy_rows(const_cast<u8*>(area.data), area.pitch, buffer.data(), area.width, area);
  }
  if (memory_ == Memory::host) workspace_.wait();
}

void Staging::copy_rows(u8* to, u64 to_pitch, const u8* from, u64 from_pitch,
                        const Area& area) const {
  constexpr u64 largest_pitch = 0x7FFFFFFF;
  if (area.rows == 1 || area.pitch == area.width) {
    workspace_.copy(to, from, area.rows * area.width);
  } else if (area.pitch > area.width && area.pitch <= largest_pitch) {
    check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, area.width, area.rows,
                            cudaMemcpyDefault, workspace_.stream));
  } else {
    for (u64 row = 0; row < area.rows; ++row) {
      workspace_.copy(to + row * to_pitch, from + row * from_pitch, area.width);
    }
  }
}

}  // namespace lexrow::cuda
