#pragma once

#include <lexrow/io/codecs.hpp>

#include "runs/packing.hpp"

namespace lexrow::io {

/// Deflates each frame like a block of BGZF. The codecs outlive it.
runs::Packer make_packer(Codecs& codecs);

}  // namespace lexrow::io
