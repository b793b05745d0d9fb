// A table does not depend on the order of its input. So all threads share each file that allows it,
// and the files that can only be read from front to back are read side by side.
#include "io/sequences/feeder.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <future>
#include <mutex>

#include <lexrow/io/sequences.hpp>

#include "base/failure.hpp"
#include "base/text_buffer.hpp"
#include "io/sequences/reader.hpp"
#include "io/sequences/source.hpp"

namespace lexrow::io::sequences {
namespace {

constexpr u64 smallest_block = 64 << 10;
constexpr u64 largest_block_per_thread = 1 << 20;
constexpr u64 largest_block_per_feed = 4 << 20;

bool is_pipe(const std::string& path) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path == "-" ? "/dev/stdin" : path, ignored);
  return is_other(status);
}

ReadOptions options_for(const Source& source, ReadOptions options) {
  if (source.is_bam()) options.quality.offset = 33;
  return options;
}

/// One file on its way to the counter. It can read a block while it parses the one before.
class Feed {
 public:
  /// A null `pool` leaves each step to the thread that calls it.
  Feed(std::unique_ptr<Source> source, u64 block_size, const ReadOptions& options,
       base::ThreadPool* pool)
      : source_(std::move(source)),
        block_size_(block_size),
        pool_(pool != nullptr ? *pool : alone_),
        reader_(source_->name(), options_for(*source_, options), pool_,
                block_size / pool_.size() / 4) {}

  /// Whether the last block has been read, and passed to `hand_over`.
  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] std::span<const std::string_view> sequences() const { return sequences_; }

  void read() { read(pool_); }
  void read(base::ThreadPool& pool) {
    next_.clear();
    if (ended_) return;
    try {
      char* const room = next_.room(block_size_);
      next_.commit(room + source_->read({room, block_size_}, pool));
    } catch (const Error& error) {
      // A damaged stream knows nothing of records, so its error gains the last one that was read.
      throw Error(error.code(), std::string(error.what()) + " (at or after record " +
                                    std::to_string(std::max<u64>(records_, 1)) + ")");
    }
  }

  /// Hands what `read` has found to `parse`.
  void hand_over() {
    std::swap(next_, current_);
    ended_ = current_.size() < block_size_;
    records_ = reader_.records();
  }

  void parse() { sequences_ = reader_.read(current_.view()); }

  /// `read` and `hand_over` with one buffer, for a caller that parses before it reads on.
  void read_in_place() {
    std::swap(next_, current_);
    records_ = reader_.records();
    read();
    hand_over();
  }

  Totals finish(const Environment& environment) {
    const Totals totals = reader_.finish();
    if (const char* doubt = totals.doubt()) environment.on_warning(source_->name() + doubt);
    return totals;
  }

 private:
  std::unique_ptr<Source> source_;
  u64 block_size_;
  base::ThreadPool alone_{1};
  base::ThreadPool& pool_;
  Reader reader_;
  base::TextBuffer next_;
  base::TextBuffer current_;
  std::span<const std::string_view> sequences_;
  u64 records_ = 0;
  bool ended_ = false;
};

class Feeder {
 public:
  Feeder(KmerCounter& counter, QualityRule quality, const Environment& environment)
      : counter_(counter),
        options_{counter.options().k, quality, counter.options().compress_homopolymers},
        environment_(environment),
        pool_(environment.pool),
        // A block is held up to three times: as it is read, as it is parsed, and parsed.
        all_blocks_(std::min(environment.memory / 24, largest_block_per_thread * pool_.size())) {}

  /// All threads work on one file. A stream is read from the caller's.
  void feed_shared(std::unique_ptr<Source> source) {
    const bool waits = source->has_rapidgzip();
    // The threads share the cores with rapidgzip, so each round takes longer to start and to end.
    const u64 block = std::min(all_blocks_ * (waits ? 2 : 1), environment_.memory / 24);
    Feed feed(std::move(source), std::max(block, smallest_block * pool_.size()), options_, &pool_);
    waits ? feed_reading_ahead(feed) : feed_whole(feed, turns_.front());
  }

  /// In each round, one task reads a block of each open file, and another parses the block before.
  void feed_files(std::span<const std::string> paths) {
    const u64 width = std::min<u64>(paths.size(), pool_.size());
    std::vector<std::unique_ptr<Feed>> feeds;
    while (!paths.empty() || !feeds.empty()) {
      for (; !paths.empty() && feeds.size() < width; paths = paths.subspan(1)) {
        auto source = std::make_unique<Source>(paths.front(), pool_.size() / width, environment_);
        if (pool_.size() == 1 || source->is_worth_sharing()) {
          feed_shared(std::move(source));
        } else {
          feeds.push_back(
              std::make_unique<Feed>(std::move(source), block_for(width), options_, nullptr));
        }
      }
      pool_.for_each(2 * feeds.size(), [&](u64 task, unsigned /*thread*/) {
        Feed& feed = *feeds[task % feeds.size()];
        task < feeds.size() ? feed.read() : feed.parse();
      });
      end_round(feeds);
    }
  }

  /// One program may fill all the pipes, and would stall if any one of them were left unread. So
  /// each gets a thread, and those take turns to parse, as many at once as the pool has threads.
  void feed_pipes(std::span<const std::string> paths) {
    base::ThreadPool waiters(paths.size());
    waiters.for_each(paths.size(), [&](u64 i, unsigned /*thread*/) {
      try {
        Feed feed(std::make_unique<Source>(paths[i], 1, environment_), block_for(waiters.size()),
                  options_, nullptr);
        feed_whole(feed, turns_[i % turns_.size()]);
      } catch (...) {
        failed_ = true;
        throw;
      }
    });
  }

