#include <cstring>
#include <optional>
#include <vector>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <lexrow/io/kmer_table.hpp>

#include "python/kmers.hpp"

namespace lexrow::python {
namespace {

using io::KmerTable;

KmerTable open_table(Context& context, const nb::bytes& path, std::optional<bool> canonical,
                     unsigned k, std::optional<bool> compressed) {
  return KmerTable::open(context, path_of(path), {canonical, k, compressed});
}

/// Writes and commits a table or a counter, and returns the spectrum.
template <class Source>
nb::bytearray save(Context& context, Source& source, io::OutputFile& output) {
  return bytes_of(without_gil([&] {
    KmerSummary summary = io::KmerStream(source).write(context, output);
    output.commit();
    return std::move(summary.spectrum);
  }));
}

/// `parts` yields pairs of arrays: packed k-mers, and their counts.
KmerTable collect(Context& context, unsigned k, bool canonical, bool compressed,
                  const nb::iterable& parts) {
  return KmerTable::collect(
      context, k, canonical,
      [&](const KmerCounter::Sink& sink) {
        for (const nb::handle part : parts) {
          const auto kmers = nb::cast<Vector<const u64>>(part[0]);
          const auto counts = nb::cast<Vector<const u64>>(part[1]);
          const nb::gil_scoped_release while_writing;
          sink({k, {kmers.data(), kmers.size()}, {counts.data(), counts.size()}});
        }
      },
      compressed);
}

void read_part(const KmerTable& table, Context& context, u64 first, const Vector<u64>& kmers,
               const Vector<u64>& counts) {
  if (kmers.size() != counts.size() * kmer_limbs(table.k())) {
    throw nb::value_error("the size of the packed k-mers does not suit k");
  }
  u64 done = 0;
  table.read(context, first, counts.size(), [&](const KmerBatch& batch) {
    std::memcpy(kmers.data() + done * kmer_limbs(batch.k), batch.kmers.data(),
                batch.kmers.size_bytes());
    std::memcpy(counts.data() + done, batch.counts.data(), batch.counts.size_bytes());
    done += batch.counts.size();
  });
}

nb::bytearray spectrum(const KmerTable& table, Context& context) {
  return bytes_of(
      without_gil([&] { return table.read(context, [](const KmerBatch&) {}).spectrum; }));
}

void lookup(const KmerTable& table, Context& context, const Vector<const u8>& bytes,
            const Vector<const std::int64_t>& offsets, const Vector<u64>& counts) {
  const std::vector<u64> found = table.lookup(context, views_of(bytes, offsets));
  std::copy_n(found.begin(), std::min(found.size(), counts.size()), counts.data());
}

nb::bytearray counts_along(const KmerTable& table, Context& context, const nb::bytes& sequence) {
  const std::string_view text(sequence.c_str(), sequence.size());
  return bytes_of(without_gil([&] { return table.counts_along(context, text); }));
}

}  // namespace

void bind_kmer_table(nb::module_& module) {
  nb::enum_<SetOperation>(module, "SetOperation")
      .value("intersect", SetOperation::intersect)
      .value("unite", SetOperation::unite)
      .value("subtract", SetOperation::subtract);
  nb::enum_<CountRule>(module, "CountRule")
      .value("min", CountRule::min)
      .value("max", CountRule::max)
      .value("sum", CountRule::sum)
      .value("first", CountRule::first)
      .value("tables", CountRule::tables)
      .value("difference", CountRule::difference);
  nb::class_<KmerTable>(module, "KmerFile")
      .def_static("open", open_table, WithoutGil())
      .def_static("collect", collect)
      .def_static("combine", KmerTable::combine, WithoutGil())
      .def_prop_ro("k", &KmerTable::k)
      .def_prop_ro("knows_strands", &KmerTable::knows_strands)
      .def_prop_ro("canonical", &KmerTable::canonical)
      .def_prop_ro("knows_compression", &KmerTable::knows_compression)
      .def_prop_ro("compressed_homopolymers", &KmerTable::compressed_homopolymers)
      .def_prop_ro("size", &KmerTable::size)
      .def("read", read_part, WithoutGil())
      .def(
          "within",
          [](const KmerTable& table, Context& context, u64 least, u64 most) {
            return io::KmerStream(table, {least, most}).keep(context);
          },
          WithoutGil())
      .def("counts_along", counts_along)
      .def("spectrum", spectrum)
      .def("lookup", lookup, WithoutGil());
  nb::enum_<io::Content>(module, "Content")
      .value("kmer_table", io::Content::kmer_table)
      .value("sequences", io::Content::sequences);
  nb::class_<io::OutputFile>(module, "OutputFile")
      .def(
          "__init__",
          [](io::OutputFile* self, Context& context, const nb::bytes& path, io::Content content,
             const std::optional<std::vector<nb::bytes>>& inputs) {
            const nb::gil_scoped_release while_opening;
            new (self)
                io::OutputFile(context, path_of(path),
                               {content, inputs ? std::optional(paths_of(*inputs)) : std::nullopt});
          },
          nb::keep_alive<1, 2>())
      .def("close", &io::OutputFile::close, WithoutGil())
      .def("commit", &io::OutputFile::commit, WithoutGil());
  module.def("save_kmers", save<const KmerTable>);
  module.def("save_kmers", save<KmerCounter>);
}

}  // namespace lexrow::python
