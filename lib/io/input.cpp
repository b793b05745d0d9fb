#include "io/input.hpp"

#include <algorithm>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "base/failure.hpp"
#include "io/codecs/parallel_gzip.hpp"

namespace lexrow::io {
namespace {

constexpr u64 read_step = u64{4} << 20;
constexpr u64 smallest_shared_read = u64{256} << 10;

constexpr std::pair<std::string_view, const char*> foreign_formats[] = {
    {"PK\3\4", "a zip archive, such as .npz or .xlsx; unpack it, or save it as .npy or CSV"},
    {"\xD0\xCF\x11\xE0", "an Office file, such as .xls; save it as CSV"}};

/// Moves the front of `held` to the buffer, and returns its size.
u64 pass_on(std::string& held, std::span<char> buffer) {
  const u64 size = held.copy(buffer.data(), buffer.size());
  held.erase(0, size);
  return size;
}

}  // namespace

Input::Input(const std::string& path, Decompress decompress, const Environment& environment)
    : file_(path == "-" ? base::File::duplicate(STDIN_FILENO, "standard input")
                        : base::File::open(path, O_RDONLY)),
      name_(file_.name()),
      environment_(environment),
      opened_size_(file_.size()) {
  file_.widen_pipe();
  if (isatty(file_.descriptor()) != 0) environment.observer.on_terminal();
  start_decoder(path, decompress);
}

Input::Input(Stream& stream, const Environment& environment)
    : stream_(&stream), name_(stream.name()), environment_(environment) {
  start_decoder({}, Decompress::by_content);
}

void Input::start_decoder(const std::string& path, Decompress decompress) {
  peek(std::max(longest_magic, bgzf_header_size));
  start_.swap(peeked_);
  const Codec codec = choose_codec(path, decompress);
  left_compressed_ = codec == Codec::none && codec_of_content(start_) != Codec::none;
  if (codec == Codec::none) return;
  const auto source = [this](std::span<char> buffer, base::ThreadPool& pool) {
    return read_stored(buffer, pool);
  };
  decoder_ = make_decoder(codec, source, name(), environment_);
  is_bgzf_ = starts_like_bgzf(start_);
  has_rapidgzip_ = codec == Codec::gzip && !is_bgzf_ && opened_size_ &&
                   add_rapidgzip(decoder_, file_, start_.size(), environment_);
}

Codec Input::choose_codec(const std::string& path, Decompress decompress) const {
  const Codec found = codec_of_content(start_);
  if (decompress == Decompress::by_content) {
    for (const auto& [magic, advice] : foreign_formats) {
      if (start_.starts_with(magic)) fail_malformed(name(), std::string("this is ") + advice);
    }
    return found;
  }
  const Codec named = codec_of_path(path);
  if (named != Codec::none) return found != Codec::none ? found : named;
  if (found != Codec::none) {
    environment_.on_warning(name() + " starts like " + name_of(found) +
                            " data, but is read as it is: only a suffix has a file decompressed");
  }
  return Codec::none;
}

std::optional<u64> Input::remaining() const {
  if (decoder_ || !opened_size_) return std::nullopt;
  const u64 size = file_.size().value_or(0);
  return size - std::min(size, file_.position()) + start_.size() + peeked_.size();
}

std::string_view Input::peek(u64 size) {
  if (peeked_.size() < size) {
    std::string bytes(size, 0);
    bytes.resize(read(bytes));
    peeked_ = std::move(bytes);
  }
  return std::string_view(peeked_).substr(0, size);
}

u64 Input::read(std::span<char> buffer) {
  base::ThreadPool alone(1);
  return read(buffer, alone);
}

u64 Input::read(std::span<char> buffer, base::ThreadPool& pool) {
  const u64 done = pass_on(peeked_, buffer);
  buffer = buffer.subspan(done);
  if (!decoder_) return done + read_stored(buffer, pool);
  const u64 decoded = decoder_->read(buffer, pool);
  check_end_block();
  return done + decoded;
}

void Input::check_end_block() {
  if (!decoder_->lacks_end_block()) return;
  if (needs_end_block_) {
    fail_malformed(name(), "the BGZF stream is truncated: it lacks the empty block that ends it");
  }
  if (std::exchange(end_checked_, true)) return;
  environment_.on_warning(name() + " lacks the empty block that ends BGZF: either bcl2fastq " +
                          "wrote it, or it is truncated");
}

u64 Input::read_stored(std::span<char> buffer, base::ThreadPool& pool) {
  u64 done = pass_on(start_, buffer);
  done += read_in_parallel(buffer.subspan(done), pool);
  while (done < buffer.size() && !ended_) {
    const u64 wanted = std::min(buffer.size() - done, read_step);
    const std::span<char> room = buffer.subspan(done, wanted);
    const u64 got = stream_ != nullptr ? stream_->read(room) : file_.read(room);
    environment_.observer.on_read(got);
    done += got;
    ended_ = stream_ != nullptr ? got == 0 : got < wanted;
    // Files under /sys end before their size too, but that size does not change.
    if (ended_ && opened_size_ && file_.position() < *opened_size_ &&
        file_.size() != opened_size_) {
      fail_shrunk();
    }
  }
  return done;
}

u64 Input::read_in_parallel(std::span<char> buffer, base::ThreadPool& pool) {
  if (!opened_size_ || pool.size() == 1 || buffer.size() < 2 * smallest_shared_read) return 0;
  const u64 position = file_.position();
  const u64 size = std::min<u64>(buffer.size(), *opened_size_ - std::min(*opened_size_, position));
  if (size < 2 * smallest_shared_read) return 0;
  const u64 step = std::clamp(divide_up(size, pool.size()), smallest_shared_read, read_step);
  pool.for_ranges(size, step, [&](u64 begin, u64 end, unsigned /*thread*/) {
    const std::span<char> part = buffer.subspan(begin, end - begin);
    if (file_.read_at(position + begin, part) < part.size()) fail_shrunk();
    environment_.observer.on_read(part.size());
  });
  file_.seek(position + size);
  return size;
}

void Input::fail_shrunk() const {
  fail_malformed(name(), "the file shrank while it was being read");
}

}  // namespace lexrow::io
