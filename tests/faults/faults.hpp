// Fails each allocation, read and write of a call in turn. The call must give the right answer or
// an `Error`, and then succeed on the same context and arrays.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>

#include <gtest/gtest.h>

#include <lexrow/context.hpp>
#include <lexrow/error.hpp>

#include "faults/calls.hpp"
#include "faults/injection.hpp"

#ifdef LEXROW_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

namespace lexrow::test {

namespace fs = std::filesystem;

/// A cold call has its context made under the fault too. Doing that for a GPU takes milliseconds,
/// so most calls there reuse a context whose scratch memory has been released.
enum class Start { cold, warm };

inline bool may_report(Fault fault, ErrorCode code) {
  switch (fault) {
    case Fault::host_allocation:
      return code == ErrorCode::out_of_memory;
    case Fault::device_allocation:  // While results are on their way back, it is a device failure.
      return code == ErrorCode::out_of_memory || code == ErrorCode::device_failure;
    case Fault::file_access:
      return code == ErrorCode::io_failure;
    default:
      return false;
  }
}

class Faults : public testing::Test {
 protected:
  static fs::path make_folder() {
    std::string path = fs::canonical(testing::TempDir()) / "lexrow-faults-XXXXXX";
    EXPECT_NE(mkdtemp(path.data()), nullptr);
    return path;
  }

  void TearDown() override { fs::remove_all(directory_); }

  /// Fails each request of a kind in turn, and returns how many the call makes.
  u64 sweep(Call& call, ContextOptions options, Fault fault, Duration duration, Start start) {
    options.temporary_directory = directory_;
    std::optional<Context> context(options);
    call.run(*context);
    for (u64 first = 0;; ++first) {
      SCOPED_TRACE(testing::Message() << "fault " << int(fault) << ", duration " << int(duration)
                                      << ", request " << first);
      start == Start::cold ? context.reset() : context->release_scratch();
      call.restore();
      try {
        const Injection injection(fault, first, duration);
        call.run(context ? *context : context.emplace(options));
      } catch (const Error& error) {
        EXPECT_TRUE(Injection::struck() && may_report(fault, error.code())) << error.what();
        expect_nothing_left(options);
        if (error.code() == ErrorCode::device_failure) call.restore();
        call.run(context ? *context : context.emplace(options));
      }
      EXPECT_TRUE(call.is_right());
      expect_nothing_left(options);
      if (!Injection::struck() || HasFailure()) return first;
    }
  }

  void on_cpu(Call call, const ContextOptions& options) {
    for (const Duration duration : {Duration::once, Duration::lasting}) {
      EXPECT_GT(sweep(call, options, Fault::host_allocation, duration, Start::cold), 0);
    }
  }

  void on_disk(Call& call, const ContextOptions& options) {
    for (const Fault fault :
         {Fault::host_allocation, Fault::file_access, Fault::interruption, Fault::short_transfer}) {
      EXPECT_GT(sweep(call, options, fault, Duration::once, Start::warm), 0);
    }
  }

  /// Scratch memory is asked for twice, so only a lasting fault keeps it from a call.
  void on_gpu(Call call, const ContextOptions& options, Start start) {
    sweep(call, options, Fault::host_allocation, Duration::once, start);
    EXPECT_GT(sweep(call, options, Fault::device_allocation, Duration::lasting, start), 0);
  }

 private:
  void expect_nothing_left([[maybe_unused]] const ContextOptions& options) const {
    EXPECT_TRUE(fs::is_empty(directory_));
    // A temporary file that has lost its name takes up the disk until it is closed.
    for (const fs::path& descriptor : fs::directory_iterator("/proc/self/fd")) {
      std::error_code closed;
      EXPECT_NE(fs::read_symlink(descriptor, closed).parent_path(), directory_);
    }
#ifdef LEXROW_WITH_CUDA
    if (options.backend == Backend::cuda) {
      EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    }
#endif
  }

  fs::path directory_ = make_folder();
};

}  // namespace lexrow::test
