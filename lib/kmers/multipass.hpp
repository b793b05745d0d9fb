#pragma once

#include <functional>
#include <memory>

#include <lexrow/context.hpp>

#include "base/thread_pool.hpp"
#include "kmers/accumulator.hpp"
#include "kmers/table_builder.hpp"

namespace lexrow::kmers {

using MakeBuilder = std::function<std::unique_ptr<KmerTableBuilder>(const KmerJob&)>;

/// Feeds table builders, and lets them count more than they can hold. The text is packed on the
/// host, and kept. If the table overflows, the packed text is read again for each range of keys.
/// The options' memory limit applies to the host as well.
std::unique_ptr<KmerAccumulator> make_multipass_accumulator(MakeBuilder make, const KmerJob& job,
                                                            const ContextOptions& options,
                                                            base::ThreadPool& pool);

}  // namespace lexrow::kmers
