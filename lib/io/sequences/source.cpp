#include "io/sequences/source.hpp"

#include <algorithm>
#include <utility>

#include <unistd.h>

#include "base/failure.hpp"
#include "io/codecs/bam.hpp"

namespace lexrow::io::sequences {
namespace {

constexpr std::string_view bam_magic = "BAM\1";
constexpr u64 smallest_shared_file = 1 << 20;

constexpr u64 longest_start = 7;
constexpr std::pair<std::string_view, const char*> other_formats[] = {
    {"CRAM", "CRAM; pipe it through 'samtools fastq'"},
    {"@HD\tVN:", "SAM; pipe it through 'samtools fastq'"},
    {"@SQ\tSN:", "SAM; pipe it through 'samtools fastq'"},
    {"KFF", "a k-mer table, not sequences"}};

}  // namespace

Source::Source(std::unique_ptr<Input> input, unsigned threads) : input_(std::move(input)) {
  const std::string_view start = input_->peek(longest_start);
  for (const auto& [magic, what] : other_formats) {
    if (start.starts_with(magic)) fail_malformed(name(), std::string("this is ") + what);
  }
  // Illumina's bcl2fastq2 never writes that block. The parser finds a cut within a record.
  if (start.starts_with('@')) input_->allow_missing_end_block();
  // One of the threads is the caller's, which decodes the records.
  if (start.starts_with(bam_magic)) bam_ = make_bam_decoder(*input_, std::max(threads, 2U) - 1);
}

bool Source::is_worth_sharing() const {
  return !bam_ && input_->reads_in_parallel() &&
         input_->stored_size().value_or(smallest_shared_file) >= smallest_shared_file;
}

u64 Source::read(std::span<char> buffer, base::ThreadPool& pool) {
  return bam_ ? bam_->read(buffer, pool) : input_->read(buffer, pool);
}

void require_readable(std::span<const std::string> paths) {
  for (const std::string& path : paths) {
    if (path != "-" && euidaccess(path.c_str(), R_OK) != 0) {
      const int code = errno;
      fail_system("open", quote(path), code);
    }
  }
}

}  // namespace lexrow::io::sequences
