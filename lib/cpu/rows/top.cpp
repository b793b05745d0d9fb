#include "cpu/rows/top.hpp"

#include <algorithm>

#include "cpu/rows/full_sort.hpp"
#include "cpu/rows/top_filter.hpp"
#include "cpu/team.hpp"

namespace lexrow::cpu::rows {
namespace {

/// Works through a job some rows at a time. Their candidates form a matrix, in which each stretch
/// of a row has `most_` places. Candidates keep the order of their columns, so sorting that matrix
/// breaks ties as sorting the rows would. Spare places hold the value that sorts last.
template <class Key>
class TopSelector {
 public:
  TopSelector(const jobs::RowJob& job, const HostWorkspace& workspace)
      : job_(job),
        workspace_(workspace),
        codec_(job.type, job.descending, job.nan_first),
        kept_(std::clamp<u64>(job.columns, 1, job.kept)),
        most_(kept_ + kept_ / 4),
        stretches_(count_stretches()),
        width_(stretches_ * most_),
        rows_(count_rows()),
        values_(workspace.scratch.take<Key>(rows_ * width_)),
        columns_(workspace.scratch.take<u64>(job.order ? rows_ * width_ : 0)),
        places_(workspace.scratch.take<u64>(job.order ? rows_ * kept_ : 0)) {
    if (!job.order) codec_.stop_folding();
  }

  void run() const {
    for (u64 first = 0; first < job_.rows; first += rows_) {
      const jobs::RowJob some = job_.slice(first, std::min(rows_, job_.rows - first));
      filter(some);
      sort_candidates(some);
      if (job_.order || job_.offsets) finish(some);
    }
  }

 private:
  /// Threads share the rows of a matrix that has too few for them.
  [[nodiscard]] u64 count_stretches() const {
    const u64 threads = workspace_.pool.size();
    if (job_.offsets || threads == 1) return 1;
    const u64 shortest = std::max(shortest_shared_row, values_per_group * groups_per_kept * kept_);
    return std::clamp<u64>(job_.columns / shortest, 1,
                           divide_up(subarrays_per_thread * threads, job_.rows));
  }

  /// They take at most a quarter of the scratch, which leaves room to filter and to sort.
  [[nodiscard]] u64 count_rows() const {
    const u64 row_bytes = width_ * (sizeof(Key) + (job_.order ? 2 * sizeof(u64) : 0));
    const u64 wanted = workspace_.pool.size() * divide_up(candidates_per_thread, width_);
    return std::clamp<u64>(std::min<u64>(wanted, workspace_.scratch.available() / 4 / row_bytes), 1,
                           job_.rows);
  }

  void filter(const jobs::RowJob& job) const {
    const u64 stretches = job.rows * stretches_;
    const u64 per_task = divide_up(largest_task, job.values() / stretches + most_);
    for_each_with_state(
        workspace_, divide_up(stretches, per_task), TopFilter<Key>::scratch_bytes(kept_),
        [&] {
          return TopFilter<Key>(codec_, workspace_.instruction_set, kept_, most_,
                                workspace_.scratch);
        },
        [&](TopFilter<Key>& top, u64 task) {
          for (u64 i = task * per_task; i < std::min(stretches, (task + 1) * per_task); ++i) {
            const Row row = row_of<Key>(job, i / stretches_);
            const auto start = [&](u64 stretch) { return row.length * stretch / stretches_; };
            store(row, top.run(row, start(i % stretches_), start(i % stretches_ + 1)), i * most_);
          }
        });
  }

  void store(const Row& row, std::span<const u64> columns, u64 place) const {
    Key* const values = &values_[place];
    for (u64 i = 0; i < columns.size(); ++i) values[i] = row.bits_at<Key>(columns[i]);
    std::fill(values + columns.size(), values + most_, codec_.decode(codec_.ones));
    if (job_.order) std::ranges::copy(columns, &columns_[place]);
  }

  void sort_candidates(jobs::RowJob job) const {
    job.offsets = {};
    job.padded = false;
    job.input = reinterpret_cast<const u8*>(values_.data());
    job.columns = job.input_stride = width_;
    job.kept = kept_;
    job.order = {reinterpret_cast<u8*>(places_.data()), sizeof(u64)};
    sort_whole_rows(job, workspace_);
  }

  /// Turns places among the candidates into columns, and pads the results of short segments.
  void finish(const jobs::RowJob& job) const {
    workspace_.pool.for_ranges(
        job.rows, divide_up(largest_task, job.kept), [&](u64 begin, u64 end, unsigned /*thread*/) {
          for (u64 index = begin; index < end; ++index) {
            const Row row = row_of<Key>(job, index);
            for (u64 i = 0; row.order && i < row.kept; ++i) {
              row.order.set(i, columns_[index * width_ + places_[index * kept_ + i]]);
            }
            if (row.kept < job.kept) job.write_padding(index, row.kept);
          }
        });
  }

  const jobs::RowJob& job_;
  const HostWorkspace& workspace_;
  jobs::KeyCodec<Key> codec_;
  u64 kept_;
  u64 most_;
  u64 stretches_;  // Of each row.
  u64 width_;      // The candidates of each row.
  u64 rows_;       // At a time.
  base::Buffer<Key> values_;
  base::Buffer<u64> columns_;
  base::Buffer<u64> places_;
};

}  // namespace

bool suits_filtering(const jobs::RowJob& job) {
  if (job.offsets) return job.padded;
  return job.ranks.empty() &&
         job.columns >= (job.order ? shortest_filtered_order : shortest_filtered_row) &&
         job.columns / values_per_kept >= job.kept;
}

void filter_and_sort(const jobs::RowJob& job, const HostWorkspace& workspace) {
  jobs::with_key_type(job.type, [&]<class Key>(Key) { TopSelector<Key>(job, workspace).run(); });
}

}  // namespace lexrow::cpu::rows
