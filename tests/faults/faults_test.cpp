// Fails each allocation, read and write of a call in turn. The call must give the right answer or
// an `Error`, and then succeed on the same context and arrays.
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <lexrow/lexrow.hpp>

#include "faults/calls.hpp"
#include "faults/injection.hpp"
#include "support/backends.hpp"

#ifdef LEXROW_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

namespace lexrow::test {
namespace {

namespace fs = std::filesystem;

constexpr u64 small = 2'000;
/// Enough to be shared among threads, and cut into pieces for two GPUs.
constexpr u64 shared = 27'000;
/// Past the GPU's path for small tables.
constexpr u64 large = 140'000;

/// A cold call has its context made under the fault too. Doing that for a GPU takes milliseconds,
/// so most calls there reuse a context whose scratch memory has been released.
enum class Start { cold, warm };

bool may_report(Fault fault, ErrorCode code) {
  switch (fault) {
    case Fault::host_allocation:
      return code == ErrorCode::out_of_memory;
    case Fault::device_allocation:  // While results are on their way back, it is a device failure.
      return code == ErrorCode::out_of_memory || code == ErrorCode::device_failure;
    case Fault::file_access:
      return code == ErrorCode::io_failure;
    default:
      return false;
  }
}

class Faults : public testing::Test {
 protected:
  void SetUp() override {
    std::string path = fs::canonical(testing::TempDir()) / "lexrow-faults-XXXXXX";
    ASSERT_NE(mkdtemp(path.data()), nullptr);
    directory_ = path;
  }

  void TearDown() override { fs::remove_all(directory_); }

  /// Fails each request of a kind in turn, and returns how many the call makes.
  u64 sweep(Call& call, ContextOptions options, Fault fault, Duration duration, Start start) {
    options.temporary_directory = directory_;
    std::optional<Context> context(options);
    call.run(*context);
    for (u64 first = 0;; ++first) {
      SCOPED_TRACE(testing::Message() << "fault " << int(fault) << ", duration " << int(duration)
                                      << ", request " << first);
      start == Start::cold ? context.reset() : context->release_scratch();
      call.restore();
      try {
        const Injection injection(fault, first, duration);
        call.run(context ? *context : context.emplace(options));
      } catch (const Error& error) {
        EXPECT_TRUE(Injection::struck() && may_report(fault, error.code())) << error.what();
        expect_nothing_left(options);
        if (error.code() == ErrorCode::device_failure) call.restore();
        call.run(context ? *context : context.emplace(options));
      }
      EXPECT_TRUE(call.is_right());
      expect_nothing_left(options);
      if (!Injection::struck() || HasFailure()) return first;
    }
  }

  void on_cpu(Call call, const ContextOptions& options) {
    for (const Duration duration : {Duration::once, Duration::lasting}) {
      EXPECT_GT(sweep(call, options, Fault::host_allocation, duration, Start::cold), 0);
    }
  }

  /// Scratch memory is asked for twice, so only a lasting fault keeps it from a call.
  void on_gpu(Call call, const ContextOptions& options, Start start) {
    sweep(call, options, Fault::host_allocation, Duration::once, start);
    EXPECT_GT(sweep(call, options, Fault::device_allocation, Duration::lasting, start), 0);
  }

 private:
  void expect_nothing_left([[maybe_unused]] const ContextOptions& options) const {
    EXPECT_TRUE(fs::is_empty(directory_));
    // A temporary file that has lost its name takes up the disk until it is closed.
    for (const fs::path& descriptor : fs::directory_iterator("/proc/self/fd")) {
      std::error_code closed;
      EXPECT_NE(fs::read_symlink(descriptor, closed).parent_path(), directory_);
    }
#ifdef LEXROW_WITH_CUDA
    if (options.backend == Backend::cuda) {
      EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    }
#endif
  }

