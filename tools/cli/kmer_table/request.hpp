#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/kmers/results.hpp"
#include "io/kmers/screening.hpp"

namespace lexrow::cli::kmer_table {

enum class Action { dump, stats, intersect, unite, subtract, compare, query, filter };

struct Request {
  Action action = Action::dump;
  Settings settings;
  std::vector<std::string> tables;
  std::vector<std::string> sequences;
  bool forward = false;
  ResultOptions results;
  CountRule counts = CountRule::automatic;
  std::vector<std::string> kmers;
  io::kmer_tables::FilterOptions filter;
  std::optional<std::string> mate_output;
};

/// Returns nothing if it printed the help.
std::optional<Request> parse_request(Arguments arguments);

}  // namespace lexrow::cli::kmer_table
