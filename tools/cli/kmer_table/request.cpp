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
    {Action::intersect, "intersect", "A B...", 2, any_number,
     "Writes the k-mers that all tables hold"},
    {Action::unite, "union", "A B...", 2, any_number, "Writes the k-mers that any table holds"},
    {Action::subtract, "subtract", "A B...", 2, any_number, "Writes the k-mers that only A holds"},
    {Action::compare, "compare", "A B...", 2, any_number, "Prints what each pair of tables shares"},
    {Action::matrix, "matrix", "A B...", 1, any_number, "Prints each k-mer's count in every table"},
    {Action::query, "query", "TABLE [FILE...]", 1, any_number,
     "Prints the count of each k-mer of the sequences"},
    {Action::hits, "hits", "TABLE [FILE...]", 1, any_number,
     "Prints how many k-mers of each record the table holds"},
    {Action::filter, "filter", "TABLE FILE [FILE2]", 2, 3,
     "Writes the records that have k-mers in the table"},
    {Action::assess, "assess", "READS ASSEMBLY", 2, 2,
     "Prints an assembly's QV and completeness, by a table of its reads"},
};

std::string overview() {
  std::string text =
      "Usage: lexrow kmer-table ACTION [OPTION...] TABLE...\n\n"
      "Works on k-mer tables: KFF from any writer, or text.\n\nActions:\n";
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
  if (text == "tables" && action != Action::subtract) return CountRule::tables;
  if (text != "difference")
    reject(quote(text) + " is not a rule of this action; --help lists them");
  if (action != Action::subtract) reject("only subtract can keep the difference");
  return CountRule::difference;
}

double parse_share(const std::string& text) {
  double share = -1;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), share);
  if (*stop == 0 && share >= 0 && share <= 1) return share;
  reject(quote(text) + " is not a number from 0 to 1");
}

/// Takes "TABLE=N", and returns that table's bounds and the number.
std::pair<CountBounds&, u64> parse_own_bound(const std::string& text, Request& request) {
  const std::size_t sign = text.rfind('=');
  if (sign == std::string::npos) reject(quote(text) + " is not TABLE=N");
  return {request.own_bounds[text.substr(0, sign)], parse_number(text.substr(sign + 1), 1)};
}

void add_action_options(CommandLine& line, Request& request) {
  const auto counts = [&](const char* help, const char* by_default) {
    line.value("counts", "RULE", help, by_default, [&](const std::string& text) {
      request.counts = parse_counts(text, request.action);
    });
  };
  const auto file = [&](const char* name, const char* help, std::optional<std::string>& target) {
    line.value(name, "FILE", help, "", [&target](const std::string& path) { target = path; });
  };
  switch (request.action) {
    case Action::intersect:
    case Action::unite:
      return counts(
          "the count to keep: min, max, sum, first, or tables for how many hold the k-mer",
          request.action == Action::unite ? "sum" : "min");
    case Action::subtract:
      return counts("first, or difference to keep what is left of each count", "first");
    case Action::matrix:
      line.number("min-tables", "N", "leave out k-mers that fewer tables hold",
                  request.matrix.min_tables, 1);
      return line.value(
          "max-tables", "N", "leave out k-mers that more tables hold", "no limit",
          [&](const std::string& text) { request.matrix.max_tables = parse_number(text, 1); });
    case Action::query:
      return line.value("kmer", "LETTERS", "look up this k-mer; may be repeated", "",
                        [&](const std::string& text) { request.kmers.push_back(text); });
    case Action::hits:
      line.value("table", "TABLE", "add a column for this table; may be repeated", "",
                 [&](const std::string& path) { request.tables.push_back(path); });
      line.flag("median", "add the median count of each record's k-mers", request.median);
      return file("bed", "write the stretches that the first table lacks", request.bed);
    case Action::filter:
      line.number("min-hits", "N",
                  "how many k-mers of a record, or of two mates, the table must hold",
                  request.filter.min_hits, 1);
      line.value("min-share", "SHARE", "what share of those k-mers it must hold, from 0 to 1", "0",
                 [&](const std::string& text) { request.filter.min_share = parse_share(text); });
      line.flag("invert", "write the other records", request.filter.invert);
      return file("mate-output", "write the records of FILE2 here, and not each after its mate",
                  request.mate_output);
    case Action::assess:
      line.value("reliable-from", "N", "take rarer k-mers of the reads for errors",
                 "after the spectrum's first valley",
                 [&](const std::string& text) { request.reliable_from = parse_number(text, 1); });
      file("contigs", "write the QV of each contig", request.contigs);
      file("bed", "write the stretches whose k-mers no read holds", request.bed);
      return file("spectrum", "write the copy-number spectrum", request.spectrum);
    default:
      return;
  }
}

