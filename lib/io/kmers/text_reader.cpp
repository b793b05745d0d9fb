#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/failure.hpp"
#include "io/kmers/text_table.hpp"
#include "io/text_decoder.hpp"
#include "kmers/import.hpp"
#include "kmers/parts.hpp"

namespace lexrow::io {
namespace {

constexpr u64 npos = std::string_view::npos;
constexpr u64 slice_size = 128 << 10;
constexpr u64 longest_line = 4096;
constexpr std::string_view blanks = " \t\r\n";
constexpr std::string_view separators = "\t ,;";
constexpr std::string_view bases = "ACGTUacgtu";

/// Where a k-mer's count stands.
enum class Style { after, in_title, nowhere };

bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\r'; }

/// These four read on from `at`, in text that ends with a newline, and return whether they could.
bool take_count(const char*& at, const char* end, u64& count) {
  const auto [stop, error] = std::from_chars(std::find_if_not(at, end, is_blank), end, count);
  at = stop;
  return error == std::errc{} && count > 0;
}

bool take_kmer(const char*& at, const char* end, unsigned k, u64* kmer) {
  if (end - at <= k || !kmers::pack_kmer({at, k}, kmer)) return false;
  at += k;
  return true;
}

bool take_newline(const char*& at, const char* end) {
  at = std::find_if_not(at, end, is_blank);
  return *at++ == '\n';
}

/// Jellyfish's title, a line of '>' and the count.
bool take_title(const char*& at, const char* end, u64& count) {
  if (*at++ != '>') return false;
  return take_count(at, end, count) && take_newline(at, end);
}

class TextReader {
 public:
  TextReader(Input& input, kmers::TableWorkspace& workspace)
      : input_(input),
        workspace_(workspace),
        pool_(workspace.pool),
        block_(std::clamp(workspace.memory / 64, slice_size, 8 * slice_size * pool_.size()), 0) {}

  /// The length of the first k-mer, or 0 if there is none.
  unsigned find_k() {
    while (lines_.find_first_not_of(blanks) == npos) {
      if (!next_lines()) return 0;
    }
    u64 first = lines_.find_first_not_of(blanks);
    if (lines_[first] == '>') {
      style_ = Style::in_title;
      first = lines_.find('\n', first) + 1;
    }
    const u64 k = std::min(lines_.find_first_not_of(bases, first), lines_.size()) - first;
    const char* after = lines_.data() + first + k;
    if (k > 0 && take_newline(after, lines_.data() + lines_.size())) {
      if (style_ == Style::after) style_ = Style::nowhere;
    } else if (k == 0 || separators.find(lines_[first + k]) == npos) {
      fail(lines_.data() + first,
           "this is neither KFF nor lines of KMER<TAB>COUNT with no heading");
    }
    if (k > largest_k) fail(&lines_[first], "the k-mer has more than 255 bases");
    return k;
  }

  [[nodiscard]] bool has_counts() const { return style_ != Style::nowhere; }

