#include "api/checks.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <lexrow/error.hpp>

#include "core/number_keys.hpp"

namespace lexrow::api {
namespace {

// No address space comes near this, and sizes below it can be scaled to bytes without wrapping.
constexpr u64 largest_size = u64{1} << 56;

constexpr u64 check_grain = 1 << 18;

// Made in advance: a message takes memory, but a copy of an exception does not.
const Error no_memory(ErrorCode::out_of_memory, "out of host memory");

std::string quoted(std::string_view name) { return '`' + std::string(name) + '`'; }

}  // namespace

void reject(std::string_view message) {
  throw Error(ErrorCode::invalid_argument, std::string(message));
}

void report_no_memory() { throw Error(no_memory); }

u64 checked_extent(u64 rows, u64 width, u64 stride, std::string_view name) {
  if (rows == 0) return 0;
  if (std::max({width, stride, u64{1}}) > largest_size / rows) {
    reject(quoted(name) + " is larger than any memory");
  }
  return (rows - 1) * stride + width;
}

const u8* checked_input(Array array, u64 size, std::string_view name) {
  if (size > largest_size) reject(quoted(name) + " is larger than any memory");
  if (array.size() < size) {
    reject(quoted(name) + " has " + std::to_string(array.size()) + " entries but needs " +
           std::to_string(size));
  }
  if (size > 0 && array.data() == nullptr) reject(quoted(name) + " is null");
  return static_cast<const u8*>(array.data());
}

u8* checked_output(Array array, u64 size, std::string_view name) {
  const u8* data = checked_input(array, size, name);
  if (size > 0 && !array.writable()) reject(quoted(name) + " is const but has to be written");
  return const_cast<u8*>(data);
}

core::Indices checked_input_indices(Array array, u64 size, std::string_view name) {
  const u32 width = core::size_of(array.type());
  if (width < 4 || core::mantissa_bits(array.type()) != 0) {
    reject(quoted(name) + " must hold 32- or 64-bit integers");
  }
  return {const_cast<u8*>(checked_input(array, size, name)), width};
}

core::Indices checked_output_indices(Array array, u64 size, u64 largest, std::string_view name) {
  const core::Indices indices = checked_input_indices(array, size, name);
  checked_output(array, size, name);
  if (largest > largest_index(array.type())) {
    throw Error(ErrorCode::index_too_small, "the type of " + quoted(name) + " cannot hold " +
                                                std::to_string(largest) + ": use 64-bit integers");
  }
  return indices;
}

u64 largest_index(Type type) {
  return ~u64{0} >> (64 - 8 * core::size_of(type) + (core::is_unsigned(type) ? 0 : 1));
}

u64 largest_offset(Type type) { return std::min(largest_index(type), largest_size); }

u64 check_rising(Array offsets, u64 count, u64 least_gap, core::ThreadPool& pool) {
  const core::Indices entries = checked_input_indices(offsets, count + 1, "offsets");
  const u64 largest = largest_offset(offsets.type());
  if (entries[0] > largest) reject("offset 0 is negative or too large");
  auto largest_gaps = allocating([&] { return std::vector<u64>(divide_up(count, check_grain)); });
  const auto check = [=, &largest_gaps](u64 begin, u64 end, unsigned /*thread*/) {
    u64 largest_gap = 0;
    for (u64 i = begin + 1; i <= end; ++i) {
      const u64 before = entries[i - 1];
      const u64 offset = entries[i];
      if (offset > largest) reject("offset " + std::to_string(i) + " is negative or too large");
      if (offset < before) reject("offset " + std::to_string(i) + " is below the one before it");
      if (offset - before < least_gap) {
        reject("string " + std::to_string(i - 1) + " is shorter than its terminator");
      }
      largest_gap = std::max(largest_gap, offset - before);
    }
    largest_gaps[begin / check_grain] = largest_gap;
  };
  allocating([&] { pool.for_ranges(count, check_grain, check); });
  return std::ranges::max(largest_gaps);
}

void check_at_most(core::Indices offsets, u64 count, u64 limit, core::ThreadPool& pool) {
  const auto check = [=](u64 begin, u64 end, unsigned /*thread*/) {
    for (u64 i = begin; i < end; ++i) {
      if (offsets[i] > limit) reject("offset " + std::to_string(i) + " points outside the table");
    }
  };
  allocating([&] { pool.for_ranges(count, check_grain, check); });
}

void check_disjoint(std::initializer_list<Region> regions) {
  for (const Region* a = regions.begin(); a != regions.end(); ++a) {
    for (const Region* b = a + 1; b != regions.end(); ++b) {
      if (a->data == nullptr || b->data == nullptr) continue;
      const auto a_begin = reinterpret_cast<std::uintptr_t>(a->data);
      const auto b_begin = reinterpret_cast<std::uintptr_t>(b->data);
      if (std::max(a_begin, b_begin) < std::min(a_begin + a->bytes, b_begin + b->bytes)) {
        reject(quoted(a->name) + " and " + quoted(b->name) + " overlap");
      }
    }
  }
}

}  // namespace lexrow::api