void add_table_options(CommandLine& line, Request& request) {
  const auto either = [&](const char* name, const char* help, std::optional<bool>& target,
                          bool value) {
    line.flag(name, help, [&target, value] {
      if (target == !value) reject("it is incompatible with its opposite");
      target = value;
    });
  };
  line.section("Reading tables");
  line.value("min-count-of", "TABLE=N", "leave out that table's k-mers that occur less often", "",
             [&](const std::string& text) {
               const auto [bounds, count] = parse_own_bound(text, request);
               bounds.least = count;
             });
  line.value("max-count-of", "TABLE=N", "leave out that table's k-mers that occur more often", "",
             [&](const std::string& text) {
               const auto [bounds, count] = parse_own_bound(text, request);
               bounds.most = count;
             });
  line.value(
      "length,k", "K", "the length of the k-mers; with it, a TABLE may be FASTA, FASTQ or BAM", "",
      [&](const std::string& text) { request.opening.k = parse_number(text, 1, largest_k); });
  io::KmerFileOptions& opening = request.opening;
  either("canonical", "the tables are canonical, which text does not say", opening.canonical, true);
  either("forward", "the tables were counted with --forward", opening.canonical, false);
  either("compress-homopolymers", "the tables were counted with --compress-homopolymers",
         opening.compressed_homopolymers, true);
  either("keep-homopolymers", "the tables were counted without --compress-homopolymers",
         opening.compressed_homopolymers, false);
}

void add_options(CommandLine& line, Request& request) {
  const Action action = request.action;
  add_action_options(line, request);
  if (action != Action::assess) request.results.add_bounds(line);
  if (action == Action::dump || action == Action::intersect || action == Action::unite ||
      action == Action::subtract) {
    request.results.add_files(line);
  }
  add_table_options(line, request);
}

void sort_operands(Request& request, const Usage& usage) {
  std::vector<std::string>& files = request.settings.files;
  const u64 operands = request.settings.files_named ? files.size() : 0;
  if (operands < usage.fewest || operands > usage.most) {
    reject("usage: lexrow kmer-table " + std::string(usage.name) + " [OPTION...] " +
           std::string(usage.operands));
  }
  const bool has_sequences = usage.action >= Action::query;
  const auto first_file = has_sequences ? files.begin() + 1 : files.end();
  request.tables.insert(request.tables.begin(), files.begin(), first_file);
  request.sequences.assign(first_file, files.end());
  if (has_sequences && request.sequences.empty() && request.kmers.empty())
    request.sequences = {"-"};
  files = request.tables;
  files.insert(files.end(), request.sequences.begin(), request.sequences.end());
}

void check(const Request& request) {
  request.results.check(request.settings);
  if (std::ranges::count(request.settings.files, "-") > 1)
    reject("standard input is named more than once");
  if (request.mate_output && request.sequences.size() < 2)
    reject("--mate-output needs two files of mates");
  for (const auto& [path, bounds] : request.own_bounds) {
    if (std::ranges::count(request.tables, path) == 0)
      reject(quote(path) + " has a bound, but is none of the tables");
    if (bounds.least > bounds.most) reject("--min-count-of is above --max-count-of");
  }
  std::vector<std::string> outputs{request.settings.output};
  for (const auto& path : {request.mate_output, request.bed, request.contigs, request.spectrum}) {
    if (!path) continue;
    if (std::ranges::any_of(
            outputs, [&](const auto& other) { return io::lead_to_one_file(*path, other); })) {
      reject(quote(*path) + " is named for two outputs, which need separate files");
    }
    outputs.push_back(*path);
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
  request.filter.bounds = request.matrix.bounds = request.results.bounds;
  sort_operands(request, *usage);
  check(request);
  return request;
}

}  // namespace lexrow::cli::kmer_table
