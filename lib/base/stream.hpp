// Where the bytes of a job come from and go to, whatever lies behind them.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "base/text_buffer.hpp"
#include "base/thread_pool.hpp"

namespace lexrow::base {

class Turnstile;

class Source {
 public:
  virtual ~Source() = default;

  /// Fills `buffer` unless the bytes run out first, and returns their number.
  virtual u64 read(std::span<char> buffer, ThreadPool& pool) = 0;

  /// How many bytes are expected to follow, as a hint. 0 if that is not known.
  [[nodiscard]] virtual u64 expected() const = 0;
};

class Sink {
 public:
  /// Appends block `index` to `text`, which starts empty. `thread` is the pool's.
  using Format = std::function<void(u64 index, unsigned thread, TextBuffer& text)>;

  explicit Sink(ThreadPool& pool);
  virtual ~Sink();

  /// Unbuffered. Calls come one at a time, from any thread of the pool.
  virtual void write(std::string_view bytes) = 0;

  /// Formats `count` blocks on the pool's threads and writes them in order, while later ones are
  /// being formatted. Blocks of a few hundred kB stay in the cache, and do best.
  void write_blocks(u64 count, const Format& format);

  /// For a `Format` whose block grows too large: waits for the blocks before it, then writes and
  /// clears the thread's text, and writes `more`.
  void drain(unsigned thread, std::string_view more);

 protected:
  /// The file behind the sink, if it can be written anywhere. `write_blocks` then calls `write_at`
  /// from many threads at once, and leaves the file's position after the last block.
  [[nodiscard]] virtual const File* seekable_file() const { return nullptr; }
  virtual void write_at(u64 position, std::string_view bytes);

 private:
  struct alignas(64) Block {
    u64 index = 0;
    TextBuffer text;
  };

  void end_block(const Block& block);

  ThreadPool& pool_;
  std::vector<Block> blocks_;  // One for each thread.
  std::unique_ptr<Turnstile> turnstile_;
  std::optional<u64> end_;  // Of the blocks so far, in a seekable file.
};

}  // namespace lexrow::base
