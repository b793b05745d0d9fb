#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/common/basics.hpp"

namespace lexrow::cli {

/// main() prints the message of any error after "lexrow: ", and exits with this.
constexpr int failure_status = 2;

/// What follows the subcommand's name.
using Arguments = std::span<const char* const>;

/// One subcommand's options. They apply in the order given, and may repeat.
///
/// `names` is "reverse,r", "order" or ",c". An action may throw; the message then gains the
/// option's name.
class CommandLine {
 public:
  using Action = std::function<void(const std::string& value)>;

  /// `usage` is such as "sort [OPTION...] [FILE...]". `about` and `notes` go above and below the
  /// options in the help.
  CommandLine(std::string usage, std::string about, std::string notes = {});

  /// Starts a new section of the help.
  void section(std::string title);

  void flag(std::string names, std::string help, bool& target);
  void flag(std::string names, std::string help, std::function<void()> action);

  /// The help shows `default_text`, unless it is empty.
  void value(std::string names, std::string value_name, std::string help,
             const std::string& default_text, Action action);

  /// The value counts only in the form --name=VALUE. Without it the action gets an empty string.
  void optional_value(std::string names, std::string value_name, std::string help, Action action);

  /// The help shows what `target` holds now as the default.
  void number(std::string names, std::string value_name, std::string help, u64& target,
              u64 least = 0, u64 most = ~u64{0});

  /// Takes all the long names of a program whose command lines must mean the same here. A shortened
  /// name that fits just one of them stands for that, whatever other options it fits.
  void imitate(std::span<const std::string_view> long_names) { imitated_ = long_names; }

  /// Applies the options and returns the other arguments, or nothing after --help or --version.
  [[nodiscard]] std::optional<std::vector<std::string>> parse(Arguments arguments) const;

 private:
  struct Option {
    std::string names;
    std::string value_name;  ///< Empty for a flag.
    std::string help;
    Action action;
    bool value_is_optional = false;
  };

  struct Section {
    std::string title;
    std::vector<Option> options;
  };

  class Parser;

  std::string usage_;
  std::string about_;
  std::string notes_;
  std::vector<Section> sections_;
  std::span<const std::string_view> imitated_;
};

/// Writes a short text, such as the help, to standard output.
void print(std::string_view text);
void print_version();

}  // namespace lexrow::cli
