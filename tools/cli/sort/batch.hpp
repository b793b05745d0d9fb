#pragma once

#include <memory>
#include <span>
#include <string_view>

#include <lexrow/words.hpp>

#include "cli/sort/key_encoder.hpp"
#include "cli/sort/region.hpp"
#include "cli/sort/source.hpp"
#include "cli/sort/tag.hpp"

namespace lexrow::cli::sort {

/// How much a batch may hold.
struct Budget {
  u64 bytes = 0;
  u64 extra_per_line = 0;  ///< What the caller will need for each line, out of the same bytes.
};

/// The next lines of a source, in memory with their codes. Sorting, merging and checking all see
/// their input through batches.
class Batch {
 public:
  Batch(std::unique_ptr<Source> source, const Layout& layout, const KeyEncoder& encoder);

  /// Adds lines up to the budget. Afterwards the batch is empty only if the source has ended.
  void load(Budget budget, core::ThreadPool& pool);

  /// Forgets the first `lines`. The others come back with the next `load`.
  void drop(u64 lines);

  /// Below 2^32.
  [[nodiscard]] u64 size() const { return size_; }
  /// Whether the source has no lines beyond these.
  [[nodiscard]] bool is_last() const { return source_ended_ && starts_[size_] == text_.size(); }
  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// Line i with its tag and delimiter.
  [[nodiscard]] std::string_view stored(u64 i) const {
    return {&text_[starts_[i]], starts_[i + 1] - starts_[i]};
  }
  [[nodiscard]] std::string_view line(u64 i) const {
    return {&text_[starts_[i]], starts_[i + 1] - starts_[i] - layout_.suffix_size()};
  }
  [[nodiscard]] std::string_view code(u64 i) const {
    if (encoder_.is_identity()) return line(i);
    return {&codes_[code_starts_[i]], code_starts_[i + 1] - code_starts_[i]};
  }
  /// Where line i stood in the input, from 0.
  [[nodiscard]] u64 position(u64 i) const {
    return layout_.tag_size == 0 ? dropped_ + i : read_tag(line(i).end());
  }

  /// Reaching a line takes two cache misses, one after the other. GCC drops a call that does
  /// nothing but prefetch unless it is inlined early, which goes for the callers of these too.
  [[gnu::always_inline]] void prefetch_start(u64 i) const { __builtin_prefetch(&starts_[i]); }
  [[gnu::always_inline]] void prefetch_text(u64 i) const {
    __builtin_prefetch(&text_[starts_[i]]);
    __builtin_prefetch(&text_[starts_[i + 1] - 1]);
  }

  /// The bytes of all the lines as stored.
  [[nodiscard]] u64 text_size() const { return starts_[size_]; }
  /// The most bytes that any line takes with its code.
  [[nodiscard]] u64 largest_line() const;

  /// Calls `function` with the codes, as the `Words` or `Strings` that the library takes.
  template <class Function>
  auto with_codes(const Function& function) const {
    if (!encoder_.is_identity())
      return function(Strings{codes_.data(), code_starts_.data(), size_});
    if (layout_.record_size > 0) {
      return function(Words{text_.data(), size_, layout_.record_size, stored(0).size()});
    }
    return function(Strings{.bytes = text_.data(),
                            .offsets = starts_.data(),
                            .count = size_,
                            .terminator_size = layout_.suffix_size()});
  }

 private:
  [[nodiscard]] u64 cost_per_line(Budget budget) const;
  [[nodiscard]] u64 room(Budget budget) const;
  void read(u64 most, core::ThreadPool& pool);
  bool admit_lines(Budget budget, core::ThreadPool& pool);
  u64 split_lines(u64 most, core::ThreadPool& pool);
  u64 split_records(u64 most);
  void encode_up_to(u64 end, Budget budget, core::ThreadPool& pool);

  std::unique_ptr<Source> source_;
  Layout layout_;
  const KeyEncoder& encoder_;
  Region<char> text_;  // The lines, and then text that is read but not yet admitted.
  Region<u64> starts_;
  Region<char> codes_;
  Region<u64> code_starts_;
  u64 size_ = 0;
  u64 scanned_ = 0;  // There is no delimiter from the end of the last line up to here.
  u64 dropped_ = 0;
  bool source_ended_ = false;
};

}  // namespace lexrow::cli::sort
