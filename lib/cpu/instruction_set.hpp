#pragma once

#include <lexrow/context.hpp>

namespace lexrow::cpu {

/// `avx2` stands for x86-64-v3 and `avx512` for x86-64-v4.
InstructionSet best_instruction_set();

/// Resolves `automatic`, and throws if this processor lacks the set.
InstructionSet choose_instruction_set(InstructionSet wanted);

/// Whether the set has PEXT, and the processor does not emulate it, as AMD's did before Zen 3.
bool gathers_bits_quickly(InstructionSet set);

}  // namespace lexrow::cpu
