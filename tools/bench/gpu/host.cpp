// From host memory to host memory, by the wall clock: each back end, and `automatic`'s choice.
#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

#include <lexrow/lexrow.hpp>

#include "base/host_memory.hpp"
#include "base/thread_pool.hpp"
#include "bench/gpu/device.hpp"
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
  results["lexrow"] = automatic;
  results["cpu"] = cpu;
  results["cuda"] = gpu;
  if (pin) results["two_way"] = two_way_milliseconds(input, input_bytes, output, output_bytes);
}

}  // namespace

void add_host_benchmarks() {
  const Job rows = row_sort(100);
  const Job words = word_argsort(word_workloads[1]);
  const std::tuple<std::string, Job, u64> inputs[] = {{"10 MB of rows", rows, 10},
                                                      {"400 MB of rows", rows, 400},
                                                      {"1 MB of words", words, 1},
                                                      {"100 MB of words", words, 100},
                                                      {"1 GB of words", words, 1000}};
  const std::tuple<std::string, Situation, unsigned> situations[] = {
      {"host/pageable/", Situation::warm, 0},
      {"host/pinned/", Situation::pinned, 0},
      {"host/two_threads/", Situation::warm, 2},
      {"first_call/", Situation::cold, 0}};
  for (const auto& [group, situation, threads] : situations) {
    for (const auto& [name, job, megabytes] : inputs) {
      add_benchmark(group + name,
                    std::bind_front(measure, job, 1'000'000 * megabytes, situation, threads));
    }
  }
}

}  // namespace lexrow::bench
