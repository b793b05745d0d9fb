#include "runs/input.hpp"

#include "base/failure.hpp"
#include "csv/reader.hpp"

namespace lexrow::runs {

u64 Input::read(std::span<char> buffer, base::ThreadPool& pool) {
  const u64 copied = peeked.copy(buffer.data(), buffer.size(), passed);
  passed += copied;
  if (passed == peeked.size()) {
    std::string().swap(peeked);
    passed = 0;
  }
  if (copied == buffer.size() || source_ended) return copied;
  const u64 done = copied + source->read(buffer.subspan(copied), pool);
  source_ended = done < buffer.size();
  return done;
}

void Input::peek(u64 bytes, base::ThreadPool& pool) {
  const u64 before = peeked.size();
  peeked.resize(before + bytes);
  const u64 got = source->read({&peeked[before], bytes}, pool);
  peeked.resize(before + got);
  source_ended = got < bytes;
}

void Input::require_whole_records(const Layout& layout, u64 bytes) const {
  const u64 record_size = layout.record_size;
  if (record_size == 0 || bytes % record_size == 0) return;
  const u64 size = lines * record_size + bytes;
  fail_malformed(name, std::to_string(size) + " bytes are not a whole number of records of " +
                           std::to_string(record_size) + " bytes: record " +
                           std::to_string(size / record_size + 1) + " has only " +
                           std::to_string(size % record_size));
}

void Input::require_closed_quotes(csv::Dialect dialect, std::string_view rest) const {
  csv::Reader reader(rest, dialect);
  if (!reader.next() || !reader.unclosed()) return;
  fail_malformed(name + ", record " + std::to_string(lines + 1) + ", column " +
                     std::to_string(reader.fields().size()),
                 "a quote opens here and never closes; if quotes mean nothing in this file, use "
                 "`quotes = false`");
}

}  // namespace lexrow::runs
