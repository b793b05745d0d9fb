// Each operation on columns against the standard library, on random tables.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/sample.hpp"
#include "columns/random_table.hpp"
#include "support/backends.hpp"

namespace lexrow::test {
namespace {

class ColumnTest : public BackendTest {
 protected:
  /// Calls `check(schema, count)` for many small tables and a few that all threads share.
  template <class Check>
  void for_random_tables(const Check& check) {
    for (u64 seed = 0; seed < 120 && !HasFailure(); ++seed) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      random.seed(seed);
      const u64 count = seed < 3 ? seed : random() % (seed % 20 == 19 ? 50'000 : 2000);
      check(random_schema(random, count / 4 + 1), count);
    }
  }

  PlacedTable place(const Schema& schema, const Rows& rows) {
    return {random, memory(), schema, rows};
  }

  /// What `call(array)` writes to an array of `count` indices of either width.
  template <class Call>
  std::vector<u64> written(u64 count, const Call& call) {
    const auto with = [&]<class Index>(Index) {
      const GuardedBuffer<Index> buffer(memory(), count, random() % 2);
      call(Array(buffer.data(), count));
      const std::vector<Index> entries = buffer.read();
      return std::vector<u64>(entries.begin(), entries.end());
    };
    return random() % 2 == 0 ? with(int{}) : with(u64{});
  }

  std::vector<u64> order_of(const Columns& table, u64 count, const WordOptions& options = {}) {
    return written(std::min(count, options.top),
                   [&](Array order) { argsort_table(context(), table, order, options); });
  }

