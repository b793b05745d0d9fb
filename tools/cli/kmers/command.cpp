#include <algorithm>
#include <optional>
#include <string>

#include <lexrow/io/sequences.hpp>

#include "cli/commands.hpp"
#include "cli/common/terms.hpp"
#include "cli/kmers/results.hpp"

namespace lexrow::cli {
namespace {

constexpr u64 least_library_memory = 2 << 20;
constexpr Term terms[] = {{"phred_offset", "--phred-offset"}};

struct Request {
  u64 k = KmerOptions{}.k;
  bool forward = false;
  bool compress_homopolymers = false;
  u64 quality = 0;
  unsigned phred_offset = 0;
  std::vector<std::string> lists;
  ResultOptions results;
};

CommandLine describe(Request& request) {
  CommandLine line(
      "kmers [OPTION...] [FILE...]",
      "Prints every k-mer of FASTA, FASTQ and BAM files, plain or compressed, with its\n"
      "exact count: KMER<TAB>COUNT, in sorted order. No FILE, or -, means standard input.",
      "Case is ignored and U reads as T. No k-mer holds another letter or spans two\n"
      "records.");
  line.number("length,k", "K", "the length of the k-mers, from 1 to 255", request.k, 1, largest_k);
  line.flag("forward", "count a k-mer apart from its reverse complement", request.forward);
  line.flag("compress-homopolymers", "read each run of one base as a single base",
            request.compress_homopolymers);
  line.number("quality", "Q", "read bases below this Phred quality as N", request.quality, 0,
              io::highest_quality);
  line.value("phred-offset", "N", "what FASTQ adds to a quality: 33 or 64",
             "33, unless a file looks like 64", [&](const std::string& text) {
               if (text != "33" && text != "64") reject(quote(text) + " is neither 33 nor 64");
               request.phred_offset = std::stoi(text);
             });
  line.value("files-from", "LIST", "also read the files that LIST names, one on each line", "",
             [&](const std::string& path) { request.lists.push_back(path); });
  request.results.add_bounds(line);
  request.results.add_files(line);
  return line;
}

std::vector<std::string> list_inputs(const Request& request, const Settings& settings) {
  if (request.lists.empty()) return settings.files;
  std::vector<std::string> paths =
      settings.files_named ? settings.files : std::vector<std::string>();
  Context alone({.backend = Backend::cpu, .threads = 1});
  for (const std::string& list : request.lists) {
    for (std::string& path : io::read_path_list(alone, list)) paths.push_back(std::move(path));
  }
  if (std::ranges::count(request.lists, "-") > 0 && std::ranges::count(paths, "-") > 0) {
    reject("standard input is named more than once");
  }
  return paths;
}

}  // namespace

int run_kmers(Arguments arguments) {
  Request request;
  CommandLine line = describe(request);
  std::optional<Settings> settings = parse_settings(line, arguments);
  if (!settings) return 0;
  request.results.check(*settings);
  const std::vector<std::string> paths = list_inputs(request, *settings);
  settings->files = paths;
  settings->files.insert(settings->files.end(), request.lists.begin(), request.lists.end());

  // The eighth that the library does not get is for reading and writing.
  Session session(*settings, std::max(settings->memory / 8 * 7, least_library_memory));
  Results results(request.results, session);
  // For the histogram alone no k-mer is wanted, which spares sorting them.
  const CountBounds bounds = request.results.format ? request.results.bounds : CountBounds{~u64{0}};
  KmerCounter counter(session.context, {.k = static_cast<unsigned>(request.k),
                                        .canonical = !request.forward,
                                        .min_count = bounds.least,
                                        .max_count = bounds.most,
                                        .expected_bases = io::estimate_bases(paths),
                                        .compress_homopolymers = request.compress_homopolymers});
  const io::SequenceOptions reading{.min_quality = static_cast<unsigned>(request.quality),
                                    .phred_offset = request.phred_offset};
  const io::SequenceSummary totals = speaking_in_flags(
      terms, [&] { return io::add_sequences(session.context, counter, paths, reading); });
  session.log.on_detail(std::to_string(totals.records) + " records, " +
                        std::to_string(totals.bases) + " bases, " + std::to_string(totals.skipped) +
                        " skipped bases");
  results.save(io::KmerStream(counter));
  return 0;
}

}  // namespace lexrow::cli
