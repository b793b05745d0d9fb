#pragma once

#include <lexrow/columns.hpp>

#include "core/scratch.hpp"
#include "core/table.hpp"

namespace lexrow::api {

/// The codes of a column's text under `natural` or `fold_case`, whose bytes order as the text
/// should. The host encodes them, and they lie in the same memory as the text.
class TextCodes {
 public:
  /// `text` has at least one word.
  TextCodes(Context& context, const core::Table& text, Memory memory, const Column& flags);

  [[nodiscard]] const core::Table& codes() const { return codes_; }

 private:
  void encode(Context& context, const core::Table& text, const Column& flags);

  core::Buffer<u8> bytes_;
  core::Buffer<u8> offsets_;
  core::Table codes_;
};

}  // namespace lexrow::api
