#include "cli/kmer_table/request.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>

#include "cli/common/quantities.hpp"

namespace lexrow::cli::kmer_table {
namespace {

constexpr u64 any_number = ~u64{0};

struct Usage {
  Action action;
  std::string_view name;
  std::string_view operands;
  u64 fewest;
  u64 most;
  std::string_view summary;
};

constexpr Usage usages[] = {
    {Action::dump, "dump", "TABLE", 1, 1, "Writes the table"},
    {Action::stats, "stats", "TABLE", 1, 1, "Prints k, the strands and the numbers of k-mers"},
    {Action::intersect, "intersect", "A B...", 2, any_number, "Writes the k-mers of every table"},
    {Action::unite, "union", "A B...", 2, any_number, "Writes the k-mers of any table"},
    {Action::subtract, "subtract", "A B...", 2, any_number, "Writes the k-mers of A alone"},
    {Action::compare, "compare", "A B...", 2, any_number, "Prints what each pair of tables shares"},
    {Action::query, "query", "TABLE [FILE...]", 1, any_number,
     "Prints the count of each k-mer of the sequences"},
    {Action::filter, "filter", "TABLE FILE [FILE2]", 2, 3,
     "Writes the records that have k-mers in the table"},
};

std::string overview() {
  std::string text =
      "Usage: lexrow kmer-table ACTION [OPTION...] TABLE...\n\n"
      "Works on k-mer tables: KFF from any writer, or the text of 'lexrow kmers'.\n\nActions:\n";
  for (const Usage& usage : usages) {
    const std::string call = std::string(usage.name).append(" ").append(usage.operands);
    text.append("  ").append(call).append(27 - call.size(), ' ').append(usage.summary).append("\n");
  }
  return text + "\n'lexrow kmer-table ACTION --help' lists an action's options.\n";
}

CountRule parse_counts(const std::string& text, Action action) {
  if (text == "min") return CountRule::min;
  if (text == "max") return CountRule::max;
  if (text == "sum") return CountRule::sum;
  if (text == "first") return CountRule::first;
  if (text != "difference") reject(quote(text) + " is not min, max, sum, first or difference");
  if (action != Action::subtract) reject("only subtract can keep the difference");
  return CountRule::difference;
}

double parse_share(const std::string& text) {
  double share = -1;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), share);
  if (*stop == 0 && share >= 0 && share <= 1) return share;
  reject(quote(text) + " is not a number from 0 to 1");
}

void add_options(CommandLine& line, Request& request) {
  const Action action = request.action;
  const auto set_counts = [&](const std::string& text) {
    request.counts = parse_counts(text, request.action);
  };
  if (action == Action::intersect || action == Action::unite) {
    line.value("counts", "RULE", "the count to keep: min, max, sum or first",
               action == Action::unite ? "sum" : "min", set_counts);
  } else if (action == Action::subtract) {
    line.value("counts", "RULE", "first, or difference to keep what is left of each count", "first",
               set_counts);
  } else if (action == Action::query) {
    line.value("kmer", "LETTERS", "look up this k-mer; may be repeated", "",
               [&](const std::string& text) { request.kmers.push_back(text); });
  } else if (action == Action::filter) {
    line.number("min-hits", "N",
                "how many k-mers of a record, or of two mates, the table must hold",
                request.filter.min_hits, 1);
    line.value("min-share", "SHARE", "what share of those k-mers it must hold, from 0 to 1", "0",
               [&](const std::string& text) { request.filter.min_share = parse_share(text); });
    line.flag("invert", "write the other records", request.filter.invert);
    line.value("mate-output", "FILE", "where the records of FILE2 go", "each after its mate",
               [&](const std::string& path) { request.mate_output = path; });
  }
  request.results.add_bounds(line);
  if (action == Action::dump || action == Action::intersect || action == Action::unite ||
      action == Action::subtract) {
    request.results.add_files(line);
  }
  const auto set_strands = [&](bool canonical) {
    if (request.opening.canonical == !canonical)
      reject("--canonical and --forward are incompatible");
    request.opening.canonical = canonical;
  };
  line.flag("canonical", "the tables are canonical, which text does not say",
            [=] { set_strands(true); });
  line.flag("forward", "the tables were counted with --forward", [=] { set_strands(false); });
  line.value(
      "length,k", "K",
      "the length of the k-mers; with it, a file of sequences stands for its table", "",
      [&](const std::string& text) { request.opening.k = parse_number(text, 1, largest_k); });
}

void sort_operands(Request& request, const Usage& usage) {
  const Settings& settings = request.settings;
  const u64 operands = settings.files_named ? settings.files.size() : 0;
  if (operands < usage.fewest || operands > usage.most) {
    reject("usage: lexrow kmer-table " + std::string(usage.name) + " [OPTION...] " +
           std::string(usage.operands));
  }
  const bool has_sequences = usage.action == Action::query || usage.action == Action::filter;
  const auto first_file = has_sequences ? settings.files.begin() + 1 : settings.files.end();
  request.tables.assign(settings.files.begin(), first_file);
  request.sequences.assign(first_file, settings.files.end());
  if (usage.action == Action::query && request.sequences.empty() && request.kmers.empty()) {
    request.sequences = {"-"};
    request.settings.files.emplace_back("-");
  }
  if (std::ranges::count(settings.files, "-") > 1) reject("standard input is named more than once");
  if (!request.mate_output) return;
  if (request.sequences.size() < 2) reject("--mate-output needs two files of mates");
  if (same_output(*request.mate_output, settings.output)) {
    reject("-o and --mate-output need separate files");
  }
}

}  // namespace

std::optional<Request> parse_request(Arguments arguments) {
  const std::string_view name = arguments.empty() ? "" : arguments.front();
  if (name == "--help" || name == "-h" || name == "--version") {
    name == "--version" ? print_version() : print(overview());
    return std::nullopt;
  }
  const Usage* const usage = std::ranges::find(usages, name, &Usage::name);
  if (usage == std::end(usages)) {
    reject((name.empty() ? "an action is missing" : "unknown action " + quote(name)) +
           "; 'lexrow kmer-table --help' lists the actions");
  }
  Request request{.action = usage->action};
  CommandLine line(
      "kmer-table " + std::string(name) + " [OPTION...] " + std::string(usage->operands),
      std::string(usage->summary) + '.');
  add_options(line, request);
  std::optional<Settings> settings = parse_settings(line, arguments.subspan(1));
  if (!settings) return std::nullopt;
  request.settings = std::move(*settings);
  request.results.check(request.settings);
  request.filter.bounds = request.results.bounds;
  sort_operands(request, *usage);
  return request;
}

}  // namespace lexrow::cli::kmer_table
