// Sorts the rows and the lines of files as a user's program would.

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <unistd.h>

#include <lexrow/error.hpp>
#include <lexrow/io/files.hpp>
#include <lexrow/io/lines.hpp>
#include <lexrow/io/rows.hpp>
#include <lexrow/lines.hpp>

namespace {

TEST(PublicRowFiles, SortsATableOntoItself) {
  const std::string path = testing::TempDir() + "rows" + std::to_string(getpid()) + ".csv";
  std::ofstream(path) << "1;2\nname;x;y;z\n7;1,5;3;2\n";
  const lexrow::io::TableFormat table{.separator = ';',
                                      .decimal_mark = ',',
                                      .labels = true,
                                      .header = 1,
                                      .find_header = true,
                                      .comments = true,
                                      .keep_empty = false};
  std::string notes;
  lexrow::Context context;
  const lexrow::io::RowFileOptions options{
      .descending = true,
      .order = false,
      .top = 2,
      .table = table,
      .on_note = [&](std::string_view note) { notes += note; }};
  EXPECT_FALSE(options.table == lexrow::io::TableFormat{});
  lexrow::io::sort_rows(context, path, path, options);
  EXPECT_NE(notes.find("left out 1 leading line"), std::string::npos);
  EXPECT_THROW(lexrow::io::sort_rows(context, path, path, {.table = {.separator = '5'}}),
               lexrow::Error);
  std::ifstream file(path);
  EXPECT_EQ(std::string(std::istreambuf_iterator<char>(file), {}), "7;3;2\n");
  std::filesystem::remove(path);
}

TEST(PublicLineFiles, MergesFilesOfTheSameContext) {
  const std::string path = testing::TempDir() + "lines" + std::to_string(getpid()) + ".gz";
  lexrow::Context context({.backend = lexrow::Backend::cpu, .threads = 3});
  std::string expected;
  lexrow::io::OutputFile output(context, path);
  for (int i = 100'000; i < 110'000; ++i) {
    const std::string line = std::to_string(i) + std::string(400, 'x') + '\n';
    output.write(line);
    expected.append(line).append(line).append(line);
  }
  output.commit();

  std::vector<lexrow::io::InputFile> files;
  std::vector<lexrow::LineSource> sources;
  for (int i = 0; i < 3; ++i) {
    files.emplace_back(context, path);
    sources.emplace_back([&files, i](std::span<char> buffer) { return files[i].read(buffer); });
  }
  std::string result;
  lexrow::merge_lines(context, sources, [&](std::string_view lines) { result += lines; });
  EXPECT_TRUE(result == expected);
  std::filesystem::remove(path);
}

TEST(PublicLineFiles, SortsMergesAndChecks) {
  const std::string path = testing::TempDir() + "lines" + std::to_string(getpid()) + ".jsonl";
  std::ofstream(path) << "{\"k\":10}\n{\"k\":9}\n";
  const lexrow::LineOptions options{.keys = {{.column = "k"}}, .unique = true};
  lexrow::Context context;
  const lexrow::io::Disorder disorder =
      lexrow::io::find_disorder(context, path, options).value_or(lexrow::io::Disorder{});
  EXPECT_EQ(disorder.position, 1U);
  EXPECT_EQ(disorder.line, "{\"k\":9}");
  lexrow::io::sort_lines(context, {path}, path, options);
  lexrow::io::merge_lines(context, {path, path}, path, options);
  std::ifstream file(path);
  EXPECT_EQ(std::string(std::istreambuf_iterator<char>(file), {}), "{\"k\":9}\n{\"k\":10}\n");
  std::filesystem::remove(path);
}

}  // namespace
