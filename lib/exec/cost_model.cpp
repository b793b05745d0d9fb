// The rates were measured on 16 virtual cores of a Xeon with AVX-512, beside a Hopper GPU on
// PCIe 5.
#include "exec/cost_model.hpp"

#include <algorithm>
#include <cmath>

#include "cpu/instruction_set.hpp"
#include "cuda/engine.hpp"
#include "cuda/tuning.hpp"
#include "jobs/footprint.hpp"

namespace lexrow::exec {
namespace {

using jobs::microsecond;
using jobs::nanosecond;

/// `sharing` is the fixed cost of spreading the work over threads.
double cpu_seconds(double on_one_thread, double sharing, unsigned threads) {
  const double speedup = std::pow(threads, 0.87);  // They share caches, memory and often cores.
  return std::min(on_one_thread, sharing + on_one_thread / speedup);
}

struct Transfer {
  const void* data;
  double bytes;    ///< In both directions together.
  double overlap;  ///< How many streams of bytes cross at once: directions, times GPUs.
};

/// The transfers' part of a call. Each term is a latency, the filling of the pipeline, or a rate.
double pinned_seconds(const Transfer& transfer) {
  return 50 * microsecond + std::min(0.025 * nanosecond * transfer.bytes, 150 * microsecond) +
         transfer.bytes / transfer.overlap / 43e9;
}

double pageable_seconds(const Transfer& transfer, unsigned threads) {
  const double channels = std::max(threads, cuda::tuning::least_channels);
  return 50 * microsecond + std::min(0.11 * nanosecond * transfer.bytes, 450 * microsecond) +
         transfer.bytes / std::min(6e9 * channels, 38e9);
}

double gain(double cpu, double gpu_sort, const Transfer& transfer, unsigned threads) {
  const double if_pinned = cpu - gpu_sort - pinned_seconds(transfer);
  // Only a running CUDA can have pinned it.
  if (if_pinned <= 0 || (cuda::is_running() && cuda::is_pinned(transfer.data))) return if_pinned;
  return cpu - gpu_sort - pageable_seconds(transfer, threads);
}

Transfer transfer_of(jobs::Job& job, u64 gpus) {
  const jobs::Operands& operands = job.operands();
  double in = 0;
  double out = 0;
  for (const jobs::Operand& operand : operands) {
    if (operand.is_read()) in += operand.area().bytes();
    if (operand.is_written()) out += operand.area().bytes();
  }
  // Blocks of rows stream through, so both directions and all GPUs are busy at once.
  const double streams = std::min(gpus, job.rows()) * (in + out) / std::max({in, out, 1.0});
  return {operands.front().area().data, in + out, job.rows() > 1 ? streams : 1};
}

}  // namespace

Work describe(const KmerOptions& job, unsigned threads) {
  // Parsing and writing cost the same on both back ends, and hide the GPU's work.
  const double limbs = static_cast<double>(job.expected_bases) * kmer_limbs(job.k);
  return {.gpu_gain_seconds = cpu_seconds(15 * nanosecond * limbs, 0, threads) - 0.02,
          .gpu_bytes = 256 << 20};
}

Work describe(jobs::Job& job, const ContextOptions& options, unsigned threads) {
  if (job.memory() == Memory::device) {
    // The end of an empty array need not be device memory.
    const jobs::Operands& operands = job.operands();
    const auto bytes = [](const jobs::Operand& operand) { return operand.area().bytes(); };
    return {Memory::device, std::ranges::max(operands, {}, bytes).area().data};
  }
  const u64 gpus = std::max<u64>(options.devices.size(), 1);
  // Cutting by key range costs the host about as much as sorting, so a GPU pays only when it takes
  // such a job whole.
  const bool would_be_cut = job.split() == jobs::Split::by_key_range && gpus > 1;
  if (options.backend != Backend::automatic || would_be_cut) return {};

  const jobs::Cost cost = job.cost(cpu::choose_instruction_set(options.instruction_set));
  const bool streams = job.split() == jobs::Split::by_rows;
  const double sharing = (streams && job.rows() >= threads ? 50 : 400) * microsecond;
  return {.gpu_gain_seconds = gain(cpu_seconds(cost.cpu_seconds, sharing, threads),
                                   cost.gpu_seconds, transfer_of(job, gpus), threads),
          .gpu_bytes = jobs::footprint(job) / job.rows() +
                       (streams ? cuda::tuning::block_bytes : jobs::fixed_footprint)};
}

}  // namespace lexrow::exec
