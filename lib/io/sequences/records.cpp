#include "io/sequences/records.hpp"

#include <algorithm>
#include <cstring>

#include "base/failure.hpp"

namespace lexrow::io::sequences {
namespace {

void drop_front(base::TextBuffer& buffer, u64 size) {
  std::memmove(buffer.data(), buffer.data() + size, buffer.size() - size);
  buffer.commit(buffer.data() + buffer.size() - size);
}

}  // namespace

Records::Records(const std::string& path, const Environment& environment)
    : source_(path, environment.pool.size(), environment),
      block_size_(std::clamp<u64>(environment.memory / 32, 64 << 10, 16 << 20)),
      environment_(environment) {}

SequenceRecord Records::operator[](u64 i) const {
  const std::string_view whole = text(i);
  const auto end =
      std::ranges::find_if(whole, [](char byte) { return byte == '\n' || byte == '\r'; });
  return {{whole.begin() + 1, end}, sequence(i), whole};
}

void Records::advance(u64 used) {
  if (used > 0) {
    const Start kept = starts_[used];
    drop_front(text_, kept.text);
    drop_front(parsed_, kept.parsed);
    starts_.erase(starts_.begin(), starts_.begin() + used);
    for (Start& start : starts_) start = {start.text - kept.text, start.parsed - kept.parsed};
  }
  while (!ended_ && (size() < 2 || text_.size() < block_size_ / 2)) read_block();
}

void Records::read_block() {
  const u64 from = text_.size();
  char* const room = text_.room(block_size_);
  const std::string_view block(room, source_.read({room, block_size_}, environment_.pool));
  ended_ = block.size() < block_size_;
  if (const std::string_view decoded = decoder_.decode(block); decoded.data() == room) {
    text_.commit(room + decoded.size());
  } else {
    text_.append(std::string(decoded));
  }
  if (ended_) text_.append(decoder_.finish());
  try {
    parse(from);
  } catch (const Error& error) {
    fail_malformed(name(), error.what());
  }
  if (!ended_) return;
  starts_.push_back({text_.size(), parsed_.size()});
  if (const char* doubt = parser_.totals().doubt()) environment_.on_warning(name() + doubt);
}

void Records::parse(u64 from) {
  const std::string_view text = text_.view().substr(from);
  std::vector<Parser::RecordStart> found;
  parsed_.commit(parser_.parse(text, parsed_.room(text.size()), &found));
  for (const auto& [title, out] : found) {
    starts_.push_back(
        {static_cast<u64>(title - text_.data()), static_cast<u64>(out - parsed_.data())});
  }
  if (ended_) parser_.finish();
}

}  // namespace lexrow::io::sequences

namespace lexrow::io {

struct SequenceReader::State {
  State(Context& context, const std::string& path)
      : environment(environment_of(context)), records(path, environment) {}

  Environment environment;
  sequences::Records records;
  std::vector<SequenceRecord> batch;
};

SequenceReader::SequenceReader(Context& context, const std::string& path)
    : state_(allocating([&] { return std::make_unique<State>(context, path); })) {}
SequenceReader::SequenceReader(SequenceReader&&) noexcept = default;
SequenceReader& SequenceReader::operator=(SequenceReader&&) noexcept = default;
SequenceReader::~SequenceReader() = default;

std::span<const SequenceRecord> SequenceReader::read() {
  require(state_ != nullptr, "the reader has been moved from, or has failed");
  std::unique_ptr<State> lent = std::move(state_);
  allocating([&] {
    lent->records.advance(lent->batch.size());
    lent->batch.resize(lent->records.size());
    for (u64 i = 0; i < lent->batch.size(); ++i) lent->batch[i] = lent->records[i];
  });
  state_ = std::move(lent);
  return state_->batch;
}

}  // namespace lexrow::io
