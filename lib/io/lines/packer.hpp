#pragma once

#include <optional>

#include <lexrow/io/codecs.hpp>

#include "runs/packing.hpp"

namespace lexrow::io {

/// Deflates each frame like a block of BGZF. The codecs outlive it. Nothing if they lack gzip,
/// which an input of another codec does not need.
std::optional<runs::Packer> make_packer(Codecs& codecs);

}  // namespace lexrow::io
