#include "lines/sorter.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "lines/merge.hpp"

namespace lexrow::lines {

using State = runs::Batch::State;

void Sorter::add(runs::Input& input) {
  job_.observer.on_phase("read");
  input.position = position_;
  if (job_.take_heading(input)) {
    if (!batch_) {
      filters_.read_files();
      start(job_.plan());
    }
    load(input);
  }
  position_ = input.position;
}

void Sorter::start(const LinePlan& plan) {
  plan_ = plan;
  if (has_gate()) plan_.top = no_limit;  // Only the last writer knows which lines are the first.
  sieve_ = std::make_unique<Sieve>(job_, plan_, filters_);
  batch_ = std::make_unique<runs::Batch>(plan_.format);
}

runs::Budget Sorter::budget() const {
  return {job_.memory, sorting_bytes_per_line, sieve_->is_active()};
}

bool Sorter::has_gate() const {
  return filters_.any_on_disk() || (plan_.unique && has_count_range(job_.options()));
}

bool Sorter::passes_gate(const runs::Batch& batch, u64 line, u64 count) {
  return count >= job_.options().min_count && count <= job_.options().max_count &&
         filters_.passes_on_disk(batch, line);
}

Gate Sorter::gate() { return has_gate() ? std::bind_front(&Sorter::passes_gate, this) : Gate(); }

bool Sorter::needs_code_order() const {
  return !plan_.orders_by_tag || plan_.unique || filters_.any_on_disk();
}

void Sorter::load(runs::Input& input) {
  for (State state = State::has_room; state != State::drained;) {
    const u64 before = batch_->size();
    state = batch_->load_some(input, budget(), job_.pool);
    const bool has_grown = batch_->size() > before;
    sieve_->sift(*batch_, before);
    if (state == State::full && batch_->size() > 0) make_room(has_grown);
  }
}

// Lines that mostly repeat are added up in memory, and only the rest is spilled.
void Sorter::make_room(bool has_grown) {
  const auto has_room = [&] {
    return has_grown && sieve_->is_active() && batch_->room(budget()) > job_.memory / 2;
  };
  if (has_room()) return;
  if (plan_.unique && plan_.format.tags.counts && !sieve_->hashes()) {
    batch_->trim(job_.memory);
    job_.observer.on_phase("sort");
    const Order order(*batch_, /*distinct=*/true, job_);
    if (order.size() > batch_->size() / 2) return write_run(order);
    sieve_->keep_distinct(*batch_, order);
    job_.observer.on_phase("read");
    if (has_room()) return;
  }
  spill();
}

void Sorter::spill() {
  if (batch_->size() == 0) return;
  sieve_->flush(*batch_);
  batch_->trim(job_.memory);
  job_.observer.on_phase("sort");
  Order order =
      needs_code_order() ? Order(*batch_, plan_.unique && !sieve_->hashes(), job_) : Order(*batch_);
  if (!needs_code_order() && plan_.format.shuffle_seed) order.sort_by_tag(job_);
  write_run(order);
}

void Sorter::write_run(const Order& order) {
  job_.observer.on_phase("write");
  runs_.add([&](base::Sink& sink) { Writer::of_run(sink, plan_, job_).write(order); });
  largest_line_ = std::max(largest_line_, batch_->largest_line());
  // The next batch may have fewer, longer lines, and need this memory for their text.
  job_.context.release_scratch();
  batch_->drop(batch_->size());
  job_.observer.on_phase("read");
}

runs::Runs Sorter::into_one_run() {
  spill();
  batch_.reset();
  runs::Runs merged = job_.make_runs();
  merged.add([&](base::Sink& sink) {
    Writer run = Writer::of_run(sink, plan_, job_);
    merge_runs(std::move(runs_), largest_line_, /*known_sorted=*/true, plan_, run, job_, gate());
  });
  return merged;
}

void Sorter::write_batch(Writer& writer) {
  runs::Batch& batch = *batch_;
  const bool by_position = plan_.orders_by_tag && plan_.format.tags.positions;
  const bool has_repeats = plan_.unique && !sieve_->hashes();
  const bool by_code = !by_position || has_repeats || filters_.any_on_disk();
  sieve_->flush(batch);
  batch.trim(0);
  job_.observer.on_phase("sort");
  if (plan_.orders_by_tag && !by_position) sieve_->drop_rare(batch);
  Order order = by_code ? Order(batch, has_repeats, job_) : Order(batch);
  if (has_gate())
    order.keep_if([&](u64 line, u64 count) { return passes_gate(batch, line, count); });
  if (plan_.orders_by_tag && (by_code || plan_.format.shuffle_seed)) order.sort_by_tag(job_);
  job_.observer.on_phase("write");
  writer.write(order);
}

void Sorter::write_lines(Writer& writer) {
  if (!has_spilled()) {
    if (batch_ && batch_->size() > 0) write_batch(writer);
  } else if (plan_.orders_by_tag && needs_code_order()) {
    // The merge leaves the lines that are written in a single run, which is then sorted again.
    Sorter again(job_);
    again.start(job_.plan().by_tag());
    again.load(into_one_run().open(0, 1).front());
    again.write_lines(writer);
  } else {
    spill();
    batch_.reset();
    merge_runs(std::move(runs_), largest_line_, /*known_sorted=*/true,
               plan_.orders_by_tag ? plan_.by_tag() : plan_, writer, job_, gate());
  }
}

void Sorter::finish(base::Sink& sink) {
  job_.check_paths();
  job_.write_heading(sink);
  Writer writer(sink, job_.plan().form, job_.plan().top, job_);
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
