#include "cli/sort/options.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <utility>

#include <unistd.h>

#include "cli/common/failure.hpp"
#include "cli/common/quantities.hpp"

namespace lexrow::cli::sort {
namespace {

constexpr const char* about =
    "Sorts the lines of the files, or of standard input, as 'LC_ALL=C sort' does: by bytes,\n"
    "whatever the locale. Files named *.gz are inflated.";

constexpr const char* notes =
    "KEY is F[.C][OPTS][,F[.C][OPTS]]: from character C of field F, both counted from 1, to the\n"
    "second position or the end of the line. OPTS are letters of bdfgiMhnrV, and replace all the\n"
    "global ordering options for that key. Without -t, a field includes its leading blanks.\n\n"
    "The exit status is 0, 1 if -c or -C finds disorder, or 2 on an error.";

constexpr const char* no_random_order = "random order is not supported; use shuf";

constexpr u64 largest_record = u64{1} << 40;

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

/// The options as given, before they are checked against each other.
struct Given {
  Options options;
  std::string modifiers;
  std::vector<Key> byte_keys;
  std::optional<Task> check;
  std::optional<unsigned> parallel;
  bool merge = false;
  bool stable = false;
  bool order = false;
  bool count = false;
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

Task parse_check_word(const std::string& word) {
  if (word.empty() || abbreviates(word, "diagnose-first")) return Task::check;
  if (abbreviates(word, "quiet") || abbreviates(word, "silent")) return Task::check_quietly;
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

void add_ordering_options(CommandLine& line, Given& given) {
  Ordering& ordering = given.options.ordering;
  line.section("Ordering");
  for (const Modifier& modifier : modifiers) {
    line.flag(std::string(modifier.name) + ',' + modifier.letter, modifier.help,
              [&] { given.modifiers += modifier.letter; });
  }
  line.value("sort", "WORD", "general-numeric, human-numeric, month, numeric or version", "",
             [&](const std::string& word) { given.modifiers += parse_sort_word(word); });
  line.value("key,k", "KEY", "compare this part of each line; may be repeated", "the whole line",
             [&](const std::string& text) { ordering.keys.push_back(parse_key(text)); });
  line.value("field-separator,t", "BYTE", "what separates fields", "the start of a run of blanks",
             [&](const std::string& text) {
               set_once(ordering.separator, parse_separator(text), "there can be only one");
             });
  line.flag("stable,s", "keep lines with equal keys in input order", given.stable);
}

void add_task_options(CommandLine& line, Given& given) {
  const auto check = [&given](Task task) {
    set_once(given.check, task, "options -c and -C are incompatible");
  };
  line.section("What to do");
  line.flag("unique,u", "keep only the first line of each key", given.options.unique);
  line.flag("count", "print what 'sort | uniq -c' would", given.count);
  line.flag("order", "print each line's input position, from 0, in its place", given.order);
  line.flag("merge,m", "merge files that are sorted already", given.merge);
  line.flag(",c", "only check the order, and print the first line that breaks it",
            [=] { check(Task::check); });
  line.flag(",C", "like -c, but print nothing", [=] { check(Task::check_quietly); });
  line.optional_value("check", "[=WORD]", "-c, or -C if WORD is quiet or silent",
                      [=](const std::string& word) { check(parse_check_word(word)); });
  line.value("parallel", "N", "GNU's name for --threads", "", [&](const std::string& text) {
    given.parallel = std::min(parse_number(text, 1), most_threads);
  });
}

void add_input_options(CommandLine& line, Given& given) {
  Layout& layout = given.options.layout;
  line.section("Input");
  line.flag("zero-terminated,z", "lines end with NUL, not newline", [&] { layout.delimiter = 0; });
  line.number("header", "N", "keep the first N lines on top", given.options.header);
  line.value(
      "record-size", "N", "sort binary records of N bytes, not lines", "",
      [&](const std::string& text) { layout.record_size = parse_number(text, 1, largest_record); });
  line.value("key-bytes", "OFFSET,LENGTH", "compare this part of each record; may be repeated",
             "the whole record",
             [&](const std::string& text) { given.byte_keys.push_back(parse_key_bytes(text)); });
}

/// This comes before parsing, which would stumble over the "-2" of "+1 -2".
void refuse_obsolete_keys(Arguments arguments) {
  std::string_view before;
  for (const char* argument : arguments) {
    const bool is_value = before.size() == 2 && before.find_first_of("koT-", 1) == 1;
    if (argument[0] == '+' && std::isdigit(u8(argument[1])) != 0 && !is_value &&
        access(argument, F_OK) != 0) {
      reject(quote(argument) + ": the obsolete +POS syntax is not supported; '+1 -2' is '-k 2,2'");
    }
    before = argument;
  }
}

void refuse_conflicts(const Given& given) {
  const Options& options = given.options;
  const auto refuse = [](bool conflict, const std::string& names) {
    if (conflict) reject("options " + names + " are incompatible");
  };
  refuse(given.order && given.count, "--order and --count");
  refuse(given.order && given.merge, "--order and -m");
  refuse(given.check && given.order, "-c and --order");
  refuse(given.check && given.count, "-c and --count");
  refuse(given.check && options.settings.output != "-", "-c and -o");
  if (given.check && options.settings.files.size() > 1) {
    reject("-c checks one file, but " + quote(options.settings.files[1]) + " is a second");
  }
  if (options.layout.record_size == 0) {
    if (!given.byte_keys.empty()) reject("--key-bytes needs --record-size");
    return;
  }
  for (const char letter : given.modifiers) {
    refuse(letter != 'r', std::string("--record-size and -") + letter);
  }
  refuse(!options.ordering.keys.empty(), "--record-size and -k");
  refuse(options.ordering.separator.has_value(), "--record-size and -t");
  refuse(options.layout.delimiter == 0, "--record-size and -z");
  refuse(given.count, "--record-size and --count");
  for (const Key& key : given.byte_keys) {
    if (key.end && key.end->bytes > options.layout.record_size) {
      reject("--key-bytes ends at byte " + std::to_string(key.end->bytes) + " of a record of " +
             std::to_string(options.layout.record_size));
    }
  }
}

/// Whether the keys give the same order, and the same ties, as whole lines do.
bool orders_like_whole_lines(const Ordering& ordering) {
  const Key& key = ordering.keys.front();
  return ordering.keys.size() == 1 && key.begin.fields == 0 && key.begin.bytes == 0 &&
         key.modifiers.find_first_not_of('r') == std::string::npos &&
         key.has('r') == ordering.descending &&
         (!key.end || (key.end->fields == 0 && ordering.line_breaks_ties));
}

void settle_ordering(Given& given) {
  Ordering& ordering = given.options.ordering;
  ordering.descending = given.modifiers.find('r') != std::string::npos;
  ordering.line_breaks_ties = !given.stable && !given.options.unique;
  if (!given.byte_keys.empty()) ordering.keys = given.byte_keys;
  if (ordering.keys.empty()) ordering.keys.emplace_back();
  if (given.modifiers.find('R') != std::string::npos) reject(no_random_order);
  for (Key& key : ordering.keys) {
    // A check may hold R keys to any order that keeps equal ones together, so byte order will do.
    if (key.has('R') && !given.check) reject(no_random_order);
    settle_modifiers(key, given.modifiers);
  }
  if (orders_like_whole_lines(ordering)) ordering.keys.clear();
}

}  // namespace

std::optional<Options> parse_options(Arguments arguments) {
  Given given;
  CommandLine line("sort [OPTION...] [FILE...]", about, notes);
  add_ordering_options(line, given);
  add_task_options(line, given);
  add_input_options(line, given);
  refuse_obsolete_keys(arguments);
  std::optional<Settings> settings = parse_settings(line, arguments);
  if (!settings) return std::nullopt;

  Options& options = given.options;
  options.settings = std::move(*settings);
  if (given.parallel) options.settings.threads = *given.parallel;
  refuse_conflicts(given);
  settle_ordering(given);
  options.task = given.check.value_or(given.merge ? Task::merge : Task::sort);
  if (given.order) options.form = Form::positions;
  if (given.count) options.form = Form::counts;
  return std::move(options);
}

}  // namespace lexrow::cli::sort
