#include "base/machine.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <thread>

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/failure.hpp"

namespace lexrow::base {
namespace {

constexpr u64 unlimited = ~u64{0};

/// Reads the limit from one group's folder, which may not exist.
using LimitReader = u64 (*)(const std::string& folder, bool version2);

u64 read_cores(const std::string& folder, bool version2) {
  std::int64_t quota = 0;  // "max" or -1 if there is none.
  std::int64_t period = 0;
  if (version2) {
    std::ifstream(folder + "/cpu.max") >> quota >> period;
  } else if (std::ifstream(folder + "/cpu.cfs_quota_us") >> quota) {
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? divide_up(quota, period) : unlimited;
}

u64 read_bytes(const std::string& path) {
  u64 bytes = 0;
  std::ifstream file(path);
  return file >> bytes ? bytes : unlimited;
}

// Past `memory.high` a process is not killed, but slowed to a crawl.
u64 read_memory(const std::string& folder, bool version2) {
  if (!version2) return read_bytes(folder + "/memory.limit_in_bytes");
  return std::min(read_bytes(folder + "/memory.max"), read_bytes(folder + "/memory.high"));
}

/// Empty if the file cannot be read.
std::string read_text(const std::string& path) {
  std::array<char, 16 << 10> text;
  return {text.data(),
          static_cast<u64>(std::ifstream(path).read(text.data(), text.size()).gcount())};
}

/// Each line of /proc/self/cgroup is ID:CONTROLLERS:GROUP, with no controllers in version 2. A
/// group is bound by its ancestors' limits too. In a container, only the last few exist.
u64 tightest_limit(const std::string& root, const std::string& controller, LimitReader read) {
  u64 limit = unlimited;
  std::istringstream groups(read_text(root + "/proc/self/cgroup"));
  groups.exceptions(std::ios::badbit);  // Or a failed allocation would pass for the text's end.
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    const bool version2 = controllers.empty();
    const bool listed = (',' + controllers + ',').find(',' + controller + ',') != std::string::npos;
    if (!version2 && !listed) continue;
    const std::string mount = root + "/sys/fs/cgroup/" + (version2 ? "" : controller);
    for (std::size_t end = group.size(); end != std::string::npos; end = group.rfind('/')) {
      group.resize(end);
      limit = std::min(limit, read(mount + group, version2));
    }
  }
  return limit;
}

}  // namespace

u64 control_group_cores(const std::string& root) { return tightest_limit(root, "cpu", read_cores); }

u64 control_group_memory(const std::string& root) {
  return tightest_limit(root, "memory", read_memory);
}

}  // namespace lexrow::base

namespace lexrow {

unsigned usable_cores() {
  cpu_set_t set;
  const u64 cores = sched_getaffinity(0, sizeof set, &set) == 0
                        ? CPU_COUNT(&set)
                        : std::thread::hardware_concurrency();
  return std::clamp<u64>(cores, 1, allocating([] { return base::control_group_cores(); }));
}

std::size_t usable_memory() {
  u64 bytes = static_cast<u64>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    // Stacks, heaps and buffers that are reserved but never touched count against these.
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
      bytes = std::min<u64>(bytes, limit.rlim_cur / 2);
    }
  }
  return std::min(bytes, allocating([] { return base::control_group_memory(); }));
}

}  // namespace lexrow
