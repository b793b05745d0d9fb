#include "lines/merge.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <sys/resource.h>

namespace lexrow::lines {
namespace {

void merge(std::vector<runs::Input> inputs, bool known_sorted, const LinePlan& plan, Writer& writer,
           Job& job, const Gate& gate = {}) {
  job.observer.on_phase("merge");
  runs::MergeOptions options{plan.tagged().format, runs::Ties::kept, known_sorted, job.memory};
  if (plan.unique)
    options.ties = plan.format.tags.counts ? runs::Ties::summed : runs::Ties::first_only;
  std::vector<runs::Place> passed;
  runs::merge(std::move(inputs), options, job.pool, [&](auto batches, auto places) {
    if (gate) {
      passed.clear();
      for (const runs::Place place : places) {
        const runs::Batch& batch = *batches[place.batch];
        if (gate(batch, place.line, batch.count(place.line))) passed.push_back(place);
      }
      places = passed;
    }
    writer.write(batches, places);
    return !writer.is_full();
  });
}

/// How many of the user's files can be merged at once. A decoder takes memory as a long line does.
u64 widest_file_merge(u64 memory) {
  constexpr u64 other_descriptors = 12;
  constexpr u64 decoder_bytes = u64{1} << 19;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const u64 descriptors = std::max<u64>(files.rlim_cur, other_descriptors + 2) - other_descriptors;
  return std::min(descriptors, std::max<u64>(runs::widest_merge(memory, decoder_bytes), 16));
}

}  // namespace

void merge_runs(runs::Runs runs, u64 largest_line, bool known_sorted, const LinePlan& plan,
                Writer& writer, Job& job, const Gate& gate) {
  const u64 width = runs::widest_merge(job.memory, largest_line);
  job.observer.on_detail("merging " + std::to_string(runs.count()) + " runs, up to " +
                         std::to_string(width) + " at a time");
  runs.reduce_to(width, [&](std::vector<runs::Input> inputs, base::Sink& sink) {
    Writer run = Writer::of_run(sink, plan, job);
    merge(std::move(inputs), known_sorted, plan, run, job);
  });
  merge(runs.open(0, runs.count()), known_sorted, plan, writer, job, gate);
}

void merge_files(const Files& files, base::Sink& sink, Job& job) {
  if (job.task() == Task::sort) return sort_files(files, sink, job);
  const LinePlan& plan = job.plan();
  const u64 width = widest_file_merge(job.memory);
  const auto open_from = [&](u64 begin) {
    std::vector<runs::Input> inputs;
    for (u64 i = begin; i < std::min(begin + width, files.count); ++i) {
      runs::Input input = files.open(i);
      if (job.take_heading(input)) inputs.push_back(std::move(input));
    }
    return inputs;
  };

  std::vector<runs::Input> inputs = open_from(0);
  runs::Runs runs = job.make_runs();
  for (u64 begin = 0; (files.count > width || files.include_output) && begin < files.count;) {
    runs.add([&](base::Sink& run_sink) {
      Writer run = Writer::of_run(run_sink, plan, job);
      merge(std::move(inputs), /*known_sorted=*/false, plan, run, job);
    });
    inputs = open_from(begin += width);
  }
  job.write_heading(sink);
  Writer writer(sink, plan.form, plan.top, job);
  if (runs.count() > 0) {
    merge_runs(std::move(runs), 0, /*known_sorted=*/false, plan, writer, job);
  } else {
    merge(std::move(inputs), /*known_sorted=*/false, plan, writer, job);
  }
  writer.finish();
  if (!writer.is_full()) job.check_paths();
}

}  // namespace lexrow::lines
