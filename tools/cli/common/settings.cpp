#include "cli/common/settings.hpp"

#include <algorithm>
#include <climits>

#include <lexrow/system.hpp>

#include "cli/common/quantities.hpp"

namespace lexrow::cli {
namespace {

Backend parse_backend(const std::string& text) {
  if (text == "auto") return Backend::automatic;
  if (text == "cpu") return Backend::cpu;
  if (text == "cuda") return Backend::cuda;
  reject(quote(text) + " is not auto, cpu or cuda");
}

std::vector<int> parse_devices(std::string_view text) {
  std::vector<int> devices;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(',', begin), text.size());
    devices.push_back(static_cast<int>(parse_number(text.substr(begin, end - begin), 0, INT_MAX)));
    begin = end + 1;
  }
  return devices;
}

void add_options(CommandLine& line, Settings& settings) {
  line.section("Options that the commands share");
  line.value("output,o", "FILE",
             "replace FILE once the result is complete; .gz, .zst, .xz and .bz2 compress it",
             "standard output", [&, seen = false](const std::string& text) mutable {
               if (seen && text != settings.output) reject("there can be only one output file");
               settings.output = text;
               seen = true;
             });
  line.value("backend", "NAME", "where to sort: auto, cpu or cuda", "auto",
             [&](const std::string& text) { settings.backend = parse_backend(text); });
  line.value("devices", "LIST", "the GPUs to use, such as 0,1", "the first",
             [&](const std::string& text) { settings.devices = parse_devices(text); });
  line.value(
      "threads", "N", "how many threads to use", "every usable core",
      [&](const std::string& text) { settings.threads = parse_number(text, 1, most_threads); });
  line.value("buffer-size,S", "SIZE",
             "how much memory to use: a number and b, K, M, G, T, P, E or %; a bare number means K",
             "half of the usable memory", [&](const std::string& text) {
               settings.memory = std::max({settings.memory, parse_size(text), u64{1}});
             });
  line.value("temporary-directory,T", "DIR", "where data that does not fit in memory goes",
             "$TMPDIR, or /tmp",
             [&](const std::string& text) { settings.temporary_directory = text; });
  line.flag("verbose", "print the back end and the time of each phase", settings.verbose);
}

void fill_in_defaults(Settings& settings) {
  settings.files_named = !settings.files.empty();
  if (!settings.files_named) settings.files.emplace_back("-");
  if (settings.threads == 0) settings.threads = usable_cores();
  if (settings.memory == 0) settings.memory = usable_memory() / 2;
}

}  // namespace

std::optional<Settings> parse_settings(CommandLine& command_line, Arguments arguments) {
  Settings settings;
  add_options(command_line, settings);
  auto files = command_line.parse(arguments);
  if (!files) return std::nullopt;
  settings.files = std::move(*files);
  fill_in_defaults(settings);
  return settings;
}

}  // namespace lexrow::cli