  Random random;
};

INSTANTIATE_TEST_SUITE_P(All, ColumnTest, all_setups(), testing::PrintToStringParamName());

TEST_P(ColumnTest, Order) {
  for_random_tables([&](const Schema& schema, u64 count) {
    Rows rows = random_rows(random, schema, count);
    if (random() % 5 == 0) rows = in_order(schema, rows);
    if (count > 1 && random() % 2 == 0) std::swap(rows[count - 1], rows[count - 2]);
    EXPECT_TRUE(order_of(place(schema, rows).columns, count) == stable_order(schema, rows));
  });
}

TEST_P(ColumnTest, DescendingTurnsEveryColumnRound) {
  for_random_tables([&](Schema schema, u64 count) {
    const Rows rows = random_rows(random, schema, count % 300);
    const std::vector<u64> expected = stable_order(schema, rows);
    for (Domain& domain : schema) domain.flags.descending ^= true;
    EXPECT_TRUE(order_of(place(schema, rows).columns, rows.size(), {.descending = true}) ==
                expected);
  });
}

TEST_P(ColumnTest, TheTopIsTheStartOfTheOrder) {
  for_random_tables([&](const Schema& schema, u64 count) {
    const Rows rows = random_rows(random, schema, count);
    std::vector<u64> expected = stable_order(schema, rows);
    const u64 top = random() % (random() % 4 == 0 ? count + 3 : count / 30 + 2);
    expected.resize(std::min(top, count));
    EXPECT_TRUE(order_of(place(schema, rows).columns, count, {.top = top}) == expected);
  });
}

// The threshold is too low if the sample holds all the small values, and too high if it holds none.
TEST_P(ColumnTest, TheTopSurvivesAMisleadingSample) {
  constexpr u64 count = 40'000;
  constexpr u64 top = 500;
  const base::Sample sample{static_cast<u64>(4 * std::sqrt(count)), count};
  for (const int sampled : {0, 2}) {
    std::vector<int> values(count, 1);
    for (u64 i = 0; i < sample.size; ++i) values[sample[i]] = sampled;
    std::vector<u64> expected;
    for (const int value : {0, 1}) {
      for (u64 i = 0; i < count && expected.size() < top; ++i) {
        if (values[i] == value) expected.push_back(i);
      }
    }
    const GuardedBuffer<int> buffer(memory(), values);
    EXPECT_EQ(order_of({{Numbers{buffer.data(), count, memory()}}}, count, {.top = top}), expected);
  }
}

// A wrong filter would only fall back to a whole sort, so its scratch shows whether it was right.
TEST_P(ColumnTest, TheTopOfTextIsSelectedWhateverItsWordsShare) {
  constexpr u64 count = 40'000;
  constexpr u64 top = 20;
  for (const u64 shared : {0, 5, 12, 16}) {
    std::vector<std::string> words(count, std::string(shared, 's'));
    std::vector<char> bytes;
    std::vector<u32> offsets{0};
    for (std::string& word : words) {
      for (u64 size = random() % 12; size > 0; --size) word += "\0a\xFF"[random() % 3];
      bytes.insert(bytes.end(), word.begin(), word.end());
      offsets.push_back(bytes.size());
    }
    const GuardedBuffer<char> text(memory(), bytes);
    const GuardedBuffer<u32> starts(memory(), offsets);
    const Columns table{{Strings{text.data(), starts.data(), count, memory()}}};
    for (const bool descending : {false, true}) {
      std::vector<u64> expected = order_of(table, count, {.descending = descending});
      const u64 for_all = context().last_call().scratch_bytes;
      expected.resize(top);
      EXPECT_EQ(order_of(table, count, {.descending = descending, .top = top}), expected);
      if (!on_gpu()) {
        EXPECT_LT(context().last_call().scratch_bytes, for_all / 2);
      }
    }
  }
}

TEST_P(ColumnTest, TheTopTakesLittleScratch) {
  constexpr u64 count = 1'000'000;
  std::vector<u64> values(count);
  for (u64& value : values) value = random();
  const GuardedBuffer<u64> buffer(memory(), values);
  const auto order = order_of({{Numbers{buffer.data(), count, memory()}}}, count, {.top = 10});
  EXPECT_EQ(order[0], std::ranges::min_element(values) - values.begin());
  const bool uploads = on_gpu() && memory() == Memory::host;
  EXPECT_LT(context().last_call().scratch_bytes, uploads ? 9 * count : count);
}

TEST_P(ColumnTest, Rank) {
  const auto check = [&](const Schema& schema, u64 count) {
    const Rows rows = random_rows(random, schema, count);
    std::vector<u64> expected_ranks(count);
    std::vector<u64> expected_first;
    for (const u64 i : stable_order(schema, rows)) {
      if (expected_first.empty() || precedes(schema, rows[expected_first.back()], rows[i])) {
        expected_first.push_back(i);
      }
      expected_ranks[i] = expected_first.size() - 1;
    }
    const PlacedTable table = place(schema, rows);
    const GuardedBuffer<u64> first(memory(), count);
    u64 distinct = 0;
    EXPECT_TRUE(expected_ranks == written(count, [&](Array ranks) {
                  distinct = rank(context(), table.columns, ranks, first.data());
                }));
    std::vector<u64> firsts = first.read();
    firsts.resize(distinct);
    EXPECT_TRUE(firsts == expected_first);
  };
  for_random_tables(check);
  check({Domain::random(random, 3000)}, 450'000);  // The CPU folds these repeats in a cache.
}

TEST_P(ColumnTest, Groups) {
  for_random_tables([&](const Schema& schema, u64 count) {
    const Rows rows = random_rows(random, schema, count);
    const std::vector<u64> order = stable_order(schema, rows);
    std::vector<u64> bounds;
    std::vector<u64> first;
    std::vector<u64> counts;
    for (u64 i = 0; i < count; ++i) {
      if (i == 0 || precedes(schema, rows[order[i - 1]], rows[order[i]])) {
        bounds.push_back(i);
        first.push_back(order[i]);
        counts.push_back(0);
      }
      ++counts.back();
    }
    bounds.push_back(count);

    const PlacedTable table = place(schema, rows);
    const GuardedBuffer<u64> other(memory(), count);
    const auto start_of = [](std::vector<u64> all, u64 size) { return all.resize(size), all; };
    u64 groups = 0;
    std::vector<u64> found = written(count + 1, [&](Array output) {
      groups = group(context(), table.columns, other.data(), output);
    });
    EXPECT_TRUE(other.read() == order && start_of(found, groups + 1) == bounds);
    EXPECT_TRUE(is_sorted(context(), table.columns, other.data()));
    EXPECT_EQ(is_sorted(context(), table.columns), std::ranges::is_sorted(order));

    found = written(count, [&](Array output) {
      groups = count_distinct_rows(context(), table.columns, other.data(), output);
    });
    EXPECT_TRUE(start_of(other.read(), groups) == first && start_of(found, groups) == counts);

    const bool input_order = random() % 2 == 0;
    if (input_order) std::ranges::sort(first);
    found = written(count, [&](Array output) {
      groups = unique(context(), table.columns, output, {input_order});
    });
    EXPECT_TRUE(start_of(found, groups) == first);
  });
}

TEST_P(ColumnTest, MembersAndAnIndex) {
  for_random_tables([&](const Schema& schema, u64 count) {
    const Rows unsorted = random_rows(random, schema, count / (1 + random() % 8));
    const Rows sorted = in_order(schema, unsorted);
    const Rows& rows = random() % 2 == 0 ? sorted : unsorted;
    const Rows queries = random_rows(random, schema, random() % (count / 2 + 5));
    const auto less = [&](const Row& a, const Row& b) { return precedes(schema, a, b); };
    std::vector<u64> ends;
    std::vector<u8> members;
    for (const Row& query : queries) {
      ends.push_back(std::ranges::upper_bound(sorted, query, less) - sorted.begin());
      members.push_back(std::ranges::binary_search(sorted, query, less));
    }

    const PlacedTable table = place(schema, rows);
    const PlacedTable batch = place(schema, queries);
    const GuardedBuffer<u8> found(memory(), queries.size());
    contains(context(), table.columns, batch.columns, found.data());
    EXPECT_TRUE(found.read() == members);

    const GuardedBuffer<u64> order(memory(), rows.size());
    const bool gives_order = random() % 2 == 0;
    const Index index(context(), table.columns, gives_order ? order.data() : Array());
    EXPECT_TRUE(!gives_order || order.read() == stable_order(schema, rows));
    EXPECT_TRUE(is_sorted(context(), table.columns, index.order()));
    const GuardedBuffer<u8> indexed(memory(), queries.size());
    index.contains(context(), batch.columns, indexed.data());
    EXPECT_TRUE(indexed.read() == members);
    EXPECT_TRUE(ends == written(queries.size(), [&](Array places) {
                  index.search(context(), batch.columns, places, Side::right);
                }));
  });
}

TEST_P(ColumnTest, Search) {
  for_random_tables([&](const Schema& schema, u64 count) {
    const Rows unsorted = random_rows(random, schema, count);
    const Rows sorted = in_order(schema, unsorted);
    const Rows queries = random_rows(random, schema, random() % 2 == 0 ? random() % 70 : 3000);
    const bool right = random() % 2 == 0;
    const auto less = [&](const Row& a, const Row& b) { return precedes(schema, a, b); };
    std::vector<u64> expected;
    for (const Row& query : queries) {
      expected.push_back((right ? std::ranges::upper_bound(sorted, query, less)
                                : std::ranges::lower_bound(sorted, query, less)) -
                         sorted.begin());
    }

    const bool by_order = random() % 2 == 0;
    const GuardedBuffer<u64> order(memory(), stable_order(schema, unsorted));
    const PlacedTable table = place(schema, by_order ? unsorted : sorted);
    PlacedTable batch = place(schema, queries);
    batch.columns.front().descending ^= true;  // Only the table's flags count.
    const SearchOptions options{right ? Side::right : Side::left,
                                by_order ? order.data() : Array()};
    EXPECT_TRUE(expected == written(queries.size(), [&](Array places) {
                  search(context(), table.columns, batch.columns, places, options);
                }));
  });
}

// Only a table that outgrows the cache has its queries sorted.
TEST_P(ColumnTest, SearchInALargeTableOfText) {
  const u64 count = on_gpu() ? 4'300'000 : 140'000;
  const auto word_of = [](u64 number) { return std::to_string(1'000'000'000 + number); };
  std::vector<char> table;
  std::vector<char> queries;
  std::vector<u64> expected(count / 10);
  for (u64 i = 0; i < count; ++i) std::ranges::copy(word_of(2 * i), std::back_inserter(table));
  for (u64& place : expected) {
    const u64 number = random() % (2 * count);
    std::ranges::copy(word_of(number), std::back_inserter(queries));
    place = divide_up(number, 2);
  }
  const GuardedBuffer<char> words(memory(), table);
  const GuardedBuffer<char> batch(memory(), queries);
  EXPECT_TRUE(expected == written(expected.size(), [&](Array places) {
                search(context(), {{Words{words.data(), count, 10, 0, memory()}}},
                       {{Words{batch.data(), expected.size(), 10, 0, memory()}}}, places);
              }));
}

TEST_P(ColumnTest, Merge) {
  for_random_tables([&](const Schema& schema, u64 count) {
    Rows all;
    std::vector<PlacedTable> placed;
    std::vector<Columns> tables;
    for (u64 left = 1 + random() % 7; left > 0; --left) {
      const u64 size = random() % 4 == 0 ? 0 : random() % (count / 2 + 2);
      const Rows rows = in_order(schema, random_rows(random, schema, size));
      all.insert(all.end(), rows.begin(), rows.end());
      tables.push_back(placed.emplace_back(place(schema, rows)).columns);
    }
    EXPECT_TRUE(stable_order(schema, all) ==
                written(all.size(), [&](Array order) { merge(context(), tables, order); }));
  });
}

// The orders are those of `LC_ALL=C sort -s` with -V, -f and -Vf.
TEST_P(ColumnTest, NaturalAndFoldedText) {
  const std::string text = "..b10B9a2A10b9";
  const GuardedBuffer<char> bytes(memory(), std::vector(text.begin(), text.end()));
  const GuardedBuffer<int> offsets(memory(), std::vector{2, 5, 7, 9, 12, 14});
  const Strings strings{bytes.data(), offsets.data(), 5, memory()};
  using Order = std::vector<u64>;
  EXPECT_EQ(order_of({{.values = strings, .natural = true}}, 5), (Order{3, 1, 2, 4, 0}));
  EXPECT_EQ(order_of({{.values = strings, .fold_case = true}}, 5), (Order{3, 2, 0, 1, 4}));
  EXPECT_EQ(order_of({{.values = strings, .natural = true, .fold_case = true}}, 5),
            (Order{2, 3, 1, 4, 0}));

  // The words are "B9" and "a2". The query "b9" equals the first only if case is folded.
  const Words words{bytes.data() + 5, 2, 2, 0, memory()};
  const Words query{bytes.data() + 12, 1, 2, 0, memory()};
  const Columns table{{.values = words, .descending = true, .fold_case = true}};
  for (const Side side : {Side::left, Side::right}) {
    EXPECT_EQ(
        written(1, [&](Array places) { search(context(), table, {{query}}, places, {side}); }),
        Order{side == Side::right});
  }
}

}  // namespace
}  // namespace lexrow::test
