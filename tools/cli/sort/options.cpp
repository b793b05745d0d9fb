#include "cli/sort/options.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <utility>

#include <unistd.h>

#include "base/failure.hpp"
#include "cli/common/quantities.hpp"
#include "keys/key.hpp"
#include "lines/conflicts.hpp"

namespace lexrow::cli::sort {
namespace {

constexpr const char* about =
    "Sorts the lines of the files, or of standard input, as 'LC_ALL=C sort' does: by bytes,\n"
    "whatever the locale, unless --locale names one. Files named *.gz, *.zst, *.xz or *.bz2\n"
    "are decompressed.";

constexpr const char* notes =
    "KEY is F[.C][OPTS][,F[.C][OPTS]]: from character C of field F, both counted from 1, to the\n"
    "second position or the end of the line. OPTS are letters of bdfgiMhnrV, and replace all the\n"
    "global ordering options for that key. Without -t, a field includes its leading blanks.\n"
    "Under --csv, fields are columns, and ties keep their input order.\n\n"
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
    {'R', "random-sort", "not supported"},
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
  reject(quote(word) + " is not general-numeric, human-numeric, month, numeric or version");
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
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) reject(quote(text) + " is not OFFSET,LENGTH");
  return {parse_number(text.substr(0, comma), 0, keys::farthest),
          parse_number(text.substr(comma + 1), 1, keys::farthest)};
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
  line.value("sort", "WORD", "general-numeric, human-numeric, month, numeric or version", "",
             [&](const std::string& word) { lines.modifiers += parse_sort_word(word); });
  line.value("key,k", "KEY", "compare this part of each line; may be repeated", "the whole line",
             [&](const std::string& text) {
               keys::parse_key(text);  // For the option's name in any message.
               lines.keys.push_back({.fields = text});
             });
  line.value("by", "NAME[:OPTS]", "a key by its column's name; implies --csv", "",
             [&](const std::string& text) { lines.keys.push_back({.column = text}); });
  line.value("field-separator,t", "BYTE", "what separates fields",
             "the start of a run of blanks, or the header's comma, semicolon or tab",
             [&](const std::string& text) {
               set_once(lines.separator, parse_separator(text), "there can be only one");
             });
  line.flag("stable,s", "keep lines with equal keys in input order", lines.stable);
  line.value("locale", "NAME", "compare text as this locale does, such as pl_PL.UTF-8", "C",
             [&](const std::string& text) { lines.locale = not_empty(text); });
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
  line.flag("input-order", "with -u, leave those lines in their input order", lines.input_order);
  output("count", "print what 'sort | uniq -c' would", LineOutput::counts);
  output("frequent", "print each key with its count, the commonest first", LineOutput::frequencies);
  output("order", "print each line's input position, from 0, in its place", LineOutput::order);
  line.value("top", "N", "print only the first N lines, after any header", "all",
             [&](const std::string& text) { lines.top = parse_number(text); });
}

void add_task_options(CommandLine& line, Options& options, std::optional<unsigned>& parallel) {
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
  line.value("decimal", "CHAR", "the decimal mark of CSV, '.' or ','", "detected",
             [&](const std::string& text) { lines.decimal_mark = parse_decimal_mark(text); });
  line.value("record-size", "N", "sort binary records of N bytes, not lines", "",
             [&](const std::string& text) {
               lines.record_size = parse_number(text, 1, lines::largest_record);
             });
  line.value("key-bytes", "OFFSET,LENGTH", "compare this part of each record; may be repeated",
             "the whole record",
             [&](const std::string& text) { lines.key_bytes.push_back(parse_key_bytes(text)); });
}

/// This comes before parsing, which would stumble over the "-2" of "+1 -2".
void refuse_obsolete_keys(Arguments arguments) {
  std::string_view before;
  for (const char* argument : arguments) {
    const bool is_value = before == "--by" || before == "--comments" ||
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
  CommandLine line("sort [OPTION...] [FILE...]", about, notes);
  add_ordering_options(line, options.lines);
  add_output_options(line, options.lines);
  add_task_options(line, options, parallel);
  add_input_options(line, options.lines);
  line.imitate(gnu_names);
  refuse_obsolete_keys(arguments);
  std::optional<Settings> settings = parse_settings(line, arguments);
  if (!settings) return std::nullopt;

  if (options.check && settings->output != "-") reject("options -c and -o are incompatible");
  if (options.check && settings->files.size() > 1) {
    reject("-c checks one file, but " + quote(settings->files[1]) + " is a second");
  }
  if (parallel) settings->threads = *parallel;
  options.settings = std::move(*settings);
  return options;
}

}  // namespace lexrow::cli::sort
