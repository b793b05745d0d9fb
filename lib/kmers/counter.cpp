#include <algorithm>
#include <cstring>
#include <vector>

#include <lexrow/kmers.hpp>

#include "base/failure.hpp"
#include "base/host_memory.hpp"
#include "exec/context_state.hpp"
#include "kmers/count_filter.hpp"
#include "kmers/merge.hpp"
#include "kmers/multipass.hpp"

namespace lexrow {
namespace {

using detail::ContextState;

constexpr u64 smallest_shared_copy = 16 << 10;
constexpr u64 largest_shared_copy = 256 << 10;

/// One table, from its first sequence to its last batch.
class Table {
 public:
  Table(ContextState& context, const KmerOptions& options)
      : context_(context),
        options_(options),
        engine_(context.choose_engine(exec::describe(options, context.pool().size()))) {
    engine_.scratch().reset_peak();
    const kmers::KmerJob job{.k = options.k,
                             .canonical = options.canonical,
                             .temporary_directory = context.options().temporary_directory.c_str()};
    const auto make = [this](const kmers::KmerJob& part) {
      return engine_.make_kmer_table_builder(part);
    };
    accumulator_ =
        context.backend_of(engine_) == Backend::cpu
            ? engine_.make_kmer_accumulator(job)
            : kmers::make_multipass_accumulator(make, job, context.options(), context.pool());
  }

  /// A sequence that outruns a buffer goes on in the next, from its last k - 1 bases.
  void add(std::span<const std::string_view> sequences) {
    for (std::string_view sequence : sequences) {
      while (sequence.size() >= options_.k) {
        if (buffer_.size() - used_ <= options_.k) next_buffer();
        const u64 size = std::min(sequence.size(), buffer_.size() - used_ - 1);
        append(sequence.substr(0, size));
        sequence.remove_prefix(size - (options_.k - 1));
      }
    }
    make_copies();
  }

  KmerSummary finish(const KmerCounter::Sink& sink) {
    // The engine's scratch may be a GPU's, so the steps on the host have their own.
    base::Scratch scratch(base::make_host_allocator(), 0);
    const u64 limit = context_.options().memory_limit;
    const u64 memory = limit == 0 ? ~u64{0} : limit;
    kmers::CountFilter filter(options_.k, {options_.min_count, options_.max_count}, memory / 32,
                              scratch, context_.pool());
    const auto pass = [&](const KmerBatch& batch) { filter.pass(batch, sink); };

    submit();
    if (spill_) {
      spill_run();
      accumulator_.reset();
      engine_.release();
      kmers::merge_runs(spill_->runs(), {context_.pool(), scratch, memory / 2}, pass);
    } else {
      accumulator_->drain(pass);
    }
    context_.report() = {.backend = context_.backend_of(engine_),
                         .scratch_bytes = engine_.scratch().peak()};
    return filter.summary();
  }

 private:
  struct Copy {
    std::string_view from;
    u8* to;
  };

  /// Long texts are left for the threads to copy.
  void append(std::string_view text) {
    u8* const to = &buffer_[used_];
    if (text.size() < smallest_shared_copy) {
      std::memcpy(to, text.data(), text.size());
    } else {
      for (u64 i = 0; i < text.size(); i += largest_shared_copy) {
        copies_.push_back({text.substr(i, largest_shared_copy), to + i});
      }
    }
    to[text.size()] = '\n';
    used_ += text.size() + 1;
  }

  void make_copies() {
    if (copies_.empty()) return;
    context_.pool().for_each(copies_.size(), [&](u64 i, unsigned /*thread*/) {
      std::memcpy(copies_[i].to, copies_[i].from.data(), copies_[i].from.size());
    });
    copies_.clear();
  }

  void submit() {
    make_copies();
    if (used_ > 0) accumulator_->submit(used_);
    used_ = 0;
  }

  void next_buffer() {
    submit();
    buffer_ = accumulator_->next_buffer();
    if (!buffer_.empty()) return;
    spill_run();
    buffer_ = accumulator_->next_buffer();
  }

  void spill_run() {
    if (!spill_) {
      spill_ =
          std::make_unique<kmers::KmerSpill>(options_.k, context_.options().temporary_directory);
    }
    spill_->start_run();
    accumulator_->drain([&](const KmerBatch& batch) { spill_->append(batch); });
  }

  ContextState& context_;
  KmerOptions options_;
  jobs::Engine& engine_;
  std::unique_ptr<kmers::KmerAccumulator> accumulator_;
  std::span<u8> buffer_;
  u64 used_ = 0;
  std::vector<Copy> copies_;
  std::unique_ptr<kmers::KmerSpill> spill_;
};

}  // namespace

class KmerCounter::State {
 public:
  State(ContextState& context, const KmerOptions& options) : context_(context), options_(options) {}

  static State& of(const KmerCounter& counter) {
    require(counter.state_ != nullptr, "the counter has been moved from");
    return *counter.state_;
  }

  [[nodiscard]] const KmerOptions& options() const { return options_; }

  /// Lends out the table, which is dropped unless `call` gives it back by returning it.
  template <class Call>
  void with_table(const Call& call) {
    allocating([&] {
      table_ = call(table_ ? std::move(table_) : std::make_unique<Table>(context_, options_));
    });
  }

 private:
  ContextState& context_;
  KmerOptions options_;
  std::unique_ptr<Table> table_;
};

KmerCounter::KmerCounter(Context& context, const KmerOptions& options) {
  require(options.k >= 1 && options.k <= kmers::largest_k, "k must be from 1 to 255");
  require(options.min_count <= options.max_count, "`min_count` is above `max_count`");
  ContextState& state = ContextState::of(context);
  state_ = allocating([&] { return std::make_unique<State>(state, options); });
}

KmerCounter::KmerCounter(KmerCounter&&) noexcept = default;
KmerCounter& KmerCounter::operator=(KmerCounter&&) noexcept = default;
KmerCounter::~KmerCounter() = default;

const KmerOptions& KmerCounter::options() const { return State::of(*this).options(); }

void KmerCounter::add(std::string_view sequence) { add({&sequence, 1}); }

void KmerCounter::add(std::span<const std::string_view> sequences) {
  State::of(*this).with_table([&](std::unique_ptr<Table> table) {
    table->add(sequences);
    return table;
  });
}

KmerSummary KmerCounter::finish(const Sink& sink) {
  require(sink != nullptr, "`sink` is empty");
  KmerSummary summary;
  State::of(*this).with_table([&](std::unique_ptr<Table> table) {
    summary = table->finish(sink);
    return nullptr;
  });
  return summary;
}

}  // namespace lexrow
