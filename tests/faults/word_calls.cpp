#include <span>
#include <string_view>

#include <lexrow/words.hpp>

#include "faults/word_case.hpp"

namespace lexrow::test {
namespace {

template <class Table>
void plan_argsort(Call& call, const WordCase& data, const Table& table) {
  call.run = [=, order = call.output(data.order)](Context& context) {
    argsort(context, table, order);
  };
}

template <class Table>
void plan_count_distinct(Call& call, const WordCase& data, const Table& table) {
  const auto [first, counts, ranks] = data.groups();
  u64* distinct = call.result(first.size());
  const std::vector<u32> room(data.words.size());
  call.run = [=, firsts = call.update(room, first), tallies = call.update(room, counts)](
                 Context& context) { *distinct = count_distinct(context, table, firsts, tallies); };
}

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
    sort(context, {.bytes = bytes, .count = size, .width = WordCase::width, .memory = memory},
         bytes);
  };
  return call;
}

Call sort_word_offsets(Memory memory, u64 size) {
  Call call(memory);
  WordCase data(size, false);
  data.offsets.pop_back();
  for (u32& entry : data.order) entry *= WordCase::width;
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
  const std::vector<std::string_view> views = data.views_in(call);
  std::vector<std::string_view> sorted(size);
  for (u64 i = 0; i < size; ++i) sorted[i] = views[data.order[i]];
  call.run = [range = std::span(call.update(views, sorted), size)](Context& context) {
    sort_strings(context, range);
  };
  return call;
}

Call argsort_string_views(Memory /*memory*/, u64 /*size*/) {
  Call call(Memory::host);
  const WordCase data(few_words, true);
  plan_argsort(call, data, data.views_in(call));
  return call;
}

Call count_distinct_string_views(Memory /*memory*/, u64 /*size*/) {
  Call call(Memory::host);
  const WordCase data(few_words, true);
  plan_count_distinct(call, data, data.views_in(call));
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

}  // namespace

std::vector<NamedCall> word_calls() {
  return {
      {"argsort_words", argsort_words},
      {"argsort_strings", argsort_strings},
      {"sort_words_in_place", sort_words_in_place},
      {"sort_word_offsets", sort_word_offsets},
      {"count_distinct_words", count_distinct_words},
      {"count_distinct_strings", count_distinct_strings},
      {"sort_strings_with_offsets", sort_strings_with_offsets},
      {"sort_string_views", sort_string_views},
      {"argsort_string_views", argsort_string_views},
      {"count_distinct_string_views", count_distinct_string_views},
      {"gather_words", gather_words},
      {"gather_strings", gather_strings},
      {"argsort_top_of_strings", argsort_top_of_strings},
  };
}

}  // namespace lexrow::test
