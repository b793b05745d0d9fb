#include "faults/calls.hpp"

#include <algorithm>
#include <utility>

namespace lexrow::test {

Call::Operand::Operand(Memory memory, Bytes initial, Bytes expected)
    : before(std::move(initial)),
      after(std::move(expected)),
      bytes(memory, before.data(), before.size(), 0) {}

void* Call::add(Memory memory, Bytes before, Bytes after) {
  operands_.push_back(std::make_unique<Operand>(memory, std::move(before), std::move(after)));
  return operands_.back()->bytes.data();
}

void Call::restore() {
  for (const auto& operand : operands_) operand->bytes.copy_from(operand->before.data());
}

bool Call::is_right() const {
  return std::ranges::all_of(operands_, [](const auto& operand) {
    Bytes now(operand->before.size());
    operand->bytes.copy_to(now.data());
    now.resize(operand->after.size());
    return now == operand->after;
  });
}

std::vector<NamedCall> sorts() {
  std::vector<NamedCall> all;
  for (const auto& some : {word_calls(), table_calls(), row_calls()}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

}  // namespace lexrow::test