  [[nodiscard]] const Totals& totals() const { return totals_; }

 private:
  [[nodiscard]] u64 block_for(u64 feeds) const {
    return std::clamp(all_blocks_ / feeds, smallest_block, largest_block_per_feed);
  }

  void end_round(std::vector<std::unique_ptr<Feed>>& feeds) {
    std::vector<std::string_view> sequences;
    for (const auto& feed : feeds) {
      sequences.insert(sequences.end(), feed->sequences().begin(), feed->sequences().end());
    }
    counter_.add(sequences);
    for (std::unique_ptr<Feed>& feed : feeds) {
      if (feed->ended()) {
        totals_ += std::exchange(feed, nullptr)->finish(environment_);
      } else {
        feed->hand_over();
      }
    }
    std::erase(feeds, nullptr);
  }

  /// rapidgzip stalls while its output is not read, so one more thread does nothing else.
  void feed_reading_ahead(Feed& feed) {
    // `pool_` is busy parsing, and rapidgzip gets as many threads as the pool that reads has.
    base::ThreadPool readers(pool_.size());
    feed.read(readers);
    while (!feed.ended()) {
      feed.hand_over();
      std::future<void> next = std::async([&] { feed.read(readers); });
      feed.parse();
      counter_.add(feed.sequences());
      next.get();
    }
    totals_ += feed.finish(environment_);
  }

  void feed_whole(Feed& feed, std::mutex& turn) {
    while (!feed.ended() && !failed_) {
      feed.read_in_place();
      const std::lock_guard parsing(turn);
      feed.parse();
      const std::lock_guard lock(mutex_);
      counter_.add(feed.sequences());
    }
    const std::lock_guard lock(mutex_);
    if (!failed_) totals_ += feed.finish(environment_);
  }

  KmerCounter& counter_;
  ReadOptions options_;
  const Environment& environment_;
  base::ThreadPool& pool_;
  u64 all_blocks_;
  std::atomic<bool> failed_ = false;
  std::vector<std::mutex> turns_ = std::vector<std::mutex>(pool_.size());
  std::mutex mutex_;  // Guards the counter and the totals.
  Totals totals_;
};

template <class Call>
SequenceSummary with_feeder(Context& context, KmerCounter& counter, const SequenceOptions& options,
                            const Call& call) {
  require(options.min_quality <= highest_quality, "`min_quality` is above 93");
  const unsigned offset = options.phred_offset;
  require(offset == 0 || offset == 33 || offset == 64, "the Phred offset must be 33 or 64");
  return allocating([&] {
    Environment environment = environment_of(context);
    if (options.on_note) environment.on_warning = options.on_note;
    environment.observer.on_phase("read");
    Feeder feeder(counter, {options.min_quality, offset}, environment);
    call(feeder, environment);
    return SequenceSummary{feeder.totals().records, feeder.totals().bases, feeder.totals().skipped};
  });
}

void feed_paths(Feeder& feeder, const std::vector<std::string>& paths) {
  require(std::ranges::count(paths, "-") <= 1, "standard input is named more than once");
  require_readable(paths);
  const bool several_pipes = std::ranges::count_if(paths, is_pipe) > 1;
  std::vector<std::string> pipes;
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    (several_pipes && is_pipe(path) ? pipes : files).push_back(path);
  }
  if (several_pipes) feeder.feed_pipes(pipes);
  feeder.feed_files(files);
}

}  // namespace

void feed_counter(KmerCounter& counter, std::unique_ptr<Input> input,
                  const Environment& environment) {
  Feeder(counter, {}, environment)
      .feed_shared(std::make_unique<Source>(std::move(input), environment.pool.size()));
}

}  // namespace lexrow::io::sequences

namespace lexrow::io {

using sequences::Feeder;

SequenceSummary add_sequences(Context& context, KmerCounter& counter,
                              const std::vector<std::string>& paths,
                              const SequenceOptions& options) {
  return sequences::with_feeder(context, counter, options, [&](Feeder& feeder, const Environment&) {
    feed_paths(feeder, paths);
  });
}

SequenceSummary add_sequences(Context& context, KmerCounter& counter, Stream& stream,
                              const SequenceOptions& options) {
  const auto feed = [&](Feeder& feeder, const Environment& environment) {
    auto input = std::make_unique<Input>(stream, environment);
    feeder.feed_shared(
        std::make_unique<sequences::Source>(std::move(input), environment.pool.size()));
  };
  return sequences::with_feeder(context, counter, options, feed);
}

// Half of FASTQ is bases, and compression shrinks it to about a quarter. A pipe counts for nothing.
std::uint64_t estimate_bases(const std::vector<std::string>& paths) {
  return allocating([&] {
    u64 bases = 0;
    for (const std::string& path : paths) {
      std::error_code error;
      const u64 size = std::filesystem::file_size(path == "-" ? "/dev/stdin" : path, error);
      const bool compressed = codec_of_path(path) != Codec::none || path.ends_with(".bam");
      bases += error ? 0 : compressed ? 2 * size : size / 2;
    }
    return bases;
  });
}

}  // namespace lexrow::io
