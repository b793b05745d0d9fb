#include "faults/calls.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include <lexrow/lexrow.hpp>

#include "support/kmer_table.hpp"

namespace lexrow::test {
namespace {

constexpr u64 width = 40;
constexpr u64 columns = 50;
constexpr u64 values_per_word = 5;
constexpr u64 top = 7;

template <class T>
std::vector<u32> stable_order(std::span<const T> items) {
  std::vector<u32> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order,
                    [&](u32 a, u32 b) { return std::tie(items[a], a) < std::tie(items[b], b); });
  return order;
}

/// Words with a few long prefixes and many repeats, so that a sort has ties of every size.
struct WordCase {
  WordCase(u64 count, bool ragged) {
    std::minstd_rand random(1);
    for (u64 i = 0; i < count; ++i) {
      std::string word = std::string(20, "abc"[random() % 3]) + std::to_string(random() % count);
      if (!ragged) word.resize(width, '.');
      bytes.insert(bytes.end(), word.begin(), word.end());
      offsets.push_back(bytes.size());
      words.push_back(std::move(word));
    }
    order = stable_order<std::string>(words);
  }

  Words words_in(Call& call, Memory memory) const {
    return {.bytes = call.input(bytes), .count = words.size(), .width = width, .memory = memory};
  }

  Strings strings_in(Call& call, Memory memory) const {
    return {call.input(bytes), call.input(offsets), words.size(), memory};
  }

  /// Sets `bytes` and `offsets` to the words in sorted order.
  void put_in_order() {
    bytes.clear();
    offsets = {0};
    for (const u32 i : order) {
      bytes.insert(bytes.end(), words[i].begin(), words[i].end());
      offsets.push_back(bytes.size());
    }
  }

