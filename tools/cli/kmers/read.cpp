// A table does not depend on the order of its input. So files that can only be read from front to
// back, such as compressed ones, get a thread each, and all threads then share each large plain
// one.
#include "cli/kmers/read.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <mutex>

#include "cli/common/failure.hpp"
#include "cli/io/input.hpp"
#include "sequences/reader.hpp"

namespace lexrow::cli {
namespace {

constexpr u64 smallest_shared_file = 4 << 20;
constexpr u64 smallest_chunk_per_thread = 64 << 10;
constexpr u64 largest_chunk_per_thread = 1 << 20;

/// A damaged gzip stream knows nothing of records, so its error gains the last one that was read.
u64 read_chunk(Input& input, std::span<char> chunk, core::ThreadPool& pool, u64 records) {
  try {
    return input.read(chunk, pool);
  } catch (const Error& error) {
    throw Error(error.code(), std::string(error.what()) + " (at or after record " +
                                  std::to_string(std::max<u64>(records, 1)) + ")");
  }
}

class Feeder {
 public:
  Feeder(Session& session, unsigned k, KmerCounter& counter)
      : session_(session), k_(k), counter_(counter) {}

  sequences::Totals run() {
    const std::vector<std::string>& paths = session_.settings.files;
    if (std::ranges::count(paths, "-") > 1) reject("standard input is named more than once");
    std::vector<u8> shared(paths.size(), 1);
    if (paths.size() > 1) {
      session_.pool.for_each(paths.size(), [&](u64 i, unsigned /*thread*/) {
        shared[i] = !feed_unless_worth_sharing(paths[i]);
      });
    }
    for (u64 i = 0; i < paths.size(); ++i) {
      if (shared[i] == 0) continue;
      Input input(paths[i], Gzip::by_content, session_.log);
      feed(input, session_.pool);
    }
    return totals_;
  }

 private:
  bool feed_unless_worth_sharing(const std::string& path) {
    try {
      Input input(path, Gzip::by_content, session_.log);
      if (path != "-" && input.remaining().value_or(0) >= smallest_shared_file) return false;
      core::ThreadPool alone(1);
      feed(input, alone);
      return true;
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

  void feed(Input& input, core::ThreadPool& pool) {
    // A chunk is held twice, as read and as parsed.
    const u64 chunk_per_thread = std::clamp(session_.settings.memory / 16 / session_.pool.size(),
                                            smallest_chunk_per_thread, largest_chunk_per_thread);
    const core::Buffer<char> chunk = session_.scratch.take<char>(chunk_per_thread * pool.size());
    sequences::Reader reader(input.name(), k_, pool, chunk_per_thread / 4);
    for (u64 size = chunk.size(); size == chunk.size();) {
      if (failed_) return;
      size = read_chunk(input, chunk.span(), pool, reader.records());
      const std::span<const std::string_view> sequences = reader.read({chunk.data(), size});
      const std::lock_guard lock(mutex_);
      counter_.add(sequences);
    }

    const sequences::Totals totals = reader.finish();
    const std::lock_guard lock(mutex_);
    totals_ += totals;
    if (totals.look_like_protein()) {
      note("warning: " + input.name() + " looks like protein; only A, C, G, T and U are counted");
    }
  }

  Session& session_;
  unsigned k_;
  std::atomic<bool> failed_ = false;
  std::mutex mutex_;  // Guards the two below.
  KmerCounter& counter_;
  sequences::Totals totals_;
};

}  // namespace

u64 estimate_bases(const std::vector<std::string>& paths) {
  u64 bases = 0;
  for (const std::string& path : paths) {
    std::error_code error;
    const u64 size = std::filesystem::file_size(path == "-" ? "/dev/stdin" : path, error);
    // Half of FASTQ is bases, and gzip shrinks it to about a quarter.
    if (!error) bases += has_gzip_name(path) ? 2 * size : size / 2;
  }
  return bases;
}

sequences::Totals read_sequences(Session& session, unsigned k, KmerCounter& counter) {
  return Feeder(session, k, counter).run();
}

}  // namespace lexrow::cli
