// What the calls on columns refuse, and that each error names the column.
#include <functional>
#include <string_view>

#include "columns/random_table.hpp"
#include "support/backends.hpp"

namespace lexrow::test {
namespace {

class ColumnArguments : public BackendTest {
 protected:
  static void expect_invalid(std::string_view cause, const std::function<void()>& call) {
    try {
      call();
      ADD_FAILURE() << "no error about " << cause;
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::invalid_argument) << error.what();
      EXPECT_NE(std::string_view(error.what()).find(cause), std::string_view::npos) << error.what();
    }
  }

  static Numbers first(u64 count, const GuardedBuffer<int>& values) {
    return {values.data(), count, memory()};
  }
};

INSTANTIATE_TEST_SUITE_P(All, ColumnArguments, all_setups(), testing::PrintToStringParamName());

TEST_P(ColumnArguments, BadColumns) {
  const GuardedBuffer<int> values(memory(), std::vector{1, 0, 3, -1});
  const GuardedBuffer<int> order(memory(), 4);
  const std::vector<int> before = order.read();
  const Column good{first(4, values)};
  const auto with = [&](const Column& column) {
    return [&, column] { argsort_table(context(), {good, column}, order.data()); };
  };
  const Memory other = memory() == Memory::host ? Memory::device : Memory::host;
  expect_invalid("at least one column", [&] { argsort_table(context(), {}, order.data()); });
  expect_invalid("column 1: it has 3 rows, but column 0 has 4", with({first(3, values)}));
  expect_invalid("column 1: it is not in the same", with({Numbers{values.data(), 4, other}}));
  expect_invalid("column 1: `values` has 2", with({Numbers{{values.data(), 2}, 4, memory()}}));
  expect_invalid("column 1: offset 1", with({Strings{order.data(), values.data(), 2, memory()}}));
  expect_invalid("column 1: code 2 points outside", with({first(3, values), first(4, values)}));
  expect_invalid("column 1: code 3 points outside", with({first(4, values), first(4, values)}));
  expect_invalid("column 1: `codes` must hold integers",
                 with({first(4, values), Numbers{{values.data(), Type::float32}, 4, memory()}}));
  expect_invalid("overlap", [&] { argsort_table(context(), {good}, values.data()); });
  expect_invalid("overlap", [&] { rank(context(), {good}, order.data(), order.data()); });
  EXPECT_EQ(order.read(), before);
}

TEST_P(ColumnArguments, TablesThatDoNotGoTogether) {
  const GuardedBuffer<int> values(memory(), std::vector{0, 1, 3, 2});
  const GuardedBuffer<int> places(memory(), 8);
  const Columns table{{first(3, values)}};
  const auto look_up = [&](const Columns& queries, const SearchOptions& options = {}) {
    return [&, queries, options] { search(context(), table, queries, places.data(), options); };
  };
  expect_invalid("number 2, not 1", look_up({table[0], table[0]}));
  expect_invalid("column 0 of `queries`: it holds text",
                 look_up({{Words{values.data(), 1, 4, 0, memory()}}}));
  expect_invalid("column 0 of `queries`: its type",
                 look_up({{Numbers{{values.data(), Type::uint32}, 1, memory()}}}));
  expect_invalid("position 2 points outside", look_up(table, {.order = values.data()}));
  expect_invalid("table 1 is not sorted: row 3",
                 [&] { merge(context(), {table, {{first(4, values)}}}, places.data()); });
}

TEST_P(ColumnArguments, NoCodesAreNoRows) {
  const GuardedBuffer<int> dictionary(memory(), std::vector{2, 1});
  const GuardedBuffer<int> ranks(memory(), 2);
  const GuardedBuffer<int> firsts(memory(), 2);
  const std::vector<int> none;
  const Columns table{{first(2, dictionary), Numbers{none, 0, memory()}}};
  EXPECT_EQ(rank(context(), table, ranks.data(), firsts.data()), 0);
  search(context(), table, {{first(2, dictionary)}}, ranks.data());
  EXPECT_EQ(ranks.read(), (std::vector{0, 0}));
}

TEST_P(ColumnArguments, NullsNeedNoDictionary) {
  const GuardedBuffer<int> codes(memory(), std::vector{-1, 7});
  const GuardedBuffer<u8> validity(memory(), std::vector<u8>{0});
  const GuardedBuffer<int> ranks(memory(), 2);
  const GuardedBuffer<int> firsts(memory(), 2);
  const Columns table{{Strings{.memory = memory()}, first(2, codes), {validity.data()}}};
  EXPECT_EQ(rank(context(), table, ranks.data(), firsts.data()), 1);
  EXPECT_EQ(ranks.read(), (std::vector{0, 0}));
}

}  // namespace
}  // namespace lexrow::test
