#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/basics.hpp"

struct inflate_state;  // NOLINT(readability-identifier-naming): ISA-L's name.

namespace lexrow::cli {

constexpr std::string_view gzip_magic = "\x1f\x8b";

/// Whether it ends with ".gz", in either case.
bool has_gzip_name(std::string_view path);

/// Inflates a gzip stream (RFC 1952) of any number of members, with ISA-L. A stream that is cut
/// short, fails a check or goes on with anything but another member or padding is an error.
class Inflater {
 public:
  /// Fills the buffer unless the compressed bytes end first, and returns their number.
  using Source = std::function<u64(std::span<char>)>;

  Inflater(Source source, std::string name);
  ~Inflater();

  /// Fills `buffer` unless the stream ends first, and returns the number of bytes.
  u64 read(std::span<char> buffer);

 private:
  bool has_input();
  u8 take_byte();
  bool start_member();
  void skip_header();
  u64 inflate(std::span<char> buffer);

  Source source_;
  std::string name_;
  std::unique_ptr<inflate_state> state_;
  std::vector<char> compressed_;
  bool first_member_ = true;
  bool inside_member_ = false;
};

}  // namespace lexrow::cli
