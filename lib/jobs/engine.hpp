#pragma once

#include <algorithm>
#include <memory>

#include <lexrow/error.hpp>

#include "base/scratch.hpp"
#include "jobs/job.hpp"
#include "kmers/accumulator.hpp"
#include "kmers/table_builder.hpp"

namespace lexrow::jobs {

/// A place where jobs run. It brings a job's arrays within reach of its kernels, and knows no
/// operation by name. Every engine gives the same bytes for the same job.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Leaves `job` as it was.
  virtual void run(Job& job) = 0;

  /// The CPU counts k-mers with an accumulator, and GPUs with a builder. Neither may outlive the
  /// engine.
  virtual std::unique_ptr<kmers::KmerAccumulator> make_kmer_accumulator(
      const kmers::KmerJob& /*job*/) {
    throw Error(ErrorCode::invalid_argument, "only the CPU accumulates k-mers");
  }
  virtual std::unique_ptr<kmers::KmerTableBuilder> make_kmer_table_builder(
      const kmers::KmerJob& /*job*/) {
    throw Error(ErrorCode::invalid_argument, "k-mers are counted from host memory");
  }

  virtual base::Scratch& scratch() = 0;

  /// How much of `wanted` bytes a job could take now.
  virtual u64 room(u64 wanted) { return std::min<u64>(wanted, scratch().available()); }

  /// Frees the memory that it keeps for later jobs.
  virtual void release() { scratch().release(); }
};

}  // namespace lexrow::jobs
