#include "base/stream.hpp"

#include <utility>

#include "base/turnstile.hpp"

namespace lexrow::base {

Sink::Sink(ThreadPool& pool) : pool_(pool) {}
Sink::~Sink() = default;

void Sink::write_blocks(u64 count, const Format& format) {
  blocks_.resize(pool_.size());
  turnstile_ = std::make_unique<Turnstile>(pool_.size());
  const File* const file = seekable_file();
  end_ = file != nullptr ? std::optional(file->position()) : std::nullopt;
  pool_.for_each(count, [&](u64 index, unsigned thread) {
    try {
      Block& block = blocks_[thread];
      block.index = index;
      block.text.clear();
      format(index, thread, block.text);
      end_block(block);
    } catch (...) {
      turnstile_->break_off();
      throw;
    }
  });
  if (file != nullptr && end_) file->seek(*end_);
}

void Sink::drain(unsigned thread, std::string_view more) {
  Block& block = blocks_[thread];
  if (turnstile_->wait_for_turn(block.index)) {
    for (const std::string_view bytes : {block.text.view(), more}) {
      if (end_) {
        write_at(std::exchange(*end_, *end_ + bytes.size()), bytes);
      } else {
        write(bytes);
      }
    }
  }
  block.text.clear();
}

// Where it can, a turn only claims a range of the file, so that the writes themselves overlap.
void Sink::end_block(const Block& block) {
  if (!turnstile_->wait_for_turn(block.index)) return;
  if (end_) {
    const u64 position = std::exchange(*end_, *end_ + block.text.size());
    turnstile_->end_turn();
    write_at(position, block.text.view());
  } else {
    write(block.text.view());
    turnstile_->end_turn();
  }
}

void Sink::write_at(u64 position, std::string_view bytes) {
  seekable_file()->write_at(position, bytes);
}

}  // namespace lexrow::base
