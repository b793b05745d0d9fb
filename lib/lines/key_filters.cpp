#include "lines/key_filters.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "lines/key_file.hpp"
#include "lines/sorter.hpp"

namespace lexrow::lines {
namespace {

constexpr u64 lines_per_task = u64{1} << 12;
constexpr u64 largest_window = u64{1} << 20;

}  // namespace

/// The distinct keys of one file.
class KeyFilters::KeySet {
 public:
  KeySet(const KeyFile& file, bool is_wanted, const Job& main, JobSetup setup)
      : is_wanted_(is_wanted),
        job_(main.context, options_of(file, main), Task::collect_keys, std::move(setup)),
        sorter_(job_) {
    try {
      runs::Input input = open(file, is_wanted ? "`only_in`" : "`not_in`", main);
      sorter_.add(input);
      job_.check_paths();
      require_header(job_, main, input.name);
    } catch (const Error& error) {
      const bool is_misread =
          error.code() == ErrorCode::malformed_input || error.code() == ErrorCode::invalid_argument;
      if (file.is_list || !is_misread || main.options().record_size > 0) throw;
      throw Error(error.code(),
                  error.what() + std::string("; a bare list of keys needs `is_list`"));
    }
    if (!sorter_.has_spilled()) return;
    run_ = sorter_.into_one_run();
    input_ = std::move(run_->open(0, 1).front());
    window_ = std::make_unique<runs::Batch>(job_.plan().format);
  }

  [[nodiscard]] bool is_on_disk() const { return run_.has_value(); }

  /// Bit i says whether key i of a group passes.
  [[nodiscard]] u64 passes(std::span<const std::string_view> keys) const {
    return is_wanted_ ? sorter_.holds(keys) : ~sorter_.holds(keys);
  }

  /// For keys on disk. No key comes before the last one.
  bool passes_next(std::string_view key) {
    runs::Batch& window = *window_;
    for (; next_ < window.size() || !is_drained_; ++next_) {
      if (next_ == window.size()) {
        window.drop(std::exchange(next_, 0));
        is_drained_ = window.load(input_, {std::min(job_.memory, largest_window)}, job_.pool);
        if (window.size() == 0) break;
      }
      const int order = window.format().compare(window.code(next_), key);
      if (order >= 0) return (order == 0) == is_wanted_;
    }
    return !is_wanted_;
  }

 private:
  bool is_wanted_;
  Job job_;
  Sorter sorter_;

  std::optional<runs::Runs> run_;
  runs::Input input_;
  std::unique_ptr<runs::Batch> window_;
  u64 next_ = 0;
  bool is_drained_ = false;
};

KeyFilters::KeyFilters(Job& job) : job_(job) {}
KeyFilters::~KeyFilters() = default;

void KeyFilters::read_files() {
  const LineOptions& options = job_.options();
  const LinePlan& plan = job_.plan();
  for (const std::vector<KeyFile>* files : {&options.only_in, &options.not_in}) {
    for (const KeyFile& file : *files) {
      JobSetup setup = job_.setup;
      setup.encodes_lines = !plan.code_is_key || plan.format.code != runs::Code::line;
      auto keys = std::make_unique<KeySet>(file, files == &options.only_in, job_, std::move(setup));
      (keys->is_on_disk() ? on_disk_ : in_memory_).push_back(std::move(keys));
    }
  }
}

std::string_view KeyFilters::key_of(const runs::Batch& batch, u64 line, Encoded& encoded) const {
  if (job_.plan().code_is_key) return batch.code(line);
  encoded.code.clear();
  job_.key_encoder().encode(batch.line(line), encoded.code, encoded.buffers);
  encoded.code.room(keys::readable_slack);
  return encoded.code.view();
}

void KeyFilters::mark_in_memory(const runs::Batch& batch, std::span<u8> wanted) const {
  if (in_memory_.empty()) return;
  const u64 first = batch.size() - wanted.size();
  job_.pool.for_ranges(wanted.size(), lines_per_task, [&](u64 i, u64 end, unsigned /*thread*/) {
    constexpr u64 group_size = DistinctLines::group_size;
    std::array<Encoded, group_size> encoded;
    std::array<std::string_view, group_size> keys;
    std::array<u64, group_size> places{};
    while (i < end) {
      u64 count = 0;
      for (; i < end && count < group_size; ++i) {
        if (wanted[i] == 0) continue;
        keys[count] = key_of(batch, first + i, encoded[count]);
        places[count++] = i;
      }
      u64 passed = ~u64{0};
      for (const auto& set : in_memory_) passed &= set->passes({keys.data(), count});
      for (u64 n = 0; n < count; ++n) wanted[places[n]] = passed >> n & 1;
    }
  });
}

bool KeyFilters::passes_on_disk(const runs::Batch& batch, u64 line) {
  if (on_disk_.empty()) return true;
  const std::string_view key = key_of(batch, line, encoded_);
  return std::ranges::all_of(on_disk_, [&](auto& keys) { return keys->passes_next(key); });
}

}  // namespace lexrow::lines
