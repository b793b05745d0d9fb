// FASTA and FASTQ: cuts, line ends and encodings change nothing, and a plain reading agrees.

#include <algorithm>
#include <string>
#include <vector>

#include <lexrow/error.hpp>

#include "harness.hpp"
#include "io/sequences/reader.hpp"

namespace lexrow::fuzz {
namespace {

constexpr unsigned k = 3;

struct Result {
  std::vector<std::string> kmers;
  u64 records = 0;
  std::string error;

  bool operator==(const Result&) const = default;

  void add(std::string_view sequence) {
    for (; sequence.size() >= k; sequence.remove_prefix(1)) {
      if (sequence.find_first_not_of("ACGTUacgtu") >= k) kmers.emplace_back(sequence.substr(0, k));
    }
  }
};

Result read(std::string_view text, u64 block_size, u64 slice_size) {
  static base::ThreadPool pool(2);
  io::sequences::Reader reader("file", {k}, pool, slice_size);
  Result result;
  try {
    for (u64 i = 0; i < text.size(); i += block_size) {
      for (const std::string_view part : reader.read(text.substr(i, block_size))) result.add(part);
    }
    result.records = reader.finish().records;
  } catch (const Error& error) {
    require(error.code() == ErrorCode::malformed_input);
    return {.error = error.what()};
  }
  std::ranges::sort(result.kmers);
  return result;
}

/// Checks nothing, so it is for valid text alone.
Result read_plainly(std::string lines) {
  std::ranges::replace(lines, '\r', '\n');
  std::string_view text = lines;
  Result result;
  std::string sequence;
  char format = 0;
  bool in_sequence = false;
  u64 quality_left = 0;
  while (!text.empty()) {
    std::string line(take_until('\n', text));
    std::erase_if(line, [](char byte) { return byte == ' ' || byte == '\t'; });
    if (line.empty() || (line[0] == ';' && format != '@')) continue;
    if (quality_left > 0) {
      quality_left -= line.size();
    } else if (!in_sequence || line[0] == '>') {
      format = line[0];
      ++result.records;
      in_sequence = true;
      result.add(sequence);
      sequence.clear();
    } else if (line[0] == '+') {
      quality_left = sequence.size();
      in_sequence = false;
    } else {
      sequence += line;
    }
  }
  result.add(sequence);
  std::ranges::sort(result.kmers);
  return result;
}

std::string as_windows_saves_it(std::string_view ascii) {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : ascii) {
    if (letter == '\n') utf16 += {'\r', 0};
    utf16 += {letter, 0};
  }
  return utf16;
}

}  // namespace

void check(std::string_view input) {
  if (input.size() < 2) return;
  const u64 block_size = 1 + u8(input[0]);
  const u64 slice_size = 1 + u8(input[1]) % 64;
  const std::string_view text = input.substr(2);
  const u64 whole = text.size() + 1;
  const Result result = read(text, whole, whole);
  require(read(text, block_size, slice_size) == result);

  if (std::ranges::any_of(text, [](u8 byte) { return byte > 0x7F; })) return;
  require(read(as_windows_saves_it(text), block_size, whole) == result);
  if (result.error.empty()) require(read_plainly(std::string(text)) == result);
}

}  // namespace lexrow::fuzz
