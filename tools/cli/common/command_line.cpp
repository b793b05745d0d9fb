#include "cli/common/command_line.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <new>
#include <sstream>
#include <system_error>
#include <utility>

#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>

#include "cli/common/log.hpp"
#include "cli/common/quantities.hpp"

namespace lexrow::cli {

namespace po = boost::program_options;

namespace {

/// Boost copies names through string streams, which swallow a failed allocation and so lose the
/// option. No file is open yet, so the command can end on the spot instead.
class ExitWithoutMemory {
 public:
  ExitWithoutMemory() = default;
  ExitWithoutMemory(const ExitWithoutMemory&) = delete;
  ExitWithoutMemory& operator=(const ExitWithoutMemory&) = delete;
  ~ExitWithoutMemory() { std::set_new_handler(before_); }

 private:
  std::new_handler before_ = std::set_new_handler([] {
    note("out of memory");
    std::_Exit(failure_status);
  });
};

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write standard output");
  }
}

void print_version() { print("lexrow " LEXROW_VERSION "\n"); }

/// Boost splits the arguments and lays out the help. Its variables_map would refuse a repeated
/// flag and forget the order of the options, so the parsed options are walked here.
class CommandLine::Parser {
 public:
  explicit Parser(const CommandLine& command_line) : command_line_(command_line) {
    for (const Section& section : command_line.sections_) {
      po::options_description group(section.title, help_width, description_width);
      for (const Option& option : section.options) add(option, group);
      if (&section == &command_line.sections_.back()) {
        group.add_options()(all_.find_nothrow("-h", false) ? "help" : "help,h", "print this help");
        group.add_options()("version", "print the version");
      }
      all_.add(group);
    }
  }

  [[nodiscard]] std::optional<std::vector<std::string>> parse(Arguments arguments) const {
    std::vector<std::string> operands;
    for (const po::option& given : split(arguments)) {
      if (given.string_key == "help" || given.string_key == "version") {
        given.string_key == "help" ? print(help()) : print_version();
        return std::nullopt;
      }
      if (given.string_key.empty()) {
        operands.push_back(given.value.at(0));
        continue;
      }
      const Option& option = *by_key_.at(given.string_key);
      std::string value = given.value.empty() ? "" : given.value.front();
      // Boost takes the next argument for an optional value, but it is a file.
      if (option.value_is_optional && given.original_tokens.size() > 1) {
        operands.push_back(std::exchange(value, ""));
      }
      apply(option, value);
    }
    return operands;
  }

 private:
  static constexpr unsigned help_width = 100;
  static constexpr unsigned description_width = 60;

  void add(const Option& option, po::options_description& group) {
    if (option.value_name.empty()) {
      group.add_options()(option.names.c_str(), option.help.c_str());
    } else {
      auto* value = po::value<std::string>()->value_name(option.value_name);
      if (option.value_is_optional) value->implicit_value("", "");
      group.add_options()(option.names.c_str(), value, option.help.c_str());
    }
    by_key_[group.options().back()->key("")] = &option;
  }

  /// Gives a shortened name the meaning that it has in the imitated program, if it has one.
  void complete(std::string& token) const {
    if (!token.starts_with("--") || token == "--") return;
    const std::string prefix = token.substr(2, token.find('=') - 2);
    const auto fits = [&](std::string_view name) { return name.starts_with(prefix); };
    const std::span<const std::string_view> names = command_line_.imitated_;
    if (std::ranges::count_if(names, fits) != 1) return;
    token.replace(2, prefix.size(), *std::ranges::find_if(names, fits));
  }

  /// Boost's time is quadratic in the number of arguments, so it gets them in parts. Each ends with
  /// one that takes no value from the next.
  [[nodiscard]] std::vector<po::option> split(Arguments arguments) const {
    constexpr std::size_t part_size = 64;
    std::vector<po::option> options;
    std::size_t begin = 0;
    const auto split_up_to = [&](std::size_t end) {
      for (po::option& option : split_part(arguments.subspan(begin, end - begin))) {
        options.push_back(std::move(option));
      }
      begin = end;
    };
    for (std::size_t i = 0; i < arguments.size() && std::string_view(arguments[i]) != "--"; ++i) {
      const std::string_view token = arguments[i];
      const bool has_value = token.starts_with("--") && token.find('=') != std::string_view::npos;
      if (i - begin >= part_size && (has_value || !token.starts_with('-'))) split_up_to(i + 1);
    }
    split_up_to(arguments.size());
    return options;
  }

  [[nodiscard]] std::vector<po::option> split_part(Arguments arguments) const {
    try {
      const std::vector<std::string> tokens(arguments.begin(), arguments.end());
      const auto before_boost = [this](std::vector<std::string>& rest) {
        complete(rest.front());
        return std::vector<po::option>();
      };
      po::command_line_parser parser(tokens);
      return parser.options(all_).extra_style_parser(before_boost).run().options;
    } catch (const po::error& error) {
      reject(std::string(error.what()) + "; --help lists the options");
    }
  }

  static void apply(const Option& option, const std::string& value) {
    try {
      option.action(value);
    } catch (const Error& error) {
      const std::string long_name = option.names.substr(0, option.names.find(','));
      const std::string name = long_name.empty() ? option.names.substr(1) : '-' + long_name;
      reject('-' + name + ": " + error.what());
    }
  }

  [[nodiscard]] std::string help() const {
    std::ostringstream text;
    text << "Usage: lexrow " << command_line_.usage_ << "\n\n" << command_line_.about_ << '\n';
    text << all_;
    if (!command_line_.notes_.empty()) text << '\n' << command_line_.notes_ << '\n';
    return text.str();
  }

  const CommandLine& command_line_;
  po::options_description all_{help_width, description_width};
  std::map<std::string, const Option*> by_key_;
};

CommandLine::CommandLine(std::string usage, std::string about, std::string notes)
    : usage_(std::move(usage)), about_(std::move(about)), notes_(std::move(notes)) {
  section("Options");
}

void CommandLine::section(std::string title) {
  if (!sections_.empty() && sections_.back().options.empty()) sections_.pop_back();
  sections_.push_back({.title = std::move(title)});
}

void CommandLine::flag(std::string names, std::string help, bool& target) {
  flag(std::move(names), std::move(help), [&target] { target = true; });
}

void CommandLine::flag(std::string names, std::string help, std::function<void()> action) {
  value(std::move(names), "", std::move(help), "",
        [action = std::move(action)](const std::string& /*value*/) { action(); });
}

void CommandLine::value(std::string names, std::string value_name, std::string help,
                        const std::string& default_text, Action action) {
  if (!default_text.empty()) help += " (default: " + default_text + ')';
  sections_.back().options.push_back(
      {std::move(names), std::move(value_name), std::move(help), std::move(action)});
}

void CommandLine::optional_value(std::string names, std::string value_name, std::string help,
                                 Action action) {
  value(std::move(names), std::move(value_name), std::move(help), "", std::move(action));
  sections_.back().options.back().value_is_optional = true;
}

void CommandLine::number(std::string names, std::string value_name, std::string help, u64& target,
                         u64 least, u64 most) {
  value(std::move(names), std::move(value_name), std::move(help), std::to_string(target),
        [=, &target](const std::string& text) { target = parse_number(text, least, most); });
}

std::optional<std::vector<std::string>> CommandLine::parse(Arguments arguments) const {
  const ExitWithoutMemory while_parsing;
  return Parser(*this).parse(arguments);
}

}  // namespace lexrow::cli
