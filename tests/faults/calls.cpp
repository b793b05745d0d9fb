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

/// Rows whose lengths cycle through `lengths`, with the first `top` entries of each one's results.
struct RowCase {
  RowCase(u64 size, const std::vector<u64>& lengths, u64 top = ~u64{0}) {
    std::minstd_rand random(2);
    for (u64 row = 0; values.size() < size * values_per_word; ++row) {
      const u64 length = lengths[row % lengths.size()];
      for (u64 i = 0; i < length; ++i) values.push_back(static_cast<float>(random() % 999) - 500);
      offsets.push_back(values.size());
      const std::span<const float> added = std::span(values).last(length);
      std::vector<u32> places = stable_order(added);
      places.resize(std::min(top, length));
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

/// The FNV-1a hash stands in for a table, since a sink that kept one would allocate.
struct Digest {
  void add(std::string_view kmer, u64 count) {
    for (const char letter : kmer) add(letter);
    add(count);
  }
  void add(u64 number) { value = (value ^ number) * 0x100000001B3; }

  u64 value = 0xCBF29CE484222325;
};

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
  const WordCase data(size, false);
  std::vector<char> sorted;
  for (const u32 i : data.order) std::ranges::copy(data.words[i], std::back_inserter(sorted));
  call.run = [=, bytes = call.update(data.bytes, sorted)](Context& context) {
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
  constexpr u64 top = 7;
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
      {"sort_short_rows", sort_short_rows},
      {"sort_long_row", sort_long_row},
      {"argsort_top_of_rows", argsort_top_of_rows},
      {"argsort_long_row", argsort_long_row},
      {"sort_ragged_segments", sort_ragged_segments},
      {"argsort_ragged_segments", argsort_ragged_segments},
  };
}

Call count_kmers(u64 bases) {
  constexpr unsigned k = 21;
  constexpr u64 min_count = 2;
  std::minstd_rand random(3);
  std::string genome(bases, 0);
  for (char& base : genome) base = "ACGT"[random() % 4];
  const std::string read = genome.substr(bases / 2, bases / 10);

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
