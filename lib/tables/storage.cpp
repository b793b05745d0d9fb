#include "tables/storage.hpp"

#include <utility>

#include "exec/context_state.hpp"
#include "exec/execute.hpp"
#include "jobs/transfer_job.hpp"

namespace lexrow::tables {

using detail::ContextState;

base::ThreadPool& Storage::pool() const { return ContextState::of(*context_).pool(); }

const u8* Storage::on_host(const void* array, u64 bytes) {
  if (memory_ == Memory::host || array == nullptr) return static_cast<const u8*>(array);
  if (bytes == 0) return nullptr;
  u8* const copy = downloads_.emplace_back(draft(bytes)).data();
  exec::execute(*context_, jobs::TransferJob{.array = static_cast<u8*>(const_cast<void*>(array)),
                                             .host = copy,
                                             .bytes = bytes,
                                             .to_host = true});
  last_downloaded_ = array;
  return copy;
}

base::Buffer<u8> Storage::draft(u64 bytes) const {
  return ContextState::of(*lender_).cpu().scratch().take<u8>(bytes);
}

const u8* Storage::keep(base::Buffer<u8> draft) {
  if (draft.size() == 0) return nullptr;
  if (memory_ == Memory::host) return kept_.emplace_back(std::move(draft)).data();
  u8* const copy = take_beside(last_downloaded_, draft.size());
  exec::execute(*context_,
                jobs::TransferJob{.array = copy, .host = draft.data(), .bytes = draft.size()});
  return copy;
}

u8* Storage::take_beside(const void* neighbour, u64 bytes) {
  ContextState& lender = ContextState::of(*lender_);
  jobs::Engine& engine =
      memory_ == Memory::host ? lender.cpu() : lender.choose_engine({Memory::device, neighbour});
  return kept_.emplace_back(engine.scratch().take<u8>(bytes)).data();
}

}  // namespace lexrow::tables
