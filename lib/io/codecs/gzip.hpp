// gzip (RFC 1952) and BGZF (section 4.1 of the SAM specification), with ISA-L.
#pragma once

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "io/codecs/codec.hpp"
#include "io/codecs/shared_library.hpp"

namespace lexrow::io {

struct Isal : SharedLibrary {
  Isal() : SharedLibrary("libisal.so.2") {}
  LEXROW_IMPORT(crc32_gzip_refl);
  LEXROW_IMPORT(isal_deflate_stateless);
  LEXROW_IMPORT(isal_deflate_stateless_init);
  LEXROW_IMPORT(isal_inflate);
  LEXROW_IMPORT(isal_inflate_init);
  LEXROW_IMPORT(isal_inflate_reset);
};

/// Of a BGZF block, both as stored and as inflated.
inline constexpr u64 largest_bgzf_block = 1 << 16;
inline constexpr u64 gzip_trailer_size = 8;

std::unique_ptr<Decoder> make_inflater(Decoder::Source source, const std::string& name);

/// Writes BGZF, which every reader of gzip takes.
std::unique_ptr<Encoder> make_deflater(Encoder::Target target, unsigned threads);

}  // namespace lexrow::io
