// Runs one suite on every back end:
//
//   using Argsort = test::BackendTest;
//   INSTANTIATE_TEST_SUITE_P(All, Argsort, test::all_setups(), testing::PrintToStringParamName());
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <lexrow/array.hpp>
#include <lexrow/context.hpp>

namespace lexrow::test {

struct Setup {
  std::string name;
  ContextOptions options;
  Memory memory = Memory::host;
};

std::ostream& operator<<(std::ostream& out, const Setup& setup);

/// Each instruction set, one and several threads, the GPU on both memories, and
/// the GPU listed three times with little memory. The names of the GPU's begin with `cuda`.
std::vector<Setup> setups();
inline auto all_setups() { return testing::ValuesIn(setups()); }
/// The setups whose arrays lie in `memory`.
inline auto setups_in(Memory memory) {
  std::vector<Setup> all = setups();
  std::erase_if(all, [&](const Setup& setup) { return setup.memory != memory; });
  return testing::ValuesIn(all);
}

/// For `SetUp`: without a GPU, skips the test, or fails it if LEXROW_REQUIRE_GPU is set.
void require_gpu();

class BackendTest : public testing::TestWithParam<test::Setup> {
 protected:
  void SetUp() override;

  Context& context() { return context_; }
  /// The last word sort's passes over tied words.
  unsigned rounds();
  static Memory memory() { return GetParam().memory; }
  static bool on_gpu() { return GetParam().options.backend == Backend::cuda; }

 private:
  Context context_;
};

}  // namespace lexrow::test
