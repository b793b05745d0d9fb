#include "io/kmers/text_table.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/failure.hpp"
#include "io/kmers/letters.hpp"
#include "io/text_decoder.hpp"
#include "kmers/accumulator.hpp"
#include "kmers/parts.hpp"

namespace lexrow::io::kmer_tables {
namespace {

constexpr u64 npos = std::string_view::npos;
constexpr u64 slice_size = 128 << 10;
constexpr u64 longest_line = 4096;
constexpr std::string_view blanks = " \t\r\n";
constexpr std::string_view separators = "\t ,;";

class TextReader {
 public:
  TextReader(Input& input, Workspace& workspace)
      : input_(input),
        workspace_(workspace),
        pool_(workspace.environment.pool),
        block_(std::clamp(workspace.environment.memory / 64, slice_size,
                          8 * slice_size * pool_.size()),
               0) {}

  /// The length of the first k-mer, or 0 if there is none.
  unsigned find_k() {
    while (lines_.find_first_not_of(blanks) == npos) {
      if (!next_lines()) return 0;
    }
    const u64 first = lines_.find_first_not_of(blanks);
    const u64 k = lines_.find_first_not_of("ACGTUacgtu", first) - first;
    if (k == 0 || separators.find(lines_[first + k]) == npos) {
      fail(&lines_[first], "this is neither KFF nor lines of KMER<TAB>COUNT with no heading");
    }
    if (k > kmers::largest_k) fail(&lines_[first], "the k-mer has more than 255 bases");
    return k;
  }

  void read(unsigned k, const KmerCounter::Sink& sink) {
    do {
      // A line has at least k letters, a separator, a digit and a newline.
      std::vector<std::string_view> slices;
      std::vector<kmers::KmerParts::Part> parts;
      u64 capacity = 0;
      for (std::string_view rest = lines_; !rest.empty();
           rest.remove_prefix(slices.back().size())) {
        slices.push_back(
            rest.substr(0, rest.find('\n', std::min(slice_size, rest.size() - 1)) + 1));
        parts.push_back({.begin = capacity});
        capacity += slices.back().size() / (k + 3) + 1;
      }
      const kmers::KmerParts batch(k, capacity, workspace_.scratch);
      std::vector<const char*> wrong(slices.size());
      pool_.for_each(slices.size(), [&](u64 i, unsigned /*thread*/) {
        wrong[i] = parse(slices[i], k, batch, parts[i]);
      });
      for (const char* line : wrong) {
        if (line == nullptr) continue;
        fail(line,
             "expected " + std::to_string(k) + " bases, a tab and a whole count of at least 1");
      }
      batch.join(parts, pool_, sink);
    } while (next_lines());
  }

 private:
  /// Moves `lines_` on to the next whole lines, and returns whether the input had more.
  bool next_lines() {
    lines_before_ += std::ranges::count(lines_, '\n');
    text_.erase(0, lines_.size());
    lines_ = {};
    if (ended_) {
      if (text_.find_first_not_of(blanks) == npos) return false;
      fail(text_.data(), "it has no newline, so the table may be truncated");
    }
    if (text_.size() > longest_line) fail(text_.data(), "it is too long for a k-mer and a count");
    const u64 size = input_.read(block_, pool_);
    ended_ = size < block_.size();
    text_ += decoder_.decode({block_.data(), size});
    if (ended_) text_ += decoder_.finish();
    lines_ = std::string_view(text_).substr(0, text_.rfind('\n') + 1);
    return true;
  }

  /// Returns the first line that is wrong, or null.
  static const char* parse(std::string_view lines, unsigned k, const kmers::KmerParts& batch,
                           kmers::KmerParts::Part& part) {
    const auto is_blank = [](char byte) { return byte == ' ' || byte == '\t' || byte == '\r'; };
    const char* const end = lines.data() + lines.size();
    u64 place = part.begin;
    for (const char* line = lines.data(); line < end;) {
      if (is_blank(*line) || *line == '\n') {
        ++line;
        continue;
      }
      if (end - line < k + 3 || !pack_kmer({line, k}, batch.kmers(place))) return line;
      if (line[k] != '\t' && separators.find(line[k]) == npos) return line;
      u64& count = *batch.counts(place++);
      const char* next = std::find_if_not(line + k + 1, end, is_blank);
      const auto [stop, error] = std::from_chars(next, end, count);
      next = std::find_if_not(stop, end, is_blank);
      if (error != std::errc{} || count == 0 || *next != '\n') return line;
      line = next + 1;
    }
    part.size = place - part.begin;
    return nullptr;
  }

  [[noreturn]] void fail(const char* place, std::string problem) const {
    const u64 number = lines_before_ + 1 + std::count(text_.c_str(), place, '\n');
    std::string_view line(place, text_.data() + text_.size());
    line = line.substr(0, line.find('\n'));
    line = line.substr(0, line.find_last_not_of(blanks) + 1);
    // Bytes that are not text would only garble the message.
    if (line.find('\0') == npos) {
      if (line.find('\r') != npos) problem = "a carriage return alone does not end a line";
      problem += ": " + quote(line);
    }
    fail_malformed(input_.name() + ", line " + std::to_string(number), problem);
  }

  Input& input_;
  Workspace& workspace_;
  base::ThreadPool& pool_;
  TextDecoder decoder_;
  std::string block_;
  std::string text_;
  std::string_view lines_;  // The whole lines at the front of `text_`.
  u64 lines_before_ = 0;
  bool ended_ = false;
};

}  // namespace

TablePointer import_text(Input& input, bool may_be_canonical, Workspace& workspace) {
  TextReader reader(input, workspace);
  const unsigned k = reader.find_k();
  return Table::collect({input.name(), k, may_be_canonical}, /*verify=*/true, workspace,
                        [&](const KmerCounter::Sink& sink) { reader.read(k, sink); });
}

}  // namespace lexrow::io::kmer_tables
