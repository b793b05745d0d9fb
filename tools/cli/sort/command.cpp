#include "cli/sort/command.hpp"

#include <algorithm>
#include <memory>

#include <sys/stat.h>
#include <unistd.h>

#include "base/byte_order_marks.hpp"
#include "base/failure.hpp"
#include "cli/common/session.hpp"
#include "cli/sort/options.hpp"
#include "io/input.hpp"
#include "io/output.hpp"
#include "io/utf8_source.hpp"
#include "lines/check.hpp"
#include "lines/merge.hpp"
#include "lines/sorter.hpp"

namespace lexrow::cli::sort {
namespace {

constexpr int disorder_status = 1;

class FileSource final : public base::Source {
 public:
  FileSource(const std::string& path, const io::Environment& environment)
      : input(path, io::Decompress::by_name, environment) {}

  u64 read(std::span<char> buffer, base::ThreadPool& pool) override {
    return input.read(buffer, pool);
  }
  [[nodiscard]] u64 expected() const override { return input.remaining().value_or(0); }

  io::Input input;
};

runs::Input open(const std::string& path, const lines::Job& job, const Session& session) {
  auto source = std::make_unique<FileSource>(path, session.io);
  runs::Input input{.name = source->input.name()};
  input.require_whole_records(job.plan().format.layout, source->expected());
  if (job.options().csv && base::has_utf16_mark(source->input.peek(2))) {
    input.source = std::make_unique<io::Utf8Source>(std::move(source));
  } else {
    input.source = std::move(source);
  }
  return input;
}

/// Finds a misspelt name before the files in front of it have been sorted.
void require_readable(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (path != "-" && access(path.c_str(), R_OK) != 0) fail_system("read", quote(path));
  }
}

/// Whether writing the output changes one of the files, as in `sort -m a >>a`.
bool writes_to_an_input(const io::Output& output, const std::vector<std::string>& paths) {
  struct stat target{};
  if (fstat(output.file().descriptor(), &target) != 0 || !S_ISREG(target.st_mode)) return false;
  return std::ranges::any_of(paths, [&](const std::string& path) {
    struct stat file{};
    const int failed = path == "-" ? fstat(STDIN_FILENO, &file) : stat(path.c_str(), &file);
    return failed == 0 && file.st_dev == target.st_dev && file.st_ino == target.st_ino;
  });
}

void write_files(bool merge, lines::Job& job, Session& session) {
  std::vector<std::string> paths;
  for (const std::string& path : session.settings.files) {
    // In a merge, two readers of standard input would each get a part of it.
    if (!merge || path != "-" || std::ranges::count(paths, path) == 0) paths.push_back(path);
  }
  io::Output output(session.settings.output, session.io, {.inputs = session.settings.files});
  const lines::Files files{.count = paths.size(),
                           .open = [&](u64 i) { return open(paths[i], job, session); },
                           .include_output = merge && writes_to_an_input(output, paths)};
  merge ? lines::merge_files(files, output, job) : lines::sort_files(files, output, job);
  session.finish();
  output.commit();
}

int check_file(Check check, lines::Job& job, Session& session) {
  const std::string& path = session.settings.files.front();
  runs::Input input = open(path, job, session);
  const std::optional<lines::Disorder> disorder = lines::check_order(input, job);
  if (disorder && check == Check::with_message) {
    const std::string line = job.options().record_size == 0 ? ": " + disorder->line : "";
    note(path + ':' + std::to_string(disorder->position + 1) + ": disorder" + line);
  }
  session.finish();
  return disorder ? disorder_status : 0;
}

int run(const Options& options) {
  Session session(options.settings);
  const lines::Task task = options.merge ? lines::Task::merge : lines::Task::sort;
  lines::Job job(session.context, options.lines, options.check ? lines::Task::check : task,
                 options.settings.memory);
  job.on_phase = [&](std::string_view name) { session.log.on_phase(name); };
  job.on_detail = [&](std::string_view message) { session.log.on_detail(message); };
  require_readable(options.settings.files);
  if (options.check) return check_file(*options.check, job, session);
  write_files(options.merge, job, session);
  return 0;
}

}  // namespace
}  // namespace lexrow::cli::sort

namespace lexrow::cli {

int run_sort(Arguments arguments) {
  const std::optional<sort::Options> options = sort::parse_options(arguments);
  return options ? sort::run(*options) : 0;
}

}  // namespace lexrow::cli
