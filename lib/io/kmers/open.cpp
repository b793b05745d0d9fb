// Tells what a file holds, and makes a table of it.
#include <filesystem>
#include <utility>

#include "io/kff/kff.hpp"
#include "io/kmers/call.hpp"
#include "io/kmers/text_table.hpp"
#include "io/sequences/feeder.hpp"
#include "io/text_decoder.hpp"
#include "kmers/import.hpp"

namespace lexrow::io {
namespace {

using kmers::TableKind;
using kmers::TablePointer;

constexpr u64 opening_size = 4 << 10;
constexpr u64 copy_size = 4 << 20;
constexpr u64 expanded_batch = 1 << 14;

constexpr const char* kmc_advice = "KMC; export it with 'kmc_tools transform NAME dump NAME.txt'";

[[noreturn]] void fail_database(const std::string& name, const char* advice) {
  fail_malformed(name, std::string("this is a database of ") + advice);
}

/// Those that are several files.
void refuse_databases_by_name(const std::string& path) {
  std::error_code ignored;
  const auto exists = [&](const char* suffix) {
    return std::filesystem::exists(path + suffix, ignored);
  };
  if (exists("/merylIndex")) fail_database(quote(path), "meryl; export it with 'meryl print'");
  if (!exists("") && exists(".kmc_pre")) fail_database(quote(path), kmc_advice);
  if (path.ends_with(".ktab")) fail_database(quote(path), "FastK; export it as text with Tabex");
}

void refuse_databases_by_content(std::string_view start, const std::string& name) {
  if (start.starts_with("KMCP") || start.starts_with("KMCS")) fail_database(name, kmc_advice);
  if (start.starts_with("\x89HDF"))
    fail_database(name, "DSK, or other HDF5; export it with dsk2ascii");
  // The size of a header of JSON.
  if (start.size() > 9 && start.find_first_not_of("0123456789") == 9 && start[9] == '{') {
    fail_database(name, "Jellyfish; export it with 'jellyfish dump'");
  }
}

/// The input's own file if that is all of a plain one, and otherwise a temporary copy.
base::File file_of(Input& input, const Environment& environment) {
  if (input.remaining() && input.remaining() == input.file().size()) {
    return base::File::duplicate(input.file().descriptor(), input.name());
  }
  const base::File copy = base::File::temporary(environment.temporary_directory);
  std::string buffer(copy_size, 0);
  while (const u64 size = input.read(buffer, environment.pool)) copy.write({buffer.data(), size});
  return base::File::duplicate(copy.descriptor(), input.name());
}

TablePointer open_kff(base::File file, TableKind kind, const KmerFileOptions& options,
                      KmerCall& call) {
  const auto stamp = kmers::FileStamp::of(file);
  const KffContents contents = read_kff_contents(file);
  kind.k = contents.k;
  kind.strands = kmers::strands_of(contents.canonical);
  auto runs =
      contents.sections.empty() ? std::vector<kmers::KmerRun>() : sorted_runs(file, contents);
  const std::optional<bool> compressed =
      contents.compressed ? true : options.compressed_homopolymers;
  if (runs) {
    kind.compressed = contents.compressed || (compressed != false && look_compressed(*runs));
    return std::make_shared<kmers::StoredTable>(std::move(kind), std::move(file), stamp,
                                                std::move(*runs));
  }
  const bool says = contents.canonical || contents.is_sorted_table();
  const kmers::ImportRules rules{.canonical = says ? contents.canonical : options.canonical,
                                 .repeats_add_up = true,
                                 .compressed = compressed};
  return import_table(kind, rules, call.workspace, [&](const auto& sink) {
    expand_blocks(file, contents, expanded_batch, sink);
  });
}

TablePointer count_sequences(std::unique_ptr<Input> input, const TableKind& kind,
                             const KmerFileOptions& options, KmerCall& call) {
  if (options.k == 0) {
    fail_malformed(kind.name, "it holds sequences, not a table; to count them, give `k`");
  }
  KmerCounter counter(call.workspace.context,
                      {.k = options.k,
                       .canonical = options.canonical.value_or(true),
                       .compress_homopolymers = options.compressed_homopolymers.value_or(false)});
  sequences::feed_counter(counter, std::move(input), call.environment);
  return keep(kmers::kind_of(kind.name, counter.options()), call.workspace,
              [&](const auto& sink) { counter.finish(sink); });
}

TablePointer open_table(const std::string& path, const KmerFileOptions& options, KmerCall& call) {
  refuse_databases_by_name(path);
  auto input = std::make_unique<Input>(path, Decompress::by_content, call.environment);
  const TableKind kind{.name = input->name()};
  const std::string_view start = input->peek(opening_size);
  refuse_databases_by_content(start, kind.name);
  if (start.starts_with(kff_mark)) {
    return open_kff(file_of(*input, call.environment), kind, options, call);
  }
  TextDecoder decoder;
  std::string_view text = decoder.decode(start);
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  const bool titled = text.find_first_of(">@;") == 0 || start.starts_with("BAM\1");
  if (titled && !starts_like_jellyfish_dump(text, options.k)) {
    return count_sequences(std::move(input), kind, options, call);
  }
  return import_text(*input, kind, options, call.workspace);
}

}  // namespace

KmerTable KmerTable::open(Context& context, const std::string& path,
                          const KmerFileOptions& options) {
  return with_call(context, [&](KmerCall& call) {
    call.environment.observer.on_phase("open");
    KmerTable table(open_table(path, options, call));
    const TableKind& kind = table.table_->kind();
    if (options.canonical && *options.canonical != kind.canonical()) {
      reject(kind.describe() + ", not " + (*options.canonical ? "canonical" : "forward") + " ones");
    }
    if (options.compressed_homopolymers && options.compressed_homopolymers != kind.compressed) {
      reject(kind.describe() +
             (kind.compresses() ? ", not whole ones" : ", whose homopolymers are not compressed"));
    }
    if (options.k != 0 && kind.k != 0 && options.k != kind.k) {
      reject(kind.describe() + ", not " + std::to_string(options.k) + "-mers");
    }
    return table;
  });
}

}  // namespace lexrow::io
