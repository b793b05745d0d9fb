// Sorting lines, CSV, JSON Lines and binary records of any total size, as `lexrow sort` does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/context.hpp>

namespace lexrow {

/// Takes one or more whole lines, with their line ends. The text is valid only during the call.
/// Calls come in order and one at a time, but from any of the context's threads, so they must not
/// sort with it. What they throw passes through, except that `std::bad_alloc` becomes an
/// `Error`.
using LineSink = std::function<void(std::string_view lines)>;

/// Fills the start of `buffer` with the next bytes of a file and returns their number, which is 0
/// only at the end. It is called as a `LineSink` is, but several sources may be called at once.
using LineSource = std::function<std::size_t(std::span<char> buffer)>;

/// A part of each line, and how it compares. The first of `function`, `fields` and `column` that is
/// set counts.
struct LineKey {
  std::string fields{};  ///< -k, such as "2,2nr".
  std::string column{};  ///< --by, such as "price:nr". It implies `csv`, unless `jsonl` is set.
  /// Appends the text of the key of a line without its line end. Several threads call it at once,
  /// and may call it again for a line. What it throws passes through.
  std::function<void(std::string_view line, std::string& key)> function{};
  std::string modifiers{};  ///< For the function's text, such as "nr".
};

/// A part of each binary record. Its bytes are read as one integer.
struct ByteKey {
  std::size_t offset = 0;
  std::size_t length = 0;
  bool is_signed = false;
  bool little_endian = false;
};

/// A file whose keys select lines. It has the format of the input, unless it is a list.
struct KeyFile {
  std::string path{};  ///< For the calls of lexrow::io, if there is no source.
  LineSource source{};
  bool is_list = false;  ///< --key-list: each line is the text of a key.
};

enum class LineOutput {
  lines,
  order,        ///< --order
  counts,       ///< --count
  frequencies,  ///< --frequent
};

/// Each field is an option of `lexrow sort`. Errors name the fields in backticks.
struct LineOptions {
  std::vector<LineKey> keys{};      ///< None means the whole line.
  std::string modifiers{};          ///< Letters of "bDdfgiMhnRV", for the keys that have none.
  bool descending = false;          ///< -r
  std::optional<char> separator{};  ///< -t
  bool stable = false;              ///< -s
  std::string locale{};             ///< --locale. Empty means byte order.
  bool unique = false;              ///< -u
  bool input_order = false;         ///< --input-order
  LineOutput output = LineOutput::lines;
  std::size_t top = ~std::size_t{0};    ///< --top
  bool zero_terminated = false;         ///< -z
  std::optional<std::size_t> header{};  ///< --header. The default is 1 under `csv`, and else 0.
  std::string comments{};               ///< --comments
  bool csv = false;                     ///< --csv
  std::optional<char> decimal_mark{};   ///< --decimal
  std::size_t record_size = 0;          ///< --record-size. 0 means text.
  std::vector<ByteKey> key_bytes{};     ///< --key-bytes
  std::optional<bool> quotes{};         ///< --quotes and --no-quotes
  bool jsonl = false;                   ///< --jsonl
  std::string date_format{};            ///< --date-format
  std::vector<KeyFile> only_in{};       ///< --only-in
  std::vector<KeyFile> not_in{};        ///< --not-in
  std::uint64_t min_count = 0;          ///< --min-count
  std::uint64_t max_count = ~std::uint64_t{0};  ///< --max-count
  bool counted = false;                         ///< --counted
  bool tab_counts = false;                      ///< --tab-counts
  bool shuffle = false;                         ///< --shuffle
  std::optional<std::uint64_t> seed{};          ///< --seed. Without one, each sort draws its own.
  /// --compress-program, for the calls of lexrow::io. They also do so for a compressed input.
  bool compress_runs = false;
  /// -S: the bytes past which it spills. 0 means the context's limit, or half of the usable memory.
  std::size_t buffer_size = 0;
};

/// Takes text in pieces and hands its lines back in order. Past the context's memory limit, or
/// without one past half of the usable memory, it spills to the context's temporary directory.
///
/// The context must outlive the sorter, and the two count as one object between threads. After an
/// error the sorter is empty.
class LineSorter {
 public:
  explicit LineSorter(Context& context, const LineOptions& options = {});
  LineSorter(LineSorter&&) noexcept;
  LineSorter& operator=(LineSorter&&) noexcept;
  ~LineSorter();

  /// Copies the next bytes of the input. They may start and end anywhere, even within a line.
  void add(std::string_view text);

  /// Ends the last line even if it has no line end. What is added next is another file, with its
  /// own comments and CSV header.
  void end_file();

  /// Passes the result to `sink`, and leaves the sorter empty.
  void finish(const LineSink& sink);

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Merges files that are sorted already. Lines of an earlier file win ties.
void merge_lines(Context& context, std::span<const LineSource> files, const LineSink& sink,
                 const LineOptions& options = {});

/// The position, from 0, of the first line that is out of order, or under `unique` that ties with
/// the one before. Nothing if there is none.
std::optional<std::uint64_t> find_disorder(Context& context, const LineSource& file,
                                           const LineOptions& options = {});

}  // namespace lexrow
