#include "cli/sort/source.hpp"

#include <algorithm>

#include "cli/common/failure.hpp"

namespace lexrow::cli::sort {
namespace {

void require_whole_records(const std::string& name, u64 size, u64 record_size) {
  if (record_size == 0 || size % record_size == 0) return;
  fail_malformed(name, std::to_string(size) + " bytes are not a whole number of records of " +
                           std::to_string(record_size) + " bytes: record " +
                           std::to_string(size / record_size + 1) + " has only " +
                           std::to_string(size % record_size));
}

}  // namespace

FileSource::FileSource(std::span<const std::string> paths, const Layout& layout, Log& log)
    : paths_(paths), layout_(layout), log_(log) {}

u64 FileSource::read(std::span<char> buffer, core::ThreadPool& pool) {
  u64 done = 0;
  while (Input* input = current()) {
    const u64 got = input->read(buffer.subspan(done), pool);
    done += got;
    size_ += got;
    if (got > 0) last_byte_ = buffer[done - 1];
    if (done == buffer.size()) break;
    require_whole_records(input->name(), size_, layout_.record_size);
    if (lacks_delimiter()) buffer[done++] = layout_.delimiter;
    input_.reset();
  }
  return done;
}

u64 FileSource::expected() {
  const Input* input = current();
  return input == nullptr ? 0 : input->remaining().value_or(0);
}

Input* FileSource::current() {
  if (!input_ && !paths_.empty()) {
    input_.emplace(paths_.front(), Gzip::by_name, log_);
    paths_ = paths_.subspan(1);
    size_ = 0;
    require_whole_records(input_->name(), input_->remaining().value_or(0), layout_.record_size);
  }
  return input_ ? &*input_ : nullptr;
}

bool FileSource::lacks_delimiter() const {
  return layout_.record_size == 0 && size_ > 0 && last_byte_ != layout_.delimiter;
}

u64 RunSource::read(std::span<char> buffer, core::ThreadPool& /*pool*/) {
  const u64 size = std::min<u64>(buffer.size(), expected());
  if (file_.read_at(position_, buffer.first(size)) < size) fail_system("read", file_.name(), EIO);
  position_ += size;
  return size;
}

}  // namespace lexrow::cli::sort
