// The keys of JSON Lines.

#include "base/failure.hpp"
#include "json/text.hpp"
#include "keys/encoder.hpp"

namespace lexrow::keys {
namespace {

/// The first byte of a token's code. Values of different types order as in jq.
enum Kind : char { closing = 1, no, yes, number, string, array, object, nothing };

Kind kind_of(std::string_view token) {
  switch (token.empty() ? 'n' : token.front()) {
    case '"':
      return string;
    case '[':
      return array;
    case '{':
      return object;
    case ']':
    case '}':
      return closing;
    case 'f':
      return no;
    case 't':
      return yes;
    case 'n':
    case 'N':
      return nothing;
    default:
      return number;
  }
}

}  // namespace

void Encoder::add_members() {
  for (const Key& key : ordering_.keys) {
    const std::string path = key.path.value_or("");
    members_.push_back({paths_.add(path), ',' + json::string_of(path) + ':'});
  }
  // The count's path is looked for only if it is needed, as a second one takes longer to match.
  const std::string count = name_of_count();
  members_.push_back(
      {ordering_.counted ? paths_.add(count) : 0, '{' + json::string_of(count) + ':'});
  seen_ = std::vector<std::atomic<bool>>(ordering_.keys.size());
}

const std::string* Encoder::unseen_path() const {
  for (u64 i = 0; i < seen_.size(); ++i) {
    const std::optional<std::string>& path = ordering_.keys[i].path;
    if (path && !seen_[i]) return &*path;
  }
  return nullptr;
}

bool Encoder::encode_member(const Step& step, base::TextBuffer& code, Buffers& buffers) const {
  std::string_view value = buffers.json.value(members_[step.index].node);
  std::atomic<bool>& seen = seen_[step.index];
  if (!value.empty() && !seen.load(std::memory_order_relaxed)) seen = true;

  const Kind kind = kind_of(value);
  if (kind == nothing) return false;
  if (step.reading != 0) {
    if (kind == number && step.reading == 'n') {
      return encode_number(step, value, '.', code, buffers);
    }
    return encode_value(step, text_of(step.index, buffers), code, buffers);
  }
  if (kind == array || kind == object) {
    while (!value.empty()) encode_token(step, json::take_token(value), code, buffers);
  } else {
    encode_token(step, value, code, buffers);
  }
  return true;
}

void Encoder::encode_token(const Step& step, std::string_view token, base::TextBuffer& code,
                           Buffers& buffers) const {
  const Kind kind = kind_of(token);
  code.append(kind);
  if (kind == number) encode_number(step, token, '.', code, buffers);
  if (kind != string) return;
  std::string_view text = with_slack(json::text_of(token, buffers.text), buffers.text);
  if (step.key.begin.skip_blanks) skip_blanks(text);
  encode_text(step, text, code, buffers);
}

}  // namespace lexrow::keys
