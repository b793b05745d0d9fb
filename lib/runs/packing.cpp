#include "runs/packing.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "keys/bytes.hpp"
#include "runs/block_source.hpp"

namespace lexrow::runs {
namespace {

constexpr u64 frame_bytes = u64{1} << 15;
constexpr u64 frames_per_thread = 8;
constexpr unsigned most_threads = 16;

/// A frame has its packed size in front of it.
class PackingSink final : public base::Sink {
 public:
  PackingSink(const Packer& packer, base::Sink& target, base::ThreadPool& pool)
      : Sink(pool),
        packer_(packer),
        target_(target),
        threads_(std::min(pool.size(), most_threads)) {}

  void write(std::string_view bytes) override {
    const u64 enough = frames_.size() * frame_bytes;
    while (!bytes.empty()) {
      const std::string_view part = bytes.substr(0, enough - held_.size());
      held_.append(part);
      bytes.remove_prefix(part.size());
      if (held_.size() == enough) flush();
    }
  }

  void flush() {
    const u64 count = divide_up(held_.size(), frame_bytes);
    threads_.for_each(count, [&](u64 i, unsigned /*thread*/) {
      base::TextBuffer& frame = frames_[i];
      frame.clear();
      frame.commit(frame.room(sizeof(u64)) + sizeof(u64));
      packer_.pack(held_.view().substr(i * frame_bytes, frame_bytes), frame);
      keys::store_big_endian(frame.size() - sizeof(u64), frame.data());
    });
    for (u64 i = 0; i < count; ++i) target_.write(frames_[i].view());
    held_.clear();
  }

 private:
  const Packer& packer_;
  base::Sink& target_;
  base::ThreadPool threads_;  // Those of the job wait for their turns to write.
  base::TextBuffer held_;
  std::vector<base::TextBuffer> frames_{frames_per_thread * threads_.size()};
};

class UnpackingSource final : public BlockSource {
 public:
  UnpackingSource(const Packer& packer, std::unique_ptr<base::Source> frames)
      : packer_(packer), frames_(std::move(frames)) {}

 private:
  std::optional<std::string_view> next_block(base::ThreadPool& pool) override {
    std::array<char, sizeof(u64)> size{};
    if (frames_->read(size, pool) == 0) return std::nullopt;
    std::string packed(keys::load_big_endian(size.data()), 0);
    packed.resize(frames_->read(packed, pool));
    return std::string_view(frame_.data(), packer_.unpack(packed, frame_));
  }

  const Packer& packer_;
  std::unique_ptr<base::Source> frames_;
  std::array<char, frame_bytes + 1> frame_{};  // A decoder needs room to see the end.
};

}  // namespace

void write_packed(const Packer& packer, base::Sink& sink, base::ThreadPool& pool,
                  const std::function<void(base::Sink&)>& write) {
  PackingSink packing(packer, sink, pool);
  write(packing);
  packing.flush();
}

std::unique_ptr<base::Source> unpacked(const Packer& packer, std::unique_ptr<base::Source> frames) {
  return std::make_unique<UnpackingSource>(packer, std::move(frames));
}

}  // namespace lexrow::runs
