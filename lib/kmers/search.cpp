#include "kmers/search.hpp"

#include <array>
#include <utility>

namespace lexrow::kmers {
namespace {

/// Reading this much costs little more than reading one record.
constexpr u64 block_bytes = 2 << 10;
constexpr u64 longest_record = sizeof(Limbs) + sizeof(u64);

using RecordBytes = std::array<char, longest_record + RecordLayout::slack>;

void read_records(const KmerRun& run, u64 first, u64 count, char* records) {
  read_whole(*run.file, run.offset + first * run.layout.size(),
             {records, count * run.layout.size()});
}

}  // namespace

u64 search_file(const KmerRun& run, u64 begin, u64 end, const u64* kmer) {
  const SearchKey key(run.layout, kmer);
  const u64 stride = run.layout.size();
  const auto require_rising = [&](const char* first, const char* second, u64 place) {
    if (first == nullptr || second == nullptr) return;
    if (std::memcmp(first, second, run.layout.key_bytes()) >= 0)
      fail_record(run, place, out_of_order);
  };

  std::array<RecordBytes, 2> bounds{};
  const char* below = nullptr;  // The record in front of `begin`, if it has been read.
  const char* above = nullptr;  // That at `end`.
  while ((end - begin) * stride > block_bytes) {
    const u64 middle = begin + (end - begin) / 2;
    RecordBytes record{};
    read_records(run, middle, 1, record.data());
    require_rising(below, record.data(), middle);
    require_rising(record.data(), above, end);
    const int side = key.compare(record.data());
    if (side == 0) {
      begin = middle;
      end = middle + 1;
      break;
    }
    (side < 0 ? below : above) = (bounds[side > 0] = record).data();
    (side < 0 ? begin : end) = middle + (side < 0);
  }

  std::array<char, block_bytes + SearchKey::window * sizeof(RecordBytes)> block{};
  read_records(run, begin, end - begin, block.data());
  for (u64 i = begin; i < end; ++i) {
    const char* const record = &block[(i - begin) * stride];
    require_rising(std::exchange(below, record), record, i);
  }
  require_rising(below, above, end);
  const char* const found = key.find(block.data(), end - begin);
  if (found == nullptr) return 0;
  const u64 count = run.layout.count_of(found);
  if (count == 0) fail_record(run, begin + (found - block.data()) / stride, "has a count of 0");
  return count;
}

// In a run that is sorted, a search for any of its own k-mers finds it.
void check_sample(const KmerRun& run, u64 places) {
  for (u64 i = 0, count = 0; i < places; ++i) {
    const u64 place = run.size * (2 * i + 1) / (2 * places);
    RecordBytes record{};
    Limbs kmer{};
    read_records(run, place, 1, record.data());
    run.layout.decode(record.data(), 1, kmer.data(), &count);
    if (search_file(run, 0, run.size, kmer.data()) == 0) {
      fail_record(run, place, "is out of place: the table is not sorted");
    }
  }
}

}  // namespace lexrow::kmers
