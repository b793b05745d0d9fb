#include <algorithm>

#include <lexrow/io/screening.hpp>

#include "io/kmers/call.hpp"
#include "io/output.hpp"
#include "io/sequences/mates.hpp"
#include "kmers/hit_counter.hpp"

namespace lexrow::io {
namespace {

constexpr u64 records_per_task = 1 << 10;

/// The last record of a file may lack its line end, which it needs if `others_follow`.
void write_records(std::span<const std::string_view> records, bool others_follow,
                   OutputFile& output) {
  const auto format = [&](u64 block, unsigned /*thread*/, base::TextBuffer& text) {
    const std::span<const std::string_view> rest = records.subspan(block * records_per_task);
    for (const std::string_view record : rest.first(std::min(rest.size(), records_per_task))) {
      text.append(record);
      if (others_follow && record.back() != '\n' && record.back() != '\r') text.append('\n');
    }
  };
  Output::borrow(output, [&](Output& target) {
    target.write_blocks(divide_up(records.size(), records_per_task), format);
  });
}

std::string path_of(OutputFile& output) {
  std::string path;
  Output::borrow(output, [&](const Output& target) { path = target.path(); });
  if (path.ends_with(".bam")) reject("filter writes FASTA or FASTQ, so not " + quote(path));
  return path;
}

FilterSummary filter(const kmers::StoredTable& table, const std::vector<std::string>& paths,
                     OutputFile& output, const FilterOptions& options, KmerCall& call) {
  sequences::Fragments fragments(paths, call.environment);
  kmers::HitCounter counter(table, options.bounds, options.min_hits, options.min_share,
                            call.workspace);
  FilterSummary summary;
  std::vector<std::string_view> sequences;
  while (fragments.advance()) {
    const std::span<const SequenceRecord> reads = fragments.reads();
    const std::span<const u64> starts = fragments.starts();
    sequences.resize(reads.size());
    std::ranges::transform(reads, sequences.begin(), &SequenceRecord::sequence);
    const std::vector<u64> lacking = counter.count(sequences, starts);

    std::vector<std::string_view> kept;
    std::vector<std::string_view> kept_mates;
    for (u64 i = 0; i < fragments.size(); ++i) {
      if ((lacking[i] == 0) == options.invert) continue;
      ++summary.kept;
      kept.push_back(reads[starts[i]].text);
      if (starts[i + 1] - starts[i] == 1) continue;
      (options.mate_output != nullptr ? kept_mates : kept).push_back(reads[starts[i] + 1].text);
    }
    write_records(kept, paths.size() == 2 && options.mate_output == nullptr, output);
    if (options.mate_output != nullptr) write_records(kept_mates, false, *options.mate_output);
    summary.records += fragments.size();
  }
  return summary;
}

}  // namespace

FilterSummary filter_sequences(Context& context, const KmerTable& table,
                               const std::vector<std::string>& paths, OutputFile& output,
                               const FilterOptions& options) {
  require(paths.size() == 1 || paths.size() == 2, "a filter takes one file, or two files of mates");
  require(options.mate_output == nullptr || paths.size() == 2,
          "an output for mates needs two files of mates");
  require(options.min_share >= 0 && options.min_share <= 1, "`min_share` must be from 0 to 1");
  return with_call(context, [&](KmerCall& call) {
    const std::string path = path_of(output);
    if (options.mate_output != nullptr && lead_to_one_file(path_of(*options.mate_output), path)) {
      reject(quote(path) + " is named for two outputs, which need separate files");
    }
    call.environment.observer.on_phase("filter");
    return filter(*stored(table), paths, output, options, call);
  });
}

}  // namespace lexrow::io
