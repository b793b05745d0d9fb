#include <lexrow/error.hpp>

#include "io/codecs/bam.hpp"

namespace lexrow::io {

std::unique_ptr<base::Source> make_bam_decoder(Input& input, unsigned /*threads*/) {
  throw Error(ErrorCode::unavailable,
              input.name() + ": this is BAM, and lexrow was built without htslib; install " +
                  "libhts-dev and build again, or pipe it through 'samtools fastq'");
}

}  // namespace lexrow::io
