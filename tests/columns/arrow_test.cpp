// Arrays of the Arrow C data interface in both memories. The Python tests try PyArrow's own.
#include <deque>
#include <limits>

#include "columns/random_table.hpp"
#include "support/backends.hpp"
#include "tables/arrow_abi.hpp"

namespace lexrow::test {
namespace {

using Order = std::vector<u64>;

class ArrowTest : public BackendTest {
 protected:
  struct Made {
    ArrowSchema schema{};
    ArrowArray array{};
    std::vector<const void*> buffers;
    std::vector<ArrowSchema*> child_schemas;
    std::vector<ArrowArray*> child_arrays;
  };

  template <class T>
  const void* put(const std::vector<T>& values) {
    return buffers_.emplace_back(memory(), values.data(), values.size() * sizeof(T), 0).data();
  }
  const void* put(std::string_view text) { return put(std::vector(text.begin(), text.end())); }
  const void* bits(u8 byte) { return put(std::vector{byte}); }

  Made* make(const char* format, std::int64_t length, std::vector<const void*> buffers,
             const std::vector<Made*>& children = {}) {
    Made& made = made_.emplace_back();
    made.buffers = std::move(buffers);
    for (Made* child : children) {
      made.child_schemas.push_back(&child->schema);
      made.child_arrays.push_back(&child->array);
    }
    made.schema = {.format = format,
                   .n_children = std::ssize(children),
                   .children = made.child_schemas.data(),
                   .release = [](ArrowSchema*) {}};
    made.array = {.length = length,
                  .null_count = -1,
                  .n_buffers = std::ssize(made.buffers),
                  .n_children = std::ssize(children),
                  .buffers = made.buffers.data(),
                  .children = made.child_arrays.data(),
                  .release = [](ArrowArray*) {}};
    return &made;
  }

  Made* integers(const std::vector<int>& values, const void* validity = nullptr) {
    return make("i", std::ssize(values), {validity, put(values)});
  }

  Made* dictionary(const std::vector<int>& codes, Made* entries, bool is_ordered = false) {
    Made* const made = integers(codes);
    made->schema.dictionary = &entries->schema;
    made->schema.flags = is_ordered ? ARROW_FLAG_DICTIONARY_ORDERED : 0;
    made->array.dictionary = &entries->array;
    return made;
  }

  static Arrow view(const Made* made) { return {&made->schema, &made->array, memory()}; }

  Order order_of(const Columns& table, u64 rows) {
    const GuardedBuffer<u64> order(memory(), rows);
    argsort_table(context(), table, {order.data(), rows});
    return order.read();
  }

  Order order_of(const Made* made, Column column = {}) {
    column.values = view(made);
    return order_of({column}, made->array.length);
  }

