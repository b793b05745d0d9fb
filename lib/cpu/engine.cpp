#include "cpu/engine.hpp"

#include "core/host_memory.hpp"
#include "cpu/instruction_set.hpp"
#include "cpu/kmers/accumulator.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu {
namespace {

class Engine final : public core::Engine {
 public:
  Engine(const ContextOptions& options, core::ThreadPool& pool)
      : scratch_(core::make_host_allocator(), options.memory_limit),
        workspace_{pool, scratch_, choose_instruction_set(options.instruction_set)} {}

  void run(core::Job& job) override { job.run(workspace_); }

  std::unique_ptr<core::KmerAccumulator> make_kmer_accumulator(const core::KmerJob& job) override {
    return cpu::make_kmer_accumulator(job, workspace_);
  }

  core::Scratch& scratch() override { return scratch_; }

 private:
  core::Scratch scratch_;
  Workspace workspace_;
};

}  // namespace

std::unique_ptr<core::Engine> make_engine(const ContextOptions& options, core::ThreadPool& pool) {
  return std::make_unique<Engine>(options, pool);
}

}  // namespace lexrow::cpu
