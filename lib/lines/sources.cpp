#include "lines/sources.hpp"

#include <algorithm>
#include <utility>

#include "base/byte_order_marks.hpp"
#include "base/failure.hpp"
#include "runs/block_source.hpp"

namespace lexrow::lines {
namespace {

class FunctionSource final : public base::Source {
 public:
  explicit FunctionSource(LineSource function) : function_(std::move(function)) {}

  u64 read(std::span<char> buffer, base::ThreadPool& /*pool*/) override {
    u64 done = 0;
    for (u64 got = 1; got > 0 && done < buffer.size(); done += got) {
      got = function_(buffer.subspan(done));
      require(got <= buffer.size() - done, "a source returned more than its buffer holds");
    }
    return done;
  }

  [[nodiscard]] u64 expected() const override { return 0; }

 private:
  LineSource function_;
};

class RewritingSource final : public runs::BlockSource {
 public:
  RewritingSource(runs::Input input, char delimiter, LineRewrite rewrite)
      : input_(std::move(input)), delimiter_(delimiter), rewrite_(std::move(rewrite)) {}

 private:
  std::optional<std::string_view> next_block(base::ThreadPool& pool) override {
    if (input_.is_drained()) return std::nullopt;
    constexpr u64 block_bytes = u64{1} << 16;
    if (!input_.source_ended) input_.peek(std::max<u64>(input_.peeked.size(), block_bytes), pool);
    std::string_view lines = input_.peeked;
    if (!std::exchange(has_started_, true) && lines.starts_with(base::utf8_mark)) {
      lines.remove_prefix(base::utf8_mark.size());
    }
    text_.clear();
    while (!lines.empty()) {
      std::string_view line = lines.substr(0, lines.find(delimiter_));
      if (line.size() == lines.size() && !input_.source_ended) break;
      lines.remove_prefix(std::min(line.size() + 1, lines.size()));
      if (delimiter_ == '\n' && line.ends_with('\r')) line.remove_suffix(1);
      rewrite_(line, text_);
    }
    input_.peeked.erase(0, input_.peeked.size() - lines.size());
    return text_;
  }

  runs::Input input_;
  char delimiter_;
  LineRewrite rewrite_;
  bool has_started_ = false;
  std::string text_;
};

}  // namespace

std::unique_ptr<base::Source> source_of(LineSource function) {
  return std::make_unique<FunctionSource>(std::move(function));
}

runs::Input input_of(const LineSource& function, std::string name) {
  require(function != nullptr, "a source is empty");
  return {.source = source_of(function), .name = std::move(name)};
}

runs::Input rewritten(runs::Input input, char delimiter, LineRewrite rewrite) {
  runs::Input result{.name = input.name};
  result.source =
      std::make_unique<RewritingSource>(std::move(input), delimiter, std::move(rewrite));
  return result;
}

}  // namespace lexrow::lines
