#include "base/machine.hpp"

#include <filesystem>
#include <fstream>

#include <gtest/gtest.h>
#include <unistd.h>

namespace lexrow::base {
namespace {

namespace fs = std::filesystem;

class ControlGroups : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(root); }

  void write(const std::string& path, const std::string& text) const {
    fs::create_directories(fs::path(root + path).parent_path());
    std::ofstream(root + path) << text << '\n';
  }

  const std::string root = testing::TempDir() + "lexrow-groups-" + std::to_string(getpid());
};

TEST_F(ControlGroups, AnAncestorBindsInVersion2) {
  write("/proc/self/cgroup", "0::/slice/job/step");
  write("/sys/fs/cgroup/slice/job/step/cpu.max", "max 100000");
  write("/sys/fs/cgroup/slice/job/step/memory.max", "max");
  EXPECT_EQ(control_group_cores(root), ~u64{0});
  EXPECT_EQ(control_group_memory(root), ~u64{0});
  write("/sys/fs/cgroup/slice/job/cpu.max", "250000 100000");
  write("/sys/fs/cgroup/slice/cpu.max", "800000 100000");
  write("/sys/fs/cgroup/memory.max", "1000000");
  EXPECT_EQ(control_group_cores(root), 3);
  EXPECT_EQ(control_group_memory(root), 1'000'000);
  write("/sys/fs/cgroup/slice/job/memory.high", "600000");
  write("/sys/fs/cgroup/slice/job/step/memory.high", "max");
  EXPECT_EQ(control_group_memory(root), 600'000);
}

TEST_F(ControlGroups, AContainerSeesOnlyItsOwnGroupInVersion1) {
  write("/proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/abc\n3:memory:/docker/abc");
  write("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
  EXPECT_EQ(control_group_cores(root), ~u64{0});
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000");
  write("/sys/fs/cgroup/memory/memory.limit_in_bytes", "4096000");
  EXPECT_EQ(control_group_cores(root), 1);
  EXPECT_EQ(control_group_memory(root), 4'096'000);
}

}  // namespace
}  // namespace lexrow::base
