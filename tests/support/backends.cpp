#include "support/backends.hpp"

#include <cstdlib>

#include <lexrow/system.hpp>

#include "cpu/instruction_set.hpp"
#include "exec/context_state.hpp"

namespace lexrow::test {

std::ostream& operator<<(std::ostream& out, const Setup& setup) { return out << setup.name; }

std::vector<Setup> setups() {
  std::vector<Setup> all;
  const auto add_cpu = [&](const char* name, InstructionSet set, unsigned threads) {
    all.push_back({name, {.backend = Backend::cpu, .threads = threads, .instruction_set = set}});
  };
  add_cpu("cpu_portable", InstructionSet::portable, 1);
  add_cpu("cpu_avx2", InstructionSet::avx2, 1);
  add_cpu("cpu_avx512", InstructionSet::avx512, 1);
  add_cpu("cpu_threads", InstructionSet::automatic, 3);
  all.push_back({"cuda_host", {.backend = Backend::cuda}, Memory::host});
  all.push_back(
      {"cuda_parts", {.backend = Backend::cuda, .devices = {0, 0, 0}, .memory_limit = 8 << 20}});
  all.push_back({"cuda_device", {.backend = Backend::cuda}, Memory::device});
  return all;
}

void require_gpu() {
  static const std::string problem = describe_system().cuda_problem;
  if (problem.empty()) return;
  if (std::getenv("LEXROW_REQUIRE_GPU") != nullptr) FAIL() << problem;
  GTEST_SKIP() << problem;
}

void BackendTest::SetUp() {
  if (GetParam().options.instruction_set > cpu::best_instruction_set()) {
    GTEST_SKIP() << "this processor lacks the instruction set";
  }
  if (on_gpu()) require_gpu();
  if (!IsSkipped() && !HasFatalFailure()) context_ = Context(GetParam().options);
}

unsigned BackendTest::rounds() { return detail::ContextState::of(context_).rounds(); }

}  // namespace lexrow::test
