#include "cli/rows/fortran_array.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <sys/mman.h>

#include "cli/common/failure.hpp"
#include "core/number_keys.hpp"

namespace lexrow::cli::rows {
namespace {

constexpr u64 spill_step = 1 << 20;

/// Neighbouring rows share cache lines, so they are gathered together.
constexpr u64 tile_rows = 64;
constexpr u64 values_per_task = 1 << 16;

}  // namespace

FortranArray::FortranArray(const Request& request, const NpyHeader& header, u64 memory)
    : header_(header), pool_(request.session.pool) {
  if (header.data_bytes() > memory) {
    spill(request);
    return;
  }
  buffer_ = request.session.scratch.take<char>(header.data_bytes());
  const u64 found = request.input.read(buffer_.span(), pool_);
  if (found < buffer_.size()) fail_truncated_data(request.input, header, found);
}

void FortranArray::spill(const Request& request) {
  const File file = File::temporary(request.session.settings.temporary_directory);
  const auto step = request.session.scratch.take<char>(spill_step);
  const u64 bytes = header_.data_bytes();
  for (u64 done = 0; done < bytes;) {
    const u64 found = request.input.read(step.span().first(std::min(spill_step, bytes - done)));
    if (found == 0) fail_truncated_data(request.input, header_, done);
    file.write({step.data(), found});
    done += found;
  }
  void* const mapping = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, file.descriptor(), 0);
  if (mapping == MAP_FAILED) fail_system("map", file.name());
  mapping_ = {mapping, [bytes](void* start) { munmap(start, bytes); }};
}

// Row numbers count the last of the leading axes fastest, and the file counts the first fastest.
u64 FortranArray::start_of(u64 row) const {
  u64 start = 0;
  for (u64 axis = header_.shape.size() - 1; axis-- > 0;) {
    start = start * header_.shape[axis] + row % header_.shape[axis];
    row /= header_.shape[axis];
  }
  return start;
}

void FortranArray::gather(u64 first, u64 count, char* to) const {
  const char* const data = mapping_ ? static_cast<char*>(mapping_.get()) : buffer_.data();
  const u64 rows = header_.rows();
  const u64 columns = header_.columns();
  const auto gather_tile = [&]<class Key>(Key, u64 begin, u64 height) {
    std::array<u64, tile_rows> starts;
    for (u64 i = 0; i < height; ++i) starts[i] = start_of(first + begin + i);
    for (u64 column = 0; column < columns; ++column) {
      for (u64 i = 0; i < height; ++i) {
        std::memcpy(to + ((begin + i) * columns + column) * sizeof(Key),
                    data + (column * rows + starts[i]) * sizeof(Key), sizeof(Key));
      }
    }
  };
  const u64 grain = round_up(divide_up(values_per_task, columns), tile_rows);
  pool_.for_ranges(count, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
    for (; begin < end; begin += tile_rows) {
      core::with_key_type(header_.type, [&](auto key) {
        gather_tile(key, begin, std::min(tile_rows, end - begin));
      });
    }
  });
}

}  // namespace lexrow::cli::rows
