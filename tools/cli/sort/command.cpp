#include <array>
#include <string>
#include <utility>
#include <vector>

#include <lexrow/io/files.hpp>
#include <lexrow/io/lines.hpp>

#include "cli/commands.hpp"
#include "cli/common/session.hpp"
#include "cli/common/terms.hpp"
#include "cli/sort/options.hpp"

namespace lexrow::cli::sort {
namespace {

constexpr int disorder_status = 1;

constexpr Term terms[] = {
    {"column", "--by"},
    {"comments", "--comments"},
    {"counted", "--counted"},
    {"csv", "--csv"},
    {"date_format", "--date-format"},
    {"decimal_mark", "--decimal"},
    {"descending", "-r"},
    {"fields", "-k"},
    {"find_disorder", "-c"},
    {"header", "--header"},
    {"input_order", "--input-order"},
    {"is_list", "--key-list"},
    {"jsonl", "--jsonl"},
    {"key_bytes", "--key-bytes"},
    {"locale", "--locale"},
    {"max_count", "--max-count"},
    {"merge_lines", "-m"},
    {"min_count", "--min-count"},
    {"modifiers", "-"},
    {"not_in", "--not-in"},
    {"only_in", "--only-in"},
    {"output = counts", "--count"},
    {"output = frequencies", "--frequent"},
    {"output = order", "--order"},
    {"quotes = false", "--no-quotes"},
    {"quotes = true", "--quotes"},
    {"record_size", "--record-size"},
    {"separator", "-t"},
    {"shuffle", "--shuffle"},
    {"stable", "-s"},
    {"tab_counts", "--tab-counts"},
    {"top", "--top"},
    {"unique", "-u"},
    {"zero_terminated", "-z"},
};

std::vector<std::string> read_names(Context& context, const std::string& path) {
  io::InputFile file(context, path);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (const std::size_t size = file.read(block)) text.append(block.data(), size);
  std::vector<std::string> names;
  for (std::size_t begin = 0; begin < text.size(); begin += names.back().size() + 1) {
    const std::string& name = names.emplace_back(&text[begin]);
    if (name.empty() || (name == "-" && path == "-")) {
      reject("--files0-from: name " + std::to_string(names.size()) + " of " + quote(path) + " is " +
             (name.empty() ? "empty" : "standard input, which holds the names"));
    }
  }
  if (names.empty()) reject("--files0-from: " + quote(path) + " names no file");
  return names;
}

/// GNU sort takes 16 bytes of it too.
u64 read_seed(Context& context, const std::string& path) {
  std::array<char, 16> bytes{};
  if (io::InputFile(context, path).read(bytes) < bytes.size()) {
    reject("--random-source: " + quote(path) + " has fewer than 16 bytes");
  }
  u64 seed = 0;
  for (const u8 byte : bytes) seed = seed * 257 + byte;
  return seed;
}

int check_file(Check check, const std::vector<std::string>& files, const LineOptions& lines,
               Context& context) {
  if (files.size() > 1) reject("-c checks one file, but " + quote(files[1]) + " is a second");
  const std::optional<io::Disorder> disorder = io::find_disorder(context, files.front(), lines);
  if (disorder && check == Check::with_message) {
    const std::string line = lines.record_size == 0 ? ": " + disorder->line : "";
    note(files.front() + ':' + std::to_string(disorder->position + 1) + ": disorder" + line);
  }
  return disorder ? disorder_status : 0;
}

int run(Options options) {
  Session session(options.settings);
  Context& context = session.context;
  const std::vector<std::string> files =
      options.names_file ? read_names(context, *options.names_file) : options.settings.files;
  LineOptions& lines = options.lines;
  if (options.random_source) lines.seed = read_seed(context, *options.random_source);
  int status = 0;
  if (options.check) {
    status = check_file(*options.check, files, lines, context);
  } else {
    (options.merge ? io::merge_lines : io::sort_lines)(context, files, options.settings.output,
                                                       lines);
  }
  session.finish();
  return status;
}

}  // namespace
}  // namespace lexrow::cli::sort

namespace lexrow::cli {

int run_sort(Arguments arguments) {
  std::optional<sort::Options> options = sort::parse_options(arguments);
  return options ? speaking_in_flags(sort::terms, [&] { return sort::run(std::move(*options)); })
                 : 0;
}

}  // namespace lexrow::cli
