#include "cli/sort/runs.hpp"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "cli/sort/merge.hpp"

namespace lexrow::cli::sort {

Runs::Runs(Job& job)
    : job_(&job), file_(File::temporary(job.options.settings.temporary_directory)) {}

void Runs::add(const std::function<void(Writer&)>& write) {
  Output output(file_, job_->session);
  const bool tagged = job_->options.form == Form::positions;
  Writer writer(output, tagged ? Form::tagged_lines : Form::lines, *job_);
  write(writer);
  output.commit();
  bounds_.push_back(file_.position());
}

void Runs::merge_into(Writer& writer, u64 largest_line) && {
  const u64 width = widest_merge(*job_, largest_line);
  job_->session.log.detail("merging " + std::to_string(count()) + " runs, up to " +
                           std::to_string(width) + " at a time");
  while (count() > width) {
    Runs longer(*job_);
    for (u64 begin = 0; begin < count(); begin += width) {
      const u64 end = std::min(begin + width, count());
      longer.add([&](Writer& run) { merge(open(begin, end), run, *job_); });
    }
    *this = std::move(longer);
  }
  merge(open(0, count()), writer, *job_);
}

std::vector<Window> Runs::open(u64 begin, u64 end) const {
  Layout layout = job_->options.layout;
  if (job_->options.form == Form::positions) layout.tag_size = tag_size;
  // Runs made from the inputs of -m are only as sorted as those were.
  const bool known_sorted = job_->options.task == Task::sort;
  std::vector<Window> windows;
  for (u64 run = begin; run < end; ++run) {
    auto source = std::make_unique<RunSource>(file_, bounds_[run], bounds_[run + 1]);
    windows.emplace_back(std::make_unique<Batch>(std::move(source), layout, job_->encoder),
                         known_sorted);
  }
  return windows;
}

}  // namespace lexrow::cli::sort
