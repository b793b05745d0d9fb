#include <utility>

#include <lexrow/io/files.hpp>

#include "base/failure.hpp"
#include "io/input.hpp"
#include "io/output.hpp"

namespace lexrow::io {
namespace {

constexpr u64 output_buffer_size = 1 << 18;

/// Lends out the state, which is dropped if `call` throws.
template <class State, class Call>
void with_state(std::unique_ptr<State>& state, const Call& call) {
  require(state != nullptr, "the file has been moved from, has failed or is committed");
  std::unique_ptr<State> lent = std::move(state);
  allocating([&] { call(*lent); });
  state = std::move(lent);
}

}  // namespace

struct InputFile::State {
  State(Context& context, const std::string& path)
      : environment(environment_of(context)), input(path, Decompress::by_name, environment) {}

  Environment environment;
  Input input;
  // Not the context's: a merge calls its sources while that one is at work.
  base::ThreadPool pool{environment.pool.size()};
};

InputFile::InputFile(Context& context, const std::string& path)
    : state_(allocating([&] { return std::make_unique<State>(context, path); })) {}
InputFile::InputFile(InputFile&&) noexcept = default;
InputFile& InputFile::operator=(InputFile&&) noexcept = default;
InputFile::~InputFile() = default;

std::size_t InputFile::read(std::span<char> buffer) {
  std::size_t size = 0;
  with_state(state_, [&](State& state) { size = state.input.read(buffer, state.pool); });
  return size;
}

struct OutputFile::State {
  State(Context& context, const std::string& path, const OutputOptions& options)
      : environment(environment_of(context)), output(path, environment, options) {}

  void flush() {
    if (buffer.size() == 0) return;
    output.write(buffer.view());
    buffer.clear();
  }

  Environment environment;
  Output output;
  base::TextBuffer buffer;
};

OutputFile::OutputFile(Context& context, const std::string& path, const OutputOptions& options)
    : state_(allocating([&] { return std::make_unique<State>(context, path, options); })) {}
OutputFile::OutputFile(OutputFile&&) noexcept = default;
OutputFile& OutputFile::operator=(OutputFile&&) noexcept = default;
OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
  with_state(state_, [&](State& state) {
    require(bool(state.output.file()), "the file is closed");
    if (state.buffer.size() + bytes.size() > output_buffer_size) state.flush();
    bytes.size() > output_buffer_size ? state.output.write(bytes) : state.buffer.append(bytes);
  });
}

void OutputFile::close() { Output::borrow(*this, &Output::close); }

void OutputFile::commit() {
  with_state(state_, [](State& state) {
    state.flush();
    state.output.commit();
  });
  state_.reset();
}

void Output::borrow(OutputFile& file, const std::function<void(Output&)>& call) {
  with_state(file.state_, [&](OutputFile::State& state) {
    require(bool(state.output.file()), "the file is closed");
    state.flush();
    call(state.output);
  });
}

}  // namespace lexrow::io
