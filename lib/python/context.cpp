// A context that reports to Python, and borrows its codecs.
#include <atomic>
#include <chrono>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <lexrow/context.hpp>
#include <lexrow/error.hpp>
#include <lexrow/io/codecs.hpp>
#include <lexrow/system.hpp>

#include "python/bindings.hpp"

namespace lexrow::python {
namespace {

class PythonObserver final : public Observer {
 public:
  explicit PythonObserver(unsigned long main_thread) : main_thread_(main_thread) {}

  /// Ends the running call soon, and every later one.
  void cancel() { cancelled_ = true; }

  /// Lets Ctrl-C end a call. Python handles signals in its main thread alone, and taking the GIL
  /// may mean a wait, so only that thread looks for them, and seldom.
  void on_progress() override {
    if (cancelled_) throw Error(ErrorCode::unavailable, "the call was cancelled");
    if (PyThread_get_thread_ident() != main_thread_ || Clock::now() < next_) return;
    const nb::gil_scoped_acquire for_the_handlers;
    next_ = Clock::now() + std::chrono::milliseconds(100);
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }

  void on_read(std::uint64_t /*bytes*/) override { on_progress(); }

  void on_warning(std::string_view message) override {
    const nb::gil_scoped_acquire for_the_warning;
    nb::module_::import_("lexrow._context").attr("warn")(nb::bytes(message.data(), message.size()));
  }

 private:
  using Clock = std::chrono::steady_clock;

  unsigned long main_thread_;
  Clock::time_point next_;
  std::atomic<bool> cancelled_ = false;
};

/// One of the classes of lexrow._codecs.
class LentTransform final : public io::Transform {
 public:
  LentTransform(const char* type, io::Codec codec) {
    const nb::gil_scoped_acquire while_in_python;
    object_ = nb::module_::import_("lexrow._codecs").attr(type)(codec);
  }

  ~LentTransform() override {
    const nb::gil_scoped_acquire while_in_python;
    object_.reset();
  }

  Status step(std::string_view& input, std::span<char>& output, bool last) override {
    const nb::gil_scoped_acquire while_in_python;
    const nb::object result = object_.attr("step")(
        memory_view(input.data(), input.size(), PyBUF_READ), output.size(), last);
    if (result.is_none()) return Status::corrupt;
    const nb::bytes bytes(result[1]);
    input.remove_prefix(nb::cast<std::size_t>(result[0]));
    std::memcpy(output.data(), bytes.data(), bytes.size());
    output = output.subspan(bytes.size());
    return nb::cast<bool>(result[2]) ? Status::finished : Status::unfinished;
  }

 private:
  nb::object object_;
};

class LentCodecs final : public io::Codecs {
 public:
  std::unique_ptr<io::Transform> decompressor(io::Codec codec, unsigned /*threads*/,
                                              std::size_t /*memory*/) override {
    return std::make_unique<LentTransform>("Decompressor", codec);
  }
  std::unique_ptr<io::Transform> compressor(io::Codec codec, unsigned /*threads*/) override {
    return std::make_unique<LentTransform>("Compressor", codec);
  }
};

}  // namespace

nb::object memory_view(const char* data, std::size_t size, int access) {
  PyObject* const view =
      PyMemoryView_FromMemory(const_cast<char*>(size > 0 ? data : ""), size, access);
  if (view == nullptr) throw nb::python_error();
  return nb::steal(view);
}

void bind_context(nb::module_& module) {
  module.def("usable_cores", usable_cores);
  nb::enum_<Backend>(module, "Backend")
      .value("auto", Backend::automatic)
      .value("cpu", Backend::cpu)
      .value("cuda", Backend::cuda);
  nb::enum_<io::Codec>(module, "Codec")
      .value("gzip", io::Codec::gzip)
      .value("zstd", io::Codec::zstd)
      .value("xz", io::Codec::xz)
      .value("bzip2", io::Codec::bzip2);
  nb::class_<Context>(module, "Context")
      .def("__init__",
           [](Context* self, Backend backend, const std::vector<int>& devices, Address stream,
              unsigned threads, std::size_t memory_limit, const std::string& temporary_directory,
              unsigned long main_thread) {
             const nb::gil_scoped_release starting_cuda_is_slow;
             new (self) Context({.backend = backend,
                                 .devices = devices,
                                 .stream = static_cast<CUstream_st*>(pointer(stream)),
                                 .threads = threads,
                                 .memory_limit = memory_limit,
                                 .temporary_directory = temporary_directory,
                                 .observer = std::make_shared<PythonObserver>(main_thread),
                                 .codecs = std::make_shared<LentCodecs>()});
           })
      .def("cancel", [](const Context& context) {
        static_cast<PythonObserver&>(*context.options().observer).cancel();
      });
}

}  // namespace lexrow::python
