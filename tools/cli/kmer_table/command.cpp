#include "cli/kmer_table/command.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include <unistd.h>

#include "cli/kmer_table/request.hpp"

namespace lexrow::cli {
namespace kmer_table {
namespace {

/// With six decimals. The share of nothing is NA.
std::string share(u64 part, u64 whole) {
  std::array<char, 16> text{"NA"};
  if (whole > 0) std::snprintf(text.data(), text.size(), "%.6f", static_cast<double>(part) / whole);
  return text.data();
}

std::string decimal(__uint128_t number) {
  return (number < 10 ? "" : decimal(number / 10)) + static_cast<char>('0' + number % 10);
}

class Command {
 public:
  explicit Command(const Request& request)
      : request_(request),
        session_(request.settings, std::max(request.settings.memory, least_memory)) {}

  void run() {
    switch (request_.action) {
      case Action::dump:
        return write(std::nullopt);
      case Action::intersect:
        return write(SetOperation::intersect);
      case Action::unite:
        return write(SetOperation::unite);
      case Action::subtract:
        return write(SetOperation::subtract);
      case Action::stats:
        return report(&Command::stats, io::Content::report);
      case Action::compare:
        return report(&Command::compare, io::Content::report);
      case Action::query:
        return report(&Command::query, io::Content::report);
      case Action::filter:
        return report(&Command::filter, io::Content::sequences);
    }
  }

 private:
  /// What sorting or counting a file into a table takes at least.
  static constexpr u64 least_memory = 2 << 20;

  void open_tables() {
    // A table may take long to open, so the files after it are tried first.
    for (const std::string& path : session_.settings.files) {
      if (path == "-" || euidaccess(path.c_str(), R_OK) == 0 ||
          access((path + ".kmc_pre").c_str(), F_OK) == 0)
        continue;
      throw std::system_error(errno, std::generic_category(), "cannot open " + quote(path));
    }
    for (const std::string& path : request_.tables) {
      tables_.push_back(io::KmerTable::open(context_, path, request_.opening));
    }
  }

  void write(std::optional<SetOperation> operation) {
    Results results(request_.results, session_);
    open_tables();
    results.save(operation ? io::KmerStream(tables_, *operation, request_.counts, bounds_)
                           : io::KmerStream(tables_.front(), bounds_));
  }

  void report(void (Command::*action)(io::OutputFile&), io::Content content) {
    io::OutputFile output = open_output(session_, session_.settings.output, content);
    if (request_.mate_output) second_ = open_output(session_, *request_.mate_output, content);
    open_tables();
    (this->*action)(output);
    commit(session_, output, second_);
  }

  void stats(io::OutputFile& output) {
    const io::KmerTable& table = tables_.front();
    u64 distinct = 0;
    __uint128_t total = 0;
    for (const auto& [count, kmers] : table.read(context_, [](const KmerBatch&) {}).spectrum) {
      distinct += bounds_.hold(count) ? kmers : 0;
      total += bounds_.hold(count) ? __uint128_t{count} * kmers : 0;
    }
    const char* const canonical = !table.knows_strands() ? "unknown"
                                  : table.canonical()    ? "yes"
                                                         : "no";
    output.write("k: " + std::to_string(table.k()) + "\ncanonical: " + canonical +
                 "\ndistinct: " + std::to_string(distinct) + "\ntotal: " + decimal(total) + '\n');
  }

  void compare(io::OutputFile& output) {
    const std::vector<io::KmerOverlap> overlaps = io::compare_kmers(context_, tables_, bounds_);
    output.write("a\tb\tshared\tonly_a\tonly_b\tjaccard\ta_in_b\tb_in_a\n");
    for (const auto& [a, b, both, only_a, only_b] : overlaps) {
      write_row(output, {request_.tables[a], request_.tables[b], std::to_string(both),
                         std::to_string(only_a), std::to_string(only_b),
                         share(both, both + only_a + only_b), share(both, both + only_a),
                         share(both, both + only_b)});
    }
  }

  void query(io::OutputFile& output) {
    const std::vector<std::string_view> kmers(request_.kmers.begin(), request_.kmers.end());
    io::query_kmers(context_, tables_.front(), kmers, output, bounds_);
    for (const std::string& path : request_.sequences) {
      io::query_sequences(context_, tables_.front(), path, output, bounds_);
    }
  }

  void filter(io::OutputFile& output) {
    io::FilterOptions options = request_.filter;
    options.mate_output = second_ ? &*second_ : nullptr;
    const auto [records, kept] =
        io::filter_sequences(context_, tables_.front(), request_.sequences, output, options);
    session_.log.on_detail(std::to_string(kept) + " of " + std::to_string(records) +
                           " records kept");
  }

  static void write_row(io::OutputFile& output, const std::vector<std::string>& cells) {
    std::string line;
    for (const std::string& cell : cells) line.append(cell).append("\t");
    line.back() = '\n';
    output.write(line);
  }

  const Request& request_;
  const CountBounds bounds_ = request_.results.bounds;
  Session session_;
  Context& context_ = session_.context;
  std::optional<io::OutputFile> second_;
  std::vector<io::KmerTable> tables_;
};

}  // namespace
}  // namespace kmer_table

int run_kmer_table(Arguments arguments) {
  const std::optional<kmer_table::Request> request = kmer_table::parse_request(arguments);
  if (request) kmer_table::Command(*request).run();
  return 0;
}

}  // namespace lexrow::cli
