#include "keys/encoder.hpp"

#include <algorithm>
#include <bit>

#include "base/failure.hpp"
#include "json/text.hpp"

namespace lexrow::keys {
namespace {

/// Codes of one length cannot be prefixes of each other.
void encode_as_is(std::string_view text, base::TextBuffer& code) {
  code.commit(copy_with_slack(text, code.room(text.size() + readable_slack)));
}

bool needs_escapes(std::string_view text) {
  for (u64 start = 0; start < text.size(); start += 64) {
    const char* block = text.data() + start;
    const u64 found = csv::positions_of(0, block) | csv::positions_of(1, block);
    if (found != 0) return start + std::countr_zero(found) < text.size();
  }
  return false;
}

void encode_plain(std::string_view text, base::TextBuffer& code) {
  if (needs_escapes(text)) return keys::encode_text(text, code);
  encode_as_is(text, code);
  code.append(0);
}

/// With the sign bit flipped, the most significant byte first.
template <bool LittleEndian, bool Signed>
void encode_integer(std::string_view bytes, base::TextBuffer& code) {
  const u64 start = code.size();
  encode_as_is(bytes, code);
  if (LittleEndian) std::reverse(code.data() + start, code.data() + code.size());
  if (Signed) code.data()[start] ^= static_cast<char>(0x80);
}

Encoding choose_encoding(const Key& key, const Ordering& ordering) {
  if (ordering.syntax == Syntax::binary && !key.function) {
    if (key.is_signed) {
      return key.is_little_endian ? encode_integer<true, true> : encode_integer<false, true>;
    }
    return key.is_little_endian ? encode_integer<true, false> : encode_as_is;
  }
  if (key.has('n')) return encode_decimal;
  if (key.has('g')) return encode_floating;
  if (key.has('h')) return encode_size;
  if (key.has('M')) return encode_month;
  if (key.has('V')) return encode_version;
  return ordering.collation ? nullptr : encode_plain;
}

char reading_of(const Key& key) {
  if (key.has('D')) return 'D';
  return key.has('h') ? 'h' : 'n';
}

bool is_kept(char byte, const Key& key) {
  if (key.has('d')) return is_blank(byte) || is_letter(byte) || is_digit(byte);
  return !key.has('i') || (byte >= ' ' && byte <= '~');
}

/// Whether lines that tie on the key have the same bytes from one of their fields on.
bool is_whole_suffix(const Key& key) { return !key.end && key.begin.bytes == 0 && key.is_plain(); }

/// Whether nothing in the first `fields` of a line bears on the key.
bool lies_after(const Key& key, u64 fields) {
  return key.begin.fields >= fields && !key.function &&
         (!key.end || key.end->fields >= fields + (key.end->bytes == 0 ? 1 : 0));
}

}  // namespace

Encoder::Filter::Filter(const Key& key) {
  for (int value = 0; value < 256; ++value) {
    const auto byte = static_cast<char>(value);
    replacement[value] = key.has('f') ? to_upper(byte) : byte;
    kept[value] = is_kept(byte, key);
  }
}

std::string_view Encoder::Filter::apply(std::string_view text, base::TextBuffer& filtered) const {
  char* const start = filtered.room(text.size() + readable_slack);
  char* out = start;
  for (const u8 byte : text) {
    *out = replacement[byte];
    out += kept[byte];
  }
  return {start, out};
}

Encoder::Encoder(Ordering ordering) : ordering_(std::move(ordering)) {
  const bool by_bytes = ordering_.syntax == Syntax::fields && !ordering_.collation;
  u64 tied_from = ~u64{0} - 1;
  most_fields_ = ordering_.syntax == Syntax::csv ? 1 : 0;
  for (u64 i = 0; i < ordering_.keys.size(); ++i) {
    const Key& key = ordering_.keys[i];
    const bool needs_all = ordering_.syntax == Syntax::csv && !key.end;
    most_fields_ = std::max({most_fields_, needs_all ? farthest : key.begin.fields,
                             key.end ? key.end->fields + (key.end->bytes > 0 ? 1 : 0) : 0});
    // After -k2, a key such as -k3 can break no tie.
    if (lies_after(key, tied_from)) continue;
    if (by_bytes && is_whole_suffix(key)) tied_from = key.begin.fields;
    add_step(i);
  }
  if (ordering_.syntax == Syntax::json) add_members();
}

void Encoder::add_step(u64 index) {
  const Key& key = ordering_.keys[index];
  steps_.push_back({.index = index,
                    .key = key,
                    .filter = key.has_any("dfi") ? std::make_unique<Filter>(key) : nullptr,
                    .encoding = choose_encoding(key, ordering_),
                    .inverted = key.has('r') != ordering_.descending,
                    .is_random = key.has('R'),
                    .reading = ordering_.reads_value(key) ? reading_of(key) : '\0',
                    .is_text = !key.has_any("DghMn"),
                    .is_whole_column = key.end && key.end->fields == key.begin.fields + 1 &&
                                       key.begin.bytes + key.end->bytes == 0 &&
                                       !key.begin.skip_blanks && !ordering_.csv.dialect.padded});
  expansion_ += steps_.back().encoding == nullptr || key.has('V') ? 5 : 1;
}

void Encoder::split(std::string_view line, Buffers& buffers) const {
  buffers.line = uncounted(line);
  if (ordering_.syntax == Syntax::csv) {
    split_record(buffers);
  } else if (ordering_.syntax == Syntax::json) {
    buffers.json.scan(line, paths_);
  } else {
    if (ordering_.ignores_cr && buffers.line.ends_with('\r')) buffers.line.remove_suffix(1);
    buffers.fields.split(buffers.line, ordering_.separator, most_fields_);
  }
  if (ordering_.counted) read_count(line, buffers);
}

std::string_view Encoder::text_of(u64 key, Buffers& buffers) const {
  const Key& given = ordering_.keys[key];
  if (given.function) {
    buffers.text.clear();
    given.function(buffers.line, buffers.text);
    return with_slack(buffers.text, buffers.text);
  }
  if (ordering_.syntax == Syntax::csv) return text_of_column(given, given.begin.fields, buffers);
  if (ordering_.syntax != Syntax::json) return buffers.fields.find(given);
  const std::string_view value = buffers.json.value(members_[key].node);
  return value.starts_with('"') ? json::text_of(value, buffers.text) : value;
}

bool Encoder::encode_text(const Step& step, std::string_view text, base::TextBuffer& code,
                          Buffers& buffers) const {
  if (step.reading != 0) return encode_value(step, text, code, buffers);
  if (step.filter) text = step.filter->apply(text, buffers.filtered);
  if (step.encoding != nullptr) {
    step.encoding(text, code);
  } else {
    ordering_.collation->encode(text, step.inverted, code, buffers.collated);
  }
  return true;
}

inline bool Encoder::encode_key(const Step& step, base::TextBuffer& code, Buffers& buffers) const {
  if (step.key.function) return encode_text(step, text_of(step.index, buffers), code, buffers);
  if (ordering_.syntax == Syntax::csv) return encode_columns(step, code, buffers);
  if (ordering_.syntax == Syntax::json) return encode_member(step, code, buffers);
  return encode_text(step, buffers.fields.find(step.key), code, buffers);
}

// A random order puts a hash of the key's code in front of it.
inline void Encoder::encode_step(const Step& step, base::TextBuffer& code, Buffers& buffers) const {
  const u64 start = code.size();
  if (step.is_random) code.commit(code.room(sizeof(u64)) + sizeof(u64));
  const u64 key_start = code.size();
  const bool is_present = encode_key(step, code, buffers);
  // No value's code starts with two zeros, or with their inverse.
  if (!is_present) code.append(ordering_.descending ? std::string_view("\0\0", 2) : "\xFF\xFF");
  if (step.is_random) {
    code.room(readable_slack);
    const u64 hash = hash_of(code.view().substr(key_start), base::mix(ordering_.seed + 1));
    store_big_endian(shuffled(hash, ordering_.seed), code.data() + start);
  }
  if (step.inverted && is_present) invert(code.data() + start, code.data() + code.size());
}

void Encoder::encode(std::string_view line, base::TextBuffer& code, Buffers& buffers) const {
  if (ordering_.syntax == Syntax::fields && !ordering_.counted && !ordering_.ignores_cr) {
    buffers.line = line;
    buffers.fields.split(line, ordering_.separator, most_fields_);
  } else {
    split(line, buffers);
  }
  buffers.collated.start = code.size();
  for (const Step& step : steps_) encode_step(step, code, buffers);
  if (ordering_.collation) Collation::finish(code, buffers.collated);
}

void Encoder::fail(u64 key, const std::string& problem) const {
  const Key& given = ordering_.keys[key];
  if (given.path) fail_malformed(quote(*given.path), problem);
  if (ordering_.syntax == Syntax::csv && !given.function)
    fail_in_column(given.begin.fields, problem);
  fail_malformed("key " + std::to_string(key + 1), problem);
}

}  // namespace lexrow::keys
