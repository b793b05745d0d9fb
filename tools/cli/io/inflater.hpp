#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/basics.hpp"

struct inflate_state;  // NOLINT(readability-identifier-naming): ISA-L's name.

namespace lexrow::cli {

/// Inflates a gzip stream of any number of members, with ISA-L. A stream that is cut short, fails
/// its checksum or goes on with anything but another member is an error.
class Inflater {
 public:
  /// Fills the buffer unless the compressed bytes end first, and returns their number.
  using Source = std::function<u64(std::span<char>)>;

  Inflater(Source source, std::string name);
  ~Inflater();

  /// Fills `buffer` unless the stream ends first, and returns the number of bytes.
  u64 read(std::span<char> buffer);

 private:
  void refill();
  bool start_member();
  u64 inflate(std::span<char> buffer);

  Source source_;
  std::string name_;
  std::unique_ptr<inflate_state> state_;
  std::vector<char> compressed_;
  u64 members_ = 0;
  bool inside_member_ = false;
};

}  // namespace lexrow::cli
