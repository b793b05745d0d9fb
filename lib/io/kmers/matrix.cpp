#include <algorithm>
#include <charconv>
#include <cstring>
#include <string>

#include "io/kmers/call.hpp"
#include "io/output.hpp"
#include "kmers/set_operations.hpp"

namespace lexrow::io {
namespace {

using kmers::HoldingBatch;

constexpr u64 counts_per_batch = 1 << 20;
constexpr u64 most_digits = 20;

void merge(const std::vector<kmers::TablePointer>& tables, const KmerMatrixOptions& options,
           KmerCall& call, const kmers::HoldingSink& sink) {
  require(options.min_tables <= options.max_tables,
          "the fewest tables of a k-mer are more than the most");
  call.environment.observer.on_phase("merge");
  list_holdings(tables, {options.bounds, options.min_tables, options.max_tables}, call.workspace,
                sink);
}

/// Most counts of many tables are 0, so those are copied in runs.
class LineFormat {
 public:
  LineFormat(unsigned k, u64 tables) : k_(k), tables_(tables) {
    while (zeros_.size() < 2 * tables + step) zeros_ += "\t0";
  }

  [[nodiscard]] u64 typical_size() const { return k_ + 2 * tables_ + 8; }

  void append(const HoldingBatch& batch, u64 i, base::TextBuffer& text) const {
    char* out = text.room(typical_size() + most_digits * batch[i].size() + step);
    const u64* limb = &batch.kmers()[i * kmer_limbs(k_)];
    for (u64 base = 0; base < k_; base += kmers::bases_per_limb)
      kmers::decode_limb(*limb++, out + base);
    out += k_;
    u64 next = 0;
    for (const auto [table, count] : batch[i]) {
      out = zeros(table - next + 1, out) - 1;
      if (count < 10) {
        *out++ = static_cast<char>('0' + count);
      } else {
        out = std::to_chars(out, out + most_digits, count).ptr;
      }
      next = table + 1;
    }
    out = zeros(tables_ - next, out);
    *out = '\n';
    text.commit(out + 1);
  }

 private:
  static constexpr u64 step = 32;

  /// It may write up to a `step` past their end.
  char* zeros(u64 count, char* out) const {
    std::memcpy(out, zeros_.data(), step);
    if (2 * count > step) std::memcpy(out, zeros_.data(), 2 * count);
    return out + 2 * count;
  }

  unsigned k_;
  u64 tables_;
  std::string zeros_;
};

}  // namespace

void read_kmer_matrix(Context& context, const std::vector<KmerTable>& tables,
                      const std::function<void(std::span<const u64>, std::span<const u64>)>& sink,
                      const KmerMatrixOptions& options) {
  require(sink != nullptr, "`sink` is empty");
  with_call(context, [&](KmerCall& call) {
    std::vector<u64> counts;
    merge(stored(tables), options, call, [&](const HoldingBatch& batch) {
      const u64 limbs = batch.kmers().size() / batch.size();
      const u64 most = divide_up(counts_per_batch, tables.size());
      for (u64 first = 0; first < batch.size(); first += most) {
        const u64 rows = std::min(most, batch.size() - first);
        counts.assign(rows * tables.size(), 0);
        for (u64 i = 0; i < rows; ++i) {
          for (const auto [table, count] : batch[first + i])
            counts[i * tables.size() + table] = count;
        }
        sink(batch.kmers().subspan(first * limbs, rows * limbs), counts);
      }
    });
  });
}

void write_kmer_matrix(Context& context, const std::vector<KmerTable>& tables, OutputFile& output,
                       const KmerMatrixOptions& options) {
  with_call(context, [&](KmerCall& call) {
    const std::vector<kmers::TablePointer> all = stored(tables);
    const LineFormat format(common_kind(all).k, all.size());
    const u64 lines = divide_up(call.workspace.block_bytes(), format.typical_size());
    Output::borrow(output, [&](Output& target) {
      merge(all, options, call, [&](const HoldingBatch& batch) {
        target.write_blocks(divide_up(batch.size(), lines),
                            [&](u64 block, unsigned, base::TextBuffer& text) {
                              const u64 end = std::min(batch.size(), (block + 1) * lines);
                              for (u64 i = block * lines; i < end; ++i)
                                format.append(batch, i, text);
                            });
      });
    });
  });
}

}  // namespace lexrow::io
