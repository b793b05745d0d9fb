#pragma once

#include <lexrow/columns.hpp>

#include "base/scratch.hpp"
#include "jobs/table.hpp"

namespace lexrow::api {

/// The codes of a column's text under `natural` or `fold_case`, whose bytes order as the text
/// should. The host encodes them, and they lie in the same memory as the text.
class TextCodes {
 public:
  /// `text` has at least one word.
  TextCodes(Context& context, const jobs::Table& text, Memory memory, const Column& flags);

  [[nodiscard]] const jobs::Table& codes() const { return codes_; }

 private:
  void encode(Context& context, const jobs::Table& text, const Column& flags);

  base::Buffer<u8> bytes_;
  base::Buffer<u8> offsets_;
  jobs::Table codes_;
};

}  // namespace lexrow::api
