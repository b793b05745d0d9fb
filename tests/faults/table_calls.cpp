#include <algorithm>
#include <array>
#include <memory>
#include <numeric>

#include <lexrow/columns.hpp>
#include <lexrow/index.hpp>

#include "faults/word_case.hpp"
#include "tables/arrow_abi.hpp"

namespace lexrow::test {
namespace {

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

template <class Table>
void plan_rank(Call& call, const WordCase& data, const Table& table) {
  const WordGroups groups = data.groups();
  call.run = [=, ranks = call.output(groups.ranks),
              first = call.update(std::vector<u32>(data.words.size()), groups.first)](
                 Context& context) { rank(context, table, ranks, first); };
}

Call rank_table(Memory memory, u64 size) {
  Call call(memory);
  const WordCase data(size, true);
  plan_rank(call, data, two_columns(call, data, memory));
  return call;
}

Call rank_string_views(Memory /*memory*/, u64 /*size*/) {
  Call call(Memory::host);
  const WordCase data(few_words, true);
  plan_rank(call, data, data.views_in(call));
  return call;
}

Call count_distinct_in_table(Memory memory, u64 /*size*/) {
  Call call(memory);
  const WordCase data(few_words, true);
  const WordGroups groups = data.groups();
  const std::vector<u32> room(few_words);
  call.run = [table = two_columns(call, data, memory), first = call.update(room, groups.first),
              counts = call.update(room, groups.counts),
              distinct = call.result(groups.first.size())](Context& context) {
    *distinct = count_distinct_rows(context, table, first, counts);
  };
  return call;
}

Call unique_in_input_order(Memory memory, u64 /*size*/) {
  Call call(memory);
  const WordCase data(few_words, true);
  std::vector<u32> rising = data.groups().first;
  std::ranges::sort(rising);
  call.run = [table = two_columns(call, data, memory),
              first = call.update(std::vector<u32>(few_words), rising),
              distinct = call.result(rising.size())](Context& context) {
    *distinct = unique(context, table, first, {.input_order = true});
  };
  return call;
}

Call group_table(Memory memory, u64 /*size*/) {
  Call call(memory);
  const WordCase data(few_words, true);
  std::vector<u32> ends{0};
  for (const u32 count : data.groups().counts) ends.push_back(ends.back() + count);
  call.run = [table = two_columns(call, data, memory), order = call.output(data.order),
              bounds = call.update(std::vector<u32>(few_words + 1), ends),
              groups = call.result(ends.size() - 1)](Context& context) {
    *groups = group(context, table, order, bounds);
  };
  return call;
}

Call check_order_of_table(Memory memory, u64 /*size*/) {
  Call call(memory);
  const WordCase data(few_words, true);
  call.run = [table = two_columns(call, data, memory), order = call.update(data.order, data.order),
              right = call.result(1)](Context& context) {
    *right = is_sorted(context, table, order) && !is_sorted(context, table);
  };
  return call;
}

/// A record batch of one column of strings.
struct RecordBatch {
  RecordBatch(Call& call, const WordCase& data)
      : buffers{nullptr, call.input(data.offsets), call.input(data.bytes)} {
    batch.length = column.length = std::ssize(data.words);
  }

  template <class Part>
  static void release(Part* /*part*/) {}

  std::array<const void*, 3> buffers;
  ArrowSchema field{.format = "u", .release = release};
  ArrowSchema* fields = &field;
  ArrowSchema schema{.format = "+s", .n_children = 1, .children = &fields, .release = release};
  ArrowArray column{.n_buffers = 3, .buffers = buffers.data(), .release = release};
  ArrowArray* columns = &column;
  ArrowArray batch{.n_buffers = 1,
                   .n_children = 1,
                   .buffers = buffers.data(),
                   .children = &columns,
                   .release = release};
};

Call argsort_record_batch(Memory memory, u64 /*size*/) {
  Call call(memory);
  const WordCase data(few_words, true);
  call.run = [=, arrow = std::make_shared<RecordBatch>(call, data),
              order = call.output(data.order)](Context& context) {
    argsort_table(context, columns_of({&arrow->schema, &arrow->batch, memory}), order);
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

Call look_up_in_index(Memory memory, u64 /*size*/) {
  Call call(memory);
  const WordCase data(few_words, true);
  std::vector<std::string> sorted = data.words;
  std::ranges::sort(sorted);
  std::vector<u32> lower;
  std::vector<u32> upper;
  for (const std::string& word : data.words) {
    lower.push_back(std::ranges::lower_bound(sorted, word) - sorted.begin());
    upper.push_back(std::ranges::lower_bound(sorted, word + 'z') - sorted.begin());
  }
  call.run = [table = two_columns(call, data, memory),
              found = call.output(std::vector<u8>(few_words, 1)), places = call.output(lower),
              begins = call.output(lower), ends = call.output(upper)](Context& context) {
    const Index index(context, table);
    index.contains(context, table, found);
    index.search(context, table, places);
    index.prefix_range(context, table[0], begins, ends);
  };
  return call;
}

/// The word is folded before it is looked up.
Call look_up_one_word(Memory /*memory*/, u64 /*size*/) {
  Call call(Memory::host);
  const WordCase data(few_words, true);
  const Columns table{{.values = data.strings_in(call, Memory::host), .fold_case = true}};
  const u32 least = data.order[0];
  call.run = [=, word = data.words[least], copies = data.groups().counts[0],
              right = call.result(1)](Context& context) {
    const Index index(context, table);
    *right = index.contains(word) && index.equal_range(word) == Index::Range{0, copies} &&
             index.prefix_range("") == Index::Range{0, few_words} && index.position(0) == least;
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

}  // namespace

std::vector<NamedCall> table_calls() {
  return {
      {"argsort_dictionary", argsort_dictionary},
      {"argsort_top_of_table", argsort_top_of_table},
      {"rank_table", rank_table},
      {"rank_string_views", rank_string_views},
      {"count_distinct_in_table", count_distinct_in_table},
      {"unique_in_input_order", unique_in_input_order},
      {"group_table", group_table},
      {"check_order_of_table", check_order_of_table},
      {"argsort_record_batch", argsort_record_batch},
      {"search_table", search_table},
      {"find_members", find_members},
      {"look_up_in_index", look_up_in_index},
      {"look_up_one_word", look_up_one_word},
      {"merge_tables", merge_tables},
  };
}

}  // namespace lexrow::test
