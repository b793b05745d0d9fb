#include "cpu/instruction_set.hpp"

#include <lexrow/error.hpp>

namespace lexrow::cpu {

InstructionSet best_instruction_set() {
#ifdef __x86_64__
  const bool v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                  __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  const bool v4 = v3 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vl");
  if (v4) return InstructionSet::avx512;
  if (v3) return InstructionSet::avx2;
#endif
  return InstructionSet::portable;
}

InstructionSet choose_instruction_set(InstructionSet wanted) {
  const InstructionSet best = best_instruction_set();
  if (wanted > best) {
    throw Error(ErrorCode::unavailable, wanted == InstructionSet::avx2
                                            ? "this processor does not have AVX2"
                                            : "this processor does not have AVX-512");
  }
  return wanted == InstructionSet::automatic ? best : wanted;
}

bool gathers_bits_quickly([[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
  const bool emulated = __builtin_cpu_is("amdfam15h") || __builtin_cpu_is("amdfam17h");
  return set != InstructionSet::portable && !emulated;
#else
  return false;
#endif
}

}  // namespace lexrow::cpu
