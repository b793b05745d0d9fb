#include "api/text_codes.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "api/checks.hpp"
#include "exec/context_state.hpp"
#include "exec/execute.hpp"
#include "jobs/transfer_job.hpp"
#include "keys/encodings.hpp"

namespace lexrow::api {
namespace {

using base::Buffer;
using detail::ContextState;

constexpr u64 grain = 1 << 14;

void encode_folded_version(std::string_view text, base::TextBuffer& code) {
  std::string folded(text);
  for (char& letter : folded) letter -= letter >= 'a' && letter <= 'z' ? 'a' - 'A' : 0;
  keys::encode_version(folded, code);
}

Buffer<u8> download(Context& context, const u8* array, u64 bytes) {
  Buffer<u8> copy = ContextState::of(context).cpu().scratch().take<u8>(bytes);
  if (bytes == 0) return copy;
  exec::execute(
      context,
      jobs::TransferJob{
          .array = const_cast<u8*>(array), .host = copy.data(), .bytes = bytes, .to_host = true});
  return copy;
}

/// To the GPU that holds `neighbour`.
Buffer<u8> upload(Context& context, const Buffer<u8>& array, const void* neighbour) {
  jobs::Engine& engine = ContextState::of(context).choose_engine({Memory::device, neighbour});
  Buffer<u8> copy = engine.scratch().take<u8>(array.size());
  exec::execute(context, jobs::TransferJob{
                             .array = copy.data(), .host = array.data(), .bytes = array.size()});
  return copy;
}

}  // namespace

TextCodes::TextCodes(Context& context, const jobs::Table& text, Memory memory,
                     const Column& flags) {
  if (memory == Memory::host) {
    encode(context, text, flags);
  } else {
    const u8* const begin = text.bytes + text.range.first;
    const Buffer<u8> bytes = download(context, begin, text.end() - begin);
    const Buffer<u8> offsets =
        download(context, text.offsets.data, (text.count + 1) * text.offsets.width);
    jobs::Table copy = text;
    copy.bytes = bytes.data() - text.range.first;
    copy.offsets.data = offsets.data();
    encode(context, copy, flags);

    const void* const neighbour = text.fixed_width() ? text.bytes : text.offsets.data;
    bytes_ = upload(context, bytes_, neighbour);
    offsets_ = upload(context, offsets_, neighbour);
  }
  codes_.bytes = bytes_.data();
  codes_.offsets = {offsets_.data(), sizeof(u64)};
}

// Each task encodes into a buffer of its own, since no one knows beforehand where its codes start.
void TextCodes::encode(Context& context, const jobs::Table& text, const Column& flags) {
  ContextState& state = ContextState::of(context);
  const keys::Encoding encoding = !flags.natural    ? keys::encode_folded
                                  : flags.fold_case ? encode_folded_version
                                                    : keys::encode_version;
  offsets_ = state.cpu().scratch().take<u8>((text.count + 1) * sizeof(u64));
  auto* const offsets = reinterpret_cast<u64*>(offsets_.data());
  std::vector<base::TextBuffer> parts(divide_up(text.count, grain));
  state.pool().for_ranges(text.count, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
    base::TextBuffer part;
    for (u64 i = begin; i < end; ++i) {
      offsets[i] = part.size();
      encoding({reinterpret_cast<const char*>(text[i].bytes), text[i].size}, part);
    }
    parts[begin / grain] = std::move(part);
  });

  std::vector<u64> starts{0};
  for (const base::TextBuffer& part : parts) starts.push_back(starts.back() + part.size());
  bytes_ = state.cpu().scratch().take<u8>(starts.back());
  offsets[text.count] = starts.back();
  state.pool().for_ranges(text.count, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
    const u64 start = starts[begin / grain];
    std::ranges::copy(parts[begin / grain].view(), &bytes_[start]);
    for (u64 i = begin; i < end; ++i) offsets[i] += start;
  });
  codes_ = {.layout = jobs::Table::Layout::strings,
            .count = text.count,
            .range = exec::check_rising(context, Memory::host, jobs::indices_at(offsets),
                                        text.count, 0, starts.back())};
}

}  // namespace lexrow::api
