// Clang 19 warns about a call inside the std::stable_sort of libstdc++ 12.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include "columns/random_table.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "rows/oracle.hpp"

namespace lexrow::test {
namespace {

template <class Items>
auto pick(Random& random, const Items& items) {
  return items[random() % items.size()];
}

std::string bytes_of(const NumberType& type, std::span<const Bits> numbers) {
  const Bytes bytes = pack(type, numbers);
  return {bytes.begin(), bytes.end()};
}

void fill_with_numbers(Domain& domain, Random& random, u64 count) {
  domain.type = pick(random, all_types);
  std::vector<Bits> numbers = make_values(domain.type, pick(random, all_contents), count);
  const u64 constant_bits = random() % 2 * (random() % 8);
  for (Bits& number : numbers) {
    number &= ~Bits{0} << constant_bits;
    domain.values.push_back(bytes_of(domain.type, {&number, 1}));
  }
  const RowOptions options{domain.flags.descending, domain.flags.nan_first};
  const std::vector<Bits> order = sort_by_value(domain.type, numbers, options).order;
  domain.levels.resize(count);
  for (u64 i = 1; i < count; ++i) {
    // A stable sort swaps two neighbours back only if they differ.
    const std::array swapped{numbers[order[i]], numbers[order[i - 1]]};
    domain.levels[order[i]] =
        domain.levels[order[i - 1]] + sort_by_value(domain.type, swapped, options).order[0];
  }
}

void fill_with_text(Domain& domain, Random& random, u64 count) {
  const std::string alphabet("\0a\xFF", 3);
  const std::string shared(random() % 2 * (random() % 20), 's');
  const u64 longest = 1 + random() % 20;
  for (u64 i = 0; i < count; ++i) {
    std::string text = shared;
    u64 size = domain.kind == Domain::Kind::words ? longest : random() % (longest + 1);
    for (; size > 0; --size) text += pick(random, alphabet);
    domain.values.push_back(text);
  }
  std::vector<std::string> sorted = domain.values;
  std::ranges::sort(sorted);
  for (const std::string& text : domain.values) {
    const long level = std::ranges::lower_bound(sorted, text) - sorted.begin();
    domain.levels.push_back(domain.flags.descending ? -level : level);
  }
}

}  // namespace

Domain Domain::random(Random& random, u64 most_values) {
  const auto toss = [&] { return random() % 2 == 0; };
  Domain domain{.kind = toss()   ? Kind::numbers
                        : toss() ? Kind::words
                                 : Kind::strings,
                .flags = {.descending = toss(), .nulls_first = toss(), .nan_first = toss()},
                .has_nulls = random() % 3 == 0};
  const u64 count = 1 + random() % (toss() ? most_values : std::min<u64>(most_values, 6));
  (domain.kind == Kind::numbers ? fill_with_numbers : fill_with_text)(domain, random, count);
  return domain;
}

Schema random_schema(Random& random, u64 most_values) {
  Schema schema(1 + random() % 2 * (random() % 5));
  for (Domain& domain : schema) domain = Domain::random(random, most_values);
  return schema;
}

Rows random_rows(Random& random, const Schema& schema, u64 count) {
  Rows rows(count);
  for (Row& row : rows) {
    for (const Domain& domain : schema) {
      const bool is_null = domain.has_nulls && random() % 5 == 0;
      row.push_back(is_null ? -1 : static_cast<long>(random() % domain.values.size()));
    }
  }
  return rows;
}

bool precedes(const Schema& schema, const Row& a, const Row& b) {
  using Limits = std::numeric_limits<long>;
  for (u64 c = 0; c < schema.size(); ++c) {
    const long null_level = schema[c].flags.nulls_first ? Limits::min() : Limits::max();
    const auto level = [&](const Row& row) {
      return row[c] < 0 ? null_level : schema[c].levels[row[c]];
    };
    if (level(a) != level(b)) return level(a) < level(b);
  }
  return false;
}

std::vector<u64> stable_order(const Schema& schema, const Rows& rows) {
  std::vector<u64> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](u64 a, u64 b) { return precedes(schema, rows[a], rows[b]); });
  return order;
}

Rows in_order(const Schema& schema, const Rows& rows) {
  Rows sorted;
  for (const u64 position : stable_order(schema, rows)) sorted.push_back(rows[position]);
  return sorted;
}

PlacedTable::PlacedTable(Random& random, Memory memory, const Schema& schema, const Rows& rows)
    : random_(random), memory_(memory) {
  for (const Domain& domain : schema) {
    std::vector<long> choices;
    for (const Row& row : rows) choices.push_back(row[columns.size()]);
    Column& column = columns.emplace_back(domain.flags);

    if (domain.has_nulls) {
      const u64 offset = random() % 20;
      std::string bits(divide_up(offset + rows.size(), 8), 0);
      for (u64 i = 0; i < rows.size(); ++i) {
        if (choices[i] >= 0) bits[(offset + i) / 8] |= 1 << (offset + i) % 8;
      }
      column.validity = {place(bits), offset};
    }
    if (random() % 3 == 0) {
      const NumberType type =
          domain.values.size() <= 128 && random() % 2 == 0 ? int8 : pick(random, index_types);
      column.codes = Numbers{place(type, {choices.begin(), choices.end()}), rows.size(), memory};
      choices.resize(domain.values.size());
      std::iota(choices.begin(), choices.end(), 0);
    }
    place_values(column, domain, choices);
  }
}

const void* PlacedTable::place(const std::string& bytes) {
  const u64 shift = random_() % 4 == 0 ? random_() % 16 : 0;
  buffers_.push_back(std::make_unique<GuardedBytes>(memory_, bytes.data(), bytes.size(), shift));
  return buffers_.back()->data();
}

Array PlacedTable::place(const NumberType& type, const std::vector<Bits>& numbers) {
  return {place(bytes_of(type, numbers)), type.type, numbers.size()};
}

void PlacedTable::place_values(Column& column, const Domain& domain,
                               const std::vector<long>& choices) {
  const u64 gap = domain.kind == Domain::Kind::numbers ? 0 : random_() % 3;
  std::string bytes(domain.kind == Domain::Kind::strings ? random_() % 3 : 0, 'x');
  std::vector<Bits> offsets{bytes.size()};
  for (const long choice : choices) {
    bytes += choice < 0 ? pick(random_, domain.values) : domain.values[choice];
    offsets.push_back(bytes.append(gap, static_cast<char>(random_())).size());
  }
  const u64 count = choices.size();
  const u64 width = domain.values.front().size();
  if (domain.kind == Domain::Kind::numbers) {
    column.values = Numbers{{place(bytes), domain.type.type, count}, count, memory_};
  } else if (domain.kind == Domain::Kind::words) {
    column.values = Words{place(bytes), count, width, width + gap, memory_};
  } else {
    const Array starts = place(pick(random_, index_types), offsets);
    column.values = Strings{place(bytes), starts, count, memory_, gap};
  }
}

}  // namespace lexrow::test
