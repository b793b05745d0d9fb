// What the word calls refuse, and that a refusal leaves the data and the context intact.
#include <functional>

#include "support/guarded_buffer.hpp"
#include "words/word_test.hpp"

namespace lexrow::test {
namespace {

class WordArguments : public WordTest {
 protected:
  void expect_error(ErrorCode code, std::string_view cause, const std::function<void()>& call) {
    try {
      call();
      ADD_FAILURE() << "no error about " << cause;
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), code) << error.what();
      EXPECT_NE(std::string_view(error.what()).find(cause), std::string_view::npos) << error.what();
    }
    check_argsort(random_words(100, 9, "ab"));
  }

  void expect_invalid(std::string_view cause, const std::function<void()>& call) {
    expect_error(ErrorCode::invalid_argument, cause, call);
  }
};

INSTANTIATE_TEST_SUITE_P(All, WordArguments, all_setups(), testing::PrintToStringParamName());

TEST_P(WordArguments, EmptyTablesNeedNoBuffers) {
  u32* const none = nullptr;
  EXPECT_NO_THROW(argsort(context(), Words{.memory = memory()}, none));
  EXPECT_NO_THROW(sort(context(), Words{.memory = memory()}, nullptr));
  EXPECT_EQ(count_distinct(context(), Strings{.memory = memory()}, none, none), 0);
}

TEST_P(WordArguments, BadTablesAndOutputs) {
  const GuardedBuffer<u8> bytes(memory(), 40);
  const GuardedBuffer<u32> order(memory(), 4);
  const std::vector<u32> before = order.read();
  const Words words{bytes.data(), 4, 8, 0, memory()};
  const auto order_of = [&](const Words& table, Array output) {
    return [this, table, output] { argsort(context(), table, output); };
  };
  expect_invalid("width", order_of({bytes.data(), 4, 0, 0, memory()}, order.data()));
  expect_invalid("null", order_of({nullptr, 4, 8, 0, memory()}, order.data()));
  expect_invalid("larger", order_of({bytes.data(), 4, ~u64{0} / 2, 0, memory()}, order.data()));
  expect_invalid("needs 4", order_of(words, {order.data(), 3}));
  expect_invalid("const", order_of(words, static_cast<const u32*>(order.data())));
  expect_invalid("integers", order_of(words, {order.data(), Type::float32}));
  expect_invalid("integers", order_of(words, {order.data(), Type::uint16}));
  expect_invalid("overlap", order_of(words, {bytes.data() + 16, Type::uint32}));
  expect_invalid("overlap", [&] { sort(context(), words, bytes.data() + 8); });
  expect_invalid("overlap", [&] { count_distinct(context(), words, order.data(), order.data()); });
  expect_error(ErrorCode::index_too_small, "64-bit",
               order_of({bytes.data(), u64{1} << 33, 1, 0, memory()}, order.data()));
  EXPECT_EQ(order.read(), before);
}

TEST_P(WordArguments, BadOffsets) {
  const GuardedBuffer<u8> bytes(memory(), 12);
  const GuardedBuffer<u32> order(memory(), 3);
  const auto order_of = [&](const std::vector<int>& entries, u64 terminator_size) {
    const GuardedBuffer<int> offsets(memory(), entries);
    argsort(context(), Strings{bytes.data(), offsets.data(), 3, memory(), terminator_size},
            order.data());
  };
  expect_invalid("offset", [&] { order_of({0, 8, 4, 12}, 0); });
  expect_invalid("offset", [&] { order_of({-1, 4, 8, 12}, 0); });
  expect_invalid("terminator", [&] { order_of({0, 4, 4, 12}, 1); });

  const std::vector<u32> outside{4, 9, 0};
  const GuardedBuffer<u32> offsets(memory(), outside);
  expect_invalid("outside", [&] {
    sort_offsets(context(), Words{bytes.data(), 3, 4, 0, memory()}, offsets.data());
  });
  EXPECT_EQ(offsets.read(), outside);
}

TEST_P(WordArguments, MemoryLimit) {
  ContextOptions options = GetParam().options;
  options.memory_limit = 8 << 20;
  context() = Context(options);
  check_every_call(random_words(20'000, 16, "abc"));
  EXPECT_LE(context().last_call().scratch_bytes, options.memory_limit);

  const WordTable table = random_words(2'000'000, 8, every_byte);
  if (on_gpu() && memory() == Memory::host) {
    check_argsort(table);  // In pieces.
    EXPECT_LE(context().last_call().scratch_bytes, options.memory_limit);
    return;
  }
  const GuardedBuffer<u8> bytes(memory(), table.bytes);
  expect_error(ErrorCode::out_of_memory, "limit", [&] {
    sort(context(), Words{bytes.data(), table.count(), 8, 0, memory()}, bytes.data());
  });
  EXPECT_TRUE(bytes.read() == table.bytes);
}

}  // namespace
}  // namespace lexrow::test
