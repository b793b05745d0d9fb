#include <thread>

#include "cuda/gpu_test.hpp"

namespace lexrow::test {
namespace {

class Streams : public GpuTest {
 protected:
  /// Captures a warm `call`, which fails if it allocates or synchronises, and replays it on new
  /// values. It must write `kept` values of each sorted row, from `first` on.
  void check_capture(u64 rows, u64 columns, u64 first, u64 kept, const auto& call) {
    const cuda::Stream stream = cuda::make_stream();
    Context context({.backend = Backend::cuda, .stream = stream.get()});
    const GuardedBuffer<float> values(Memory::device, rows * columns);
    const GuardedBuffer<float> result(Memory::device, rows * kept);
    const Matrix from{values.data(), rows, columns, 0, Memory::device};
    const Matrix to{result.data(), rows, kept, 0, Memory::device};
    cuda::check(cudaDeviceSynchronize());
    call(context, from, to);

    cudaGraph_t captured = nullptr;
    cuda::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal));
    call(context, from, to);
    cuda::check(cudaStreamEndCapture(stream.get(), &captured));
    const std::unique_ptr<CUgraph_st, cuda::Freer<cudaGraphDestroy>> graph(captured);
    cudaGraphExec_t instantiated = nullptr;
    cuda::check(cudaGraphInstantiate(&instantiated, graph.get()));
    const std::unique_ptr<CUgraphExec_st, cuda::Freer<cudaGraphExecDestroy>> replay(instantiated);

    const cuda::Workspace ordered{stream.get(), device_memory, 0};
    for (int launch = 0; launch < 2; ++launch) {
      const auto input = random_values<float>(values.size(), 1'000'000);
      ordered.copy(values.data(), input.data(), input.size() * sizeof(float));
      cuda::check(cudaGraphLaunch(replay.get(), stream.get()));
      ordered.wait();
      const std::vector<float> sorted = with_sorted_rows(input, columns);
      std::vector<float> expected(rows * kept);
      for (u64 row = 0; row < rows; ++row)
        std::copy_n(&sorted[row * columns + first], kept, &expected[row * kept]);
      EXPECT_TRUE(result.read() == expected) << columns;
    }
  }
};

TEST_F(Streams, AGraphCapturesAWarmRowSortOrSelection) {
  for (const auto& shape : {std::pair<u64, u64>{9, 100}, {9, 2048}, {9, 300'000}, {1, 3'000'000}}) {
    const u64 rows = shape.first;
    const u64 columns = shape.second;
    for (const u64 top : {columns, u64{5}}) {
      check_capture(rows, columns, 0, top,
                    [=](Context& context, const Matrix& from, const Matrix& to) {
                      sort_rows(context, from, to, {.top = top});
                    });
    }
    check_capture(rows, columns, columns / 2, 1,
                  [=](Context& context, const Matrix& from, const Matrix& to) {
                    select_rows(context, from, std::vector<std::size_t>{columns / 2}, to);
                  });
  }
}

TEST_F(Streams, AWordSortFollowsEarlierWorkOnItsStream) {
  const cuda::Stream stream = cuda::make_stream();
  Context context({.stream = stream.get()});
  const GuardedBuffer<u8> bytes(Memory::device, std::vector<u8>{1, 2, 3});
  const GuardedBuffer<u32> order(Memory::device, 3);
  const Words words{bytes.data(), 3, 1, 0, Memory::device};
  cuda::check(cudaDeviceSynchronize());
  argsort(context, words, order.data());

  const auto delay = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
  cuda::check(cudaLaunchHostFunc(stream.get(), delay, nullptr));
  cuda::check(cudaMemsetAsync(bytes.data(), 9, 1, stream.get()));
  argsort(context, words, order.data());
  cuda::check(cudaStreamSynchronize(stream.get()));
  EXPECT_EQ(order.read(), (std::vector<u32>{1, 2, 0}));
}

TEST_F(Streams, SeparateContextsWorkFromSeparateThreads) {
  constexpr u64 columns = 20'000;
  const auto input = random_values<int>(100 * columns, 1 << 30);
  std::vector<std::vector<int>> results(4, input);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::vector<int>& values : results) {
      threads.emplace_back([&values] {
        Context context({.backend = Backend::cuda, .threads = 2});
        sort_rows(context, {values, 100, columns});
      });
    }
  }
  const auto expected = with_sorted_rows(input, columns);
  for (const std::vector<int>& values : results) EXPECT_TRUE(values == expected);
}

}  // namespace
}  // namespace lexrow::test
