// `lexrow sort` loads a batch of lines, encodes their keys, has the library order the codes, and
// writes the lines in that order. Input that does not fit one batch becomes runs, which are merged.

#include "cli/sort/command.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include <sys/resource.h>
#include <unistd.h>

#include <lexrow/words.hpp>

#include "cli/common/failure.hpp"
#include "cli/sort/check.hpp"
#include "cli/sort/merge.hpp"
#include "cli/sort/runs.hpp"

namespace lexrow::cli::sort {
namespace {

constexpr int disorder_status = 1;
constexpr u64 library_bytes_per_line = 40;
constexpr u64 header_batch_bytes = u64{1} << 16;

/// Finds a misspelt name before the files in front of it have been sorted.
void require_readable(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (path != "-" && access(path.c_str(), R_OK) != 0) fail_system("read", quote(path));
  }
}

/// Takes up to `lines` lines off the front, for the writer if there is one. Returns their number.
u64 pass_header(Batch& batch, u64 lines, Writer* writer, Job& job) {
  u64 passed = 0;
  while (passed < lines && !batch.is_last()) {
    batch.load({header_batch_bytes}, job.session.pool);
    const u64 count = std::min(lines - passed, batch.size());
    if (writer != nullptr) writer->write_header(batch, count);
    batch.drop(count);
    passed += count;
  }
  return passed;
}

void sort_batch(const Batch& batch, Writer& writer, Context& context, Job& job) {
  if (batch.size() == 0) return;
  job.session.log.phase("sort");
  const Ordering& ordering = job.options.ordering;
  const WordOptions direction{.descending = ordering.descending};
  const bool ties_are_repeats = job.encoder.is_identity() || ordering.line_breaks_ties;
  const bool counted = writer.form() == Form::counts && ties_are_repeats && !job.options.unique;
  Region<u32> order;
  Region<u32> counts;
  order.resize(batch.size());
  if (job.options.unique || counted) {
    counts.resize(batch.size());
    order.resize(batch.with_codes([&](const auto& codes) {
      return count_distinct(context, codes, order.data(), counts.data(), direction);
    }));
  } else {
    batch.with_codes([&](const auto& codes) { argsort(context, codes, order.data(), direction); });
  }

  job.session.log.phase("write");
  if (counted) {
    writer.write_counted(batch, {order.data(), order.size()}, {counts.data(), order.size()});
  } else {
    writer.write(batch, {order.data(), order.size()});
    writer.finish();
  }
}

void sort_files(Writer& writer, Context& context, Job& job) {
  std::unique_ptr<Batch> batch = job.open(job.options.settings.files);
  const auto load = [&] {
    job.session.log.phase("read");
    batch->load({job.memory(), 2 * sizeof(u32) + library_bytes_per_line}, job.session.pool);
  };
  pass_header(*batch, job.options.header, &writer, job);
  load();
  if (batch->is_last()) return sort_batch(*batch, writer, context, job);

  Runs runs(job);
  u64 largest_line = 0;
  for (; batch->size() > 0; load()) {
    runs.add([&](Writer& run) { sort_batch(*batch, run, context, job); });
    largest_line = std::max(largest_line, batch->largest_line());
    // The next batch may have fewer, longer lines, and need this memory for their text.
    context.release_scratch();
    batch->drop(batch->size());
  }
  batch.reset();
  std::move(runs).merge_into(writer, largest_line);
}

/// How many of the user's files can be merged at once. An inflater takes memory as a long line
/// does.
u64 widest_file_merge(const Job& job) {
  constexpr u64 other_descriptors = 12;
  constexpr u64 inflater_bytes = u64{1} << 19;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const u64 descriptors = std::max<u64>(files.rlim_cur, other_descriptors + 2) - other_descriptors;
  return std::min(descriptors, std::max<u64>(widest_merge(job, inflater_bytes), 16));
}

void merge_files(Writer& writer, Job& job) {
  std::vector<std::string> paths;
  for (const std::string& path : job.options.settings.files) {
    // Standard input has nothing left for a second reader.
    if (path != "-" || std::ranges::count(paths, path) == 0) paths.push_back(path);
  }
  u64 header = job.options.header;
  const auto merge_some = [&](u64 begin, u64 end, Writer& destination) {
    std::vector<Window> windows;
    for (u64 i = begin; i < std::min<u64>(end, paths.size()); ++i) {
      std::unique_ptr<Batch> batch = job.open({&paths[i], 1});
      header -= pass_header(*batch, header, &writer, job);
      windows.emplace_back(std::move(batch), /*known_sorted=*/false);
    }
    merge(std::move(windows), destination, job);
  };
  const u64 width = widest_file_merge(job);
  if (paths.size() <= width) return merge_some(0, width, writer);

  Runs runs(job);
  for (u64 begin = 0; begin < paths.size(); begin += width) {
    runs.add([&](Writer& run) { merge_some(begin, begin + width, run); });
  }
  std::move(runs).merge_into(writer, 0);
}

bool check_file(Job& job) {
  const std::unique_ptr<Batch> batch = job.open(job.options.settings.files);
  pass_header(*batch, job.options.header, nullptr, job);
  return check_order(*batch, job);
}

int run(const Options& options) {
  require_readable(options.settings.files);
  Job job(options);
  Context context(job.session.context_options());
  if (options.task == Task::check || options.task == Task::check_quietly) {
    const bool in_order = check_file(job);
    job.session.finish(context);
    return in_order ? 0 : disorder_status;
  }
  Output output(options.settings.output, job.session);
  Writer writer(output, options.form, job);
  if (options.task == Task::merge) {
    merge_files(writer, job);
  } else {
    sort_files(writer, context, job);
  }
  job.session.finish(context);
  output.commit();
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