  /// Empty if a search for `queries` in `table` works.
  std::string refusal(const Made* table, const Column& queries) {
    const GuardedBuffer<u64> places(memory(), 8);
    try {
      search(context(), {{view(table)}}, {queries}, places.data());
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  }

 private:
  std::deque<GuardedBytes> buffers_;
  std::deque<Made> made_;
};

INSTANTIATE_TEST_SUITE_P(All, ArrowTest, all_setups(), testing::PrintToStringParamName());

TEST_P(ArrowTest, FlatArraysWithAnOffsetAndNulls) {
  Made* const numbers = make("l", 3, {bits(0b1011), put(std::vector<long>{0, 7, 1, -2})});
  Made* const text = make("u", 3, {bits(0b1011), put(std::vector{0, 1, 3, 4, 5}), put("zbbaB")});
  Made* const words = make("w:2", 3, {bits(0b1011), put("zzbbaaab")});
  Made* const flags = make("b", 3, {bits(0b1011), bits(0b0011)});
  for (Made* const made : {numbers, text, words, flags}) {
    made->array.offset = 1;
    EXPECT_EQ(order_of(made), (Order{2, 0, 1})) << made->schema.format;
    EXPECT_EQ(order_of(made, {.descending = true, .nulls_first = true}), (Order{1, 0, 2}));
  }
}

TEST_P(ArrowTest, DecimalsOfEverySize) {
  const std::vector<long> halves{5, 0, -1, -1, 0, 0};
  EXPECT_EQ(order_of(make("d:10,2", 3, {nullptr, put(halves)})), (Order{1, 2, 0}));
  const std::vector<long> wide{0, 1, -1, 0, 0, -1};  // 2^64, one less, and its negative.
  EXPECT_EQ(order_of(make("d:38,0", 3, {nullptr, put(wide)})), (Order{2, 1, 0}));
  const std::vector<long> widest{0, 0, 0, 1, -1, -1, -1, -1};
  EXPECT_EQ(order_of(make("d:70,0,256", 2, {nullptr, put(widest)})), (Order{1, 0}));
  EXPECT_EQ(order_of(make("d:5,1,32", 2, {nullptr, put(std::vector{1, -1})})), (Order{1, 0}));
}

TEST_P(ArrowTest, ViewsOfText) {
  std::vector<int> views{1, 'c', 0, 0, 13, 0, 0, 1, 1, 'a', 0, 0};
  const void* const text = put("-bbbbbbbbbbbbb");
  const void* const sizes = put(std::vector<long>{14});
  EXPECT_EQ(order_of(make("vu", 3, {nullptr, put(views), text, sizes})), (Order{2, 1, 0}));
  views[7] = 2;
  EXPECT_THROW(order_of(make("vu", 3, {nullptr, put(views), text, sizes})), Error);
}

TEST_P(ArrowTest, DictionariesAndRuns) {
  Made* const entries = integers({9, 0, 4}, bits(0b101));
  EXPECT_EQ(order_of(dictionary({0, 1, 2, 0}, entries)), (Order{2, 0, 3, 1}));
  EXPECT_EQ(order_of(dictionary({2, 1, 0}, entries, true)), (Order{2, 0, 1}));
  EXPECT_EQ(order_of(make("+r", 4, {}, {integers({2, 3, 4}), entries})), (Order{3, 0, 1, 2}));
  EXPECT_THROW(order_of(dictionary({3}, entries)), Error);
}

TEST_P(ArrowTest, NullsAndNanInsideListsKeepTheirPlaceInBothDirections) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  // [1, 2], [1], [null], [NaN], [], null, [-3]
  Made* const items = make("f", 6, {bits(0b110111), put(std::vector<float>{1, 2, 1, 0, nan, -3})});
  const std::vector offsets{0, 2, 3, 4, 5, 5, 5, 6};
  const Made* const lists = make("+l", 7, {bits(0b1011111), put(offsets)}, {items});
  EXPECT_EQ(order_of(lists), (Order{4, 6, 1, 0, 3, 2, 5}));
  EXPECT_EQ(order_of(lists, {.descending = true}), (Order{0, 1, 6, 3, 2, 4, 5}));
  EXPECT_EQ(order_of(lists, {.nulls_first = true, .nan_first = true}),
            (Order{5, 4, 2, 3, 6, 1, 0}));
}

TEST_P(ArrowTest, ABatchAsOneColumnOrAsMany) {
  Made* const text = make("w:1", 4, {nullptr, put("zaBA")});
  Made* const batch = make("+s", 3, {nullptr}, {text, integers({0, 2, 0, 1})});
  batch->array.offset = 1;
  EXPECT_EQ(order_of(batch), (Order{2, 1, 0}));
  EXPECT_EQ(order_of(batch, {.fold_case = true}), (Order{2, 0, 1}));
  Columns columns = columns_of(view(batch));
  columns[0].fold_case = columns[1].descending = true;
  EXPECT_EQ(order_of(columns, 3), (Order{0, 2, 1}));
}

TEST_P(ArrowTest, TypesThatDoNotCompare) {
  const void* const number = put(std::vector<long>{1, 0});
  const auto one = [&](const char* format) { return make(format, 1, {nullptr, number}); };
  const auto mentions = [](const std::string& text, const char* part) {
    return text.find(part) != std::string::npos;
  };
  EXPECT_EQ(refusal(one("tss:UTC"), {view(one("tss:Asia/Tokyo"))}), "");
  EXPECT_EQ(refusal(one("tss:"), {Numbers{{number, Type::int64}, 1, memory()}}), "");
  for (const char* const format : {"tsm:", "tss:UTC", "l", "d:9,0"}) {
    EXPECT_PRED2(mentions, refusal(one("tss:"), {view(one(format))}), "its Arrow type");
  }
  EXPECT_PRED2(mentions, refusal(one("d:9,1"), {view(one("d:9,2"))}), "its Arrow type");
  EXPECT_PRED2(mentions,
               refusal(dictionary({0}, integers({1, 2}), true),
                       {view(dictionary({0}, integers({2, 1}), true))}),
               "categories");
  EXPECT_PRED2(mentions, refusal(one("tin"), {}), "no order");
  Made* const opaque = one("l");
  opaque->schema.metadata = "\1\0\0\0\24\0\0\0ARROW:extension:name\14\0\0\0arrow.opaque";
  EXPECT_PRED2(mentions, refusal(opaque, {}), "arrow.opaque");
  opaque->array.release = nullptr;
  EXPECT_PRED2(mentions, refusal(opaque, {}), "released");
}

}  // namespace
}  // namespace lexrow::test
