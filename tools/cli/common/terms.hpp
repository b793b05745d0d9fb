// The library's messages name its options in backticks, as in `header` or `header = 2`.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include <lexrow/error.hpp>

namespace lexrow::cli {

/// What the command calls one of them. A value follows the flag "-" without a blank.
struct Term {
  std::string_view in_library;
  std::string_view flag;
};

inline std::string in_flags(std::string_view message, std::span<const Term> terms) {
  const auto find = [&](std::string_view name) {
    return std::ranges::find(terms, name, &Term::in_library);
  };
  std::string text;
  for (std::size_t open = 0; (open = message.find('`')) != std::string_view::npos;) {
    text += message.substr(0, open);
    message.remove_prefix(open + 1);
    const std::string_view quoted = message.substr(0, message.find('`'));
    const std::string_view name =
        find(quoted) != terms.end() ? quoted : quoted.substr(0, quoted.find(" = "));
    if (quoted.size() == message.size() || find(name) == terms.end()) {
      text += '`';  // It is the user's own text.
      continue;
    }
    text += find(name)->flag;
    if (name.size() < quoted.size())
      text += quoted.substr(name.size() + (text.ends_with('-') ? 3 : 2));
    message.remove_prefix(quoted.size() + 1);
  }
  return text.append(message);
}

/// Makes a call of the library, whose errors then name the flags.
template <class Call>
auto speaking_in_flags(std::span<const Term> terms, const Call& call) {
  try {
    return call();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::out_of_memory) throw;
    throw Error(error.code(), in_flags(error.what(), terms));
  }
}

}  // namespace lexrow::cli
