// Stands in for the CUDA back end in a build without it.
#include <lexrow/error.hpp>

#include "cuda/engine.hpp"

namespace lexrow::cuda {
namespace {

[[noreturn]] void refuse() {
  throw Error(ErrorCode::unavailable, "this build of lexrow has no CUDA back end");
}

}  // namespace

std::vector<Gpu> list_gpus() { refuse(); }

int current_device() { refuse(); }

int device_of(const void* /*data*/) { refuse(); }

bool is_running() { return false; }

bool is_pinned(const void* /*data*/) { return false; }

std::unique_ptr<core::Engine> make_device_engine(int /*device*/,
                                                 const ContextOptions& /*options*/) {
  refuse();
}

std::unique_ptr<core::Engine> make_host_engine(const HostShare& /*share*/) { refuse(); }

}  // namespace lexrow::cuda
