#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <lexrow/error.hpp>
#include <lexrow/rows.hpp>

#include "support/backends.hpp"
#include "support/guarded_buffer.hpp"

namespace lexrow::test {
namespace {

/// Whether some call takes `{pointer, numbers...}` as its last argument, where options may stand.
template <class Pointer, class... Numbers>
constexpr bool ends_a_call =
    requires(Context context, Matrix matrix, Pointer pointer, Numbers... numbers) {
      sort_rows(context, matrix, {pointer, numbers...});
    } || requires(Context context, Matrix matrix, Pointer pointer, Numbers... numbers) {
      argsort_rows(context, matrix, Array{}, {pointer, numbers...});
    } || requires(Context context, Segments segments, Pointer pointer, Numbers... numbers) {
      sort_segments(context, segments, {pointer, numbers...});
    } || requires(Context context, Segments segments, Pointer pointer, Numbers... numbers) {
      argsort_segments(context, segments, Array{}, {pointer, numbers...});
    };

static_assert(!ends_a_call<float*> && !ends_a_call<float*, bool> &&
              !ends_a_call<float*, std::size_t>);
static_assert(!ends_a_call<void*, bool, std::size_t>);
static_assert(ends_a_call<bool, bool, std::size_t>, "options");
static_assert(ends_a_call<float*, std::size_t, std::size_t, std::size_t>, "a matrix with a stride");

class RowArguments : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    values_ = std::make_unique<GuardedBuffer<float>>(memory(), content_);
    output_ = std::make_unique<GuardedBuffer<float>>(memory(), 6);
    order_ = std::make_unique<GuardedBuffer<int>>(memory(), 6);
  }

  [[nodiscard]] float* values() const { return values_->data(); }
  [[nodiscard]] float* output() const { return output_->data(); }
  [[nodiscard]] int* order() const { return order_->data(); }

  static Matrix matrix(Array data, std::size_t rows = 2, std::size_t columns = 3,
                       std::size_t stride = 0) {
    return {data, rows, columns, stride, memory()};
  }

  /// The call must name `cause`, touch nothing and leave the context usable.
  void expect_error(const std::string& cause, const std::function<void()>& call,
                    ErrorCode code = ErrorCode::invalid_argument) {
    SCOPED_TRACE(cause);
    const auto output_before = output_->read();
    const auto order_before = order_->read();
    try {
      call();
      ADD_FAILURE() << "no error";
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), code);
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
    EXPECT_EQ(values_->read(), content_);
    EXPECT_EQ(output_->read(), output_before);
    EXPECT_EQ(order_->read(), order_before);

    const GuardedBuffer<int> pair(memory(), {2, 1});
    sort_rows(context(), matrix(pair.data(), 1, 2));
    EXPECT_EQ(pair.read(), (std::vector{1, 2}));
  }

 private:
  std::vector<float> content_{6, 5, 4, 3, 2, 1};
  std::unique_ptr<GuardedBuffer<float>> values_, output_;
  std::unique_ptr<GuardedBuffer<int>> order_;
};

TEST_P(RowArguments, BadMatrix) {
  const float* constant = values();
  float* null = nullptr;
  expect_error("null", [&] { sort_rows(context(), matrix(null)); });
  expect_error("const", [&] { sort_rows(context(), matrix(constant)); });
  expect_error("needs 6", [&] { sort_rows(context(), matrix({values(), 5})); });
  expect_error("overlap", [&] { sort_rows(context(), matrix(values(), 2, 3, 2)); });
  expect_error("larger", [&] { sort_rows(context(), matrix(values(), 1ULL << 40, 1ULL << 40)); });
  expect_error("top", [&] { sort_rows(context(), matrix(values()), {.top = 2}); });
}

