#include <algorithm>
#include <array>

#include <lexrow/io/files.hpp>

#include "base/failure.hpp"
#include "io/input.hpp"
#include "io/text_decoder.hpp"

namespace lexrow::io {
namespace {

std::vector<std::string> read_paths(const std::string& path, const Environment& environment) {
  Input input(path, Decompress::by_content, environment);
  TextDecoder decoder;
  std::string text;
  for (std::array<char, 1 << 16> block; const u64 size = input.read(block);) {
    const std::string_view decoded = decoder.decode({block.data(), size});
    if (decoded.find('\0') != std::string_view::npos) {
      fail_malformed(input.name(), "it holds a NUL, so it is not a list with a path on each line");
    }
    text += decoded;
  }
  text += decoder.finish();

  std::vector<std::string> paths;
  for (u64 begin = 0; begin < text.size();) {
    const u64 end = std::min(text.find_first_of("\r\n", begin), text.size());
    if (text.find_first_not_of(" \t", begin) < end)
      paths.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  if (paths.empty()) fail_malformed(input.name(), "it names no file");
  return paths;
}

}  // namespace

std::vector<std::string> read_path_list(Context& context, const std::string& path) {
  return allocating([&] { return read_paths(path, environment_of(context)); });
}

}  // namespace lexrow::io
