// Uses every name of <lexrow/lines.hpp> as a user's program would.

#include <array>
#include <string>

#include <gtest/gtest.h>

#include <lexrow/lexrow.hpp>

namespace {

std::string sorted(std::string_view text, const lexrow::LineOptions& options) {
  lexrow::Context context;
  lexrow::LineSorter sorter(context, options);
  sorter.add(text);
  sorter.end_file();
  std::string result;
  sorter.finish([&](std::string_view lines) { result += lines; });
  return result;
}

lexrow::LineSource source_of(std::string_view text) {
  return [text](std::span<char> buffer) mutable {
    const std::size_t size = text.copy(buffer.data(), buffer.size());
    text.remove_prefix(size);
    return size;
  };
}

TEST(PublicLines, Options) {
  using lexrow::LineOutput;
  EXPECT_EQ(sorted("b,1\na,1\nc,0",
                   {.keys = {lexrow::LineKey{.fields = "2"}}, .separator = ',', .stable = true}),
            "c,0\nb,1\na,1\n");
  EXPECT_EQ(sorted("9\n10\n1\n", {.modifiers = "n", .descending = true, .top = 2}), "10\n9\n");
  EXPECT_EQ(sorted("b\na\nb\n", {.locale = "C", .unique = true, .input_order = true}), "b\na\n");
  EXPECT_EQ(sorted("b", {.output = LineOutput::lines, .zero_terminated = true}),
            std::string("b\0", 2));
  EXPECT_EQ(sorted("b\na\n", {.output = LineOutput::order}), "1\n0\n");
  EXPECT_EQ(sorted("b\na\nb\n", {.output = LineOutput::counts}), "      1 a\n      2 b\n");
  EXPECT_EQ(sorted("b\na\nb\n", {.output = LineOutput::frequencies}), "      2 b\n      1 a\n");
  EXPECT_EQ(sorted("x\nh\nb\na\n", {.header = 1, .comments = "x"}), "x\nh\na\nb\n");
  EXPECT_EQ(
      sorted("p\n1.000\n2\n", {.keys = {{.column = "p:n"}}, .csv = true, .decimal_mark = ','}),
      "p\n2\n1.000\n");
  EXPECT_EQ(
      sorted("a2b1", {.record_size = 2, .key_bytes = {lexrow::ByteKey{.offset = 1, .length = 1}}}),
      "b1a2");
}

TEST(PublicLines, MergeAndCheck) {
  lexrow::Context context;
  const std::array files{source_of("a\nc\n"), source_of("b\n")};
  std::string result;
  const lexrow::LineSink sink = [&](std::string_view lines) { result += lines; };
  lexrow::merge_lines(context, files, sink);
  EXPECT_EQ(result, "a\nb\nc\n");
  EXPECT_EQ(lexrow::find_disorder(context, source_of("a\na\n")), std::nullopt);
  EXPECT_EQ(lexrow::find_disorder(context, source_of("a\na\n"), {.unique = true}), 1U);
}

}  // namespace
