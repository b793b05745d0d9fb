#include "faults/faults.hpp"

#include <fstream>
#include <string_view>
#include <utility>
#include <vector>

#include <lexrow/lexrow.hpp>

#include "base/failure.hpp"
#include "base/machine.hpp"
#include "support/backends.hpp"

namespace lexrow::test {
namespace {

constexpr u64 small = 2'000;
/// Enough to be shared among threads, and cut into pieces for two GPUs.
constexpr u64 shared = 27'000;
/// Past the GPU's path for small tables.
constexpr u64 large = 140'000;

class SortFaults : public Faults, public testing::WithParamInterface<NamedCall> {};

TEST_P(SortFaults, OnOneThread) {
  on_cpu(GetParam().make(Memory::host, small), {.backend = Backend::cpu, .threads = 1});
}

TEST_P(SortFaults, OnThreads) {
  on_cpu(GetParam().make(Memory::host, shared), {.backend = Backend::cpu, .threads = 3});
}

class GpuSortFaults : public SortFaults {
 protected:
  void SetUp() override { require_gpu(); }

  /// Setting up an engine is the same for every call, so only the quickest try it. Once warm, they
  /// may need no device memory at all.
  static Start start() {
    const bool is_quick = is("sort_short_rows") || is("argsort_top_of_rows") ||
                          is("gather_words") || is("gather_strings") ||
                          is("argsort_top_of_long_row") || is("select_from_long_row") ||
                          is("argsort_top_of_segments") || is("check_order_of_table");
    return is_quick ? Start::cold : Start::warm;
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
  Call call = count_kmers(3 * small, 90'000);
  on_disk(call, {.backend = Backend::cpu, .threads = 1, .memory_limit = 128 << 10});
}

TEST_F(Faults, KmersThatAreCondensed) {
  on_cpu(count_kmers(10 * shared), {.backend = Backend::cpu, .threads = 1});
}

TEST_F(Faults, KmersOnAGpu) {
  require_gpu();
  if (IsSkipped() || HasFailure()) return;
  const ContextOptions options{.backend = Backend::cuda, .threads = 1, .memory_limit = 4 << 20};
  on_gpu(count_kmers(small), options, Start::warm);
  Call growing = count_kmers(3 * shared);
  EXPECT_GT(sweep(growing, options, Fault::device_allocation, Duration::lasting, Start::warm), 0);
  Call spilling = count_kmers(small, 6'000'000);
  EXPECT_GT(sweep(spilling, options, Fault::file_access, Duration::once, Start::warm), 0);
}

TEST_F(Faults, DescribingTheSystem) {
  Call call(Memory::host);
  call.run = [threads = call.result(describe_system().threads), cores = call.result(usable_cores()),
              memory = call.result(usable_memory())](Context& /*context*/) {
    *threads = describe_system().threads;
    *cores = usable_cores();
    *memory = usable_memory();
  };
  on_cpu(std::move(call), {.backend = Backend::cpu});
}

TEST_F(Faults, ReadingTheLimitOfAContainer) {
  const fs::path root = make_folder();
  const fs::path group = root / "sys/fs/cgroup/a-group-with-a-long-name";
  fs::create_directories(group);
  fs::create_directories(root / "proc/self");
  std::ofstream(root / "proc/self/cgroup") << "0::/a-group-with-a-long-name\n";
  std::ofstream(group / "memory.max") << "4096\n";
  Call call(Memory::host);
  call.run = [&, memory = call.result(4096)](Context& /*context*/) {
    *memory = allocating([&] { return base::control_group_memory(root); });
  };
  on_cpu(std::move(call), {.backend = Backend::cpu});
  fs::remove_all(root);
}

TEST_F(Faults, TextsOfMessages) {
  Call call(Memory::host);
  call.run = [right = call.result(1)](Context& /*context*/) {
    *right = quote("a text that is long\n") == "'a text that is long\\x0a'" &&
             format_size(1536) == "1.5 KiB";
  };
  on_cpu(std::move(call), {.backend = Backend::cpu});
}

}  // namespace
}  // namespace lexrow::test
