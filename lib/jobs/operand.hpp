#pragma once

#include <string_view>

#include "base/basics.hpp"
#include "jobs/indices.hpp"

namespace lexrow::jobs {

enum class Access { read, write, update };

/// Rows of bytes that lie `pitch` bytes apart.
struct Area {
  u8* data = nullptr;
  u64 width = 0;
  u64 rows = 1;
  u64 pitch = 0;

  [[nodiscard]] u64 bytes() const { return rows * width; }
  [[nodiscard]] bool contiguous() const { return rows == 1 || pitch == width; }
  /// From the start of the first row to the end of the last.
  [[nodiscard]] u64 extent() const { return rows == 0 ? 0 : (rows - 1) * pitch + width; }
};

/// Declares one array of a job. It refers to the job's own fields, so that the executor can point
/// the job at a copy of the array.
class Operand {
 public:
  /// `name` is what errors call the array. Kernels on a GPU get it aligned to `item_bytes`.
  Operand(std::string_view name, Access access, u8*& data, u64 items, u32 item_bytes = 1)
      : name_(name), access_(access), data_(&data), items_(items), item_bytes_(item_bytes) {}
  Operand(std::string_view name, Access access, const u8*& data, u64 items, u32 item_bytes = 1)
      : Operand(name, access, const_cast<u8*&>(data), items, item_bytes) {}
  Operand(std::string_view name, Access access, Indices& indices, u64 items)
      : Operand(name, access, indices.data, items, indices.width) {}

  /// The items start this many items past the job's pointer.
  Operand& from(u64 first) {
    first_ = first;
    return *this;
  }

  /// The items are one row of several, which start `stride` items apart.
  Operand& in_rows(u64 rows, u64& stride) {
    rows_ = rows;
    stride_ = &stride;
    return *this;
  }

  /// The job writes the array through `output`, a second pointer to it.
  Operand& written_through(u8*& output) {
    access_ = Access::update;
    output_ = &output;
    return *this;
  }

  /// The same where the output has a stride of its own.
  Operand& written_through(u8*& output, u64& stride) {
    output_stride_ = &stride;
    return written_through(output);
  }

  /// The kernel decides how many items it writes, and leaves their number in `written`.
  Operand& filled_to(const u64& written) {
    written_ = &written;
    return *this;
  }

  [[nodiscard]] bool is_null() const { return *data_ == nullptr; }
  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] bool is_read() const { return access_ != Access::write; }
  [[nodiscard]] bool is_written() const { return access_ != Access::read; }
  [[nodiscard]] bool is_aligned() const {
    return reinterpret_cast<std::uintptr_t>(*data_) % item_bytes_ == 0;
  }

  [[nodiscard]] Area area() const {
    return {*data_ + first_ * item_bytes_, items_ * item_bytes_, rows_,
            stride_ == nullptr ? 0 : *stride_ * item_bytes_};
  }

  /// The bytes of each row that the kernel has written.
  [[nodiscard]] u64 written_width() const { return (written_ ? *written_ : items_) * item_bytes_; }

  /// Points the job at a copy in which the rows lie back to back.
  void redirect(u8* packed) const {
    *data_ = packed - first_ * item_bytes_;
    if (output_ != nullptr) *output_ = *data_;
    if (stride_ != nullptr) *stride_ = items_;
    if (output_stride_ != nullptr) *output_stride_ = items_;
  }

 private:
  std::string_view name_;
  Access access_;
  u8** data_;
  u64 items_;
  u32 item_bytes_;
  u64 first_ = 0;
  u64 rows_ = 1;
  u64* stride_ = nullptr;
  u8** output_ = nullptr;
  u64* output_stride_ = nullptr;
  const u64* written_ = nullptr;
};

}  // namespace lexrow::jobs
