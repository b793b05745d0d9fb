#pragma once

#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include <lexrow/words.hpp>

#include "runs/format.hpp"
#include "runs/input.hpp"

namespace lexrow::runs {

/// How much a batch may hold.
struct Budget {
  u64 bytes = 0;
  u64 extra_per_line = 0;    ///< What the caller will need for each line, out of the same bytes.
  bool small_steps = false;  ///< Reads only as much at a time as stays in the cache.
};

struct Stretch {
  u32 begin;
  u32 size;
};

/// Where a list of zeros and ones has its ones.
std::vector<Stretch> wanted_stretches(std::span<const u8> wanted);

/// Lines in memory with their codes. Sorting, merging and checking all see their input through
/// batches.
class Batch {
 public:
  enum class State { has_room, full, drained };

  explicit Batch(const Format& format);

  /// Reads once, and adds the lines that fit the budget. An empty batch takes a line of any size.
  State load_some(Input& input, Budget budget, base::ThreadPool& pool);
  /// Adds lines up to the budget, and returns whether the input is drained. If not, there are some.
  bool load(Input& input, Budget budget, base::ThreadPool& pool);

  /// Forgets the first `lines`.
  void drop(u64 lines);
  /// Of the last `wanted.size()` lines, keeps those whose entry is 1.
  void keep(std::span<const u8> wanted);
  /// Makes `counter` usable for the lines so far.
  void list_counts();
  /// The caller will drop each line that comes after this code. If its keys alone show that, the
  /// batch saves itself the copy, and holds an empty line in its place.
  void set_bound(std::string_view code) { bound_ = code; }
  /// Frees the memory that the lines do not take, except a little for later loads of that budget.
  void trim(u64 budget);

  /// Below 2^32.
  [[nodiscard]] u64 size() const { return size_; }
  [[nodiscard]] const Format& format() const { return format_; }
  [[nodiscard]] u64 room(Budget budget) const;

  /// Line i with its line end.
  [[nodiscard]] std::string_view stored(u64 i) const {
    if (format_.code != Code::keys_and_line) return unprefixed(i);
    const char* const end = &codes_.bytes[codes_.starts[i + 1] - sizeof(u64)];
    return {end - keys::load_big_endian(end), end};
  }
  [[nodiscard]] std::string_view line(u64 i) const {
    return format_.layout.without_line_end(stored(i));
  }
  [[nodiscard]] std::string_view code(u64 i) const {
    const std::string_view entry = format_.code == Code::line ? unprefixed(i) : codes_[i];
    return {entry.data(), entry.size() - code_suffix_};
  }
  [[nodiscard]] u64 position(u64 i) const {
    return lists_positions_ ? positions_[i] : end_position_ - size_ + i;
  }
  /// How many lines it stands for.
  [[nodiscard]] u64 count(u64 i) const { return lists_counts_ ? counts_[i] : 1; }
  /// Threads may change those of different lines at once.
  [[nodiscard]] u64& counter(u64 i) const { return counts_[i]; }

  /// Reaching a line takes two cache misses, one after the other. GCC drops a call that does
  /// nothing but prefetch unless it is inlined early, which goes for the callers of these too.
  [[gnu::always_inline]] void prefetch_start(u64 i) const { __builtin_prefetch(&held().starts[i]); }
  [[gnu::always_inline]] void prefetch_code_start(u64 i) const {
    __builtin_prefetch(&coded().starts[i]);
  }
  [[gnu::always_inline]] void prefetch_tags(u64 i) const {
    if (lists_positions_) __builtin_prefetch(&positions_[i]);
    if (lists_counts_) __builtin_prefetch(&counts_[i]);
  }
  [[gnu::always_inline]] void prefetch_text(u64 i) const {
    const std::string_view entry = held()[i];
    __builtin_prefetch(entry.data());
    __builtin_prefetch(entry.data() + entry.size() / 2);
    __builtin_prefetch(entry.data() + entry.size() - 1);
  }

  /// At least the mean size of a line. The batch is not empty.
  [[nodiscard]] u64 typical_bytes() const { return held().starts[size_] / size_; }
  /// The most bytes that any line takes with its code.
  [[nodiscard]] u64 largest_line() const;

  /// Calls `function` with the codes, as the `Words` or `Strings` that the word sorter takes.
  template <class Function>
  auto with_codes(const Function& function) const {
    if (format_.code == Code::line && format_.layout.record_size > 0) {
      return function(Words{text_.bytes.data(), size_, format_.layout.record_size});
    }
    return function(Strings{.bytes = coded().bytes.data(),
                            .offsets = coded().starts.data(),
                            .count = size_,
                            .terminator_size = code_suffix_});
  }

 private:
  /// Strings back to back. `bytes` may go on after the last.
  struct Texts {
    Texts();
    std::string_view operator[](u64 i) const {
      return {&bytes[starts[i]], starts[i + 1] - starts[i]};
    }
    /// Moves `count` strings down from number `from`, to follow the first `to`.
    void move(u64 to, u64 from, u64 count) const;
    /// Keeps the first `count` strings, and the bytes after the last of all.
    void truncate(u64 count);

    Region<char> bytes;
    Region<u64> starts;
  };

  /// Lines whose codes one thread writes to a buffer of its own, as their size is not known before.
  struct alignas(64) Block {
    u64 begin = 0;
    u64 end = 0;
    u64 destination = 0;
    base::TextBuffer codes;
    keys::Encoder::Buffers buffers;
    std::string failure;
    bool has_blank_line = false;
  };

  [[nodiscard]] const Texts& held() const {
    return format_.code == Code::keys_and_line ? codes_ : text_;
  }
  [[nodiscard]] const Texts& coded() const { return format_.code == Code::line ? text_ : codes_; }
  [[nodiscard]] std::string_view unprefixed(u64 i) const {
    const u64 begin = text_.starts[i] + format_.layout.prefix_size();
    return {&text_.bytes[begin], text_.starts[i + 1] - begin};
  }
  [[nodiscard]] u64 cost_per_line(Budget budget) const;
  void read(Input& input, Budget budget, base::ThreadPool& pool);
  bool admit_lines(Input& input, Budget budget, base::ThreadPool& pool);
  [[nodiscard]] u64 tag_in_prefix(u64 i, u64 tag) const {
    return keys::load_big_endian(text_[i].data() + (1 + tag) * sizeof(u64));
  }
  void add_tags(const Input& input, u64 first, u64 count);
  void list_positions();
  void drop_blank_lines(u64 count, Input& input);
  void move_lines(u64 to, u64 from, u64 count);
  void truncate(u64 count);

  // These are in batch_codes.cpp.
  u64 encode_from(u64 first, const Input& input, Budget budget, base::ThreadPool& pool);
  [[nodiscard]] bool is_beyond_bound(std::string_view keys) const;
  void encode_block(Block& block, u64* code_ends, const Input& input, u64 first) const;

  Format format_;
  u64 code_suffix_;  // The bytes that follow each code where it lies.
  Texts text_;  // The lines unless they are in their codes, then text that is not admitted yet.
  Texts codes_;
  Region<u64> positions_;
  Region<u64> counts_;
  std::vector<Block> blocks_;
  std::string bound_;
  u64 size_ = 0;
  u64 bytes_read_ = 0;
  u64 scanned_ = 0;       // So many bytes of the text that is not admitted hold no delimiter.
  u64 end_position_ = 0;  // Positions need no list while they run on up to this one.
  bool lists_positions_;
  bool lists_counts_;  // Otherwise all are 1.
  bool lines_wait_ = false;
  bool has_blank_line_ = false;  // Among those that were encoded last.
};

}  // namespace lexrow::runs
