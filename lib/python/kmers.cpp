#include <cstring>
#include <mutex>
#include <string>
#include <vector>

#include <nanobind/stl/string.h>

#include <lexrow/kmers.hpp>

#include "python/bindings.hpp"
#include "sequences/reader.hpp"

namespace lexrow::python {
namespace {

using Bytes = Vector<const u8>;

const char* text_of(const Bytes& bytes) { return reinterpret_cast<const char*>(bytes.data()); }

void append(nb::bytearray& bytes, std::span<const u64> numbers) {
  const u64 size = bytes.size();
  bytes.resize(size + numbers.size_bytes());
  std::memcpy(static_cast<char*>(bytes.data()) + size, numbers.data(), numbers.size_bytes());
}

/// A `KmerCounter` that several threads may add to.
class Counter {
 public:
  Counter(Context& context, unsigned k, bool canonical, u64 min_count, u64 max_count,
          u64 expected_bases)
      : k_(k), counter_(context, {k, canonical, min_count, max_count, expected_bases}) {}

  [[nodiscard]] unsigned k() const { return k_; }

  void add(std::span<const std::string_view> sequences) {
    const std::lock_guard lock(mutex_);
    counter_.add(sequences);
  }

  void add_packed(const Bytes& bytes, const Vector<const std::int64_t>& offsets) {
    std::vector<std::string_view> sequences;
    for (u64 i = 1; i < offsets.size(); ++i) {
      sequences.emplace_back(text_of(bytes) + offsets(i - 1), text_of(bytes) + offsets(i));
    }
    add(sequences);
  }

  /// The packed k-mers, their counts and the spectrum, all as 64-bit integers.
  nb::tuple finish() {
    nb::bytearray kmers;
    nb::bytearray counts;
    nb::bytearray spectrum;
    KmerSummary summary;
    {
      const nb::gil_scoped_release while_counting;
      summary = counter_.finish([&](const KmerBatch& batch) {
        const nb::gil_scoped_acquire while_appending;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        append(kmers, batch.kmers);
        append(counts, batch.counts);
      });
    }
    for (const auto& [count, distinct] : summary.spectrum) append(spectrum, {{count, distinct}});
    return nb::make_tuple(kmers, counts, spectrum);
  }

 private:
  unsigned k_;
  std::mutex mutex_;
  KmerCounter counter_;
};

/// Parses one file, chunk by chunk, into a counter.
class Reader {
 public:
  Reader(Counter& counter, const std::string& name, unsigned threads)
      : counter_(counter), pool_(threads), reader_(name, counter.k(), pool_) {}

  void read(const Bytes& chunk) { counter_.add(reader_.read({text_of(chunk), chunk.size()})); }

  /// Returns whether the file looks like protein.
  bool finish() { return reader_.finish().look_like_protein(); }

 private:
  Counter& counter_;
  core::ThreadPool pool_;
  sequences::Reader reader_;
};

void decode_kmers(const nb::ndarray<const u64, nb::ndim<2>, nb::c_contig>& packed,
                  const nb::ndarray<u8, nb::ndim<2>, nb::c_contig>& letters) {
  const unsigned k = letters.shape(1);
  const u64 count = letters.shape(0);
  if (packed.shape(0) != count || packed.shape(1) != kmer_limbs(k)) {
    throw nb::value_error("the shape of the packed k-mers does not suit k");
  }
  // Decoding uses no counts, only their number.
  const KmerBatch batch{k, {packed.data(), packed.size()}, {packed.data(), count}};
  for (u64 i = 0; i < count; ++i) decode_kmer(batch, i, reinterpret_cast<char*>(&letters(i, 0)));
}

}  // namespace

void bind_kmers(nb::module_& module) {
  nb::class_<Counter>(module, "Counter")
      .def(nb::init<Context&, unsigned, bool, u64, u64, u64>(), nb::keep_alive<1, 2>())
      .def("add", &Counter::add_packed, WithoutGil())
      .def("finish", &Counter::finish);
  nb::class_<Reader>(module, "Reader")
      .def(nb::init<Counter&, const std::string&, unsigned>(), nb::keep_alive<1, 2>())
      .def("read", &Reader::read, WithoutGil())
      .def("finish", &Reader::finish);
  module.def("decode_kmers", decode_kmers, WithoutGil());
  module.def("usable_cores", core::usable_cores);
}

}  // namespace lexrow::python
