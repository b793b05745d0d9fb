#include <algorithm>
#include <array>
#include <random>
#include <span>

#include <lexrow/rows.hpp>

#include "faults/calls.hpp"

namespace lexrow::test {
namespace {

constexpr u64 columns = 50;
constexpr u64 values_per_word = 5;

/// Rows whose lengths cycle through `lengths`, with the first `kept` entries of each one's results.
struct RowCase {
  RowCase(u64 size, const std::vector<u64>& lengths, u64 kept = ~u64{0}) {
    std::minstd_rand random(2);
    for (u64 row = 0; values.size() < size * values_per_word; ++row) {
      const u64 length = lengths[row % lengths.size()];
      for (u64 i = 0; i < length; ++i) values.push_back(static_cast<float>(random() % 999) - 500);
      offsets.push_back(values.size());
      const std::span<const float> added = std::span(values).last(length);
      std::vector<u32> places = stable_order(added);
      places.resize(std::min(kept, length));
      order.insert(order.end(), places.begin(), places.end());
      for (const u32 place : places) sorted.push_back(added[place]);
    }
  }

  [[nodiscard]] u64 rows() const { return offsets.size() - 1; }

  std::vector<float> values;
  std::vector<u32> offsets{0};
  std::vector<u32> order;
  std::vector<float> sorted;
};

RowCase ragged_case(u64 size) { return {size, {3, 0, 70, 9, size, 300}}; }

Call sort_short_rows(Memory memory, u64 size) {
  Call call(memory);
  const RowCase data(size, {columns});
  const Matrix matrix{call.update(data.values, data.sorted), data.rows(), columns, 0, memory};
  call.run = [=](Context& context) { sort_rows(context, matrix); };
  return call;
}

Call sort_long_row(Memory memory, u64 size) {
  Call call(memory);
  const RowCase data(size, {size * values_per_word});
  const Matrix row{call.update(data.values, data.sorted), 1, data.values.size(), 0, memory};
  call.run = [=](Context& context) { sort_rows(context, row); };
  return call;
}

Call argsort_top_of_rows(Memory memory, u64 size) {
  Call call(memory);
  const RowCase data(size, {columns}, top);
  const Matrix matrix{call.input(data.values), data.rows(), columns, 0, memory};
  const Matrix sorted{call.output(data.sorted), data.rows(), top, 0, memory};
  call.run = [=, order = call.output(data.order)](Context& context) {
    argsort_rows(context, matrix, order, sorted, {.top = top});
  };
  return call;
}

Call argsort_long_row(Memory memory, u64 size) {
  Call call(memory);
  const RowCase data(size, {size * values_per_word});
  const Matrix row{call.input(data.values), 1, data.values.size(), 0, memory};
  call.run = [=, order = call.output(data.order)](Context& context) {
    argsort_rows(context, row, order);
  };
  return call;
}

Call argsort_top_of_long_row(Memory memory, u64 size) {
  Call call(memory);
  const RowCase data(size, {size * values_per_word}, top);
  const Matrix row{call.input(data.values), 1, data.values.size(), 0, memory};
  call.run = [=, order = call.output(data.order)](Context& context) {
    argsort_rows(context, row, order, {.top = top});
  };
  return call;
}

Call select_from_long_row(Memory memory, u64 size) {
  Call call(memory);
  const RowCase data(size, {size * values_per_word});
  const Matrix row{call.input(data.values), 1, data.values.size(), 0, memory};
  const std::array<std::size_t, 2> ranks{2 * size, 1};
  const Matrix selected{call.output<float>({data.sorted[2 * size], data.sorted[1]}), 1, 2, 0,
                        memory};
  call.run = [=](Context& context) { select_rows(context, row, ranks, selected); };
  return call;
}

Call argsort_top_of_segments(Memory memory, u64 size) {
  Call call(memory);
  const RowCase data(size, {top, 70, size, 300}, top);
  const Segments segments{call.input(data.values), call.input(data.offsets), data.rows(), memory};
  call.run = [=, order = call.output(data.order),
              sorted = call.output(data.sorted)](Context& context) {
    argsort_segments(context, segments, order, sorted, {.top = top});
  };
  return call;
}

Call sort_ragged_segments(Memory memory, u64 size) {
  Call call(memory);
  const RowCase data = ragged_case(size);
  const Segments segments{call.update(data.values, data.sorted), call.input(data.offsets),
                          data.rows(), memory};
  call.run = [=](Context& context) { sort_segments(context, segments); };
  return call;
}

Call argsort_ragged_segments(Memory memory, u64 size) {
  Call call(memory);
  const RowCase data = ragged_case(size);
  const Segments segments{call.input(data.values), call.input(data.offsets), data.rows(), memory};
  call.run = [=, order = call.output(data.order)](Context& context) {
    argsort_segments(context, segments, order);
  };
  return call;
}

}  // namespace

std::vector<NamedCall> row_calls() {
  return {
      {"sort_short_rows", sort_short_rows},
      {"sort_long_row", sort_long_row},
      {"argsort_top_of_rows", argsort_top_of_rows},
      {"argsort_long_row", argsort_long_row},
      {"argsort_top_of_long_row", argsort_top_of_long_row},
      {"select_from_long_row", select_from_long_row},
      {"argsort_top_of_segments", argsort_top_of_segments},
      {"sort_ragged_segments", sort_ragged_segments},
      {"argsort_ragged_segments", argsort_ragged_segments},
  };
}

}  // namespace lexrow::test
