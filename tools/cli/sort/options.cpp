#include "cli/sort/options.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <utility>

#include <unistd.h>

#include "cli/common/quantities.hpp"

namespace lexrow::cli::sort {
namespace {

constexpr const char* about =
    "Sorts the lines of the files, or of standard input, as 'LC_ALL=C sort' does: by bytes,\n"
    "whatever the locale, unless --locale names one. Files named *.gz, *.zst, *.xz or *.bz2\n"
    "are decompressed.";

constexpr const char* notes =
    "KEY is F[.C][OPTS][,F[.C][OPTS]]: from character C of field F, both counted from 1, to the\n"
    "second position or the end of the line. OPTS are letters of bDdfgiMhnRrV, and replace all\n"
    "the global ordering options for that key. Without -t, a field includes its leading blanks.\n"
    "Under --csv, fields are columns. Under --csv and --jsonl, ties keep their input order.\n\n"
    "The exit status is 0, 1 if -c or -C finds disorder, or 2 on an error.";

/// The long options of GNU sort 9.
constexpr std::string_view gnu_names[] = {"batch-size",
                                          "buffer-size",
                                          "check",
                                          "compress-program",
                                          "debug",
                                          "dictionary-order",
                                          "field-separator",
                                          "files0-from",
                                          "general-numeric-sort",
                                          "help",
                                          "human-numeric-sort",
                                          "ignore-case",
                                          "ignore-leading-blanks",
                                          "ignore-nonprinting",
                                          "key",
                                          "merge",
                                          "month-sort",
                                          "numeric-sort",
                                          "output",
                                          "parallel",
                                          "random-sort",
                                          "random-source",
                                          "reverse",
                                          "sort",
                                          "stable",
                                          "temporary-directory",
                                          "unique",
                                          "version",
                                          "version-sort",
                                          "zero-terminated"};

struct Modifier {
  char letter;
  const char* name;
  const char* help;
};

constexpr Modifier modifiers[] = {
    {'b', "ignore-leading-blanks", "skip the blanks at the start of a key"},
    {'d', "dictionary-order", "compare only blanks, letters and digits"},
    {'f', "ignore-case", "read lower-case letters as upper case"},
    {'i', "ignore-nonprinting", "compare only printable characters"},
    {'n', "numeric-sort", "compare decimal numbers, exactly"},
    {'g', "general-numeric-sort", "compare floating-point numbers, such as 1e-3"},
    {'h', "human-numeric-sort", "compare sizes, such as 2K and 1G"},
    {'M', "month-sort", "compare month names: other text, JAN, ..., DEC"},
    {'V', "version-sort", "compare the numbers within text by value"},
    {'D', "date-sort", "compare dates and times"},
    {'R', "random-sort", "shuffle, but keep equal keys together"},
    {'r', "reverse", "reverse the order"},
};

bool abbreviates(std::string_view text, std::string_view word) {
  return !text.empty() && word.starts_with(text);
}

char parse_sort_word(const std::string& word) {
  for (const Modifier& modifier : modifiers) {
    const std::string_view name = modifier.name;
    if (name.ends_with("-sort") && abbreviates(word, name.substr(0, name.rfind('-')))) {
      return modifier.letter;
    }
  }
  reject(quote(word) +
         " is not date, general-numeric, human-numeric, month, numeric, random or version");
}

Check parse_check_word(const std::string& word) {
  if (word.empty() || abbreviates(word, "diagnose-first")) return Check::with_message;
  if (abbreviates(word, "quiet") || abbreviates(word, "silent")) return Check::quiet;
  reject(quote(word) + " is not diagnose-first, quiet or silent");
}

char parse_separator(const std::string& text) {
  if (text == "\\0") return 0;
  if (text == "\\t") reject("'\\t' is two characters; in bash, $'\\t' gives a tab");
  if (text.size() != 1) reject(quote(text) + " is not a single byte");
  return text[0];
}

template <class T>
void set_once(std::optional<T>& target, T value, const char* conflict) {
  if (target && target != value) reject(conflict);
  target = value;
}

ByteKey parse_key_bytes(std::string_view text) {
  const std::size_t first = text.find(',');
  if (first == std::string_view::npos) reject(quote(text) + " is not OFFSET,LENGTH[,TYPE]");
  const std::size_t second = text.find(',', first + 1);
  const std::string_view type =
      second == std::string_view::npos ? "uint-be" : text.substr(second + 1);
  if (type != "uint-be" && type != "uint-le" && type != "int-be" && type != "int-le") {
    reject(quote(type) + " is not uint-be, uint-le, int-be or int-le");
  }
  return {.offset = parse_number(text.substr(0, first)),
          .length = parse_number(text.substr(first + 1, second - first - 1), 1),
          .is_signed = type.starts_with("int"),
          .little_endian = type.ends_with("le")};
}

std::string not_empty(const std::string& text) {
  if (text.empty()) reject("the value is empty");
  return text;
}

void add_ordering_options(CommandLine& line, LineOptions& lines) {
  line.section("Ordering");
  for (const Modifier& modifier : modifiers) {
    line.flag(std::string(modifier.name) + ',' + modifier.letter, modifier.help,
              [&] { lines.modifiers += modifier.letter; });
  }
  line.value("sort", "WORD",
             "date, general-numeric, human-numeric, month, numeric, random or version", "",
             [&](const std::string& word) { lines.modifiers += parse_sort_word(word); });
  line.value("key,k", "KEY", "compare this part of each line; may be repeated", "the whole line",
             [&](const std::string& text) { lines.keys.push_back({.fields = not_empty(text)}); });
  line.value("by", "NAME[:OPTS]",
             "a key by its column's name, or by its path in JSON; implies --csv, or for *.jsonl "
             "and *.ndjson, --jsonl",
             "", [&](const std::string& text) { lines.keys.push_back({.column = text}); });
  line.value(
      "field-separator,t", "BYTE", "what separates fields",
      "the start of a run of blanks, or under --csv the comma, semicolon, tab or bar that fits",
      [&](const std::string& text) {
        set_once(lines.separator, parse_separator(text), "there can be only one");
      });
  line.flag("stable,s", "keep lines with equal keys in input order", lines.stable);
  line.value("locale", "NAME", "compare text as this locale does, such as pl_PL.UTF-8", "C",
             [&](const std::string& text) { lines.locale = not_empty(text); });
  line.value("date-format", "FORMAT", "dmy, mdy, ymd, or a pattern such as %d/%m/%Y", "detected",
             [&](const std::string& text) { lines.date_format = not_empty(text); });
  line.flag("shuffle", "put the lines in a random order", lines.shuffle);
  line.value("seed", "N", "fix the order of --shuffle and -R", "a new one for each run",
             [&](const std::string& text) { lines.seed = parse_number(text); });
}

void add_output_options(CommandLine& line, LineOptions& lines) {
  const auto output = [&](const char* name, const char* help, LineOutput form) {
    line.flag(name, help, [&lines, form] {
      if (lines.output != LineOutput::lines && lines.output != form) {
        reject("options --count, --frequent and --order are incompatible");
      }
      lines.output = form;
    });
  };
  line.section("What to write");
  line.flag("unique,u", "keep only the first line of each key", lines.unique);
  line.flag("input-order", "with -u, --only-in or --not-in, leave the lines in their input order",
            lines.input_order);
  output("count", "print what 'sort | uniq -c' would, or for a table each key with its count",
         LineOutput::counts);
  output("frequent", "print each key with its count, the commonest first", LineOutput::frequencies);
  output("order", "print each line's input position, from 0, in its place", LineOutput::order);
  line.value("top", "N", "print only the first N lines, after any header", "all",
             [&](const std::string& text) { lines.top = parse_number(text); });
  line.flag("tab-counts", "put a tab behind each count, and no blanks before it", lines.tab_counts);
}

void add_selection_options(CommandLine& line, LineOptions& lines, bool& files_are_lists) {
  line.section("Which lines");
  line.value("only-in", "FILE", "keep the lines whose key occurs in FILE; may be repeated", "",
             [&](const std::string& text) { lines.only_in.push_back({.path = text}); });
  line.value("not-in", "FILE", "drop the lines whose key occurs in FILE; may be repeated", "",
             [&](const std::string& text) { lines.not_in.push_back({.path = text}); });
  line.flag("key-list", "each line of the files of --only-in and --not-in is a bare key",
            files_are_lists);
  line.value("min-count", "N", "with --count, --frequent or -u, drop what occurs less often", "",
             [&](const std::string& text) { lines.min_count = parse_number(text); });
  line.value("max-count", "N", "with --count, --frequent or -u, drop what occurs more often", "",
             [&](const std::string& text) { lines.max_count = parse_number(text); });
}

void add_task_options(CommandLine& line, Options& options) {
  const auto check = [&options](Check kind) {
    set_once(options.check, kind, "options -c and -C are incompatible");
  };
  line.section("What to do");
  line.flag("merge,m", "merge files that are sorted already", options.merge);
  line.flag(",c", "only check the order, and print the first line that breaks it",
            [=] { check(Check::with_message); });
  line.flag(",C", "like -c, but print nothing", [=] { check(Check::quiet); });
  line.optional_value("check", "[=WORD]", "-c, or -C if WORD is quiet or silent",
                      [=](const std::string& word) { check(parse_check_word(word)); });
}

void add_gnu_options(CommandLine& line, Options& options, std::optional<unsigned>& parallel) {
  line.section("For scripts that were written for GNU sort");
  line.value("files0-from", "FILE", "sort the files that FILE names, each ended by NUL", "",
             [&](const std::string& text) { options.names_file = text; });
  line.value("random-source", "FILE", "take the seed from the first bytes of FILE", "",
             [&](const std::string& text) { options.random_source = text; });
  line.value("compress-program", "NAME", "compress temporary files, but without running NAME", "",
             [&](const std::string& /*text*/) { options.lines.compress_runs = true; });
  line.value("batch-size", "N", "ignored, since the memory sets how many runs are merged at once",
             "", [](const std::string& text) { parse_number(text, 2); });
  line.value("parallel", "N", "GNU's name for --threads", "", [&](const std::string& text) {
    parallel = std::min(parse_number(text, 1), most_threads);
  });
}

void add_input_options(CommandLine& line, LineOptions& lines) {
  line.section("Input");
  line.flag("zero-terminated,z", "lines end with NUL, not newline", lines.zero_terminated);
  line.value("header", "N", "keep the first N lines on top", "0, or 1 under --csv",
             [&](const std::string& text) { lines.header = parse_number(text); });
  line.value("comments", "PREFIX", "keep the leading lines that start with PREFIX on top", "",
             [&](const std::string& text) { lines.comments = not_empty(text); });
  line.flag("csv", "read records whose fields may be in quotes", lines.csv);
  line.flag("no-quotes", "under --csv, read quotes as plain text", [&] { lines.quotes = false; });
  line.flag("quotes", "under --csv, always read quotes as enclosing a field",
            [&] { lines.quotes = true; });
  line.flag("jsonl", "read a JSON value from each line", lines.jsonl);
  line.flag("counted", "read what --count wrote, and add it up", lines.counted);
  line.value("decimal", "CHAR", "the decimal mark of CSV, '.' or ','", "detected",
             [&](const std::string& text) { lines.decimal_mark = parse_decimal_mark(text); });
  line.value("record-size", "N", "sort binary records of N bytes, not lines", "",
             [&](const std::string& text) { lines.record_size = parse_number(text, 1); });
  line.value(
      "key-bytes", "OFFSET,LENGTH[,TYPE]",
      "compare this part of each record as a uint-be, uint-le, int-be or int-le; may be repeated",
      "the whole record",
      [&](const std::string& text) { lines.key_bytes.push_back(parse_key_bytes(text)); });
}

/// This comes before parsing, which would stumble over the "-2" of "+1 -2".
void refuse_obsolete_keys(Arguments arguments) {
  std::string_view before;
  for (const char* argument : arguments) {
    const bool is_value = before == "--by" || before == "--comments" || before == "--seed" ||
                          (before.size() == 2 && before.find_first_of("koT-", 1) == 1);
    if (argument[0] == '+' && std::isdigit(u8(argument[1])) != 0 && !is_value &&
        access(argument, F_OK) != 0) {
      reject(quote(argument) + ": the obsolete +POS syntax is not supported; '+1 -2' is '-k 2,2'");
    }
    before = argument;
  }
}

}  // namespace

std::optional<Options> parse_options(Arguments arguments) {
  Options options;
  std::optional<unsigned> parallel;
  bool files_are_lists = false;
  CommandLine line("sort [OPTION...] [FILE...]", about, notes);
  add_ordering_options(line, options.lines);
  add_output_options(line, options.lines);
  add_selection_options(line, options.lines, files_are_lists);
  add_task_options(line, options);
  add_input_options(line, options.lines);
  add_gnu_options(line, options, parallel);
  line.imitate(gnu_names);
  refuse_obsolete_keys(arguments);
  std::optional<Settings> settings = parse_settings(line, arguments);
  if (!settings) return std::nullopt;

  if (options.check && settings->output != "-") reject("options -c and -o are incompatible");
  if (options.names_file && settings->files_named) {
    reject("--files0-from names all files, so " + quote(settings->files.front()) +
           " is one too many");
  }
  LineOptions& lines = options.lines;
  if (options.random_source && lines.seed)
    reject("options --random-source and --seed are incompatible");
  if (files_are_lists && lines.only_in.empty() && lines.not_in.empty()) {
    reject("--key-list needs --only-in or --not-in");
  }
  for (std::vector<KeyFile>* files : {&lines.only_in, &lines.not_in}) {
    for (KeyFile& file : *files) file.is_list = files_are_lists;
  }
  lines.buffer_size = settings->memory;
  if (parallel) settings->threads = *parallel;
  options.settings = std::move(*settings);
  return options;
}

}  // namespace lexrow::cli::sort
