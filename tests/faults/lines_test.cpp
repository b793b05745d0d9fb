#include <string>
#include <string_view>
#include <utility>

#include <lexrow/lines.hpp>

#include "faults/faults.hpp"

namespace lexrow::test {
namespace {

const ContextOptions one_thread{.backend = Backend::cpu, .threads = 1};

/// Line i of the result holds the number `i * step % count`, and all are as long.
std::string numbered_lines(u64 count, u64 step, u64 padding = 0) {
  std::string text;
  for (u64 i = 0; i < count; ++i) {
    text += std::to_string(1'000'000 + i * step % count) + ",x" + std::string(padding, 'x') + '\n';
  }
  return text;
}

u64 digest_of(std::string_view text) {
  Digest digest;
  digest.add(text);
  return digest.value;
}

Call sort_lines(const std::string& text, const std::string& expected, const LineOptions& options) {
  Call call(Memory::host);
  call.run = [=, result = call.result(digest_of(expected))](Context& context) {
    Digest digest;
    LineSorter sorter(context, options);
    sorter.add(std::string_view(text).substr(0, text.size() / 3));
    sorter.add(std::string_view(text).substr(text.size() / 3));
    sorter.end_file();
    sorter.finish([&digest](std::string_view lines) { digest.add(lines); });
    *result = digest.value;
  };
  return call;
}

/// It is small enough for a `LineSource` to hold without allocating.
LineSource source_of(std::string_view& text) {
  return [&text](std::span<char> buffer) {
    const u64 size = text.copy(buffer.data(), buffer.size());
    text.remove_prefix(size);
    return size;
  };
}

TEST_F(Faults, LinesInMemory) {
  const std::string text = numbered_lines(1000, 7);
  const std::string sorted = numbered_lines(1000, 1);
  on_cpu(sort_lines(text, sorted, {}), one_thread);
  on_cpu(sort_lines(text + text, sorted, {.unique = true}), one_thread);
  on_cpu(sort_lines(text, numbered_lines(5, 1), {.top = 5}), one_thread);
  on_cpu(sort_lines("a,b\n" + text, "a,b\n" + sorted, {.keys = {{.column = "a:n"}}}), one_thread);
}

TEST_F(Faults, KindsOfKey) {
  const auto last = [](std::string_view line, std::string& key) { key += line.back(); };
  on_cpu(sort_lines("a2\nb1\n", "b1\na2\n", {.keys = {{.function = last}}}), one_thread);
  on_cpu(sort_lines("2024-02-01\n2023-12-31\n", "2023-12-31\n2024-02-01\n", {.modifiers = "D"}),
         one_thread);
  on_cpu(sort_lines("02.01.2024\n31.12.2023\n", "31.12.2023\n02.01.2024\n",
                    {.modifiers = "D", .date_format = "%d.%m.%Y"}),
         one_thread);
  on_cpu(sort_lines("a\na\n", "a\na\n", {.shuffle = true}), one_thread);
}

TEST_F(Faults, LinesThatAreCounted) {
  on_cpu(
      sort_lines(
          "2 b\n1 a\n3 b\n", "5\tb\n",
          {.output = LineOutput::frequencies, .min_count = 2, .counted = true, .tab_counts = true}),
      one_thread);
}

TEST_F(Faults, LinesOnThreads) {
  on_cpu(sort_lines(numbered_lines(27'000, 7), numbered_lines(27'000, 1), {}),
         {.backend = Backend::cpu, .threads = 3});
}

TEST_F(Faults, LinesThatSpill) {
  Call call = sort_lines(numbered_lines(1000, 7, 200), numbered_lines(1000, 1, 200),
                         {.keys = {{.fields = "1,1n"}}, .separator = ','});
  on_disk(call, {.backend = Backend::cpu, .threads = 1, .memory_limit = 256 << 10});
}

/// The keys do not fit in memory, so they are merged with the lines.
TEST_F(Faults, KeyFilesThatSpill) {
  const std::string first = numbered_lines(1, 1, 2000);
  const std::string keys = numbered_lines(80, 1, 2000).substr(first.size());
  std::string_view unread;
  Call call =
      sort_lines(numbered_lines(3, 2, 2000), first, {.not_in = {{.source = source_of(unread)}}});
  call.run = [&, sort = call.run](Context& context) {
    unread = keys;
    sort(context);
  };
  on_disk(call, {.backend = Backend::cpu, .threads = 1, .memory_limit = 256 << 10});
}

TEST_F(Faults, MergingAndCheckingLines) {
  const std::string sorted = numbered_lines(1000, 1);
  Call call(Memory::host);
  call.run = [&, merged = call.result(digest_of(sorted)),
              disorder = call.result(3)](Context& context) {
    Digest digest;
    std::string_view texts[] = {sorted, sorted, "a\nb\nd\nc\n"};
    const LineSource files[] = {source_of(texts[0]), source_of(texts[1])};
    merge_lines(context, files, [&digest](std::string_view lines) { digest.add(lines); },
                {.unique = true});
    *merged = digest.value;
    *disorder = find_disorder(context, source_of(texts[2])).value_or(0);
  };
  on_cpu(std::move(call), one_thread);
}

}  // namespace
}  // namespace lexrow::test
