#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/io/lines.hpp>
#include <lexrow/io/rows.hpp>
#include <lexrow/io/sequences.hpp>

#include "faults/file_faults.hpp"

namespace lexrow::test {
namespace {

using Paths = std::vector<std::string>;

TEST_F(FileFaults, WritingACompressedFile) {
  const std::string path = file("text.gz");
  const io::OutputOptions options{.content = io::Content::report, .inputs = Paths{file("input")}};
  expect_text(path, "pear\nfig\n", [&](Context& context) {
    io::OutputFile output(context, path, options);
    output.write("pear\nfig\n");
    output.close();
    output.commit();
  });
}

TEST_F(FileFaults, ReadingACompressedFile) {
  const std::string path = file("text.zst", "pear\nfig\n");
  expect([&](Context& context) {
    std::array<char, 100> buffer{};
    const u64 size = io::InputFile(context, path).read(buffer);
    return std::string_view(buffer.data(), size) == "pear\nfig\n";
  });
}

TEST_F(FileFaults, Paths) {
  const Paths reads{file("reads.fa", ">read\nAAAAC\n")};
  const std::string list = file("list", reads[0] + '\n');
  const std::string absent = list + "-absent";
  const std::string rapidgzip = io::find_rapidgzip();
  expect([&](Context& context) {
    return io::read_path_list(context, list) == reads && io::estimate_bases(reads) == 6 &&
           io::lead_to_one_file(list, list) && io::lead_to_one_file(absent, absent) &&
           !io::lead_to_one_file(absent, list) && io::find_rapidgzip() == rapidgzip;
  });
}

TEST_F(FileFaults, RowsOfAFile) {
  const std::string input = file("rows.csv", "3,1,2\n9,8,7\n");
  const std::string output = file("sorted.csv");
  expect_text(output, "1,2,3\n7,8,9\n",
              [&](Context& context) { io::sort_rows(context, input, output); });
}

TEST_F(FileFaults, SortingLines) {
  const Paths inputs{file("a.jsonl", "{\"n\":3}\n{\"n\":2}\n"), file("b.jsonl.gz", "{\"n\":1}\n")};
  const std::string output = file("sorted.jsonl");
  const LineOptions options{.keys = {{.column = "n"}},
                            .not_in = {{.path = file("seen.jsonl", "{\"n\":2}\n")}}};
  expect_text(output, "{\"n\":1}\n{\"n\":3}\n",
              [&](Context& context) { io::sort_lines(context, inputs, output, options); });
}

TEST_F(FileFaults, MergingLines) {
  const Paths inputs{file("a", "a\nc\n"), file("b", "b\n")};
  const std::string output = file("merged");
  expect_text(output, "a\nb\nc\n",
              [&](Context& context) { io::merge_lines(context, inputs, output); });
}

TEST_F(FileFaults, CheckingLines) {
  const std::string input = file("lines", "b\nc\nanother line that is out of order\n");
  expect([&](Context& context) {
    const std::optional<io::Disorder> found = io::find_disorder(context, input);
    return found && found->position == 2 && found->line == "another line that is out of order";
  });
}

TEST_F(FileFaults, RecordsOfSequences) {
  const std::string path = file("reads.fa", ">a\nAC\nGT\n>b\nCC\n");
  expect([&](Context& context) {
    io::SequenceReader reader(context, path);
    const std::span<const io::SequenceRecord> records = reader.read();
    return records.size() == 2 && records[0].sequence == "ACGT" && reader.read().empty();
  });
}

}  // namespace
}  // namespace lexrow::test