TEST_P(RowArguments, BadOutput) {
  const auto sort_into = [&](Matrix sorted, RowOptions options = {}) {
    return [=, this] { sort_rows(context(), matrix(values()), sorted, options); };
  };
  const Memory other = memory() == Memory::host ? Memory::device : Memory::host;
  expect_error("type", sort_into(matrix(order())));
  expect_error("memory", sort_into({output(), 2, 3, 0, other}));
  expect_error("must be 2 x 3", sort_into(matrix(output(), 3, 2)));
  expect_error("must be 2 x 1", sort_into(matrix(output()), {.top = 1}));
  expect_error("overlap", sort_into(matrix(values() + 1, 2, 1), {.top = 1}));
}

TEST_P(RowArguments, BadOrder) {
  const auto argsort_into = [&](Array indices) {
    return [=, this] { argsort_rows(context(), matrix(values()), indices); };
  };
  expect_error("integers", argsort_into(output()));
  expect_error("integers", argsort_into({static_cast<void*>(order()), Type::int16}));
  expect_error("needs 6", argsort_into({order(), 5}));
  expect_error("overlap", argsort_into({static_cast<void*>(values()), Type::int32}));
  expect_error("overlap",
               [&] { argsort_rows(context(), matrix(values()), order(), matrix(values())); });
  expect_error(
      "64-bit",
      [&] { argsort_rows(context(), matrix(values(), 1, (1ULL << 31) + 1), order(), {.top = 1}); },
      ErrorCode::index_too_small);
}

TEST_P(RowArguments, BadRanks) {
  const auto select = [&](const std::vector<std::size_t>& ranks, Matrix selected,
                          RowOptions options = {}) {
    return [=, this] { select_rows(context(), matrix(values()), ranks, selected, options); };
  };
  expect_error("rank 3", select({0, 3}, matrix(output(), 2, 2)));
  expect_error("must be 2 x 1", select({0}, matrix(output())));
  expect_error("overlap", select({2, 1, 0}, matrix(values())));
  expect_error("top", select({0}, matrix(output(), 2, 1), {.top = 1}));
}

TEST_P(RowArguments, BadSegments) {
  const auto expect_bad_offsets = [&](const std::string& cause, const std::vector<int>& entries) {
    const GuardedBuffer<int> offsets(memory(), entries);
    const Segments segments{{values(), 6}, offsets.data(), entries.size() - 1, memory()};
    // Offsets on the device are checked by a kernel, whose message is less exact.
    const std::string named =
        memory() == Memory::device && cause.starts_with("offset") ? cause.substr(0, 8) : cause;
    expect_error(named, [&] { sort_segments(context(), segments); });
    expect_error(named, [&] { argsort_segments(context(), segments, order()); });
  };
  expect_bad_offsets("offset 2 is below", {0, 4, 3, 6});
  expect_bad_offsets("offset 0 is negative", {-1, 3, 6});
  expect_bad_offsets("needs 7", {0, 3, 7});

  const GuardedBuffer<int> offsets(memory(), {0, 3, 6});
  const Segments segments{values(), offsets.data(), 2, memory()};
  expect_error("top", [&] { sort_segments(context(), segments, {.top = 1}); });
  expect_error("needs 8", [&] { argsort_segments(context(), segments, {order(), 6}, {.top = 4}); });
  expect_error("larger",
               [&] { argsort_segments(context(), segments, order(), {.top = 1ULL << 60}); });
  expect_error("type", [&] { sort_segments(context(), segments, order(), {}); });
  expect_error("overlap", [&] { sort_segments(context(), segments, values(), {.top = 3}); });
  expect_error("", [&] { argsort_segments(context(), segments, {order(), 5}); });
  expect_error("integers", [&] { sort_segments(context(), {values(), output(), 2, memory()}); });
  expect_error("needs 3",
               [&] { sort_segments(context(), {values(), {offsets.data(), 2}, 2, memory()}); });
}

INSTANTIATE_TEST_SUITE_P(All, RowArguments, all_setups(), testing::PrintToStringParamName());

}  // namespace
}  // namespace lexrow::test
