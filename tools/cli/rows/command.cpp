#include <string>

#include <lexrow/io/rows.hpp>

#include "cli/commands.hpp"
#include "cli/common/quantities.hpp"
#include "cli/common/session.hpp"
#include "cli/common/terms.hpp"

namespace lexrow::cli {
namespace {

constexpr Term terms[] = {
    {"decimal_mark", "--decimal"},
    {"find_header = false", "--no-header"},
    {"header", "--header"},
    {"keep_empty", "--keep-empty"},
    {"labels = false", "--no-labels"},
    {"labels = true", "--labels"},
    {"separator", "-t"},
};

char parse_separator(const std::string& text) {
  if (text == "\\t") return '\t';
  if (text.size() != 1) reject(quote(text) + " is not a single byte");
  return text.front();
}

CommandLine describe(io::RowFileOptions& options) {
  CommandLine line(
      "rows [OPTION...] [FILE]", "Sorts every row of a .npy array or of a text table of numbers.",
      "Missing values (empty cells, NA, NaN, NULL and the like) come last in both directions.");
  line.section("Results");
  line.flag("reverse,r", "put the largest value first", options.descending);
  line.flag("order", "write the columns of the sorted values, counted from 0", options.order);
  line.value("top", "K", "write only the first K of each row", "all",
             [&](const std::string& text) { options.top = parse_number(text); });

  io::TableFormat& table = options.table;
  line.section("Text tables");
  line.number("header", "N", "leave out the first N lines, even if they hold numbers",
              table.header);
  line.flag("no-header", "never take a line for a title or for column names",
            [&] { table.find_header = false; });
  line.flag("labels", "keep the first column in front, even if it holds numbers",
            [&] { table.labels = true; });
  line.flag("no-labels", "sort the first column with the others", [&] { table.labels = false; });
  line.flag("no-comments", "read '#' as text, not as the start of a comment",
            [&] { table.comments = false; });
  line.flag("keep-empty", "keep rows and last columns that hold only separators", table.keep_empty);
  line.value("separator,t", "CHAR", "what separates cells; ' ' means any run of blanks", "detected",
             [&](const std::string& text) { table.separator = parse_separator(text); });
  line.value("decimal", "CHAR", "the decimal mark, '.' or ','", "detected",
             [&](const std::string& text) { table.decimal_mark = parse_decimal_mark(text); });
  return line;
}

}  // namespace

int run_rows(Arguments arguments) {
  io::RowFileOptions options{.on_note = [](std::string_view text) { note(in_flags(text, terms)); }};
  CommandLine command_line = describe(options);
  const std::optional<Settings> settings = parse_settings(command_line, arguments);
  if (!settings) return 0;
  if (settings->files.size() > 1) reject("rows takes one file; -o names the output");

  Session session(*settings);
  options.buffer_size = settings->memory;
  speaking_in_flags(terms, [&] {
    io::sort_rows(session.context, settings->files.front(), settings->output, options);
  });
  session.finish();
  return 0;
}

}  // namespace lexrow::cli
