// The rates were measured on 16 virtual cores of a Xeon with AVX-512, beside a Hopper GPU on
// PCIe 5. Near a crossover both back ends take about as long, so a rough estimate loses little.
#include "api/cost_model.hpp"

#include <algorithm>
#include <cmath>

#include "core/footprint.hpp"
#include "core/row_blocks.hpp"
#include "cpu/instruction_set.hpp"
#include "cuda/engine.hpp"
#include "cuda/tuning.hpp"

namespace lexrow::api {
namespace {

constexpr double nanosecond = 1e-9;
constexpr double microsecond = 1e-6;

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
  const double lanes = std::max(threads, cuda::tuning::least_lanes);
  return 50 * microsecond + std::min(0.11 * nanosecond * transfer.bytes, 450 * microsecond) +
         transfer.bytes / std::min(6e9 * lanes, 38e9);
}

double gain(double cpu, double gpu_sort, const Transfer& transfer, unsigned threads) {
  const double if_pinned = cpu - gpu_sort - pinned_seconds(transfer);
  // Only a running CUDA can have pinned it.
  if (if_pinned <= 0 || (cuda::is_running() && cuda::is_pinned(transfer.data))) return if_pinned;
  return cpu - gpu_sort - pageable_seconds(transfer, threads);
}

bool has_choice(Memory memory, const ContextOptions& options) {
  return memory == Memory::host && options.backend == Backend::automatic;
}

double row_seconds_per_byte(double columns, const ContextOptions& options) {
  const InstructionSet set = cpu::choose_instruction_set(options.instruction_set);
  const double slowness = set == InstructionSet::avx512 ? 1 : set == InstructionSet::avx2 ? 1.3 : 4;
  const double levels = std::log2(columns + 1);
  return (0.105 + 0.0045 * levels * levels * slowness) * nanosecond;
}

}  // namespace

Work describe(const KmerOptions& job, unsigned threads) {
  // Parsing and writing cost the same on both back ends, and hide the GPU's work.
  const double limbs = static_cast<double>(job.expected_bases) * kmer_limbs(job.k);
  return {.gpu_gain_seconds = cpu_seconds(15 * nanosecond * limbs, 0, threads) - 0.02,
          .gpu_bytes = 256 << 20};
}

Work describe(const core::WordJob& job, const ContextOptions& options, unsigned threads) {
  const core::Table& table = job.table;
  Work work{job.memory, table.offsets ? table.offsets.data : table.bytes};
  // Cutting a table by key range costs the host about as much as sorting it. So a GPU pays only
  // when it takes the table whole.
  if (!has_choice(job.memory, options) || options.devices.size() > 1) return work;
  work.gpu_bytes = core::word_footprint(job) + core::fixed_footprint;

  const double count = table.count;
  const double bytes = core::table_bytes(table);
  const double sorting = (2 * std::log2(count) * count + 0.13 * bytes) * nanosecond;
  const double moved = bytes + count * (table.offsets.width + core::output_bytes_per_word(job));
  work.gpu_gain_seconds =
      gain(cpu_seconds(sorting, 400 * microsecond, threads),
           45 * microsecond + 0.06 * nanosecond * count, {table.bytes, moved, 1}, threads);
  return work;
}

Work describe(const core::RowJob& job, const ContextOptions& options, unsigned threads) {
  Work work{job.memory, job.offsets ? job.offsets.data : job.input};
  if (!has_choice(job.memory, options)) return work;
  const u64 columns = core::value_count(job) / job.rows;
  work.gpu_bytes = core::row_footprint(job, columns) + cuda::tuning::block_bytes;

  const double values = core::value_count(job);
  const double size = core::size_of(job.type);
  const double sorting =
      values * (size + (job.order ? 3.5 : 0)) * row_seconds_per_byte(columns, options);
  const double in = values * size;
  const double out = (job.offsets ? values : 1.0 * job.rows * job.kept) *
                     ((job.output ? size : 0) + job.order.width);
  const double gpus = std::clamp<u64>(options.devices.size(), 1, job.rows);
  const double overlap = job.rows > 1 ? gpus * (in + out) / std::max({in, out, 1.0}) : 1;
  const double sharing = (job.rows < threads ? 400 : 50) * microsecond;
  const double merging = columns > 4096 ? 100 * microsecond + 0.04 * nanosecond * values : 0;
  work.gpu_gain_seconds = gain(cpu_seconds(sorting, sharing, threads), merging,
                               {job.input, in + out, overlap}, threads);
  return work;
}

}  // namespace lexrow::api
