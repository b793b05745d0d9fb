#pragma once

#include <memory>

#include "base/file.hpp"
#include "io/codecs/codec.hpp"

namespace lexrow::io {

/// Lets rapidgzip take over from a `decoder` of ordinary gzip, whose stream starts `read` bytes
/// before the position of `file`. If that program fails, the decoder goes on, so damaged data gets
/// the same error either way. Returns false, and changes nothing, where the program is missing or
/// would not gain.
bool add_rapidgzip(std::unique_ptr<Decoder>& decoder, const base::File& file, u64 read,
                   const Environment& environment);

}  // namespace lexrow::io
