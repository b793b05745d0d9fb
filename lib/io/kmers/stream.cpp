#include <algorithm>
#include <functional>

#include <strings.h>

#include "io/codecs/codec.hpp"
#include "io/kff/kff.hpp"
#include "io/kmers/call.hpp"
#include "io/kmers/text_table.hpp"
#include "kmers/set_operations.hpp"

namespace lexrow::io {
namespace {

using Sink = KmerCounter::Sink;
using kmers::TableWorkspace;

bool names_kff(std::string_view path) {
  if (codec_of_path(path) != Codec::none) path = path.substr(0, path.rfind('.'));
  const std::string suffix(path.substr(path.size() - std::min<u64>(path.size(), 4)));
  return strcasecmp(suffix.c_str(), ".kff") == 0;
}

/// Passes on the k-mers whose counts are within the bounds, and describes them all.
KmerSummary summarize(unsigned k, CountBounds bounds, TableWorkspace& workspace, const Sink& sink,
                      const kmers::Producer& produce) {
  kmers::CountFilter filter(k, bounds, workspace.memory / 32, workspace.scratch, workspace.pool);
  produce([&](const KmerBatch& batch) { filter.pass(batch, sink); });
  return filter.summary();
}

}  // namespace

struct KmerStream::State {
  using Produce = std::function<KmerSummary(TableWorkspace&, const Sink&)>;

  // As an aggregate, GCC 11 would leak its kind if the function could not be allocated.
  State(kmers::TableKind of_table, const char* first_phase, Produce producer)
      : kind(std::move(of_table)), phase(first_phase), produce(std::move(producer)) {}

  static const State& of(const KmerStream& stream) {
    require(stream.state_ != nullptr, "the stream has been moved from");
    return *stream.state_;
  }

  /// Tells the observer when k-mers are being made, and when written.
  KmerSummary pass(KmerCall& call, const Sink& sink) const {
    Observer& observer = call.environment.observer;
    observer.on_phase(phase);
    return produce(call.workspace, [&](const KmerBatch& batch) {
      observer.on_phase("write");
      sink(batch);
      observer.on_phase(phase);
    });
  }

  kmers::TableKind kind;
  const char* phase;
  Produce produce;
};

KmerStream::KmerStream(KmerCounter& counter) {
  allocating([&] {
    const auto produce = [&counter](TableWorkspace&, const Sink& sink) {
      return counter.finish(sink);
    };
    state_ = std::make_shared<State>(kmers::kind_of("a counted table", counter.options()), "count",
                                     produce);
  });
}

KmerStream::KmerStream(const KmerTable& table, CountBounds bounds) {
  allocating([&] {
    const auto produce = [bounds, one = stored(table)](TableWorkspace& workspace,
                                                       const Sink& sink) {
      return summarize(one->kind().k, bounds, workspace, sink,
                       [&](const Sink& to) { one->read(workspace, to); });
    };
    state_ = std::make_shared<State>(stored(table)->kind(), "read", produce);
  });
}

KmerStream::KmerStream(const std::vector<KmerTable>& tables, SetOperation operation,
                       CountRule counts, CountBounds bounds) {
  allocating([&] {
    const std::vector<kmers::TablePointer> all = stored(tables);
    kmers::TableKind kind = common_kind(all);
    kind.name = "a table made from " + kind.name;
    const CountRule rule = kmers::settle_rule(operation, counts);
    const auto produce = [=, k = kind.k](TableWorkspace& workspace, const Sink& sink) {
      return summarize(k, bounds, workspace, sink,
                       [&](const Sink& to) { combine(all, operation, rule, workspace, to); });
    };
    state_ = std::make_shared<State>(kind, "merge", produce);
  });
}

KmerSummary KmerStream::read(Context& context, const Sink& sink) const {
  require(sink != nullptr, "`sink` is empty");
  return with_call(context, [&](KmerCall& call) {
    call.environment.observer.on_phase(State::of(*this).phase);
    return state_->produce(call.workspace, sink);
  });
}

KmerSummary KmerStream::write(Context& context, OutputFile& output, KmerFormat format) const {
  const State& state = State::of(*this);
  KmerSummary summary;
  with_call(context, [&](KmerCall& call) {
    Output::borrow(output, [&](Output& target) {
      const auto produce = [&](const Sink& sink) { summary = state.pass(call, sink); };
      if (format == KmerFormat::by_name ? names_kff(target.path()) : format == KmerFormat::kff) {
        write_kff(target, state.kind, call.environment, call.workspace, produce);
      } else {
        target.write_behind([&] {
          produce([&](const KmerBatch& batch) { write_lines(target, batch, call.workspace); });
        });
      }
    });
    call.environment.observer.on_phase("write");
  });
  return summary;
}

KmerTable KmerStream::keep(Context& context) const {
  const State& state = State::of(*this);
  return with_call(context, [&](KmerCall& call) {
    return KmerTableAccess::wrap(
        kmers::keep(state.kind, call.workspace, [&](const Sink& sink) { state.pass(call, sink); }));
  });
}

}  // namespace lexrow::io