  void read(unsigned k, const KmerCounter::Sink& sink) {
    do {
      std::vector<std::string_view> slices;
      std::vector<kmers::KmerParts::Part> parts;
      u64 capacity = 0;
      for (std::string_view rest = lines_; !rest.empty();
           rest.remove_prefix(slices.back().size())) {
        const u64 end = rest.find(style_ == Style::in_title ? "\n>" : "\n", slice_size);
        slices.push_back(end == npos ? rest : rest.substr(0, end + 1));
        parts.push_back({.begin = capacity});
        capacity += slices.back().size() / (k + (has_counts() ? 3 : 1)) + 1;
      }
      const kmers::KmerParts batch(k, capacity, workspace_.scratch);
      std::vector<const char*> wrong(slices.size());
      pool_.for_each(slices.size(), [&](u64 i, unsigned /*thread*/) {
        wrong[i] = parse(slices[i], k, batch, parts[i]);
      });
      for (const char* line : wrong) {
        if (line == nullptr) continue;
        const std::string kmer = std::to_string(k) + " bases";
        fail(line, style_ == Style::nowhere ? "expected " + kmer + " alone"
                   : style_ == Style::after
                       ? "expected " + kmer + ", a tab and a whole count of at least 1"
                       : "expected '>', a whole count of at least 1, and a line of " + kmer);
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
      // A bare k-mer shows by its length whether it is whole.
      if (has_counts() && (lines_before_ > 0 || text_.find_first_not_of(bases) != npos)) {
        fail(text_.data(), "it has no newline, so the table may be truncated");
      }
      lines_ = text_ += '\n';
      return true;
    }
    if (text_.size() > longest_line) fail(text_.data(), "it is too long for a k-mer and a count");
    const u64 size = input_.read(block_, pool_);
    ended_ = size < block_.size();
    text_ += decoder_.decode({block_.data(), size});
    if (ended_) text_ += decoder_.finish();
    const bool titled = text_.starts_with('>') && !ended_;
    lines_ = std::string_view(text_).substr(0, text_.rfind(titled ? "\n>" : "\n") + 1);
    return true;
  }

  /// Returns the first line that is wrong, or null.
  const char* parse(std::string_view lines, unsigned k, const kmers::KmerParts& batch,
                    kmers::KmerParts::Part& part) const {
    const char* const end = lines.data() + lines.size();
    u64 place = part.begin;
    for (const char* line = lines.data(); line < end;) {
      if (is_blank(*line) || *line == '\n') {
        ++line;
        continue;
      }
      u64* const kmer = batch.kmers(place);
      u64& count = *batch.counts(place++) = 1;
      const char* at = line;
      if (style_ == Style::in_title && !take_title(at, end, count)) return line;
      if (!take_kmer(at, end, k, kmer)) return line;
      if (style_ == Style::after) {
        if (*at != '\t' && separators.find(*at) == npos) return line;
        if (!take_count(++at, end, count)) return line;
      }
      if (!take_newline(at, end)) return line;
      line = at;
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
  kmers::TableWorkspace& workspace_;
  base::ThreadPool& pool_;
  TextDecoder decoder_;
  std::string block_;
  std::string text_;
  std::string_view lines_;  // The whole lines at the front of `text_`.
  u64 lines_before_ = 0;
  Style style_ = Style::after;
  bool ended_ = false;
};

}  // namespace

bool starts_like_jellyfish_dump(std::string_view start, unsigned k) {
  start = start.substr(0, start.rfind('\n') + 1);
  const char* const end = start.data() + start.size();
  u64 records = 0;
  bool numbered = true;
  u64 before = 0;
  for (const char* at = start.data(); at < end; ++records) {
    u64 count = 0;
    if (!take_title(at, end, count)) return false;
    if (at == end) break;
    if (k == 0) k = std::string_view(at, end).find_first_not_of(bases);
    kmers::Limbs kmer;
    if (k == 0 || k > largest_k || !take_kmer(at, end, k, kmer.data()) || !take_newline(at, end))
      return false;
    numbered &= records == 0 || count == before + 1;
    before = count;
  }
  return records > 0 && (records < 3 || !numbered);
}

kmers::TablePointer import_text(Input& input, kmers::TableKind kind, const KmerFileOptions& options,
                                kmers::TableWorkspace& workspace) {
  TextReader reader(input, workspace);
  kind.k = reader.find_k();
  if (kind.k == 0) {
    kind.strands = kmers::strands_of(options.canonical.value_or(true));
    kind.compressed = options.compressed_homopolymers.value_or(false);
    return std::make_shared<kmers::StoredTable>(kind, base::File(), kmers::FileStamp(),
                                                std::vector<kmers::KmerRun>());
  }
  const kmers::ImportRules rules{.canonical = options.canonical,
                                 .any_strand = !reader.has_counts(),
                                 .repeats_add_up = !reader.has_counts(),
                                 .compressed = options.compressed_homopolymers};
  return import_table(kind, rules, workspace, [&](const auto& sink) { reader.read(kind.k, sink); });
}

}  // namespace lexrow::io
