// The rates were measured on 16 cores of a Sapphire Rapids Xeon beside a Hopper GPU on PCIe 5. Near
// a crossover both back ends take about as long, so a rough estimate loses little.
#include "api/cost_model.hpp"

#include <algorithm>
#include <cmath>

#include "core/footprint.hpp"
#include "core/row_blocks.hpp"
#include "cpu/instruction_set.hpp"
#include "cuda/engine.hpp"

namespace lexrow::api {
namespace {

// Bytes a second in one direction of the link.
constexpr double pinned_rate = 45e9;
constexpr double pageable_rate = 25e9;
constexpr double copying_thread_rate = 5e9;

/// The least that a call on a running GPU takes.
constexpr double gpu_call_seconds = 60e-6;
/// Work that is shorter than this for each thread gains nothing from more of them.
constexpr double shortest_share_seconds = 200e-6;

/// `thread_seconds` is the CPU's time on one thread, `bytes_in` and `bytes_out` what would cross
/// the link, and `sort_seconds` the GPU's time that the transfers do not hide.
struct Estimate {
  double thread_seconds;
  double bytes_in;
  double bytes_out;
  double sort_seconds;
  bool both_ways_at_once;
};

double gpu_gain(const Estimate& job, const void* data, const ContextOptions& options,
                unsigned threads) {
  const double cpu =
      std::max(job.thread_seconds / threads, std::min(job.thread_seconds, shortest_share_seconds));
  const double copied = job.bytes_in + job.bytes_out;
  const double crossing = job.both_ways_at_once ? std::max(job.bytes_in, job.bytes_out) : copied;
  const double fixed = gpu_call_seconds + job.sort_seconds;
  const double links = job.both_ways_at_once ? std::max<double>(options.devices.size(), 1) : 1;
  const double from_pinned = fixed + crossing / (pinned_rate * links);
  const double from_pageable =
      fixed + std::max(crossing / pageable_rate, copied / (copying_thread_rate * threads));
  // Only a running CUDA can have pinned it.
  const bool pinned = cpu > from_pinned && cuda::is_running() && cuda::is_pinned(data);
  return cpu - (pinned ? from_pinned : from_pageable);
}

bool has_choice(Memory memory, const ContextOptions& options) {
  return memory == Memory::host && options.backend == Backend::automatic;
}

double row_seconds_per_byte(double columns, const ContextOptions& options) {
  const InstructionSet set = cpu::choose_instruction_set(options.instruction_set);
  const double slowness = set == InstructionSet::avx512 ? 1 : set == InstructionSet::avx2 ? 1.3 : 4;
  const double levels = std::log2(columns + 1);
  return 0.1e-9 + 0.003e-9 * levels * levels * slowness;
}

}  // namespace

Work describe(const core::WordJob& job, const ContextOptions& options, unsigned threads) {
  const core::Table& table = job.table;
  Work work{job.memory, table.offsets ? table.offsets.data : table.bytes};
  if (!has_choice(job.memory, options)) return work;

  const double count = table.count;
  const double bytes = core::table_bytes(table);
  const Estimate estimate{.thread_seconds = count * 1.2e-9 * std::log2(count),
                          .bytes_in = bytes + count * table.offsets.width,
                          .bytes_out = count * core::output_bytes_per_word(job),
                          .sort_seconds = 100e-6 + count * 0.1e-9,
                          .both_ways_at_once = false};
  work.gpu_gain_seconds = gpu_gain(estimate, table.bytes, options, threads);
  // Cutting a table by key range costs the host about as much as sorting it.
  if (options.devices.size() > 1) work.gpu_gain_seconds = 0;
  work.gpu_bytes = core::word_footprint(job) + core::fixed_footprint;
  return work;
}

Work describe(const core::RowJob& job, const ContextOptions& options, unsigned threads) {
  Work work{job.memory, job.offsets ? job.offsets.data : job.input};
  if (!has_choice(job.memory, options)) return work;

  const double values = core::value_count(job);
  const double size = core::size_of(job.type);
  const double written = job.offsets ? values : 1.0 * job.rows * job.kept;
  const u64 columns = core::value_count(job) / job.rows;
  const Estimate estimate{.thread_seconds = values * (size + (job.order ? 4 : 0)) *
                                            row_seconds_per_byte(columns, options),
                          .bytes_in = values * size,
                          .bytes_out = written * ((job.output ? size : 0) + job.order.width),
                          .sort_seconds = 0,
                          .both_ways_at_once = job.rows > 1};
  work.gpu_gain_seconds = gpu_gain(estimate, job.input, options, threads);
  constexpr u64 room_to_stream = 4 << 20;
  work.gpu_bytes =
      std::max(core::row_footprint(job, columns) + core::fixed_footprint, room_to_stream);
  return work;
}

}  // namespace lexrow::api
