#pragma once

#include <functional>
#include <memory>

#include <lexrow/context.hpp>

#include "core/kmer_accumulator.hpp"
#include "core/kmer_table_builder.hpp"
#include "core/thread_pool.hpp"

namespace lexrow::api {

using MakeBuilder = std::function<std::unique_ptr<core::KmerTableBuilder>(const core::KmerJob&)>;

/// Feeds table builders, and lets them count more than they can hold. The text is packed on the
/// host, and kept. If the table overflows, the packed text is read again for each range of keys.
/// The options' memory limit applies to the host as well.
std::unique_ptr<core::KmerAccumulator> make_multipass_accumulator(MakeBuilder make,
                                                                  const core::KmerJob& job,
                                                                  const ContextOptions& options,
                                                                  core::ThreadPool& pool);

}  // namespace lexrow::api
