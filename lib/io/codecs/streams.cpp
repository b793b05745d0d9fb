// Makes the decoders and encoders, and drives those that are a `Transform`.
#include <algorithm>
#include <utility>
#include <vector>

#include "base/failure.hpp"
#include "io/codecs/gzip.hpp"
#include "io/codecs/transform.hpp"

namespace lexrow::io {
namespace {

using Status = Transform::Status;

constexpr u64 compressed_buffer_size = u64{1} << 18;
constexpr u64 largest_step = u64{1} << 30;

class Decompressor final : public Decoder {
 public:
  Decompressor(Codec codec, Source source, std::string name)
      : codec_(codec), source_(std::move(source)), name_(std::move(name)) {}

  u64 read(std::span<char> buffer, base::ThreadPool& pool) override {
    u64 done = 0;
    while (done < buffer.size()) {
      if (input_.empty()) input_ = {compressed_.data(), source_(compressed_, pool)};
      if (!stream_ && input_.empty() && started_) break;
      done += decompress(buffer.subspan(done, std::min(buffer.size() - done, largest_step)));
    }
    return done;
  }

 private:
  u64 decompress(const std::span<char> buffer) {
    const std::string codec = name_of(codec_);
    if (!std::exchange(started_, true) && codec_of_content(input_) == Codec::none) {
      fail_malformed(name_, "not in " + codec + " format");
    }
    if (!stream_) stream_ = make_decompressor(codec_);
    const bool starved = input_.empty();
    std::span<char> room = buffer;
    const Status status = stream_->step(input_, room, starved);
    if (status == Status::corrupt) fail_malformed(name_, "corrupt " + codec + " data");
    if (status == Status::finished) {
      stream_.reset();
    } else if (starved && room.size() == buffer.size()) {
      fail_malformed(name_, "the " + codec + " stream is truncated");
    }
    return buffer.size() - room.size();
  }

  Codec codec_;
  Source source_;
  std::string name_;
  std::vector<char> compressed_ = std::vector<char>(compressed_buffer_size);
  std::string_view input_;             // What is left of `compressed_`.
  std::unique_ptr<Transform> stream_;  // Null between two streams.
  bool started_ = false;
};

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

std::unique_ptr<Decoder> make_decoder(Codec codec, Decoder::Source source,
                                      const std::string& name) {
  if (codec == Codec::gzip) return make_inflater(std::move(source), name);
  return std::make_unique<Decompressor>(codec, std::move(source), name);
}

std::unique_ptr<Encoder> make_encoder(Codec codec, Encoder::Target target, const std::string& name,
                                      const Environment& environment) {
  const unsigned threads = environment.pool.size();
  if (codec == Codec::gzip) return make_deflater(std::move(target), threads);
  return std::make_unique<Compressor>(make_compressor(codec, threads, environment.memory / 4),
                                      std::move(target), name);
}

}  // namespace lexrow::io
