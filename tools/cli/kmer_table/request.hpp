#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <lexrow/io/screening.hpp>

#include "cli/kmers/results.hpp"

namespace lexrow::cli::kmer_table {

/// Those from `query` on take one table and then sequences.
enum class Action {
  dump,
  stats,
  intersect,
  unite,
  subtract,
  compare,
  matrix,
  query,
  hits,
  filter,
  assess
};

struct Request {
  Action action = Action::dump;
  Settings settings;
  std::vector<std::string> tables;
  std::vector<std::string> sequences;
  io::KmerFileOptions opening;
  std::map<std::string, CountBounds> own_bounds;  ///< Of single tables, by their paths.
  ResultOptions results;
  CountRule counts = CountRule::automatic;
  std::vector<std::string> kmers;
  io::FilterOptions filter;
  io::KmerMatrixOptions matrix;
  bool median = false;
  u64 reliable_from = 0;

  std::optional<std::string> mate_output;
  std::optional<std::string> bed;
  std::optional<std::string> contigs;
  std::optional<std::string> spectrum;
};

/// Returns nothing if it printed the help.
std::optional<Request> parse_request(Arguments arguments);

}  // namespace lexrow::cli::kmer_table
