// What the public calls on k-mer tables share.
#pragma once

#include <utility>
#include <vector>

#include <lexrow/io/kmer_table.hpp>

#include "base/failure.hpp"
#include "io/environment.hpp"
#include "kmers/stored_table.hpp"

namespace lexrow::io {

struct KmerCall {
  explicit KmerCall(Context& context)
      : environment(environment_of(context)),
        workspace{context, environment.pool, environment.memory, environment.temporary_directory} {}

  Environment environment;
  kmers::TableWorkspace workspace;
};

template <class Step>
auto with_call(Context& context, const Step& step) {
  return allocating([&] {
    KmerCall call(context);
    return step(call);
  });
}

struct KmerTableAccess {
  static KmerTable wrap(kmers::TablePointer table) { return KmerTable(std::move(table)); }
  static const kmers::TablePointer& unwrap(const KmerTable& table) { return table.table_; }
};

const kmers::TablePointer& stored(const KmerTable& table);
std::vector<kmers::TablePointer> stored(const std::vector<KmerTable>& tables);

}  // namespace lexrow::io
