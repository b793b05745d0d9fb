#include "io/rows/fortran_array.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "base/failure.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::io::rows {
namespace {

/// Neighbouring rows share cache lines, so they are gathered together.
constexpr u64 tile_rows = 64;
constexpr u64 values_per_task = 1 << 16;

constexpr u64 spill_step = 1 << 20;
constexpr u64 least_slab_bytes = 1 << 16;
constexpr u64 window_bytes = 1 << 16;
/// Reading across a gap of this size costs no more than another system call.
constexpr u64 small_gap = 1 << 12;

/// Turns a number that counts the last axis fastest into one that counts the first fastest.
u64 to_fortran_order(u64 number, std::span<const u64> shape) {
  u64 turned = 0;
  for (u64 axis = shape.size(); axis-- > 0; number /= shape[axis]) {
    turned = turned * shape[axis] + number % shape[axis];
  }
  return turned;
}

/// Reads parts of a file at rising positions.
class Window {
 public:
  explicit Window(const base::File& file) : file_(file) {}

  /// With `read_ahead`, one system call also serves the parts that follow closely.
  void copy(u64 position, u64 size, bool read_ahead, char* to) {
    if (!read_ahead || size > window_bytes) {
      read(position, size, {to, size});
      return;
    }
    if (position + size > end_) {
      bytes_.resize(window_bytes);
      begin_ = position;
      end_ = position + read(position, size, bytes_);
    }
    std::memcpy(to, &bytes_[position - begin_], size);
  }

 private:
  u64 read(u64 position, u64 least, std::span<char> to) {
    const u64 found = file_.read_at(position, to);
    if (found < least) fail_system("read", file_.name(), EIO);
    return found;
  }

  const base::File& file_;
  std::vector<char> bytes_;
  u64 begin_ = 0;
  u64 end_ = 0;
};

}  // namespace

FortranArray::FortranArray(const Request& request, const NpyHeader& header, u64 memory,
                           base::Scratch& scratch)
    : header_(header), pool_(request.environment.pool), slab_shape_(header.shape) {
  const u64 row_bytes = header.columns() * jobs::size_of(header.type);
  const u64 most_rows =
      std::clamp<u64>(std::max(memory, least_slab_bytes) / row_bytes, 1, header.rows());
  slab_ = scratch.take<char>(most_rows * row_bytes);
  if (most_rows == header.rows()) {
    const u64 found = request.input.read(slab_.span(), pool_);
    if (found < slab_.size()) fail_truncated_data(request.input, header, found);
    slab_end_ = header.rows();
    return;
  }
  rows_per_index_ = header.rows() / header.shape[0];
  while (rows_per_index_ > most_rows) rows_per_index_ /= header.shape[++axis_];
  most_indices_ = most_rows / rows_per_index_;
  slab_shape_.assign(header.shape.begin() + axis_, header.shape.end());
  spill(request);
}

void FortranArray::spill(const Request& request) {
  file_ = base::File::temporary(request.environment.temporary_directory);
  const u64 bytes = header_.data_bytes();
  for (u64 done = 0; done < bytes;) {
    const u64 step = std::min({spill_step, slab_.size(), bytes - done});
    const u64 found = request.input.read(slab_.span().first(step));
    if (found == 0) fail_truncated_data(request.input, header_, done);
    file_.write({slab_.data(), found});
    done += found;
  }
}

void FortranArray::read(u64 count, char* to) {
  for (const u64 end = next_row_ + count; next_row_ < end;) {
    if (next_row_ == slab_end_) load_slab();
    const u64 rows = std::min(end, slab_end_) - next_row_;
    gather(next_row_ - slab_begin_, rows, to);
    to += rows * header_.columns() * jobs::size_of(header_.type);
    next_row_ += rows;
  }
}

// The slab is made of lines along its first axis. In the file, the values of a line lie `step`
// bytes apart, and the lines `pitch` bytes.
void FortranArray::load_slab() {
  const u64 size = jobs::size_of(header_.type);
  const u64 length = header_.shape[axis_];
  const u64 index = slab_end_ / rows_per_index_;
  const u64 values = slab_shape_[0] = std::min(most_indices_, length - index % length);
  const u64 lines = rows_per_index_ * header_.columns();
  const u64 pitch = header_.data_bytes() / lines;
  const u64 step = pitch / length;
  const u64 start = to_fortran_order(index / length, {header_.shape.data(), axis_}) * size +
                    index % length * step;
  const u64 line_bytes = (values - 1) * step + size;
  const bool lines_are_close = pitch - line_bytes <= small_gap;

  const auto load_lines = [&](u64 begin, u64 end, unsigned /*thread*/) {
    Window window(file_);
    for (u64 line = begin; line < end; ++line) {
      char* const to = &slab_[line * values * size];
      const u64 from = start + line * pitch;
      if (step == size) {
        window.copy(from, line_bytes, lines_are_close, to);
        continue;
      }
      for (u64 i = 0; i < values; ++i)
        window.copy(from + i * step, size, step <= small_gap, to + i * size);
    }
  };
  pool_.for_ranges(lines, divide_up(4 * values_per_task, values), load_lines);
  slab_begin_ = slab_end_;
  slab_end_ += values * rows_per_index_;
}

u64 FortranArray::start_of(u64 row) const {
  return to_fortran_order(row, {slab_shape_.data(), slab_shape_.size() - 1});
}

void FortranArray::gather(u64 first, u64 count, char* to) const {
  const char* const data = slab_.data();
  const u64 rows = slab_end_ - slab_begin_;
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
      jobs::with_key_type(header_.type, [&](auto key) {
        gather_tile(key, begin, std::min(tile_rows, end - begin));
      });
    }
  });
}

}  // namespace lexrow::io::rows
