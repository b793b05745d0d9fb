// Sorts, top K and medians over a grid of shapes, types and distributions. native.py times
// PyTorch on the same cells.
#include "bench/gpu/row_grid.hpp"

#include <string>
#include <utility>

#include "bench/gpu/row_baselines.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::bench {
namespace {

struct Shape {
  Type type;
  u64 rows;
  u64 columns;
  u64 top = 0;
};

class DeviceMatrix {
 public:
  DeviceMatrix(Type type, u64 rows, u64 columns)
      : bytes_(device().take<u8>(rows * columns * jobs::size_of(type))),
        matrix_{{static_cast<void*>(bytes_.data()), type}, rows, columns, 0, Memory::device} {}

  const Matrix& operator*() const { return matrix_; }
  [[nodiscard]] u8* data() const { return bytes_.data(); }
  [[nodiscard]] u64 bytes() const { return bytes_.size(); }

 private:
  Buffer<u8> bytes_;
  Matrix matrix_;
};

jobs::Indices indices_of(const Buffer<u64>& order) {
  return {reinterpret_cast<u8*>(order.data()), sizeof(u64)};
}

/// The argsort writes what `torch.sort` does: values and 64-bit positions.
void measure_sort(const Shape& shape, const DeviceMatrix& input, Results& results) {
  const DeviceMatrix sorted(shape.type, shape.rows, shape.columns);
  const auto order = device().take<u64>(shape.rows * shape.columns);
  Context context;
  results["argsort"] =
      median_milliseconds([&] { argsort_rows(context, *input, order.data(), *sorted); });
  check_order(*input, false, indices_of(order), shape.columns);
  const auto check_and_clear = [&] {
    check_values(*input, indices_of(order), *sorted);
    cuda::check(cudaMemset(sorted.data(), 0xFF, sorted.bytes()));
  };
  check_and_clear();

  const double own = profiled_milliseconds([&] { sort_rows(context, *input, *sorted); });
  check_and_clear();
  results["lexrow"] = own;
  results["floor"] = copy_milliseconds(input.data(), input.bytes());
  if (shape.rows > 1 || shape.type != Type::float32) return;
  results["cub_radix"] = median_milliseconds([&] {
    sort_by_radix(reinterpret_cast<float*>(input.data()), reinterpret_cast<float*>(sorted.data()),
                  shape.columns);
  });
  check_and_clear();
}

void report_reads(double own, const DeviceMatrix& input, Results& results) {
  results["lexrow"] = own;
  results["floor"] = median_milliseconds([&] { read_once(*input); });
}

/// The largest values and their positions.
void measure_top(const Shape& shape, const DeviceMatrix& input, Results& results) {
  const DeviceMatrix best(shape.type, shape.rows, shape.top);
  const auto order = device().take<u64>(shape.rows * shape.top);
  Context context;
  const RowOptions options{.descending = true, .top = shape.top};
  report_reads(
      profiled_milliseconds([&] { argsort_rows(context, *input, order.data(), *best, options); }),
      input, results);
  check_order(*input, true, indices_of(order), shape.top);
  check_values(*input, indices_of(order), *best);
}

void measure_median(const Shape& shape, const DeviceMatrix& input, Results& results) {
  const DeviceMatrix medians(shape.type, shape.rows, 1);
  const std::size_t ranks[] = {shape.columns / 2};
  Context context;
  report_reads(profiled_milliseconds([&] { select_rows(context, *input, ranks, *medians); }), input,
               results);
  check_rank(*input, ranks[0], *medians);
}

using Measure = void (*)(const Shape&, const DeviceMatrix&, Results&);

/// The names read grid/CALL/TYPE/ROWS/COLUMNS/TOP/VALUES.
void add_cells(const std::string& call, Measure measure, std::initializer_list<Shape> shapes) {
  const std::pair<const char*, Values> distributions[] = {
      {"normal", Values::normal},   {"ReLU", Values::relu},       {"softmax", Values::softmax},
      {"counts", Values::counts},   {"rounded", Values::rounded}, {"rising", Values::rising},
      {"falling", Values::falling}, {"equal", Values::equal}};
  for (const Shape& shape : shapes) {
    std::string name = "grid/" + call;
    name += shape.type == Type::bfloat16 ? "/bfloat16/"
            : shape.type == Type::int64  ? "/int64/"
                                         : "/float32/";
    for (const u64 size : {shape.rows, shape.columns, shape.top})
      name += std::to_string(size) + '/';
    for (const auto& distribution : distributions) {
      add_benchmark(name + distribution.first, [=](Results& results) {
        const DeviceMatrix input(shape.type, shape.rows, shape.columns);
        fill(*input, distribution.second);
        measure(shape, input, results);
      });
    }
  }
}

}  // namespace

void add_grid_benchmarks() {
  using enum Type;
  add_cells("sort", measure_sort,
            {{float32, 1'000'000, 100},
             {float32, 200'000, 1024},
             {float32, 10'000, 20'000},
             {bfloat16, 10'000, 20'000},
             {int64, 10'000, 20'000},
             {float32, 2000, 128'256},
             {float32, 8, 128'256},
             {float32, 100, 1'000'000},
             {float32, 1, 100'000'000}});
  add_cells("top", measure_top,
            {{float32, 64, 128'256, 50},
             {float32, 1024, 128'256, 50},
             {bfloat16, 256, 151'936, 1024},
             {float32, 1, 100'000'000, 1000},
             {float32, 1'000'000, 256, 8},
             {float32, 100'000, 4096, 100}});
  add_cells("median", measure_median, {{float32, 10'000, 32'768}});
}

}  // namespace lexrow::bench
