#pragma once

#include <memory>

#include "base/file.hpp"
#include "io/codecs/codec.hpp"

namespace lexrow::io {

/// Whether an ordinary gzip file of this size is inflated on many threads, if it is read with the
/// environment's whole pool.
bool inflates_in_parallel(u64 stored_size, const Environment& environment);

/// Lets rapidgzip take over from `serial`, which decodes the regular `file` from `start` on. If
/// that program fails, `serial` goes on, so damaged data gets the same error either way.
std::unique_ptr<Decoder> with_rapidgzip(std::unique_ptr<Decoder> serial, const base::File& file,
                                        u64 start, const Environment& environment);

}  // namespace lexrow::io
