#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include <lexrow/lexrow.hpp>

#include "cuda/device_memory.hpp"
#include "cuda/resources.hpp"
#include "support/backends.hpp"
#include "support/guarded_buffer.hpp"

namespace lexrow::test {

class GpuTest : public testing::Test {
 protected:
  void SetUp() override { require_gpu(); }

  template <class T>
  std::vector<T> random_values(u64 count, u64 limit) {
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(random() % limit);
    return values;
  }

  template <class T>
  static std::vector<T> with_sorted_rows(std::vector<T> values, u64 columns) {
    for (auto row = values.begin(); row != values.end(); row += columns)
      std::sort(row, row + columns);
    return values;
  }

  std::mt19937_64 random{90};
  base::Scratch device_memory{std::make_unique<cuda::DeviceMemory>(0), 0};
  cuda::Workspace gpu{nullptr, device_memory, 0};
};

}  // namespace lexrow::test
