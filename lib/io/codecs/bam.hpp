#pragma once

#include "base/stream.hpp"
#include "io/input.hpp"

namespace lexrow::io {

/// Reads BAM as FASTQ: the reads as they were sequenced, without secondary and supplementary
/// records, and with /1 or /2 after a mate's name. Until it is destroyed, `threads` threads of its
/// own read `input`.
std::unique_ptr<base::Source> make_bam_decoder(Input& input, unsigned threads);

}  // namespace lexrow::io