  std::vector<std::string> words;
  std::vector<char> bytes;
  std::vector<u32> offsets{0};
  std::vector<u32> order;
};

template <class Table>
void plan_argsort(Call& call, const WordCase& data, const Table& table) {
  call.run = [=, order = call.output(data.order)](Context& context) {
    argsort(context, table, order);
  };
}

template <class Table>
void plan_count_distinct(Call& call, const WordCase& data, const Table& table) {
  std::vector<u32> first;
  std::vector<u32> counts;
  for (const u32 i : data.order) {
    if (first.empty() || data.words[first.back()] != data.words[i]) {
      first.push_back(i);
      counts.push_back(0);
    }
    ++counts.back();
  }
  u64* distinct = call.result(first.size());
  const std::vector<u32> room(table.count);
  call.run = [=, firsts = call.update(room, first), tallies = call.update(room, counts)](
                 Context& context) { *distinct = count_distinct(context, table, firsts, tallies); };
}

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

Call argsort_words(Memory memory, u64 size) {
  Call call(memory);
  const WordCase data(size, false);
  plan_argsort(call, data, data.words_in(call, memory));
  return call;
}

Call argsort_strings(Memory memory, u64 size) {
  Call call(memory);
  const WordCase data(size, true);
  plan_argsort(call, data, data.strings_in(call, memory));
  return call;
}

Call sort_words_in_place(Memory memory, u64 size) {
  Call call(memory);
  WordCase data(size, false);
  const std::vector<char> unsorted = data.bytes;
  data.put_in_order();
  call.run = [=, bytes = call.update(unsorted, data.bytes)](Context& context) {
    sort(context, {.bytes = bytes, .count = size, .width = width, .memory = memory}, bytes);
  };
  return call;
}

Call sort_word_offsets(Memory memory, u64 size) {
  Call call(memory);
  WordCase data(size, false);
  data.offsets.pop_back();
  for (u32& entry : data.order) entry *= width;
  call.run = [words = data.words_in(call, memory), offsets = call.update(data.offsets, data.order)](
                 Context& context) { sort_offsets(context, words, offsets); };
  return call;
}

Call count_distinct_words(Memory memory, u64 size) {
  Call call(memory);
  const WordCase data(size, false);
  plan_count_distinct(call, data, data.words_in(call, memory));
  return call;
}

Call count_distinct_strings(Memory memory, u64 size) {
  Call call(memory);
  const WordCase data(size, true);
  plan_count_distinct(call, data, data.strings_in(call, memory));
  return call;
}

Call sort_strings_with_offsets(Memory memory, u64 size) {
  Call call(memory);
  WordCase data(size, true);
  const Strings strings = data.strings_in(call, memory);
  data.put_in_order();
  call.run = [=, bytes = call.output(data.bytes), starts = call.output(data.offsets)](
                 Context& context) { sort_strings(context, strings, bytes, starts); };
  return call;
}

/// The views are in host memory, whatever the other calls use.
Call sort_string_views(Memory /*memory*/, u64 size) {
  Call call(Memory::host);
  const WordCase data(size, true);
  const char* bytes = call.input(data.bytes);
  std::vector<std::string_view> views(size);
  std::vector<std::string_view> sorted(size);
  for (u64 i = 0; i < size; ++i) views[i] = {bytes + data.offsets[i], data.words[i].size()};
  for (u64 i = 0; i < size; ++i) sorted[i] = views[data.order[i]];
  call.run = [range = std::span(call.update(views, sorted), size)](Context& context) {
    sort_strings(context, range);
  };
  return call;
}

Call gather_words(Memory memory, u64 size) {
  Call call(memory);
  WordCase data(size, false);
  const Words words = data.words_in(call, memory);
  data.put_in_order();
  call.run = [=, order = call.input(data.order), bytes = call.output(data.bytes)](
                 Context& context) { gather(context, words, order, size, bytes); };
  return call;
}

Call gather_strings(Memory memory, u64 size) {
  Call call(memory);
  WordCase data(size, true);
  const Strings strings = data.strings_in(call, memory);
  data.put_in_order();
  call.run = [=, order = call.input(data.order), bytes = call.output(data.bytes),
              capacity = data.bytes.size(), starts = call.output(data.offsets)](Context& context) {
    gather(context, strings, order, size, bytes, capacity, starts);
  };
  return call;
}

Call argsort_top_of_strings(Memory memory, u64 size) {
  Call call(memory);
  WordCase data(size, true);
  data.order.resize(top);
  call.run = [strings = data.strings_in(call, memory), order = call.output(data.order)](
                 Context& context) { argsort(context, strings, order, {.top = top}); };
  return call;
}

/// A dictionary of few words in natural order, whose first eight rows are null.
Call argsort_dictionary(Memory memory, u64 size) {
  Call call(memory);
  std::vector<u8> codes(size);
  std::vector<u8> validity(divide_up(size, 8), 0xFF);
  for (u64 i = 0; i < size; ++i) codes[i] = i % 3;
  validity[0] = 0;
  const Columns table{{.values = Words{call.input<char>({'1', '2', '3'}), 3, 1, 0, memory},
                       .codes = Numbers{call.input(codes), size, memory},
                       .validity = {call.input(validity)},
                       .natural = true}};
  std::fill_n(codes.begin(), 8, 3);
  call.run = [=, order = call.output(stable_order<u8>(codes))](Context& context) {
    argsort_table(context, table, order);
  };
  return call;
}

/// The words twice, the second time folded, which changes no order.
Columns two_columns(Call& call, const WordCase& data, Memory memory) {
  const Strings strings = data.strings_in(call, memory);
  return {{.values = strings}, {.values = strings, .fold_case = true}};
}

Call argsort_top_of_table(Memory memory, u64 size) {
  Call call(memory);
  WordCase data(size, true);
  data.order.resize(top);
  call.run = [table = two_columns(call, data, memory), order = call.output(data.order)](
                 Context& context) { argsort_table(context, table, order, {.top = top}); };
  return call;
}

Call rank_table(Memory memory, u64 size) {
  Call call(memory);
  const WordCase data(size, true);
  std::vector<u32> first;
  std::vector<u32> ranks(size);
  for (const u32 i : data.order) {
    if (first.empty() || data.words[first.back()] != data.words[i]) first.push_back(i);
    ranks[i] = first.size() - 1;
  }
  call.run = [table = two_columns(call, data, memory), numbers = call.output(ranks),
              firsts = call.update(std::vector<u32>(size), first)](Context& context) {
    rank(context, table, numbers, firsts);
  };
  return call;
}

/// The even numbers below `2 * size` if `first` is 0, and the odd ones if it is 1.
Columns every_other_number(Call& call, u64 first, u64 size, Memory memory) {
  std::vector<u32> numbers(size);
  for (u64 i = 0; i < size; ++i) numbers[i] = 2 * i + first;
  return {{Numbers{call.input(numbers), size, memory}}};
}

Call search_table(Memory memory, u64 size) {
  Call call(memory);
  std::vector<u32> places(size);
  std::iota(places.begin(), places.end(), 1);
  call.run = [table = every_other_number(call, 0, size, memory),
              queries = every_other_number(call, 1, size, memory), found = call.output(places)](
                 Context& context) { search(context, table, queries, found); };
  return call;
}

Call find_members(Memory memory, u64 size) {
  Call call(memory);
  const Columns table = two_columns(call, WordCase(size, true), memory);
  call.run = [=, found = call.output(std::vector<u8>(size, 1))](Context& context) {
    contains(context, table, table, found);
  };
  return call;
}

/// Its sorts and searches are those of the other calls, so a small one does.
Call look_up_in_index(Memory memory, u64 /*size*/) {
  constexpr u64 size = 200;
  Call call(memory);
  const Columns table = two_columns(call, WordCase(size, true), memory);
  call.run = [=, found = call.output(std::vector<u8>(size, 1))](Context& context) {
    Index(context, table).contains(context, table, found);
  };
  return call;
}

Call merge_tables(Memory memory, u64 size) {
  Call call(memory);
  std::vector<u32> order(2 * size);
  for (u64 i = 0; i < order.size(); ++i) order[i] = i / 2 + i % 2 * size;
  const std::vector<Columns> tables{every_other_number(call, 0, size, memory),
                                    every_other_number(call, 1, size, memory)};
  call.run = [=, merged = call.output(order)](Context& context) { merge(context, tables, merged); };
  return call;
}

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

Call::Operand::Operand(Memory memory, Bytes initial, Bytes expected)
    : before(std::move(initial)),
      after(std::move(expected)),
      bytes(memory, before.data(), before.size(), 0) {}

void* Call::add(Memory memory, Bytes before, Bytes after) {
  operands_.push_back(std::make_unique<Operand>(memory, std::move(before), std::move(after)));
  return operands_.back()->bytes.data();
}

void Call::restore() {
  for (const auto& operand : operands_) operand->bytes.copy_from(operand->before.data());
}

bool Call::is_right() const {
  return std::ranges::all_of(operands_, [](const auto& operand) {
    Bytes now(operand->before.size());
    operand->bytes.copy_to(now.data());
    now.resize(operand->after.size());
    return now == operand->after;
  });
}

std::vector<NamedCall> sorts() {
  return {
      {"argsort_words", argsort_words},
      {"argsort_strings", argsort_strings},
      {"sort_words_in_place", sort_words_in_place},
      {"sort_word_offsets", sort_word_offsets},
      {"count_distinct_words", count_distinct_words},
      {"count_distinct_strings", count_distinct_strings},
      {"sort_strings_with_offsets", sort_strings_with_offsets},
      {"sort_string_views", sort_string_views},
      {"gather_words", gather_words},
      {"gather_strings", gather_strings},
      {"argsort_top_of_strings", argsort_top_of_strings},
      {"argsort_dictionary", argsort_dictionary},
      {"argsort_top_of_table", argsort_top_of_table},
      {"rank_table", rank_table},
      {"search_table", search_table},
      {"find_members", find_members},
      {"look_up_in_index", look_up_in_index},
      {"merge_tables", merge_tables},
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

Call count_kmers(u64 bases, u64 gap) {
  constexpr unsigned k = 21;
  constexpr u64 min_count = 2;
  std::minstd_rand random(3);
  std::string genome(bases, 0);
  for (char& base : genome) base = "ACGT"[random() % 4];
  const std::string read = genome.substr(bases / 2, bases / 10);
  genome.append(gap, 'N');

  Digest expected;
  const KmerTable table = count_naively({genome, read}, k, true);
  for (const auto& [kmer, count] : table) {
    if (count >= min_count) expected.add(kmer, count);
  }

  Call call(Memory::host);
  u64* distinct = call.result(table.size());
  call.run = [=, result = call.result(expected.value)](Context& context) {
    Digest digest;
    const auto sink = [&digest](const KmerBatch& batch) {
      std::array<char, k> letters{};
      for (u64 i = 0; i < batch.counts.size(); ++i) {
        decode_kmer(batch, i, letters.data());
        digest.add({letters.data(), k}, batch.counts[i]);
      }
    };
    KmerCounter counter(context, {.k = k, .min_count = min_count});
    counter.add(genome);
    counter.add(read);
    *distinct = counter.finish(sink).distinct;
    *result = digest.value;
  };
  return call;
}

}  // namespace lexrow::test
