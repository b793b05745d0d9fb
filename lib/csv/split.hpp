#pragma once

#include <string_view>
#include <vector>

#include "base/thread_pool.hpp"
#include "csv/scanner.hpp"

namespace lexrow::csv {

/// Cuts a text that starts with a record into blocks of whole records, of about `block_bytes` each
/// and back to back, for a `Reader` each. If `more_follows`, they leave out a last record that may
/// go on behind the text, so there may be none.
std::vector<std::string_view> split(std::string_view text, Dialect dialect, u64 block_bytes,
                                    bool more_follows, base::ThreadPool& pool);

/// The bytes up to and including the first LF, CRLF or CR at or after `from`, in quotes or not; or
/// all of them.
u64 end_of_line(std::string_view text, u64 from = 0);

u64 count_line_ends(std::string_view text);

}  // namespace lexrow::csv
