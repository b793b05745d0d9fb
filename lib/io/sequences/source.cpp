#include "io/sequences/source.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <strings.h>
#include <unistd.h>

#include "base/failure.hpp"
#include "io/codecs/bam.hpp"
#include "io/text_decoder.hpp"

namespace lexrow::io::sequences {
namespace {

constexpr std::string_view bam_magic = "BAM\1";
constexpr std::string_view cram_magic = "CRAM";
constexpr u64 smallest_shared_file = 1 << 20;

constexpr u64 longest_start = 7;
constexpr std::pair<std::string_view, const char*> other_formats[] = {
    {bam_magic, "BAM; pipe it through 'samtools fastq'"},
    {cram_magic, "CRAM; pipe it through 'samtools fastq'"},
    {"@HD\tVN:", "SAM; pipe it through 'samtools fastq'"},
    {"@SQ\tSN:", "SAM; pipe it through 'samtools fastq'"},
    {"KFF", "a k-mer table, not sequences"}};

}  // namespace

Source::Source(const std::string& path, unsigned threads, const Environment& environment)
    : input_(path, Decompress::by_content, environment) {
  if (const std::string_view start = input_.peek(longest_start); start.starts_with(bam_magic)) {
    // One of the threads is the caller's, which decodes the records.
    bam_ = make_bam_decoder(input_, std::max(threads, 2U) - 1);
  } else {
    refuse_other_formats(start, name());
  }
}

bool Source::is_worth_sharing() const {
  return !bam_ && input_.reads_in_parallel() &&
         input_.file().size().value_or(smallest_shared_file) >= smallest_shared_file;
}

u64 Source::read(std::span<char> buffer, base::ThreadPool& pool) {
  return bam_ ? bam_->read(buffer, pool) : input_.read(buffer, pool);
}

void refuse_other_formats(std::string_view start, const std::string& name) {
  for (const auto& [magic, what] : other_formats) {
    if (start.starts_with(magic)) fail_malformed(name, std::string("this is ") + what);
  }
}

void require_readable(std::span<const std::string> paths) {
  for (const std::string& path : paths) {
    if (path != "-" && euidaccess(path.c_str(), R_OK) != 0) {
      const int code = errno;
      fail_system("open", quote(path), code);
    }
  }
}

bool holds_sequences(const std::string& path, const Environment& environment) {
  return starts_like(path, environment, [](Input& input) {
    if (input.peek(4) == bam_magic || input.peek(4) == cram_magic) return true;
    // A little at a time, since the stream may be damaged further on.
    TextDecoder decoder;
    for (char bytes[4]; const u64 size = input.read(bytes);) {
      const std::string_view text = decoder.decode({bytes, size});
      const u64 first = text.find_first_not_of(" \t\r\n");
      if (first != std::string_view::npos) return text.find_first_of(">@;") == first;
    }
    return false;
  });
}

bool has_sequence_suffix(const std::string& path) {
  constexpr const char* suffixes[] = {".bam",   ".fa",  ".fas", ".fasta",
                                      ".fastq", ".ffn", ".fna", ".fq"};
  const std::string suffix = std::filesystem::path(path).extension();
  const auto matches = [&](const char* known) { return strcasecmp(known, suffix.c_str()) == 0; };
  return codec_of_path(path) != Codec::none || std::ranges::any_of(suffixes, matches);
}

u64 estimate_bases(const std::string& path) {
  std::error_code error;
  const u64 size = std::filesystem::file_size(path == "-" ? "/dev/stdin" : path, error);
  // Half of FASTQ is bases, and compression shrinks it to about a quarter.
  const bool compressed = codec_of_path(path) != Codec::none || path.ends_with(".bam");
  return error ? 0 : compressed ? 2 * size : size / 2;
}

}  // namespace lexrow::io::sequences
