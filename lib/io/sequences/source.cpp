#include "io/sequences/source.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <unistd.h>

#include "base/failure.hpp"
#include "io/codecs/bam.hpp"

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
         input_.stored_size().value_or(smallest_shared_file) >= smallest_shared_file;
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

u64 estimate_bases(const std::string& path) {
  std::error_code error;
  const u64 size = std::filesystem::file_size(path == "-" ? "/dev/stdin" : path, error);
  // Half of FASTQ is bases, and compression shrinks it to about a quarter.
  const bool compressed = codec_of_path(path) != Codec::none || path.ends_with(".bam");
  return error ? 0 : compressed ? 2 * size : size / 2;
}

}  // namespace lexrow::io::sequences
