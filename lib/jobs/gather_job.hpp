#pragma once

#include <string>

#include "base/failure.hpp"
#include "base/scratch.hpp"
#include "jobs/table.hpp"

namespace lexrow::jobs {

/// Copies the words at checked positions back to back. Strings keep their terminators.
struct GatherJob {
  static constexpr Split split = Split::none;

  Table table{};
  Memory memory = Memory::host;
  Indices positions{};
  u64 count = 0;

  u8* gathered = nullptr;
  u64 capacity = 0;
  Indices gathered_offsets{};  ///< For strings: `count + 1` of them.
  u64* size = nullptr;         ///< Gets the bytes written.

  /// Strings have a size only once their offsets are summed, which the kernels check by this.
  void set_size(u64 bytes) const {
    if (bytes > capacity) {
      reject("the strings need " + std::to_string(bytes) + " bytes, but `gathered` and its " +
             "offsets have room for " + std::to_string(capacity));
    }
    if (size != nullptr) *size = bytes;
  }

  Operands operands() {
    return {table.bytes_operand(),
            table.offsets_operand(),
            {"positions", Access::read, positions, count},
            Operand("gathered", Access::write, gathered, capacity).filled_to(*size),
            {"gathered_offsets", Access::write, gathered_offsets, count + 1}};
  }

  /// A GPU never pays for host data: the link is slower than the gather.
  [[nodiscard]] Cost cost(InstructionSet /*set*/) const {
    return {.gpu_scratch_bytes = table.fixed_width() ? 0 : (count + 1) * sizeof(u64)};
  }

  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

/// Some words of a table, copied into a table of their own in either back end's scratch.
class Gathered {
 public:
  /// `size` is their bytes, terminators included.
  template <class Workspace>
  Gathered(const Table& source, Indices positions, u64 count, u64 size, const Workspace& workspace)
      : bytes_(workspace.scratch.template take<u8>(size + 1)),  // Never null.
        offsets_(workspace.scratch.template take<u64>(source.fixed_width() ? 0 : count + 1)),
        table_{.layout = source.fixed_width() ? Table::Layout::strided : Table::Layout::strings,
               .bytes = bytes_.data(),
               .count = count,
               .width = source.width,
               .stride = source.width,
               .range = {0, size, source.range.largest_gap},
               .terminator_size = source.terminator_size} {
    if (!source.fixed_width()) table_.offsets = indices_at(offsets_.data());
    GatherJob{.table = source,
              .positions = positions,
              .count = count,
              .gathered = bytes_.data(),
              .capacity = size,
              .gathered_offsets = table_.offsets}
        .run(workspace);
  }

  [[nodiscard]] const Table& table() const { return table_; }

 private:
  base::Buffer<u8> bytes_;
  base::Buffer<u64> offsets_;
  Table table_;
};

}  // namespace lexrow::jobs
