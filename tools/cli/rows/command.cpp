#include "cli/rows/command.hpp"

#include <string>

#include "cli/common/failure.hpp"
#include "cli/common/quantities.hpp"
#include "cli/rows/cells.hpp"
#include "cli/rows/npy_header.hpp"
#include "cli/rows/npy_rows.hpp"
#include "cli/rows/request.hpp"
#include "cli/rows/text_rows.hpp"

namespace lexrow::cli {
namespace rows {
namespace {

char parse_separator(const std::string& text) {
  if (text == "\\t") return '\t';
  if (text.size() != 1 || !can_separate(text.front())) {
    reject(quote(text) + " is not one character that can stand between numbers");
  }
  return text.front();
}

char parse_decimal_mark(const std::string& text) {
  if (text != "." && text != ",") reject(quote(text) + " is neither '.' nor ','");
  return text.front();
}

CommandLine describe(Options& options) {
  CommandLine line(
      "rows [OPTION...] [FILE]", "Sorts every row of a .npy array or of a text table of numbers.",
      "Missing values (empty cells, NA, N/A, #N/A and NaN) come last in both directions.");
  line.section("Results");
  line.flag("reverse,r", "put the largest value first", options.descending);
  line.flag("order", "write the columns of the sorted values, counted from 0", options.order);
  line.value("top", "K", "write only the first K of each row", "all",
             [&](const std::string& text) { options.top = parse_number(text); });

  TextOptions& table = options.text;
  line.section("Text tables");
  line.number("header", "N", "leave out the first N lines, even if they hold numbers",
              table.header_lines);
  line.flag("labels", "keep the first column in front, even if it holds numbers", table.labels);
  line.value("separator,t", "CHAR", "what separates cells; ' ' means any run of blanks", "detected",
             [&](const std::string& text) { table.separator = parse_separator(text); });
  line.value("decimal", "CHAR", "the decimal mark, '.' or ','", "detected",
             [&](const std::string& text) { table.decimal_mark = parse_decimal_mark(text); });
  return line;
}

void sort_input(const Request& request) {
  std::string start(npy_magic.size(), '\0');
  start.resize(request.input.read(start));
  if (start == npy_magic) {
    if (request.options.text != TextOptions{}) {
      reject(request.input.name() + " is a .npy file, so the options for text tables do not apply");
    }
    return sort_npy_rows(request);
  }
  if (start.size() > 1 && npy_magic.starts_with(start)) fail_truncated_header(request.input);
  sort_text_rows(request, start);
}

}  // namespace
}  // namespace rows

int run_rows(Arguments arguments) {
  rows::Options options;
  CommandLine command_line = rows::describe(options);
  const std::optional<Settings> settings = parse_settings(command_line, arguments);
  if (!settings) return 0;
  if (settings->files.size() > 1) reject("rows takes one file; -o names the output");

  Session session(*settings);
  Context context(session.context_options());
  Input input(settings->files.front(), Gzip::by_content, session.log);
  Output output(settings->output, session);
  rows::sort_input({options, session, context, input, output});
  session.finish(context);
  output.commit();
  return 0;
}

}  // namespace lexrow::cli
