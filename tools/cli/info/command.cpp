#include <string>

#include <lexrow/io/files.hpp>
#include <lexrow/system.hpp>

#include "cli/commands.hpp"

namespace lexrow::cli {
namespace {

std::string name_of(InstructionSet set) {
  if (set == InstructionSet::avx512) return "avx512";
  return set == InstructionSet::avx2 ? "avx2" : "portable";
}

std::string verdict(const std::string& problem) {
  return problem.empty() ? "usable" : "not usable (" + problem + ')';
}

std::string describe(const System& system) {
  std::string text = "version: " + system.version + '\n';
  text += "threads: " + std::to_string(system.threads) + '\n';
  text += "memory: " + format_size(usable_memory()) + '\n';
  text += "instruction set: " + name_of(system.instruction_set) + '\n';
  const std::string rapidgzip = io::find_rapidgzip();
  text += "rapidgzip: " + (rapidgzip.empty() ? "not found" : rapidgzip) + '\n';
  text += "back end cpu: usable\n";
  text += "back end cuda: " + verdict(system.cuda_problem) + '\n';
  for (const Gpu& gpu : system.gpus) {
    text += "gpu " + std::to_string(gpu.device) + ": " + gpu.name + ", sm_" +
            std::to_string(gpu.compute_capability) + ", " + format_size(gpu.memory_bytes) + ", " +
            verdict(gpu.problem) + '\n';
  }
  return text;
}

}  // namespace

int run_info(Arguments arguments) {
  const CommandLine command_line(
      "info", "Lists the back ends, GPUs and instruction set, and says why a GPU is not usable.");
  const auto operands = command_line.parse(arguments);
  if (!operands) return 0;
  if (!operands->empty()) reject("info takes no arguments, but got " + quote(operands->front()));
  print(describe(describe_system()));
  return 0;
}

}  // namespace lexrow::cli
