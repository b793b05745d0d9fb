// Uses every public C++ name as a user's program would.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <lexrow/array.hpp>
#include <lexrow/context.hpp>
#include <lexrow/error.hpp>
#include <lexrow/kmers.hpp>
#include <lexrow/lexrow.hpp>
#include <lexrow/rows.hpp>
#include <lexrow/system.hpp>
#include <lexrow/words.hpp>

namespace {

using lexrow::Backend;
using lexrow::ErrorCode;
using lexrow::InstructionSet;
using lexrow::Memory;
using lexrow::Type;
using Ints = std::vector<int>;
using Table = std::vector<std::pair<std::string, std::uint64_t>>;

template <class Call>
void expect_error(ErrorCode code, const Call& call) {
  try {
    call();
    ADD_FAILURE() << "no error";
  } catch (const lexrow::Error& error) {
    const std::runtime_error& base = error;
    EXPECT_EQ(error.code(), code) << base.what();
  }
}

Ints sorted_by(lexrow::Context& context, Ints values) {
  lexrow::sort_rows(context, {values, 1, values.size()});
  return values;
}

TEST(Public, Context) {
  CUstream_st* const stream = nullptr;
  const lexrow::ContextOptions options{.backend = Backend::cpu,
                                       .devices = {},
                                       .stream = stream,
                                       .threads = 2,
                                       .memory_limit = 1 << 24,
                                       .temporary_directory = testing::TempDir(),
                                       .instruction_set = InstructionSet::portable};
  lexrow::Context first(options);
  EXPECT_EQ(first.last_call().backend, Backend::automatic);
  lexrow::Context second(std::move(first));
  lexrow::Context context;
  context = std::move(second);

  EXPECT_EQ(sorted_by(context, {3, 1, 2}), (Ints{1, 2, 3}));
  const lexrow::Report report = context.last_call();
  EXPECT_EQ(report.backend, Backend::cpu);
  EXPECT_LE(report.scratch_bytes, options.memory_limit);
  context.release_scratch();
  EXPECT_EQ(sorted_by(context, {2, 1}), (Ints{1, 2}));
}

TEST(Public, System) {
  const lexrow::System system = lexrow::describe_system();
  EXPECT_EQ(std::ranges::count(system.version, '.'), 2);
  EXPECT_GE(system.threads, 1U);
  for (const InstructionSet set : {InstructionSet::automatic, InstructionSet::portable,
                                   InstructionSet::avx2, InstructionSet::avx512}) {
    if (set != InstructionSet::automatic && set != system.instruction_set) continue;
    lexrow::Context context({.instruction_set = set});
    EXPECT_EQ(sorted_by(context, {2, 1}), (Ints{1, 2}));
  }

  if (!system.cuda_problem.empty()) {
    expect_error(ErrorCode::unavailable, [] { lexrow::Context({.backend = Backend::cuda}); });
  }
  for (const lexrow::Gpu& gpu : system.gpus) {
    EXPECT_FALSE(gpu.name.empty());
    EXPECT_GT(gpu.memory_bytes, 0U);
    EXPECT_GT(gpu.compute_capability, 0);
    if (!gpu.problem.empty()) continue;
    lexrow::Context context({.backend = Backend::cuda, .devices = {gpu.device}});
    EXPECT_EQ(sorted_by(context, {2, 1}), (Ints{1, 2}));
    EXPECT_EQ(context.last_call().backend, Backend::cuda);
  }
}

TEST(Public, Errors) {
  for (const ErrorCode code :
       {ErrorCode::invalid_argument, ErrorCode::index_too_small, ErrorCode::unavailable,
        ErrorCode::out_of_memory, ErrorCode::device_failure, ErrorCode::io_failure,
        ErrorCode::malformed_input}) {
    expect_error(code, [&] { throw lexrow::Error(code, "why"); });
  }
  lexrow::Context context({.backend = Backend::cpu, .memory_limit = 1000});
  Ints values(100'000);
  expect_error(ErrorCode::invalid_argument,
               [&] { lexrow::sort_rows(context, {values, 1, 2, 0, Memory::device}); });
  expect_error(ErrorCode::index_too_small, [&] {
    lexrow::argsort(context, lexrow::Words{"a", std::size_t{1} << 32, 1}, values.data());
  });
  const std::string bytes(values.size(), 'a');
  expect_error(ErrorCode::out_of_memory, [&] {
    lexrow::argsort(context, lexrow::Words{bytes.data(), bytes.size(), 1}, values);
  });
}

TEST(Public, Arrays) {
  std::vector<float> vector(3);
  const std::array<std::int16_t, 2> constant{};
  const lexrow::Array whole = vector;
  EXPECT_EQ(whole.data(), vector.data());
  EXPECT_EQ(whole.size(), 3U);
  EXPECT_EQ(whole.type(), Type::float32);
  EXPECT_TRUE(whole.writable());
  EXPECT_FALSE(lexrow::Array(constant).writable());
  EXPECT_EQ(lexrow::Array().data(), nullptr);
  EXPECT_EQ(lexrow::Array(vector.data()).size(), lexrow::Array::unknown_size);
  EXPECT_EQ(lexrow::Array(vector.data(), 2).size(), 2U);
  EXPECT_EQ(lexrow::Array(std::span(vector).first(1)).size(), 1U);
  EXPECT_EQ(lexrow::Array(constant.data(), Type::bfloat16, 2).type(), Type::bfloat16);
}

template <class T>
void expect_sorts(Type type, T low, T high) {
  lexrow::Context context;
  std::vector<T> values{high, low};
  lexrow::sort_rows(context, {{values.data(), type}, 1, 2});
  EXPECT_EQ(values, (std::vector{low, high}));
}

template <class T>
void expect_sorts(Type type) {
  EXPECT_EQ(lexrow::Array(static_cast<T*>(nullptr)).type(), type);
  expect_sorts(type, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max());
}

TEST(Public, Types) {
  expect_sorts<std::int8_t>(Type::int8);
  expect_sorts<std::int16_t>(Type::int16);
  expect_sorts<std::int32_t>(Type::int32);
  expect_sorts<std::int64_t>(Type::int64);
  expect_sorts<std::uint8_t>(Type::uint8);
  expect_sorts<std::uint16_t>(Type::uint16);
  expect_sorts<std::uint32_t>(Type::uint32);
  expect_sorts<std::uint64_t>(Type::uint64);
  expect_sorts<float>(Type::float32);
  expect_sorts<double>(Type::float64);
  expect_sorts<std::uint16_t>(Type::float16, 0xBC00, 0x3C00);  // -1 and 1
  expect_sorts<std::uint16_t>(Type::bfloat16, 0xBF80, 0x3F80);
}

TEST(Public, Words) {
  lexrow::Context context;
  const lexrow::Words words{
      .bytes = "fig oak elm fig", .count = 4, .width = 3, .stride = 4, .memory = Memory::host};
  const lexrow::WordOptions descending{.descending = true};

  Ints order(4);
  lexrow::argsort(context, words, order);
  EXPECT_EQ(order, (Ints{2, 0, 3, 1}));
  lexrow::argsort(context, words, order, descending);
  EXPECT_EQ(order, (Ints{1, 0, 3, 2}));

  std::string sorted(12, ' ');
  lexrow::sort(context, words, sorted.data());
  EXPECT_EQ(sorted, "elmfigfigoak");
  lexrow::sort(context, {sorted.data(), 4, 3}, sorted.data(), descending);
  EXPECT_EQ(sorted, "oakfigfigelm");

  Ints offsets{0, 4, 8, 12};
  lexrow::sort_offsets(context, words, offsets);
  EXPECT_EQ(offsets, (Ints{8, 0, 12, 4}));
  lexrow::sort_offsets(context, words, offsets, descending);
  EXPECT_EQ(offsets, (Ints{4, 0, 12, 8}));

  std::vector<std::uint64_t> counts(4);
  EXPECT_EQ(lexrow::count_distinct(context, words, order, counts), 3U);
  EXPECT_EQ(Ints(order.begin(), order.begin() + 3), (Ints{2, 0, 1}));
  EXPECT_EQ(Ints(counts.begin(), counts.begin() + 3), (Ints{1, 2, 1}));
  EXPECT_EQ(lexrow::count_distinct(context, words, order, counts, descending), 3U);
  EXPECT_EQ(order[0], 1);
}

TEST(Public, Strings) {
  lexrow::Context context;
  const std::vector<std::int64_t> offsets{0, 5, 9, 14};
  const lexrow::Strings lines{.bytes = "pear\npea\npear\n",
                              .offsets = offsets,
                              .count = 3,
                              .memory = Memory::host,
                              .terminator_size = 1};
  Ints order(3);
  lexrow::argsort(context, lines, order);
  EXPECT_EQ(order, (Ints{1, 0, 2}));
  lexrow::argsort(context, lines, order, {.descending = true});
  EXPECT_EQ(order, (Ints{0, 2, 1}));

  Ints counts(3);
  EXPECT_EQ(lexrow::count_distinct(context, lines, order, counts), 2U);
  EXPECT_EQ((Ints{order[0], counts[0], order[1], counts[1]}), (Ints{1, 1, 0, 2}));
  EXPECT_EQ(lexrow::count_distinct(context, lines, order, counts, {.descending = true}), 2U);
  EXPECT_EQ((Ints{order[0], counts[0]}), (Ints{0, 2}));
}

TEST(Public, Rows) {
  lexrow::Context context;
  Ints values{3, 1, 2, -1, 8, 9, 8};
  const lexrow::Matrix matrix{
      .values = values, .rows = 2, .columns = 3, .stride = 4, .memory = Memory::host};
  const lexrow::RowOptions best{.descending = true, .nan_first = false, .top = 1};

  Ints order(6);
  Ints sorted(6);
  lexrow::argsort_rows(context, matrix, order);
  EXPECT_EQ(order, (Ints{1, 2, 0, 0, 2, 1}));
  lexrow::argsort_rows(context, matrix, order, lexrow::Matrix{sorted, 2, 3});
  EXPECT_EQ(sorted, (Ints{1, 2, 3, 8, 8, 9}));
  sorted.assign(6, 0);
  lexrow::sort_rows(context, matrix, {.values = sorted, .rows = 2, .columns = 3});
  EXPECT_EQ(sorted, (Ints{1, 2, 3, 8, 8, 9}));

  Ints top(2);
  lexrow::argsort_rows(context, matrix, top, best);
  EXPECT_EQ(top, (Ints{0, 1}));
  lexrow::sort_rows(context, matrix, {top, 2, 1}, best);
  EXPECT_EQ(top, (Ints{3, 9}));
  lexrow::argsort_rows(context, matrix, order, {top, 2, 1}, {.top = 1});
  EXPECT_EQ(top, (Ints{1, 8}));

  lexrow::sort_rows(context, matrix);
  EXPECT_EQ(values, (Ints{1, 2, 3, -1, 8, 8, 9}));
  lexrow::sort_rows(context, matrix, {.descending = true});
  EXPECT_EQ(values, (Ints{3, 2, 1, -1, 9, 8, 8}));
}

TEST(Public, Segments) {
  lexrow::Context context;
  std::vector<double> values{2, NAN, 1, 5, 4};
  const Ints offsets{0, 3, 3, 5};
  const lexrow::Segments segments{
      .values = values, .offsets = offsets, .count = 3, .memory = Memory::host};

  Ints order(5);
  lexrow::argsort_segments(context, segments, order);
  EXPECT_EQ(order, (Ints{2, 0, 1, 1, 0}));
  lexrow::argsort_segments(context, segments, order, {.nan_first = true});
  EXPECT_EQ(order, (Ints{1, 2, 0, 1, 0}));

  lexrow::sort_segments(context, segments);
  EXPECT_EQ((std::vector{values[0], values[1], values[3]}), (std::vector{1.0, 2.0, 4.0}));
  lexrow::sort_segments(context, segments, {.descending = true});
  EXPECT_EQ((std::vector{values[0], values[1], values[3]}), (std::vector{2.0, 1.0, 5.0}));
  EXPECT_TRUE(std::isnan(values[2]));
}

lexrow::KmerCounter::Sink collect(Table& table) {
  return [&table](const lexrow::KmerBatch& batch) {
    EXPECT_EQ(batch.kmers.size(), batch.counts.size() * lexrow::kmer_limbs(batch.k));
    for (std::size_t i = 0; i < batch.counts.size(); ++i) {
      std::string letters(batch.k, ' ');
      lexrow::decode_kmer(batch, i, letters.data());
      table.emplace_back(letters, batch.counts[i]);
    }
  };
}

TEST(Public, Kmers) {
  static_assert(lexrow::kmer_limbs(32) == 1 && lexrow::kmer_limbs(33) == 2);
  lexrow::Context context;
  const lexrow::KmerOptions options{
      .k = 2, .canonical = false, .min_count = 2, .max_count = 2, .expected_bases = 10};
  lexrow::KmerCounter first(context, options);
  lexrow::KmerCounter counter(std::move(first));
  const std::vector<std::string_view> reads{"AAAA", "acNgu"};
  counter.add(reads);
  counter.add("GT");

  Table table;
  const lexrow::KmerSummary summary = counter.finish(collect(table));
  EXPECT_EQ(table, (Table{{"GT", 2}}));
  EXPECT_EQ(summary.total, 6U);
  EXPECT_EQ(summary.distinct, 3U);
  ASSERT_EQ(summary.spectrum.size(), 3U);
  const lexrow::KmerSummary::Frequency most = summary.spectrum.back();
  EXPECT_EQ(most.count, 3U);
  EXPECT_EQ(most.kmers, 1U);

  table.clear();
  counter = lexrow::KmerCounter(context);  // Canonical 31-mers.
  counter.add(std::string(32, 'T'));
  counter.finish(collect(table));
  EXPECT_EQ(table, (Table{{std::string(31, 'A'), 2}}));
}

TEST(Public, PackedKmers) {
  const std::uint64_t packed = 0x1BULL << 56;
  const std::uint64_t count = 1;
  std::string letters(4, ' ');
  lexrow::decode_kmer({.k = 4, .kmers = {&packed, 1}, .counts = {&count, 1}}, 0, letters.data());
  EXPECT_EQ(letters, "ACGT");
}

}  // namespace
