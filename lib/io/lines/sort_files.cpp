#include <algorithm>
#include <filesystem>
#include <memory>
#include <utility>

#include <sys/stat.h>
#include <unistd.h>

#include <lexrow/io/lines.hpp>

#include "base/byte_order_marks.hpp"
#include "base/failure.hpp"
#include "io/guard.hpp"
#include "io/input.hpp"
#include "io/lines/packer.hpp"
#include "io/lines/utf8_source.hpp"
#include "io/output.hpp"
#include "keys/bytes.hpp"
#include "lines/check.hpp"
#include "lines/merge.hpp"

namespace lexrow::io {
namespace {

using Paths = std::vector<std::string>;

class FileSource final : public base::Source {
 public:
  FileSource(const std::string& path, const Environment& environment)
      : input(path, Decompress::by_name, environment) {}

  u64 read(std::span<char> buffer, base::ThreadPool& pool) override {
    return input.read(buffer, pool);
  }
  [[nodiscard]] u64 expected() const override { return input.remaining().value_or(0); }

  Input input;
};

bool is_compressed(const std::string& path) { return codec_of_path(path) != Codec::none; }

bool is_named_jsonl(const std::string& path) {
  std::filesystem::path name = path;
  if (is_compressed(path)) name = name.stem();
  std::string suffix = name.extension();
  std::ranges::transform(suffix, suffix.begin(), keys::to_upper);
  return suffix == ".JSONL" || suffix == ".NDJSON";
}

LineOptions options_for(const Paths& inputs, LineOptions options) {
  if (!options.csv && lines::has_named_key(options.keys)) {
    options.jsonl = options.jsonl || std::ranges::any_of(inputs, is_named_jsonl);
  }
  options.compress_runs = options.compress_runs || std::ranges::any_of(inputs, is_compressed);
  return options;
}

/// The inputs, and the files that select their lines.
Paths all_paths(Paths paths, const LineOptions& options) {
  for (const std::vector<KeyFile>* files : {&options.only_in, &options.not_in}) {
    for (const KeyFile& file : *files) {
      if (file.source) continue;
      require(file.path != "-" || std::ranges::count(paths, "-") == 0,
              "standard input cannot be read for its keys and a second time");
      paths.push_back(file.path);
    }
  }
  return paths;
}

/// Whether writing the output changes one of the files, as in `sort -m a >>a`.
bool writes_to_an_input(const Output& output, const Paths& paths) {
  struct stat target{};
  if (fstat(output.file().descriptor(), &target) != 0 || !S_ISREG(target.st_mode)) return false;
  return std::ranges::any_of(paths, [&](const std::string& path) {
    struct stat file{};
    const int failed = path == "-" ? fstat(STDIN_FILENO, &file) : stat(path.c_str(), &file);
    return failed == 0 && file.st_dev == target.st_dev && file.st_ino == target.st_ino;
  });
}

/// A job of the line sorter on files.
class FileJob {
 public:
  FileJob(Context& context, const Paths& inputs, const LineOptions& options, lines::Task task)
      : environment_(environment_of(context)),
        job_(make_job(context, options_for(inputs, options), task)),
        paths_(all_paths(inputs, options)) {
    if (options.buffer_size > 0) environment_.memory = options.buffer_size;
    // A misspelt name is found before the files in front of it have been sorted.
    for (const std::string& path : paths_) {
      if (path != "-" && access(path.c_str(), R_OK) != 0) fail_system("read", quote(path));
    }
  }

  void write(const Paths& inputs, const std::string& path) {
    Output output(path, environment_, {.inputs = paths_});
    output_ = path;
    const bool merges = job_.task() == lines::Task::merge;
    const lines::Files files{.count = inputs.size(),
                             .open = [&](u64 i) { return open_input(inputs[i]); },
                             .include_output = merges && writes_to_an_input(output, inputs)};
    merges ? lines::merge_files(files, output, job_) : lines::sort_files(files, output, job_);
    output.commit();
  }

  std::optional<Disorder> check(const std::string& path) {
    runs::Input input = open_input(path);
    std::optional<lines::Disorder> found = lines::check_order(input, job_);
    if (!found) return std::nullopt;
    return Disorder{found->position, std::move(found->line)};
  }

 private:
  lines::Job make_job(Context& context, const LineOptions& options, lines::Task task) {
    const auto open_keys = [this](const std::string& path) {
      return open(path, /*is_text=*/job_.options().record_size == 0);
    };
    if (options.compress_runs && task != lines::Task::check)
      packer_ = make_packer(environment_.codecs);
    return {context, options, task, {open_keys, packer_ ? &*packer_ : nullptr}};
  }

  runs::Input open_input(const std::string& path) {
    return open(path, /*is_text=*/lines::is_table(job_.options()));
  }

  runs::Input open(const std::string& path, bool is_text) {
    auto source = std::make_unique<FileSource>(path, environment_);
    runs::Input input{.name = source->input.name()};
    if (source->input.is_left_compressed() && output_ != "-" && is_among(output_, {&path, 1})) {
      reject(
          "will not replace " + quote(output_) +
          " with its own compressed bytes in sorted order; give it the suffix of its compression");
    }
    input.require_whole_records(job_.plan().format.layout, source->expected());
    if (is_text && base::has_utf16_mark(source->input.peek(2))) {
      input.source = std::make_unique<Utf8Source>(std::move(source));
    } else {
      input.source = std::move(source);
    }
    return input;
  }

  Environment environment_;
  std::optional<runs::Packer> packer_;
  lines::Job job_;
  Paths paths_;
  std::string output_ = "-";
};

}  // namespace

void sort_lines(Context& context, const Paths& inputs, const std::string& output,
                const LineOptions& options) {
  allocating([&] { FileJob(context, inputs, options, lines::Task::sort).write(inputs, output); });
}

void merge_lines(Context& context, const Paths& inputs, const std::string& output,
                 const LineOptions& options) {
  allocating([&] {
    Paths paths;
    for (const std::string& path : inputs) {
      // Two readers of standard input would each get a part of it.
      if (path != "-" || std::ranges::count(paths, path) == 0) paths.push_back(path);
    }
    FileJob(context, paths, options, lines::Task::merge).write(paths, output);
  });
}

std::optional<Disorder> find_disorder(Context& context, const std::string& input,
                                      const LineOptions& options) {
  return allocating(
      [&] { return FileJob(context, {input}, options, lines::Task::check).check(input); });
}

}  // namespace lexrow::io
