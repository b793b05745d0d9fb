// The public calls: they put the caller's functions and pieces of text behind sources and sinks.

#include <algorithm>
#include <utility>

#include <lexrow/lines.hpp>

#include "base/failure.hpp"
#include "lines/check.hpp"
#include "lines/merge.hpp"
#include "lines/sorter.hpp"
#include "lines/sources.hpp"

namespace lexrow {
namespace {

/// Smaller pieces are gathered, so that the threads are woken for enough text.
constexpr u64 largest_gathered = u64{1} << 20;

class FunctionSink final : public base::Sink {
 public:
  FunctionSink(const LineSink& function, base::ThreadPool& pool)
      : Sink(pool), function_(function) {}

  void write(std::string_view bytes) override {
    if (!bytes.empty()) function_(bytes);
  }

 private:
  const LineSink& function_;
};

std::string name_of_file(u64 index) { return "file " + std::to_string(index + 1); }

/// One sort, from its first piece to its last line.
class PushedSort {
 public:
  PushedSort(Context& context, const LineOptions& options)
      : job_(context, options, lines::Task::sort), sorter_(job_) {}

  void add(std::string_view text) {
    const u64 enough = std::min(largest_gathered, job_.memory / 16);
    if (gathered_.size() + text.size() < enough) {
      gathered_.append(text);
    } else {
      pass(text, /*ends_file=*/false);
    }
  }

  void end_file() {
    pass({}, /*ends_file=*/true);
    input_ = {.name = name_of_file(++files_)};
  }

  void finish(const LineSink& function) {
    end_file();
    FunctionSink sink(function, job_.pool);
    sorter_.finish(sink);
  }

 private:
  /// Gives the sorter what has been gathered, and then `text`.
  void pass(std::string_view text, bool ends_file) {
    const auto copy = [first = std::string_view(gathered_), text](std::span<char> buffer) mutable {
      std::string_view& from = first.empty() ? text : first;
      const u64 size = from.copy(buffer.data(), buffer.size());
      from.remove_prefix(size);
      return size;
    };
    input_.source = lines::source_of(copy);
    input_.source_ended = false;
    input_.ends_file = ends_file;
    sorter_.add(input_);
    gathered_.clear();
  }

  lines::Job job_;
  lines::Sorter sorter_;
  runs::Input input_{.name = name_of_file(0)};
  u64 files_ = 0;
  std::string gathered_;
};

}  // namespace

class LineSorter::State {
 public:
  State(Context& context, const LineOptions& options)
      : context_(context),
        options_(options),
        sort_(std::make_unique<PushedSort>(context, options)) {}

  static State& of(const LineSorter& sorter) {
    require(sorter.state_ != nullptr, "the sorter has been moved from");
    return *sorter.state_;
  }

  /// The sort is dropped if `call` throws, or if it `ends` the sort.
  template <class Call>
  void with_sort(bool ends, const Call& call) {
    allocating([&] {
      auto sort = sort_ ? std::move(sort_) : std::make_unique<PushedSort>(context_, options_);
      call(*sort);
      if (!ends) sort_ = std::move(sort);
    });
  }

 private:
  Context& context_;
  LineOptions options_;
  std::unique_ptr<PushedSort> sort_;
};

LineSorter::LineSorter(Context& context, const LineOptions& options)
    : state_(allocating([&] { return std::make_unique<State>(context, options); })) {}
LineSorter::LineSorter(LineSorter&&) noexcept = default;
LineSorter& LineSorter::operator=(LineSorter&&) noexcept = default;
LineSorter::~LineSorter() = default;

void LineSorter::add(std::string_view text) {
  State::of(*this).with_sort(false, [&](PushedSort& sort) { sort.add(text); });
}

void LineSorter::end_file() {
  State::of(*this).with_sort(false, [&](PushedSort& sort) { sort.end_file(); });
}

void LineSorter::finish(const LineSink& sink) {
  require(sink != nullptr, "`sink` is empty");
  State::of(*this).with_sort(true, [&](PushedSort& sort) { sort.finish(sink); });
}

void merge_lines(Context& context, std::span<const LineSource> files, const LineSink& sink,
                 const LineOptions& options) {
  require(sink != nullptr, "`sink` is empty");
  allocating([&] {
    lines::Job job(context, options, lines::Task::merge);
    FunctionSink output(sink, job.pool);
    lines::merge_files(
        {files.size(), [&](u64 i) { return lines::input_of(files[i], name_of_file(i)); }}, output,
        job);
  });
}

std::optional<std::uint64_t> find_disorder(Context& context, const LineSource& file,
                                           const LineOptions& options) {
  return allocating([&] {
    lines::Job job(context, options, lines::Task::check);
    runs::Input input = lines::input_of(file, name_of_file(0));
    const std::optional<lines::Disorder> disorder = lines::check_order(input, job);
    return disorder ? std::optional(disorder->position) : std::nullopt;
  });
}

}  // namespace lexrow
