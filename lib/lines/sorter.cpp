#include "lines/sorter.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "lines/merge.hpp"
#include "lines/order.hpp"

namespace lexrow::lines {

using State = runs::Batch::State;

void Sorter::add(runs::Input& input) {
  job_.on_phase("read");
  input.position = position_;
  if (job_.take_heading(input)) load(input);
  position_ = input.position;
}

void Sorter::load(runs::Input& input) {
  if (!batch_) batch_ = std::make_unique<runs::Batch>(plan_.format);
  const runs::Budget budget{job_.memory, sorting_bytes_per_line, sieve_.is_active()};
  for (State state = State::has_room; state != State::drained;) {
    const u64 before = batch_->size();
    state = batch_->load_some(input, budget, job_.pool);
    const bool grew = batch_->size() > before;
    sieve_.sift(*batch_, before);
    const bool has_room_again =
        grew && sieve_.is_active() && batch_->room(budget) > job_.memory / 2;
    if (state == State::full && !has_room_again) spill();
  }
}

void Sorter::spill() {
  if (batch_->size() == 0) return;
  sieve_.flush(*batch_);
  batch_->trim(job_.memory);
  runs_.add([&](base::Sink& sink) {
    Writer run = Writer::of_run(sink, plan_, job_);
    write_by_code(*batch_, run);
  });
  largest_line_ = std::max(largest_line_, batch_->largest_line());
  // The next batch may have fewer, longer lines, and need this memory for their text.
  job_.context.release_scratch();
  batch_->drop(batch_->size());
  job_.on_phase("read");
}

void Sorter::write_by_code(const runs::Batch& batch, Writer& writer) {
  job_.on_phase("sort");
  const bool counted = writer.form() == Form::repeats && plan_.ties_are_repeats() && !plan_.unique;
  const Order order(job_.context, batch, counted || (plan_.unique && !plan_.hashes));
  job_.on_phase("write");
  if (counted) return writer.write_counted(batch, order.lines(), order.counts());
  writer.write(batch, order.lines());
}

void Sorter::write_by_tag(runs::Batch& batch, Writer& writer) {
  if (plan_.format.tags == runs::Tags::positions) {
    job_.on_phase("write");
    std::vector<u32> lines(batch.size());
    std::iota(lines.begin(), lines.end(), 0);
    return writer.write(batch, lines);
  }
  job_.on_phase("sort");
  sieve_.drop_rare(batch);
  Order order(job_.context, batch, /*distinct=*/false);
  order.sort_by_count(job_.context, batch);
  job_.on_phase("write");
  writer.write(batch, order.lines());
}

// The merge leaves one line of each code in a single run, which another sorter orders by its tags.
void Sorter::merge_and_sort_by_tag(Writer& writer) {
  runs::Runs distinct = job_.make_runs();
  distinct.add([&](base::Sink& sink) {
    Writer run = Writer::of_run(sink, plan_, job_);
    merge_runs(std::move(runs_), largest_line_, /*known_sorted=*/true, plan_, run, job_);
  });
  Plan by_tag{.format = plan_.format, .form = plan_.form, .top = plan_.top};
  by_tag.format.layout.tagged = true;
  by_tag.format.code = runs::Code::tag;
  by_tag.format.descending = plan_.format.tags == runs::Tags::counts;
  Sorter sorter(job_, by_tag);
  sorter.load(distinct.open(0, 1).front());
  distinct = job_.make_runs();
  sorter.write_lines(writer);
}

void Sorter::write_lines(Writer& writer) {
  if (runs_.count() > 0) {
    spill();
    batch_.reset();
    if (plan_.orders_by_tag) return merge_and_sort_by_tag(writer);
    merge_runs(std::move(runs_), largest_line_, /*known_sorted=*/true, plan_, writer, job_);
  } else if (batch_ && batch_->size() > 0) {
    sieve_.flush(*batch_);
    batch_->trim(0);
    plan_.orders_by_tag ? write_by_tag(*batch_, writer) : write_by_code(*batch_, writer);
  }
}

void Sorter::finish(base::Sink& sink) {
  job_.write_heading(sink);
  Writer writer(sink, plan_.form, plan_.top, job_);
  write_lines(writer);
  writer.finish();
}

void sort_files(const Files& files, base::Sink& sink, Job& job) {
  Sorter sorter(job);
  for (u64 i = 0; i < files.count; ++i) {
    runs::Input input = files.open(i);
    sorter.add(input);
  }
  sorter.finish(sink);
}

}  // namespace lexrow::lines
