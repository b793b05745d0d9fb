#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/stream.hpp"

namespace lexrow::runs {

/// A source that makes its bytes a block at a time, and cannot tell how many will follow.
class BlockSource : public base::Source {
 public:
  u64 read(std::span<char> buffer, base::ThreadPool& pool) final {
    u64 done = 0;
    while (done < buffer.size() && rest_) {
      const u64 size = rest_->copy(buffer.data() + done, buffer.size() - done);
      rest_->remove_prefix(size);
      done += size;
      if (done < buffer.size()) rest_ = next_block(pool);
    }
    return done;
  }

  [[nodiscard]] u64 expected() const final { return 0; }

 protected:
  explicit BlockSource(std::string_view first_block = {}) : rest_(first_block) {}

 private:
  /// Nothing at the end. A block may be empty, and lives until the next call.
  virtual std::optional<std::string_view> next_block(base::ThreadPool& pool) = 0;

  std::optional<std::string_view> rest_;
};

}  // namespace lexrow::runs
