#pragma once

#include <functional>
#include <memory>

#include <lexrow/context.hpp>

#include "core/kmer_accumulator.hpp"
#include "core/thread_pool.hpp"

namespace lexrow::api {

using MakeAccumulator = std::function<std::unique_ptr<core::KmerAccumulator>(const core::KmerJob&)>;

/// Lets accumulators that hold a table, as those of GPUs do, count more than they can hold. The
/// text is packed on the host as it goes by. If the table overflows, the text is read again for
/// each range of keys. The options' memory limit applies to the host as well.
std::unique_ptr<core::KmerAccumulator> make_multipass_accumulator(MakeAccumulator make,
                                                                  const core::KmerJob& job,
                                                                  const ContextOptions& options,
                                                                  core::ThreadPool& pool);

}  // namespace lexrow::api
