#include "io/codecs/parallel_gzip.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <lexrow/io/files.hpp>

#include "io/codecs/rapidgzip.hpp"

namespace lexrow::io {
namespace {

/// On fewer threads ISA-L is as fast, and on a smaller file it is done before the program starts.
constexpr unsigned least_threads = 6;
constexpr u64 least_stored_size = u64{16} << 20;
constexpr u64 bytes_per_thread = u64{64} << 20;
/// A look at the start of a file needs no program.
constexpr u64 serial_start = u64{1} << 20;

unsigned affordable_threads(const Environment& environment) {
  return std::min<u64>(environment.pool.size(), environment.codec_memory() / bytes_per_thread);
}

class ParallelGzip final : public Decoder {
 public:
  ParallelGzip(std::string path, std::unique_ptr<Decoder> serial, const base::File& file, u64 start,
               const Environment& environment)
      : path_(std::move(path)),
        serial_(std::move(serial)),
        file_(file),
        start_(start),
        environment_(environment) {}

  ~ParallelGzip() override { dismiss(); }

  u64 read(std::span<char> buffer, base::ThreadPool& pool) override {
    u64 done = 0;
    if (passed_ < serial_start) {
      done = read_serially(buffer.first(std::min(buffer.size(), serial_start - passed_)), pool);
      if (passed_ < serial_start) return done;
    }
    if (!tried_ && pool.size() >= least_threads && !environment_.has_inflater->exchange(true)) {
      has_turn_ = tried_ = true;
      program_.emplace(path_, affordable_threads(environment_), file_, start_, fed_);
      if (!skip(passed_, [&](std::span<char> room) { return read_program(room).value_or(0); })) {
        dismiss();
      }
    }
    if (const std::optional<u64> size = read_program(buffer.subspan(done))) {
      passed_ += *size;
      return done + *size;
    }
    dismiss();
    skip(passed_ - serial_passed_, [&](std::span<char> room) { return serial_->read(room, pool); });
    return done + read_serially(buffer.subspan(done), pool);
  }

  [[nodiscard]] bool lacks_end_block() const override { return serial_->lacks_end_block(); }

 private:
  /// Returns whether there were so many bytes.
  template <class Read>
  static bool skip(u64 size, const Read& read) {
    std::vector<char> room(std::min(size, serial_start));
    for (u64 step = 0; size > 0; size -= step) {
      step = std::min(size, room.size());
      if (read(std::span(room).first(step)) < step) return false;
    }
    return true;
  }

  u64 read_serially(std::span<char> buffer, base::ThreadPool& pool) {
    const u64 size = serial_->read(buffer, pool);
    serial_passed_ = passed_ += size;
    return size;
  }

  std::optional<u64> read_program(std::span<char> buffer) {
    if (!program_) return std::nullopt;
    const std::optional<u64> size = program_->read(buffer);
    // The serial decoder has reported its own reads.
    const u64 before = std::max(reported_, file_.position() - start_);
    reported_ = std::max(before, fed_.load());
    environment_.observer.on_read(reported_ - before);
    return size;
  }

  void dismiss() {
    program_.reset();
    if (std::exchange(has_turn_, false)) *environment_.has_inflater = false;
  }

  std::string path_;  // Of the program.
  std::unique_ptr<Decoder> serial_;
  const base::File& file_;
  u64 start_;
  const Environment& environment_;
  std::atomic<u64> fed_ = 0;
  std::optional<Rapidgzip> program_;
  u64 passed_ = 0;         // To the caller.
  u64 serial_passed_ = 0;  // How far the serial decoder has come.
  u64 reported_ = 0;
  bool tried_ = false;
  bool has_turn_ = false;
};

}  // namespace

bool add_rapidgzip(std::unique_ptr<Decoder>& decoder, const base::File& file, u64 read,
                   const Environment& environment) {
  if (file.size() < least_stored_size || affordable_threads(environment) < least_threads)
    return false;
  std::string path = find_rapidgzip();
  if (path.empty()) return false;
  decoder = std::make_unique<ParallelGzip>(std::move(path), std::move(decoder), file,
                                           file.position() - read, environment);
  return true;
}

}  // namespace lexrow::io
