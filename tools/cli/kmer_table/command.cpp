#include <algorithm>
#include <cerrno>
#include <system_error>

#include <sys/resource.h>
#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/common/terms.hpp"
#include "cli/kmer_table/reports.hpp"

namespace lexrow::cli {
namespace kmer_table {
namespace {

/// What sorting or counting a file into a table takes at least.
constexpr u64 least_memory = 2 << 20;

constexpr Term terms[] = {
    {"canonical", "--canonical or --forward"},
    {"compressed_homopolymers", "--compress-homopolymers or --keep-homopolymers"},
    {"k", "-k"}};

/// Each table keeps its file open, and the usual limit is 1,024.
void allow_many_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

/// A table may take long to open, so the files after it are tried first. KMC's users name a
/// database without its suffix, which the library explains.
void require_readable(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (path == "-" || access((path + ".kmc_pre").c_str(), F_OK) == 0 ||
        euidaccess(path.c_str(), R_OK) == 0)
      continue;
    const int code = errno;
    throw std::system_error(code, std::generic_category(), "cannot open " + quote(path));
  }
}

std::vector<io::KmerTable> open_tables(const Request& request, Context& context) {
  require_readable(request.settings.files);
  std::vector<io::KmerTable> tables;
  for (const std::string& path : request.tables) {
    io::KmerTable& table = tables.emplace_back(io::KmerTable::open(context, path, request.opening));
    const auto bounds = request.own_bounds.find(path);
    if (bounds != request.own_bounds.end())
      table = io::KmerStream(table, bounds->second).keep(context);
  }
  return tables;
}

std::optional<SetOperation> operation_of(Action action) {
  if (action == Action::intersect) return SetOperation::intersect;
  if (action == Action::unite) return SetOperation::unite;
  return action == Action::subtract ? std::optional(SetOperation::subtract) : std::nullopt;
}

void run(const Request& request) {
  allow_many_files();
  Session session(request.settings, std::max(request.settings.memory, least_memory));
  const std::optional<SetOperation> operation = operation_of(request.action);
  if (!operation && request.action != Action::dump) {
    Reports reports(request, session);
    return reports.write(open_tables(request, session.context));
  }
  Results results(request.results, session);
  const std::vector<io::KmerTable> tables = open_tables(request, session.context);
  const CountBounds bounds = request.results.bounds;
  results.save(operation ? io::KmerStream(tables, *operation, request.counts, bounds)
                         : io::KmerStream(tables.front(), bounds));
}

}  // namespace
}  // namespace kmer_table

int run_kmer_table(Arguments arguments) {
  const std::optional<kmer_table::Request> request = kmer_table::parse_request(arguments);
  if (request) speaking_in_flags(kmer_table::terms, [&] { kmer_table::run(*request); });
  return 0;
}

}  // namespace lexrow::cli
