#include "runs/runs.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/failure.hpp"

namespace lexrow::runs {
namespace {

class RunSink final : public base::Sink {
 public:
  RunSink(const base::File& file, base::ThreadPool& pool) : Sink(pool), file_(file) {}

  void write(std::string_view bytes) override { file_.write(bytes); }

 private:
  [[nodiscard]] const base::File* seekable_file() const override { return &file_; }

  const base::File& file_;
};

class RunSource final : public base::Source {
 public:
  RunSource(const base::File& file, u64 begin, u64 end)
      : file_(file), position_(begin), end_(end) {}

  u64 read(std::span<char> buffer, base::ThreadPool& /*pool*/) override {
    const u64 size = std::min<u64>(buffer.size(), expected());
    if (file_.read_at(position_, buffer.first(size)) < size) fail_system("read", file_.name(), EIO);
    position_ += size;
    return size;
  }

  [[nodiscard]] u64 expected() const override { return end_ - position_; }

 private:
  const base::File& file_;
  u64 position_;
  u64 end_;
};

}  // namespace

Runs::Runs(std::string directory, base::ThreadPool& pool, const Packer* packer)
    : directory_(std::move(directory)), pool_(&pool), packer_(packer) {}

void Runs::add(const std::function<void(base::Sink&)>& write) {
  if (!file_) file_ = base::File::temporary(directory_);
  RunSink sink(file_, *pool_);
  packer_ != nullptr ? write_packed(*packer_, sink, *pool_, write) : write(sink);
  bounds_.push_back(file_.position());
}

void Runs::reduce_to(u64 width, const Merge& merge) {
  while (count() > width) {
    Runs longer(directory_, *pool_, packer_);
    for (u64 begin = 0; begin < count(); begin += width) {
      const u64 end = std::min(begin + width, count());
      longer.add([&](base::Sink& sink) { merge(open(begin, end), sink); });
    }
    *this = std::move(longer);
  }
}

std::vector<Input> Runs::open(u64 begin, u64 end) const {
  std::vector<Input> inputs;
  inputs.reserve(end - begin);
  for (u64 run = begin; run < end; ++run) {
    // Not one initialiser: GCC 11 leaks its earlier members if a later one throws.
    Input& input = inputs.emplace_back();
    input.source = std::make_unique<RunSource>(file_, bounds_[run], bounds_[run + 1]);
    if (packer_ != nullptr) input.source = unpacked(*packer_, std::move(input.source));
    input.name = file_.name();
  }
  return inputs;
}

}  // namespace lexrow::runs
