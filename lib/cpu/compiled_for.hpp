#pragma once

#include <lexrow/context.hpp>

namespace lexrow::cpu {

#ifdef __x86_64__
template <class Function>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] auto with_avx2(const Function& function) {
  return function();
}

template <class Function>
[[gnu::target("avx512f,avx512bw,avx512vl,bmi,bmi2,popcnt"), gnu::flatten]] auto with_avx512(
    const Function& function) {
  return function();
}
#endif

/// Calls a function of plain loops, of which the compiler makes a copy for each instruction set.
template <class Function>
auto compiled_for([[maybe_unused]] InstructionSet instruction_set, const Function& function) {
#ifdef __x86_64__
  if (instruction_set == InstructionSet::avx2) return with_avx2(function);
  if (instruction_set == InstructionSet::avx512) return with_avx512(function);
#endif
  return function();
}

}  // namespace lexrow::cpu
