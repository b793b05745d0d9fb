// Stands in for the codecs in a build that may need nothing but a compiler.
#include <lexrow/error.hpp>

#include "io/codecs/codec.hpp"

namespace lexrow::io {

Codecs& built_in_codecs() {
  throw Error(ErrorCode::unavailable, "this build has no codecs, so the context has to lend them");
}

}  // namespace lexrow::io
