#include "python/kmers.hpp"

#include <cstring>
#include <mutex>
#include <string>
#include <vector>

#include <nanobind/stl/string.h>

#include <lexrow/io/kmer_table.hpp>

#include "base/machine.hpp"
#include "io/sequences/reader.hpp"
#include "io/sequences/source.hpp"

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
      : context_(context),
        counter_(context, {k, canonical, min_count, max_count, expected_bases}) {}

  [[nodiscard]] unsigned k() const { return counter_.options().k; }

  void add(std::span<const std::string_view> sequences) {
    const std::lock_guard lock(mutex_);
    counter_.add(sequences);
  }

  void add_packed(const Bytes& bytes, const Vector<const std::int64_t>& offsets) {
    add(views_of(bytes, offsets));
  }

  /// The packed k-mers, their counts and the spectrum, all as 64-bit integers.
  nb::tuple finish() {
    nb::bytearray kmers;
    nb::bytearray counts;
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
    return nb::make_tuple(kmers, counts, spectrum_of(summary));
  }

  /// Returns the spectrum.
  nb::bytearray save(const nb::bytes& path) {
    const std::string name(path.c_str(), path.size());
    KmerSummary summary;
    {
      const nb::gil_scoped_release while_counting;
      summary = io::save_kmers(context_, counter_, name);
    }
    return spectrum_of(summary);
  }

 private:
  Context& context_;
  std::mutex mutex_;
  KmerCounter counter_;
};

/// Parses one file, chunk by chunk, into a counter.
class Reader {
 public:
  Reader(Counter& counter, const std::string& name, unsigned threads)
      : counter_(counter), name_(name), pool_(threads), reader_(name, {counter.k()}, pool_) {}

  void read(const Bytes& chunk) {
    const std::string_view text(text_of(chunk), chunk.size());
    if (reader_.records() == 0) io::sequences::refuse_other_formats(text, name_);
    counter_.add(reader_.read(text));
  }

  /// Returns the rest of a warning that starts with the file's name, or nothing.
  std::string finish() {
    const char* const doubt = reader_.finish().doubt();
    return doubt != nullptr ? doubt : "";
  }

 private:
  Counter& counter_;
  std::string name_;
  base::ThreadPool pool_;
  io::sequences::Reader reader_;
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

std::vector<std::string_view> views_of(const Bytes& bytes,
                                       const Vector<const std::int64_t>& offsets) {
  std::vector<std::string_view> views;
  for (u64 i = 1; i < offsets.size(); ++i) {
    views.emplace_back(text_of(bytes) + offsets(i - 1), text_of(bytes) + offsets(i));
  }
  return views;
}

nb::bytearray spectrum_of(const KmerSummary& summary) {
  nb::bytearray spectrum;
  for (const auto& [count, distinct] : summary.spectrum) append(spectrum, {{count, distinct}});
  return spectrum;
}

void bind_kmers(nb::module_& module) {
  bind_kmer_table(module);
  nb::class_<Counter>(module, "Counter")
      .def(nb::init<Context&, unsigned, bool, u64, u64, u64>(), nb::keep_alive<1, 2>())
      .def("add", &Counter::add_packed, WithoutGil())
      .def("save", &Counter::save)
      .def("finish", &Counter::finish);
  nb::class_<Reader>(module, "Reader")
      .def(nb::init<Counter&, const std::string&, unsigned>(), nb::keep_alive<1, 2>())
      .def("read", &Reader::read, WithoutGil())
      .def("finish", &Reader::finish);
  module.def("decode_kmers", decode_kmers, WithoutGil());
  module.def("usable_cores", usable_cores);
}

}  // namespace lexrow::python
