#include <chrono>
#include <cstring>
#include <vector>

#include <lexrow/kmers.hpp>

#include "base/failure.hpp"
#include "cpu/instruction_set.hpp"
#include "cuda/engine.hpp"
#include "exec/context_state.hpp"
#include "exec/fleet/fleet.hpp"
#include "exec/gpu_start.hpp"
#include "kmers/count/counter.hpp"
#include "kmers/letters.hpp"

namespace lexrow {
namespace {

using detail::ContextState;

/// A counter on the back end that suits it. While CUDA starts, it only packs the text, and the
/// choice waits.
class Count {
 public:
  Count(ContextState& context, const KmerOptions& options)
      : context_(context),
        work_(exec::describe(options, context.pool().size())),
        start_(exec::start_cuda_for(work_, context.options())),
        counter_(options, start_.valid() ? std::vector<kmers::Gpu>() : choose_gpus(), host(),
                 context.memory_budget(), context.options().temporary_directory) {}

  void add(std::span<const std::string_view> sequences) {
    if (engine_ == nullptr &&
        start_.wait_for(std::chrono::seconds(0)) != std::future_status::timeout) {
      counter_.use(choose_gpus());
    }
    counter_.add(sequences);
  }

  KmerSummary finish(const KmerCounter::Sink& sink) {
    if (engine_ == nullptr) counter_.use(choose_gpus());
    KmerSummary summary = counter_.finish(sink);
    if (!counter_.on_gpus()) engine_ = &context_.cpu();
    context_.report() = {context_.backend_of(*engine_), engine_->scratch().peak()};
    return summary;
  }

 private:
  /// Returns none for the CPU.
  std::vector<kmers::Gpu> choose_gpus() {
    start_ = {};  // Waits for it.
    engine_ = &context_.choose_engine(work_);
    std::vector<kmers::Gpu> all;
    if (engine_ == &context_.cpu()) return all;
    engine_->scratch().reset_peak();
    for (jobs::Engine* const gpu : context_.fleet().engines()) {
      all.emplace_back(
          [gpu](const kmers::KmerJob& job) { return cuda::start_kmer_table(*gpu, job); });
    }
    return all;
  }

  cpu::HostWorkspace host() {
    context_.cpu().scratch().reset_peak();
    return {context_.pool(), context_.cpu().scratch(),
            cpu::choose_instruction_set(context_.options().instruction_set)};
  }

  ContextState& context_;
  exec::Work work_;
  std::future<void> start_;
  jobs::Engine* engine_ = nullptr;
  kmers::Counter counter_;
};

}  // namespace

void decode_kmer(const KmerBatch& batch, std::size_t i, char* letters) {
  const u64 limbs = kmer_limbs(batch.k);
  require(i < batch.counts.size() && (i + 1) * limbs <= batch.kmers.size(),
          "the batch has no k-mer at that place");
  const u64* limb = batch.kmers.data() + i * limbs;
  for (u64 done = 0; done < batch.k; done += kmers::bases_per_limb) {
    char some[kmers::bases_per_limb];
    kmers::decode_limb(*limb++, some);
    std::memcpy(letters + done, some, std::min<u64>(batch.k - done, sizeof some));
  }
}

class KmerCounter::State {
 public:
  State(ContextState& context, const KmerOptions& options) : context_(context), options_(options) {}

  static State& of(const KmerCounter& counter) {
    require(counter.state_ != nullptr, "the counter has been moved from");
    return *counter.state_;
  }

  [[nodiscard]] const KmerOptions& options() const { return options_; }

  /// Lends out the count, which is dropped unless `call` gives it back by returning it.
  template <class Call>
  void with_count(const Call& call) {
    allocating([&] {
      count_ = call(count_ ? std::move(count_) : std::make_unique<Count>(context_, options_));
    });
  }

 private:
  ContextState& context_;
  KmerOptions options_;
  std::unique_ptr<Count> count_;
};

KmerCounter::KmerCounter(Context& context, const KmerOptions& options) {
  require(options.k >= 1 && options.k <= largest_k, "k must be from 1 to 255");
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
  State::of(*this).with_count([&](std::unique_ptr<Count> count) {
    count->add(sequences);
    return count;
  });
}

KmerSummary KmerCounter::finish(const Sink& sink) {
  require(sink != nullptr, "`sink` is empty");
  KmerSummary summary;
  State::of(*this).with_count([&](std::unique_ptr<Count> count) {
    summary = count->finish(sink);
    return nullptr;
  });
  return summary;
}

}  // namespace lexrow
