// From host memory to host memory, by the wall clock: each back end, and `automatic`'s choice.
#include <algorithm>
#include <chrono>
#include <cstring>
#include <stdexcept>
#include <vector>

#include <lexrow/lexrow.hpp>

#include "base/host_memory.hpp"
#include "base/thread_pool.hpp"
#include "bench/gpu/harness.hpp"
#include "bench/word_workloads.hpp"
#include "cuda/engine.hpp"
#include "cuda/resources.hpp"

namespace lexrow::bench {
namespace {

base::ThreadPool& pool() {
  static base::ThreadPool threads(0);
  return threads;
}

Buffer<u8> pageable(u64 bytes) {
  static base::Scratch scratch(base::make_host_allocator(), 0);
  return scratch.take<u8>(bytes);
}

double once(const Step& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

double wall_median(const Step& run, const Step& restore = [] {}) {
  std::vector<double> times;
  for (double total = 0; times.size() < 6 || (total < 20 && times.size() < 200);
       total += times.back()) {
    restore();
    times.push_back(once(run));
  }
  std::sort(times.begin() + 1, times.end());
  return times[1 + (times.size() - 1) / 2];
}

/// A sort of independent items, each `input_size` bytes in and `output_size` out.
struct Job {
  u64 input_size;
  u64 output_size;
  std::function<void(u64 item, u64 count, u8* bytes)> write;
  std::function<void(Context&, const u8* input, u8* output, u64 count)> sort;
  std::function<bool(const u8* input, const u8* output, u64 item, u64 count)> is_right;

  void fill(u8* input, u64 count) const {
    pool().for_ranges(count, 1024, [&](u64 begin, u64 end, unsigned) {
      for (u64 i = begin; i < end; ++i) write(i, count, input + i * input_size);
    });
  }

  void check(const u8* input, const u8* output, u64 count) const {
    pool().for_ranges(count, 1024, [&](u64 begin, u64 end, unsigned) {
      for (u64 i = begin; i < end; ++i) {
        if (!is_right(input, output, i, count)) throw std::runtime_error("a wrong result");
      }
    });
  }
};

float random_float(u64 position) { return static_cast<float>(mix(position, 0) >> 40) * 0x1p-24F; }

Job row_sort(u64 columns) {
  return {columns * sizeof(float), columns * sizeof(float),
          [=](u64 row, u64, u8* bytes) {
            auto* values = reinterpret_cast<float*>(bytes);
            for (u64 i = 0; i < columns; ++i) values[i] = random_float(row * columns + i);
          },
          [=](Context& context, const u8* input, u8* output, u64 rows) {
            sort_rows(context, {{input, Type::float32}, rows, columns},
                      {{output, Type::float32}, rows, columns});
          },
          [=](const u8*, const u8* output, u64 row, u64) {
            const float* values = reinterpret_cast<const float*>(output) + row * columns;
            double surplus = 0;  // Exact, for these values.
            for (u64 i = 0; i < columns; ++i)
              surplus += double{values[i]} - random_float(row * columns + i);
            return surplus == 0 && std::is_sorted(values, values + columns);
          }};
}

Job row_argsort(u64 columns) {
  Job job = row_sort(columns);
  job.sort = [=](Context& context, const u8* input, u8* output, u64 rows) {
    argsort_rows(context, {{input, Type::float32}, rows, columns}, {output, Type::uint32});
  };
  job.is_right = [=](const u8* input, const u8* output, u64 row, u64) {
    const float* values = reinterpret_cast<const float*>(input) + row * columns;
    const u32* order = reinterpret_cast<const u32*>(output) + row * columns;
    return std::adjacent_find(order, order + columns, [&](u32 a, u32 b) {
             return std::max(a, b) >= columns || std::pair(values[a], a) >= std::pair(values[b], b);
           }) == order + columns;
  };
  return job;
}

Job word_argsort(const WordWorkload& workload) {
  const u64 width = workload.width;
  return {width, sizeof(u32),
          [=](u64 i, u64 count, u8* bytes) { workload.resized(count).write(i, bytes); },
          [=](Context& context, const u8* input, u8* output, u64 count) {
            argsort(context, Words{input, count, width}, {output, Type::uint32});
          },
          [=](const u8* input, const u8* output, u64 i, u64 count) {
            const u32* order = reinterpret_cast<const u32*>(output) + i;
            if (i == 0 || order[0] >= count || order[-1] >= count) return order[0] < count;
            const int sign =
                std::memcmp(input + order[-1] * width, input + order[0] * width, width);
            return sign < 0 || (sign == 0 && order[-1] < order[0]);
          }};
}

/// Both directions at once, between pinned memory and the device.
double two_way_milliseconds(const u8* input, u64 input_bytes, u8* output, u64 output_bytes) {
  const auto target = device().take<u8>(input_bytes);
  const auto source = device().take<u8>(output_bytes);
  const cuda::Stream up = cuda::make_stream();
  const cuda::Stream down = cuda::make_stream();
  return wall_median([&] {
    cuda::check(cudaMemcpyAsync(target.data(), input, input_bytes, cudaMemcpyDefault, up.get()));
    cuda::check(
        cudaMemcpyAsync(output, source.data(), output_bytes, cudaMemcpyDefault, down.get()));
    cuda::check(cudaDeviceSynchronize());
  });
}

enum class Situation { cold, warm, pinned };

void measure(const Job& job, u64 bytes, Situation situation, unsigned threads, Results& results) {
  const u64 count = divide_up(bytes, job.input_size);
  const u64 output_bytes = count * job.output_size;
  const u64 input_bytes = count * job.input_size;
  const bool pin = situation == Situation::pinned;
  const cuda::Pinned pinned = pin ? cuda::make_pinned(input_bytes + output_bytes) : nullptr;
  const Buffer<u8> unpinned = pageable(pin ? 0 : input_bytes + output_bytes);
  u8* input = pin ? pinned.get() : unpinned.data();
  u8* output = input + input_bytes;
  job.fill(input, count);

  const auto time = [&](Backend backend) {
    pool().for_ranges(output_bytes, 1 << 20, [&](u64 begin, u64 end, unsigned) {
      std::memset(output + begin, 0, end - begin);
    });
    Context context;
    const Step create = [&] { context = Context({.backend = backend, .threads = threads}); };
    const Step sort = [&] { job.sort(context, input, output, count); };
    const double start = once(create);
    const double milliseconds =
        situation == Situation::cold ? start + once(sort) : wall_median(sort);
    job.check(input, output, count);
    return std::pair(milliseconds, context.last_call().backend == Backend::cuda);
  };

  const bool cold = situation == Situation::cold;
  if (cold && cuda::is_running()) throw std::runtime_error("run each cold case in its own process");
  if (!cold) cuda::check(cudaFree(nullptr));
  const double cpu = time(Backend::cpu).first;
  const auto [automatic, chose_gpu] = time(Backend::automatic);
  const double gpu = cold && chose_gpu ? automatic : time(Backend::cuda).first;
  results.time(automatic);
  results.counter("cpu", cpu);
  results.counter("cuda", gpu);
  results.counter("chose_gpu", chose_gpu ? 1 : 0);
  if (pin)
    results.counter("two_way", two_way_milliseconds(input, input_bytes, output, output_bytes));
}

void measure_past_the_limit(Results& results) {
  constexpr u64 rows = 10'000'000;
  const Job job = row_sort(1024);
  const Buffer<u8> values = pageable(rows * job.input_size);
  Context context({.backend = Backend::cuda, .memory_limit = 8'000'000'000});
  results.time(wall_median([&] { job.sort(context, values.data(), values.data(), rows); },
                           [&] { job.fill(values.data(), rows); }));
  job.check(values.data(), values.data(), rows);
  results.counter("scratch", context.last_call().scratch_bytes);
}

}  // namespace

void add_host_benchmarks() {
  const std::pair<std::string, Job> jobs[] = {{"sort16", row_sort(16)},
                                              {"sort100", row_sort(100)},
                                              {"sort1024", row_sort(1024)},
                                              {"sort100000", row_sort(100'000)},
                                              {"argsort100", row_argsort(100)},
                                              {"argsort1024", row_argsort(1024)},
                                              {"letters", word_argsort(word_workloads[1])},
                                              {"words", word_argsort(word_workloads[3])},
                                              {"prefix", word_argsort(word_workloads[4])}};
  const std::tuple<std::string, Situation, unsigned> situations[] = {
      {"host_warm", Situation::warm, 0},
      {"host_pinned", Situation::pinned, 0},
      {"host_cold", Situation::cold, 0},
      {"host_warm_2_threads", Situation::warm, 2},
      {"host_cold_2_threads", Situation::cold, 2}};
  for (const auto& [group, situation, threads] : situations) {
    for (const auto& [name, job] : jobs) {
      for (const u64 kilobytes :
           {1, 10, 100, 1000, 10'000, 100'000, 400'000, 1'000'000, 10'000'000}) {
        add_benchmark(std::string(group).append("/").append(name).append("/") +
                          std::to_string(kilobytes) + "kB",
                      std::bind_front(measure, job, 1000 * kilobytes, situation, threads));
      }
    }
  }
  add_benchmark("host_41GB", measure_past_the_limit);
}

}  // namespace lexrow::bench
