#include "python/kmers.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <lexrow/io/kmer_table.hpp>
#include <lexrow/io/sequences.hpp>

namespace lexrow::python {
namespace {

using Bytes = Vector<const u8>;

const char* text_of(const Bytes& bytes) { return reinterpret_cast<const char*>(bytes.data()); }

/// `read_into` fills a memoryview, and returns the number of bytes.
class PythonStream final : public io::Stream {
 public:
  PythonStream(const std::string& name, nb::handle read_into)
      : name_(name), read_into_(read_into) {}

  [[nodiscard]] std::string name() const override { return name_; }

  std::size_t read(std::span<char> buffer) override {
    const nb::gil_scoped_acquire while_in_python;
    const nb::object room = memory_view(buffer.data(), buffer.size(), PyBUF_WRITE);
    return std::min(nb::cast<std::size_t>(read_into_(room)), buffer.size());
  }

 private:
  const std::string& name_;
  nb::handle read_into_;
};

/// The packed k-mers, their counts and the spectrum, all as 64-bit integers.
nb::tuple finish(KmerCounter& counter) {
  nb::bytearray kmers;
  nb::bytearray counts;
  const KmerSummary summary = without_gil([&] {
    return counter.finish([&](const KmerBatch& batch) {
      const nb::gil_scoped_acquire while_appending;
      append(kmers, batch.kmers);
      append(counts, batch.counts);
    });
  });
  return nb::make_tuple(kmers, counts, bytes_of(summary.spectrum));
}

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

std::string path_of(const nb::bytes& path) { return {PyBytes_AS_STRING(path.ptr())}; }

std::vector<std::string> paths_of(const std::vector<nb::bytes>& paths) {
  std::vector<std::string> all(paths.size());
  std::ranges::transform(paths, all.begin(), path_of);
  return all;
}

void append(nb::bytearray& bytes, std::span<const u64> numbers) {
  const u64 size = bytes.size();
  bytes.resize(size + numbers.size_bytes());
  std::memcpy(static_cast<char*>(bytes.data()) + size, numbers.data(), numbers.size_bytes());
}

void bind_kmers(nb::module_& module) {
  nb::class_<io::SequenceOptions>(module, "SequenceOptions")
      .def("__init__", [](io::SequenceOptions* self, unsigned min_quality, unsigned phred_offset) {
        new (self) io::SequenceOptions{.min_quality = min_quality, .phred_offset = phred_offset};
      });
  nb::class_<KmerCounter>(module, "Counter")
      .def(
          "__init__",
          [](KmerCounter* self, Context& context, unsigned k, bool canonical, u64 least, u64 most,
             u64 bases, bool compress) {
            new (self) KmerCounter(context, {k, canonical, least, most, bases, compress});
          },
          nb::keep_alive<1, 2>())
      .def(
          "add",
          [](KmerCounter& counter, const Bytes& bytes, const Vector<const std::int64_t>& offsets) {
            counter.add(views_of(bytes, offsets));
          },
          WithoutGil())
      .def(
          "add_files",
          [](KmerCounter& counter, Context& context, const std::vector<nb::bytes>& paths,
             const io::SequenceOptions& options) {
            add_sequences(context, counter, paths_of(paths), options);
          },
          WithoutGil())
      .def(
          "add_stream",
          [](KmerCounter& counter, Context& context, const std::string& name, nb::handle read_into,
             const io::SequenceOptions& options) {
            PythonStream stream(name, read_into);
            add_sequences(context, counter, stream, options);
          },
          WithoutGil())
      .def("finish", finish);
  module.def("estimate_bases", [](const std::vector<nb::bytes>& paths) {
    return io::estimate_bases(paths_of(paths));
  });
  module.def("decode_kmers", decode_kmers, WithoutGil());
  bind_kmer_table(module);
  bind_screening(module);
}

}  // namespace lexrow::python
