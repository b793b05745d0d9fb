#include "cli/common/memory.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <fstream>

#include <sys/resource.h>
#include <unistd.h>

#include "cli/common/failure.hpp"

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

u64 parse_size(std::string_view text) {
  u64 number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view unit = text.substr(stop - text.data());
  u64 scale = 0;
  if (unit.empty()) {
    scale = 1024;
  } else if (unit == "%") {
    scale = usable_memory() / 100;
  } else if (unit.size() == 1) {
    const std::size_t power = std::string_view("BKMGTPE").find(std::toupper(u8(unit[0])));
    if (power != std::string_view::npos) scale = u64{1} << (10 * power);
  }
  if (error != std::errc{} || scale == 0) {
    reject(quote(text) + " is not a size such as 500M, 2G or 25%");
  }
  if (number > unlimited / scale) reject(quote(text) + " is too large");
  return number * scale;
}

std::string format_size(u64 bytes) {
  if (bytes < 1024) return std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes");
  double size = static_cast<double>(bytes) / 1024;
  const char* prefix = "KMGTPE";
  for (; size >= 1024; size /= 1024) ++prefix;
  std::array<char, 16> text{};
  std::snprintf(text.data(), text.size(), "%.1f %ciB", size, *prefix);
  return text.data();
}

}  // namespace lexrow::cli
