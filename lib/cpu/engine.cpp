#include "cpu/engine.hpp"

#include "base/host_memory.hpp"
#include "cpu/instruction_set.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu {
namespace {

class Engine final : public jobs::Engine {
 public:
  Engine(const ContextOptions& options, base::ThreadPool& pool)
      : scratch_(base::make_host_allocator(), options.memory_limit),
        workspace_{pool, scratch_, choose_instruction_set(options.instruction_set)} {}

  void run(jobs::Job& job) override { job.run(workspace_); }

  base::Scratch& scratch() override { return scratch_; }

 private:
  base::Scratch scratch_;
  HostWorkspace workspace_;
};

}  // namespace

std::unique_ptr<jobs::Engine> make_engine(const ContextOptions& options, base::ThreadPool& pool) {
  return std::make_unique<Engine>(options, pool);
}

}  // namespace lexrow::cpu
