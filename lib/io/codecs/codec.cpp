#include "io/codecs/codec.hpp"

#include <utility>

#include <strings.h>

namespace lexrow::io {

using namespace std::string_view_literals;

const char* name_of(Codec codec) {
  constexpr const char* names[] = {"plain", "gzip", "zstd", "xz", "bzip2"};
  return names[static_cast<int>(codec)];
}

Codec codec_of_path(std::string_view path) {
  constexpr std::pair<std::string_view, Codec> suffixes[] = {
      {".gz", Codec::gzip},   {".bgz", Codec::gzip}, {".bgzf", Codec::gzip}, {".zst", Codec::zstd},
      {".zstd", Codec::zstd}, {".xz", Codec::xz},    {".bz2", Codec::bzip2}};
  for (const auto& [suffix, codec] : suffixes) {
    if (path.size() < suffix.size()) continue;
    const std::string_view end = path.substr(path.size() - suffix.size());
    if (strncasecmp(&end.front(), &suffix.front(), suffix.size()) == 0) return codec;
  }
  return Codec::none;
}

Codec codec_of_content(std::string_view start) {
  if (start.starts_with("\x1F\x8B")) return Codec::gzip;
  if (start.starts_with("\x28\xB5\x2F\xFD")) return Codec::zstd;
  // A frame to be skipped, such as pzstd starts with, has any of 16 numbers.
  if (start.size() >= 4 && (start[0] & 0xF0) == 0x50 && start.substr(1, 3) == "\x2A\x4D\x18") {
    return Codec::zstd;
  }
  if (start.starts_with("\xFD\x37zXZ\0"sv)) return Codec::xz;
  // Text may start with "BZh" too, so the mark of the first block, or of the end, has to follow.
  if (start.size() >= longest_magic && start.starts_with("BZh")) {
    const std::string_view mark = start.substr(4, 6);
    if (mark == "1AY&SY" || mark == "\x17\x72\x45\x38\x50\x90") return Codec::bzip2;
  }
  return Codec::none;
}

bool starts_like_bgzf(std::string_view start) {
  return start.size() >= bgzf_header_size && start.starts_with("\x1F\x8B\x08\x04") &&
         start.substr(10, 6) == "\6\0BC\2\0"sv;
}

}  // namespace lexrow::io
