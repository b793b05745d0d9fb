#pragma once

#include <optional>
#include <string>
#include <vector>

#include <lexrow/io/screening.hpp>

#include "cli/kmers/results.hpp"

namespace lexrow::cli::kmer_table {

enum class Action { dump, stats, intersect, unite, subtract, compare, query, filter };

struct Request {
  Action action = Action::dump;
  Settings settings;
  std::vector<std::string> tables;
  std::vector<std::string> sequences;
  io::KmerFileOptions opening{.canonical_option = "--canonical or --forward", .k_option = "-k"};
  ResultOptions results;
  CountRule counts = CountRule::automatic;
  std::vector<std::string> kmers;
  io::FilterOptions filter;
  std::optional<std::string> mate_output;
};

/// Returns nothing if it printed the help.
std::optional<Request> parse_request(Arguments arguments);

}  // namespace lexrow::cli::kmer_table
