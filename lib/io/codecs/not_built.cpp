// Stands in for the codecs in a build that may need nothing but a compiler.
#include <lexrow/error.hpp>

#include "io/codecs/codec.hpp"

namespace lexrow::io {
namespace {

[[noreturn]] void fail(Codec codec, const std::string& name) {
  throw Error(ErrorCode::unavailable, name + ": this build has no " + name_of(codec) + " codec");
}

}  // namespace

// NOLINTBEGIN(performance-unnecessary-value-param): the real functions keep them.
std::unique_ptr<Decoder> make_decoder(Codec codec, Decoder::Source /*source*/,
                                      const std::string& name) {
  fail(codec, name);
}

std::unique_ptr<Encoder> make_encoder(Codec codec, Encoder::Target /*target*/,
                                      const std::string& name, const Environment& /*environment*/) {
  fail(codec, name);
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace lexrow::io
