#include "cli/io/input.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "cli/common/failure.hpp"

namespace lexrow::cli {
namespace {

using namespace std::string_view_literals;

constexpr u64 read_step = u64{4} << 20;
constexpr u64 longest_magic = 6;

constexpr std::pair<std::string_view, const char*> foreign_formats[] = {
    {"PK\3\4", "a zip archive, such as .npz or .xlsx; unpack it, or save it as .npy or CSV"},
    {"\xD0\xCF\x11\xE0", "an Office file, such as .xls; save it as CSV"},
    {"BZh9", "compressed with bzip2; pipe it through bzcat"},
    {"\xFD\x37zXZ\0"sv, "compressed with xz; pipe it through xzcat"},
    {"\x28\xB5\x2F\xFD", "compressed with zstd; pipe it through zstdcat"}};

}  // namespace

Input::Input(const std::string& path, Gzip gzip, Log& log)
    : file_(path == "-" ? File::duplicate(STDIN_FILENO, "standard input")
                        : File::open(path, O_RDONLY)),
      log_(log) {
  file_.widen_pipe();
  if (isatty(file_.descriptor()) != 0) log.hide_progress();
  if (gzip == Gzip::by_content) {
    std::string start(longest_magic, 0);
    start.resize(read_raw(start));
    peeked_ = start;
    for (const auto& [magic, advice] : foreign_formats) {
      if (start.starts_with(magic)) fail_malformed(name(), std::string("this is ") + advice);
    }
  }
  if (gzip == Gzip::by_content ? peeked_.starts_with(gzip_magic) : has_gzip_name(path)) {
    inflater_ = std::make_unique<Inflater>(
        [this](std::span<char> buffer) { return read_raw(buffer); }, name());
  }
}

std::optional<u64> Input::remaining() const {
  const std::optional<u64> size = file_.size();
  if (inflater_ || !size) return std::nullopt;
  return *size - std::min(*size, file_.position()) + peeked_.size();
}

u64 Input::read(std::span<char> buffer) {
  return inflater_ ? inflater_->read(buffer) : read_raw(buffer);
}

u64 Input::read(std::span<char> buffer, core::ThreadPool& pool) {
  const u64 known = std::min<u64>(remaining().value_or(0), buffer.size());
  if (known <= read_step) return read(buffer);
  const u64 head = read_raw(buffer.first(peeked_.size()));
  const u64 position = file_.position();
  pool.for_ranges(known - head, read_step, [&](u64 begin, u64 end, unsigned /*thread*/) {
    if (file_.read_at(position + begin, buffer.subspan(head + begin, end - begin)) < end - begin) {
      fail_malformed(name(), "the file shrank while it was being read");
    }
    log_.count_read(end - begin);
  });
  file_.seek(position + known - head);
  return known + read_raw(buffer.subspan(known));
}

u64 Input::read_raw(std::span<char> buffer) {
  u64 done = peeked_.copy(buffer.data(), buffer.size());
  peeked_.erase(0, done);
  while (done < buffer.size() && !ended_) {
    const u64 wanted = std::min(buffer.size() - done, read_step);
    const u64 got = file_.read(buffer.subspan(done, wanted));
    log_.count_read(got);
    done += got;
    ended_ = got < wanted;
  }
  return done;
}

}  // namespace lexrow::cli
