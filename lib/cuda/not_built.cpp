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

std::unique_ptr<core::Engine> make_engine(int /*device*/, const ContextOptions& /*options*/,
                                          core::ThreadPool& /*pool*/) {
  refuse();
}

}  // namespace lexrow::cuda
