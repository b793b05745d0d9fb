#include "tables/text_codes.hpp"

#include <algorithm>

#include "keys/bytes.hpp"
#include "tables/strings.hpp"

namespace lexrow::tables {
namespace {

void append_upper(std::string_view text, base::TextBuffer& code) {
  code.commit(std::ranges::transform(text, code.room(text.size()), keys::to_upper).out);
}

void encode_folded_version(std::string_view text, base::TextBuffer& code) {
  base::TextBuffer folded;
  append_upper(text, folded);
  keys::encode_version(folded.view(), code);
}

}  // namespace

keys::Encoding word_encoding(const Column& flags) {
  if (flags.natural) return field_encoding(flags);
  return flags.fold_case ? append_upper : nullptr;
}

keys::Encoding field_encoding(const Column& flags) {
  if (flags.natural) return flags.fold_case ? encode_folded_version : keys::encode_version;
  return flags.fold_case ? keys::encode_folded : keys::encode_text;
}

Strings encode_words(Storage& storage, jobs::Table text, keys::Encoding encoding) {
  if (text.count == 0) return {.memory = storage.memory()};
  const u8* const begin = text.bytes + text.range.first;
  text.bytes = storage.on_host(begin, text.end() - begin) - text.range.first;
  text.offsets.data =
      const_cast<u8*>(storage.on_host(text.offsets.data, (text.count + 1) * text.offsets.width));
  return encode_rows(storage, text.count,
                     [&](u64 i, base::TextBuffer& code) { encoding(text_of(text[i]), code); });
}

}  // namespace lexrow::tables