  fs::path directory_;
};

class SortFaults : public Faults, public testing::WithParamInterface<NamedCall> {};

TEST_P(SortFaults, OnOneThread) {
  on_cpu(GetParam().make(Memory::host, small), {.backend = Backend::cpu, .threads = 1});
}

TEST_P(SortFaults, OnThreads) {
  on_cpu(GetParam().make(Memory::host, shared), {.backend = Backend::cpu, .threads = 3});
}

class GpuSortFaults : public SortFaults {
 protected:
  void SetUp() override {
    SortFaults::SetUp();
    require_gpu();
  }

  /// Setting up an engine is the same for every call, so only the quickest try it.
  static Start start() {
    return is("sort_short_rows") || is("argsort_top_of_rows") ? Start::cold : Start::warm;
  }
  static bool is(std::string_view name) { return GetParam().name == name; }
};

TEST_P(GpuSortFaults, InDeviceMemory) {
  const u64 size = is("argsort_words") ? large : shared;
  on_gpu(GetParam().make(Memory::device, size), {.backend = Backend::cuda}, start());
}

TEST_P(GpuSortFaults, InHostMemory) {
  on_gpu(GetParam().make(Memory::host, small), {.backend = Backend::cuda, .threads = 1}, start());
}

/// Only the cutting differs from the test above, and it has three kinds.
class FleetFaults : public GpuSortFaults {};

TEST_P(FleetFaults, InPieces) {
  on_gpu(GetParam().make(Memory::host, shared),
         {.backend = Backend::cuda, .devices = {0, 0}, .threads = 2, .memory_limit = 2 << 20},
         Start::warm);
}

std::vector<NamedCall> cut_sorts() {
  std::vector<NamedCall> calls = sorts();
  std::erase_if(calls, [](const NamedCall& call) {
    const std::string_view name = call.name;
    return name != "sort_words_in_place" && name != "sort_long_row" &&
           name != "sort_ragged_segments";
  });
  return calls;
}

const testing::PrintToStringParamName by_name;
INSTANTIATE_TEST_SUITE_P(All, SortFaults, testing::ValuesIn(sorts()), by_name);
INSTANTIATE_TEST_SUITE_P(All, GpuSortFaults, testing::ValuesIn(sorts()), by_name);
INSTANTIATE_TEST_SUITE_P(All, FleetFaults, testing::ValuesIn(cut_sorts()), by_name);

TEST_F(Faults, KmersInMemory) {
  on_cpu(count_kmers(small), {.backend = Backend::cpu, .threads = 1});
  on_cpu(count_kmers(shared), {.backend = Backend::cpu, .threads = 3});
}

TEST_F(Faults, KmersThatSpill) {
  const ContextOptions options{.backend = Backend::cpu, .threads = 1, .memory_limit = 128 << 10};
  Call call = count_kmers(3 * small);
  for (const Fault fault :
       {Fault::host_allocation, Fault::file_access, Fault::interruption, Fault::short_transfer}) {
    EXPECT_GT(sweep(call, options, fault, Duration::once, Start::warm), 0);
  }
}

TEST_F(Faults, KmersOnAGpu) {
  require_gpu();
  if (IsSkipped() || HasFailure()) return;
  const ContextOptions options{.backend = Backend::cuda, .threads = 1, .memory_limit = 4 << 20};
  on_gpu(count_kmers(small), options, Start::warm);
  Call spilling = count_kmers(3 * shared);
  EXPECT_GT(sweep(spilling, options, Fault::device_allocation, Duration::lasting, Start::warm), 0);
  EXPECT_GT(sweep(spilling, options, Fault::file_access, Duration::once, Start::warm), 0);
}

TEST_F(Faults, DescribingTheSystem) {
  Call call(Memory::host);
  call.run = [threads = call.result(describe_system().threads)](Context& /*context*/) {
    *threads = describe_system().threads;
  };
  on_cpu(std::move(call), {.backend = Backend::cpu});
}

}  // namespace
}  // namespace lexrow::test
