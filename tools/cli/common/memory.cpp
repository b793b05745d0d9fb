#include "cli/common/memory.hpp"

#include <algorithm>
#include <fstream>
#include <string>

#include <sys/resource.h>
#include <unistd.h>

namespace lexrow::cli {
namespace {

constexpr u64 unlimited = ~u64{0};

/// A group is bound by its ancestors' limits too. In a container, only the last few exist.
u64 smallest_limit(const std::string& mount, std::string group, const std::string& file) {
  u64 smallest = unlimited;
  while (true) {
    if (u64 limit = 0; std::ifstream((mount + group).append("/").append(file)) >> limit) {
      smallest = std::min(smallest, limit);
    }
    const std::size_t slash = group.rfind('/');
    if (slash == std::string::npos) return smallest;
    group.resize(slash);
  }
}

/// Each line of /proc/self/cgroup is ID:CONTROLLERS:GROUP, with no controllers in version 2.
u64 control_group_limit() {
  u64 limit = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    if (controllers.empty()) {
      limit = std::min(limit, smallest_limit("/sys/fs/cgroup", group, "memory.max"));
    } else if (controllers == "memory") {
      limit =
          std::min(limit, smallest_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
  }
  return limit;
}

}  // namespace

u64 usable_memory() {
  u64 bytes = static_cast<u64>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    // Stacks, heaps and buffers that are reserved but never touched count against these.
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
      bytes = std::min<u64>(bytes, limit.rlim_cur / 2);
    }
  }
  return std::min(bytes, control_group_limit());
}

}  // namespace lexrow::cli
