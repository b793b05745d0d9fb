#pragma once

#include <optional>
#include <string>
#include <vector>

#include <lexrow/context.hpp>

#include "cli/common/command_line.hpp"

namespace lexrow::cli {

constexpr u64 most_threads = 4096;

/// The options that the subcommands share, with the defaults filled in.
struct Settings {
  std::vector<std::string> files;  ///< Never empty; "-" is standard input.
  bool files_named = false;        ///< Otherwise `files` is "-" by default.
  std::string output = "-";        ///< "-" is standard output.
  Backend backend = Backend::automatic;
  std::vector<int> devices;
  unsigned threads = 0;
  u64 memory = 0;                   ///< In bytes. It is what the user asked for, so it may be tiny.
  std::string temporary_directory;  ///< Empty means the system's.
  bool verbose = false;
};

/// Adds the shared options to a subcommand's own and parses them all. Returns nothing if it printed
/// the help.
std::optional<Settings> parse_settings(CommandLine& command_line, Arguments arguments);

}  // namespace lexrow::cli
