#include <algorithm>
#include <utility>
#include <vector>

#include "base/failure.hpp"
#include "io/codecs/codec.hpp"

namespace lexrow::io {
namespace {

using Status = Transform::Status;

constexpr u64 compressed_buffer_size = u64{1} << 18;
constexpr u64 largest_step = u64{1} << 30;

/// What a thread of each compressor takes, roughly.
constexpr u64 zstd_thread_bytes = 24 << 20;
constexpr u64 xz_thread_bytes = 170 << 20;

class Compressor final : public Encoder {
 public:
  Compressor(std::unique_ptr<Transform> stream, Target target, std::string name)
      : stream_(std::move(stream)), target_(std::move(target)), name_(std::move(name)) {}

  void write(std::string_view bytes) override {
    for (u64 i = 0; i < bytes.size(); i += largest_step) {
      for (std::string_view rest = bytes.substr(i, largest_step); !rest.empty();) step(rest, false);
    }
  }

  void finish() override {
    for (std::string_view nothing; step(nothing, true) != Status::finished;) continue;
  }

 private:
  Status step(std::string_view& input, bool last) {
    std::span<char> room = compressed_;
    const Status status = stream_->step(input, room, last);
    if (status == Status::corrupt) fail_system("compress", name_, EIO);
    const u64 size = compressed_.size() - room.size();
    if (size > 0) target_({compressed_.data(), size});
    return status;
  }

  std::unique_ptr<Transform> stream_;
  Target target_;
  std::string name_;
  std::vector<char> compressed_ = std::vector<char>(compressed_buffer_size);
};

}  // namespace

std::unique_ptr<Encoder> make_encoder(Codec codec, Encoder::Target target, const std::string& name,
                                      const Environment& environment) {
  const unsigned threads = environment.pool.size();
  if (codec == Codec::gzip)
    return make_bgzf_encoder(std::move(target), threads, environment.codecs);
  const u64 thread_bytes = codec == Codec::xz ? xz_thread_bytes : zstd_thread_bytes;
  const u64 affordable = std::clamp<u64>(environment.memory / 4 / thread_bytes, 1, threads);
  return std::make_unique<Compressor>(environment.codecs.compressor(codec, affordable),
                                      std::move(target), name);
}

}  // namespace lexrow::io
