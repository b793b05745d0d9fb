// Each public call, with seeded inputs and the results that the standard library gives for them.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <ostream>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include <lexrow/context.hpp>

#include "base/basics.hpp"
#include "support/guarded_buffer.hpp"

namespace lexrow::test {

class Call {
 public:
  explicit Call(Memory memory) : memory_(memory) {}

  /// Makes the call, and allocates nothing of its own.
  std::function<void(Context&)> run;

  /// Adds an array in the call's memory, with its contents before the call and their start after
  /// it.
  template <class T>
  T* update(const std::vector<T>& before, const std::vector<T>& after) {
    return static_cast<T*>(add(memory_, bytes_of(before), bytes_of(after)));
  }
  template <class T>
  const T* input(const std::vector<T>& values) {
    return update(values, values);
  }
  template <class T>
  T* output(const std::vector<T>& after) {
    return update(std::vector<T>(after.size()), after);
  }
  /// Adds a place in host memory for a number that the call returns.
  u64* result(u64 after) {
    return static_cast<u64*>(add(Memory::host, bytes_of<u64>({~after}), bytes_of<u64>({after})));
  }

  /// Gives every array its contents from before the call.
  void restore();
  [[nodiscard]] bool is_right() const;

 private:
  using Bytes = std::vector<u8>;

  struct Operand {
    Operand(Memory memory, Bytes initial, Bytes expected);

    Bytes before;
    Bytes after;
    GuardedBytes bytes;
  };

  template <class T>
  static Bytes bytes_of(const std::vector<T>& values) {
    const auto* first = reinterpret_cast<const u8*>(values.data());
    return {first, first + values.size() * sizeof(T)};
  }

  void* add(Memory memory, Bytes before, Bytes after);

  Memory memory_;
  std::vector<std::unique_ptr<Operand>> operands_;
};

/// The FNV-1a hash stands in for a long result, since a sink that kept one would allocate.
struct Digest {
  void add(std::string_view text) {
    for (const char letter : text) add(letter);
  }
  void add(std::string_view kmer, u64 count) {
    add(kmer);
    add(count);
  }
  void add(u64 number) { value = (value ^ number) * 0x100000001B3; }

  u64 value = 0xCBF29CE484222325;
};

/// What the calls that take a top K ask for.
inline constexpr u64 top = 7;
/// The size of a call that adds only a few steps to the sorts and searches of the others.
inline constexpr u64 few_words = 200;

template <class T>
std::vector<u32> stable_order(std::span<const T> items) {
  std::vector<u32> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order,
                    [&](u32 a, u32 b) { return std::tie(items[a], a) < std::tie(items[b], b); });
  return order;
}

/// `size` is the number of words, and a fifth of the number of values.
using MakeCall = Call (*)(Memory memory, u64 size);

struct NamedCall {
  const char* name;
  MakeCall make;

  friend std::ostream& operator<<(std::ostream& out, const NamedCall& call) {
    return out << call.name;
  }
};

std::vector<NamedCall> word_calls();
std::vector<NamedCall> table_calls();
std::vector<NamedCall> row_calls();
/// All three.
std::vector<NamedCall> sorts();

/// `gap` is a run of N, which fills memory without adding work.
Call count_kmers(u64 bases, u64 gap = 0);

}  // namespace lexrow::test
