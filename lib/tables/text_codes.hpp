// The codes of a column's text under `natural` and `fold_case`, whose bytes order as it should.
#pragma once

#include <string_view>

#include <lexrow/columns.hpp>

#include "jobs/table.hpp"
#include "keys/encodings.hpp"
#include "tables/storage.hpp"

namespace lexrow::tables {

inline std::string_view text_of(jobs::Word word) {
  return {reinterpret_cast<const char*>(word.bytes), word.size};
}

/// For a text that is a word of its own. Null if the text is its own code. Unless `natural` is set,
/// the code of a prefix is a prefix of the code.
keys::Encoding word_encoding(const Column& flags);

/// For a text that other codes may follow.
keys::Encoding field_encoding(const Column& flags);

Strings encode_words(Storage& storage, jobs::Table text, keys::Encoding encoding);

}  // namespace lexrow::tables
