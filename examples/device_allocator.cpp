// Serves lexrow's scratch from the GPU's default memory pool, which the rest of a program shares.
// With RMM or PyTorch, the two calls go to a memory resource or to the caching allocator instead.
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include <cuda_runtime_api.h>

#include <lexrow/lexrow.hpp>

namespace {

struct SharedPool final : lexrow::DeviceAllocator {
  void* allocate(std::size_t bytes, cudaStream_t stream) override {
    void* block = nullptr;
    return cudaMallocAsync(&block, bytes, stream) == cudaSuccess ? block : nullptr;
  }

  void deallocate(void* block, std::size_t /*bytes*/) noexcept override {
    cudaFreeAsync(block, cudaStreamPerThread);
  }
};

}  // namespace

int main() try {
  lexrow::Context context(
      {.backend = lexrow::Backend::cuda, .device_allocator = std::make_shared<SharedPool>()});
  std::vector<std::string> fruit{"peach", "apple", "mango", "lemon"};
  lexrow::sort_strings(context, fruit);
  for (const std::string& name : fruit) std::cout << name << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
