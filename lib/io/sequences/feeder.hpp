#pragma once

#include <memory>

#include <lexrow/kmers.hpp>

#include "io/input.hpp"

namespace lexrow::io::sequences {

/// `add_sequences` for an input that is open already. The counter shares the environment's pool.
void feed_counter(KmerCounter& counter, std::unique_ptr<Input> input,
                  const Environment& environment);

}  // namespace lexrow::io::sequences
