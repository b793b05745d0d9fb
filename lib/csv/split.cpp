// The text is cut at line ends. Whether a cut lies inside quotes depends on all that comes before
// it, so each part is scanned for both answers, and the right ones are then chained together.

#include "csv/split.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace lexrow::csv {
namespace {

constexpr u64 none = std::string_view::npos;

/// So many bytes before its last quote mostly decide how a part ends.
constexpr u64 telling_bytes = 512;

/// Whether a text ends inside quotes, if it starts outside them and if it starts inside.
std::array<bool, 2> scan_both_ways(std::string_view part, Dialect dialect) {
  Scanner outside(part, dialect, false);
  Scanner inside(part, dialect, true);
  // The wrong start soon takes a closing quote for plain text, and is right from there on.
  while (!outside.agrees_with(inside)) {
    if (!outside.next() || !inside.next()) return {outside.in_quotes(), inside.in_quotes()};
  }
  while (outside.next()) {
  }
  return {outside.in_quotes(), outside.in_quotes()};
}

/// The same, without a scan of the whole part if its last lines end alike from either start.
std::array<bool, 2> ends_in_quotes(std::string_view part, Dialect dialect) {
  const void* const last_quote = dialect.quotes ? memrchr(part.data(), '"', part.size()) : nullptr;
  if (last_quote == nullptr) return {false, true};
  part = {part.begin(), static_cast<const char*>(last_quote) + 1};
  if (part.size() > telling_bytes) {
    const u64 line = end_of_line(part, part.size() - telling_bytes);
    const std::array<bool, 2> outcome = scan_both_ways(part.substr(line), dialect);
    if (outcome[0] == outcome[1]) return outcome;
  }
  return scan_both_ways(part, dialect);
}

/// Where the record ends in whose quotes a part starts, or `none`.
u64 end_of_open_record(std::string_view part, Dialect dialect) {
  for (Scanner scanner(part, dialect, true); scanner.next();) {
    if (scanner.line_ends() == 0) continue;
    return end_of_line(part, scanner.position() + std::countr_zero(scanner.line_ends()));
  }
  return none;
}

std::string_view whole_records(std::string_view block, Dialect dialect) {
  if (block.ends_with('\r')) block.remove_suffix(1);  // An LF may follow.
  u64 end = 0;
  for (Scanner scanner(block, dialect); scanner.next();) {
    if (scanner.line_ends() != 0) end = scanner.position() + std::bit_width(scanner.line_ends());
  }
  return block.substr(0, end);
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, Dialect dialect, u64 block_bytes,
                                    bool more_follows, base::ThreadPool& pool) {
  std::vector<std::string_view> parts;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(parts.back().size())) {
    parts.push_back(rest.substr(0, end_of_line(rest, block_bytes)));
  }
  if (parts.empty()) return {};
  std::vector<std::array<bool, 2>> outcomes(parts.size() - 1);
  pool.for_each(outcomes.size(), [&](u64 i, unsigned /*thread*/) {
    outcomes[i] = ends_in_quotes(parts[i], dialect);
  });

  std::vector<std::string_view> blocks;
  const char* start = text.data();
  const char* const end = text.data() + text.size();
  bool in_quotes = false;
  for (u64 i = 1; i < parts.size(); ++i) {
    in_quotes = outcomes[i - 1][in_quotes ? 1 : 0];
    const u64 cut = in_quotes ? end_of_open_record(parts[i], dialect) : 0;
    if (cut >= parts[i].size()) continue;
    blocks.emplace_back(start, parts[i].data() + cut);
    start = parts[i].data() + cut;
  }
  const std::string_view rest(start, end);
  const std::string_view last = more_follows ? whole_records(rest, dialect) : rest;
  if (!last.empty()) blocks.push_back(last);
  return blocks;
}

u64 end_of_line(std::string_view text, u64 from) {
  u64 at = std::min(from, text.size());
  while (at < text.size() && text[at] != '\n' && text[at] != '\r') ++at;
  return std::min(at + (text.substr(at).starts_with("\r\n") ? 2 : 1), text.size());
}

u64 count_line_ends(std::string_view text) {
  u64 count = std::ranges::count(text, '\n');
  for (u64 at = text.find('\r'); at != none; at = text.find('\r', at + 1)) {
    count += text.substr(at + 1).starts_with('\n') ? 0 : 1;
  }
  return count;
}

}  // namespace lexrow::csv
