#include "keys/encoder.hpp"

#include <algorithm>
#include <bit>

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
  if (needs_escapes(text)) return encode_text(text, code);
  encode_as_is(text, code);
  code.append(0);
}

Encoding choose_encoding(const Key& key, const Ordering& ordering) {
  if (ordering.syntax == Syntax::binary) return encode_as_is;
  if (key.has('n')) return encode_decimal;
  if (key.has('g')) return encode_floating;
  if (key.has('h')) return encode_size;
  if (key.has('M')) return encode_month;
  if (key.has('V')) return encode_version;
  return ordering.collation ? nullptr : encode_plain;
}

bool is_kept(char byte, const Key& key) {
  if (key.has('d')) return is_blank(byte) || is_letter(byte) || is_digit(byte);
  return !key.has('i') || (byte >= ' ' && byte <= '~');
}

/// Whether lines that tie on the key have the same bytes from one of their fields on.
bool is_whole_suffix(const Key& key) {
  return !key.end && key.begin.bytes == 0 &&
         key.modifiers.find_first_not_of('r') == std::string::npos;
}

/// Whether nothing in the first `fields` of a line bears on the key.
bool lies_after(const Key& key, u64 fields) {
  return key.begin.fields >= fields &&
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
  for (const Key& key : ordering_.keys) {
    const bool needs_all = ordering_.syntax == Syntax::csv && !key.end;
    most_fields_ = std::max({most_fields_, needs_all ? farthest : key.begin.fields,
                             key.end ? key.end->fields + (key.end->bytes > 0 ? 1 : 0) : 0});
    // After -k2, a key such as -k3 can break no tie.
    if (lies_after(key, tied_from)) continue;
    if (by_bytes && is_whole_suffix(key)) tied_from = key.begin.fields;
    add_step(key);
  }
}

void Encoder::add_step(const Key& key) {
  const bool filters = key.modifiers.find_first_of("dfi") != std::string::npos;
  steps_.push_back({.key = key,
                    .filter = filters ? std::make_unique<Filter>(key) : nullptr,
                    .encoding = choose_encoding(key, ordering_),
                    .inverted = key.has('r') != ordering_.descending,
                    .is_text = key.modifiers.find_first_of("ghMn") == std::string::npos,
                    .is_table_number = ordering_.syntax == Syntax::csv && key.has('n')});
  expansion_ += steps_.back().encoding == nullptr || key.has('V') ? 5 : 1;
}

[[gnu::always_inline]] inline void Encoder::split(std::string_view line, Fields& fields) const {
  if (ordering_.syntax == Syntax::csv) {
    fields.split_record(line, ordering_.separator.value_or(','), most_fields_);
  } else {
    fields.split(line, ordering_.separator, most_fields_);
  }
}

void Encoder::encode_key(const Step& step, std::string_view text, base::TextBuffer& code,
                         Workspace& workspace) const {
  if (step.filter) text = step.filter->apply(text, workspace.filtered);
  if (step.encoding != nullptr) return step.encoding(text, code);
  ordering_.collation->encode(text, code, workspace.copy);
}

void Encoder::encode(std::string_view line, base::TextBuffer& code, Workspace& workspace) const {
  split(line, workspace.fields);
  for (const Step& step : steps_) {
    const u64 start = code.size();
    if (ordering_.syntax == Syntax::csv) {
      encode_columns(step, code, workspace);
      if (step.is_table_number) continue;  // It has seen to its direction.
    } else {
      encode_key(step, workspace.fields.find(step.key), code, workspace);
    }
    if (step.inverted) invert(code.data() + start, code.data() + code.size());
  }
}

void Encoder::append_keys(std::string_view line, base::TextBuffer& text,
                          Workspace& workspace) const {
  if (steps_.empty()) return text.append(line);
  Fields& fields = workspace.fields;
  split(line, fields);
  for (const Key& key : ordering_.keys) {
    std::string_view spelling;
    if (ordering_.syntax != Syntax::csv) {
      spelling = fields.find(key);
    } else if (const auto [first, last] = columns_of(key, fields); first <= last) {
      spelling = fields.range(first, last);
    }
    const bool has_gap = !ordering_.separator && !spelling.empty() && is_blank(spelling.front());
    if (&key != &ordering_.keys.front() && !has_gap) text.append(ordering_.separator.value_or(' '));
    text.append(spelling);
  }
}

}  // namespace lexrow::keys
