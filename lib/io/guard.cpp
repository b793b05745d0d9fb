#include "io/guard.hpp"

#include <algorithm>
#include <filesystem>

#include <unistd.h>

#include "base/failure.hpp"
#include "io/input.hpp"
#include "io/text_decoder.hpp"

namespace lexrow::io {
namespace {

namespace fs = std::filesystem;

enum class Holding { sequences, kff, text_table, other };

/// The first bytes that are not blank, or as many as come before any damage.
std::string opening_of(const std::string& path, const Environment& environment) {
  constexpr u64 enough = 300;  // For the longest k-mer and what follows it.
  std::string text;
  try {
    Input input(path, Decompress::by_content, environment);
    TextDecoder decoder;
    for (char bytes[4]; text.size() < enough;) {
      const u64 size = input.read(bytes);
      if (size == 0) break;
      text += decoder.decode({bytes, size});
      text.erase(0, text.find_first_not_of(" \t\r\n"));
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::malformed_input) throw;
  }
  return text;
}

Holding holding_of(const std::string& path, const Environment& environment) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) || access(path.c_str(), R_OK) != 0) return Holding::other;
  const std::string text = opening_of(path, environment);
  if (text.find_first_of(">@;") == 0 || text.starts_with("BAM\1") || text.starts_with("CRAM")) {
    return Holding::sequences;
  }
  if (text.starts_with("KFF")) return Holding::kff;
  const u64 k = text.find_first_not_of("ACGTUacgtu");
  const u64 count = text.find_first_not_of("\t ,;", k);
  const u64 end = text.find_first_not_of("0123456789", count);
  const bool counted =
      0 < k && k < count && count < end && text.find_first_of(" \t\r\n", count) == end;
  return counted || fs::is_empty(path, ignored) ? Holding::text_table : Holding::other;
}

}  // namespace

bool is_among(const std::string& path, std::span<const std::string> paths) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) &&
         std::ranges::any_of(paths, [&](const std::string& other) {
           return fs::equivalent(other == "-" ? "/dev/stdin" : other, path, ignored);
         });
}

bool lead_to_one_file(const std::string& a, const std::string& b) {
  if (a == "-" || b == "-") return a == b;
  return allocating([&] {
    std::error_code ignored;
    if (fs::exists(a, ignored)) return is_among(a, {&b, 1});
    return fs::weakly_canonical(fs::absolute(a, ignored), ignored) ==
           fs::weakly_canonical(fs::absolute(b, ignored), ignored);
  });
}

void check_replacement(const std::string& path, Content content, bool is_input,
                       const Environment& environment) {
  if (content == Content::anything) return;
  const Holding holding = holding_of(path, environment);
  const auto refuse = [&](const char* what) {
    reject("will not replace " + quote(path) + ", which holds " + what +
           "; is an output's name missing?");
  };
  if (holding == Holding::sequences && content != Content::sequences) refuse("sequences");
  if (holding == Holding::kff && content != Content::kmer_table) refuse("a table");
  if (is_input && (content != Content::kmer_table || holding == Holding::other)) {
    reject("will not replace the input " + quote(path));
  }
}

}  // namespace lexrow::io
