#pragma once

#include "jobs/operation.hpp"

namespace lexrow::jobs {

/// Copies between the library's own host memory and an array where the caller's data lies. The host
/// memory is free to use when it returns.
struct TransferJob {
  static constexpr Split split = Split::none;

  Memory memory = Memory::device;
  u8* array = nullptr;
  u8* host = nullptr;
  u64 bytes = 0;
  bool to_host = false;

  Operands operands() { return {{"values", to_host ? Access::read : Access::write, array, bytes}}; }
  [[nodiscard]] static Cost cost(InstructionSet /*set*/) { return {}; }
  void run(const cpu::HostWorkspace& /*workspace*/) const {
    std::memcpy(to_host ? host : array, to_host ? array : host, bytes);
  }
  void run(const cuda::Workspace& workspace) const;
};

}  // namespace lexrow::jobs
