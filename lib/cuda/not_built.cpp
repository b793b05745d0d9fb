// Stands in for the CUDA back end in a build without it.
#include <string>
#include <string_view>

#include <lexrow/error.hpp>

#include "cuda/engine.hpp"

#ifndef LEXROW_NO_CUDA_REASON
#define LEXROW_NO_CUDA_REASON ""
#endif

namespace lexrow::cuda {
namespace {

[[noreturn]] void refuse() {
  const std::string_view reason = LEXROW_NO_CUDA_REASON;
  std::string message = "this build of lexrow has no CUDA back end";
  if (!reason.empty()) message.append(": when it was built, ").append(reason);
  throw Error(ErrorCode::unavailable, message);
}

}  // namespace

std::vector<Gpu> list_gpus() { refuse(); }

int current_device() { refuse(); }

int device_of(const void* /*data*/) { refuse(); }

void wait_for(int /*device*/, CUstream_st* /*stream*/) { refuse(); }

bool is_running() { return false; }

bool is_pinned(const void* /*data*/) { return false; }

std::unique_ptr<jobs::Engine> make_device_engine(int /*device*/,
                                                 const ContextOptions& /*options*/) {
  refuse();
}

std::unique_ptr<jobs::Engine> make_host_engine(const HostShare& /*share*/) { refuse(); }

std::unique_ptr<kmers::KmerTableBuilder> start_kmer_table(jobs::Engine& /*host_engine*/,
                                                          const kmers::KmerJob& /*job*/) {
  refuse();
}

}  // namespace lexrow::cuda
