// Searches at random places in a large table would each wait for memory several times. So a large
// batch is first divided by its leading bits, and a thread searches one stretch of the table, which
// its cache holds, for all the k-mers of one bucket.
#include "io/kmers/lookup.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <vector>

#include <sys/mman.h>

#include <lexrow/columns.hpp>

#include "base/failure.hpp"

namespace lexrow::io::kmer_tables {
namespace {

constexpr u64 fewest_per_bucket = 1 << 7;
constexpr u64 most_buckets = 1 << 9;
constexpr u64 prefetched_per_key = 512;
constexpr u64 tile_size = 1 << 16;

/// The keys of a batch, as a run spells them, bucket by bucket.
class Buckets {
 public:
  Buckets(std::span<const u64> kmers, const kmers::RecordLayout& layout, base::ThreadPool& pool,
          base::Scratch& scratch)
      : layout_(layout),
        limbs_(kmer_limbs(layout.k)),
        size_(kmers.size() / limbs_),
        bits_(std::min<unsigned>(
            std::bit_width(std::clamp<u64>(size_ / fewest_per_bucket, 1, most_buckets)) - 1,
            2 * layout.k)),
        keys_(scratch.take<u64>(kmers.size())),
        origins_(scratch.take<u64>(size_)),
        starts_(count() + 1) {
    const auto bucket_of = [kmers, limbs = limbs_, shift = 63 - bits_](u64 i) {
      return kmers[i * limbs] >> 1 >> shift;
    };
    std::vector<u64> cursors(divide_up(size_, tile_size) * count());
    pool.for_ranges(size_, tile_size, [&](u64 i, u64 end, unsigned /*thread*/) {
      for (u64* const own = &cursors[i / tile_size * count()]; i < end; ++i) ++own[bucket_of(i)];
    });
    for (u64 bucket = 0, place = 0; bucket < count(); starts_[++bucket] = place) {
      for (u64 i = bucket; i < cursors.size(); i += count()) {
        place += std::exchange(cursors[i], place);
      }
    }
    pool.for_ranges(size_, tile_size, [&, limbs = limbs_](u64 i, u64 end, unsigned /*thread*/) {
      u64* const keys = keys_.data();
      u64* const origins = origins_.data();
      for (u64* const own = &cursors[i / tile_size * count()]; i < end; ++i) {
        const u64 place = own[bucket_of(i)]++;
        layout.encode_key(&kmers[i * limbs], reinterpret_cast<char*>(keys + place * limbs));
        origins[place] = i;
      }
    });
  }

  [[nodiscard]] u64 count() const { return u64{1} << bits_; }
  [[nodiscard]] Words keys(u64 bucket) const {
    return words(keys_.data() + starts_[bucket] * limbs_, starts_[bucket + 1] - starts_[bucket]);
  }
  /// The places of a bucket's keys in the batch.
  [[nodiscard]] const u64* origins(u64 bucket) const { return origins_.data() + starts_[bucket]; }

  /// Where each bucket starts in a table, and then the table's end.
  [[nodiscard]] std::vector<u64> locate(const Words& table, Context& context) const {
    std::vector<u64> lowest(count() * limbs_);
    std::vector<u64> kmer(limbs_);
    for (u64 bucket = 1; bucket < count(); ++bucket) {
      kmer[0] = bucket << (64 - bits_);
      layout_.encode_key(kmer.data(), reinterpret_cast<char*>(&lowest[bucket * limbs_]));
    }
    std::vector<u64> places(count() + 1);
    places.back() = table.count;
    search(context, {{table}}, {{words(lowest.data() + limbs_, count() - 1)}}, &places[1]);
    return places;
  }

 private:
  [[nodiscard]] Words words(const u64* keys, u64 size) const {
    return {keys, size, layout_.key_bytes(), limbs_ * sizeof(u64)};
  }

  kmers::RecordLayout layout_;
  u64 limbs_;
  u64 size_;
  unsigned bits_;
  base::Buffer<u64> keys_;
  base::Buffer<u64> origins_;
  std::vector<u64> starts_;
};

/// What one thread searches with. The table stays where it is, so a GPU would gain nothing.
struct Searcher {
  Context context{{.backend = Backend::cpu, .threads = 1}};
  std::vector<u64> places;

  void add_counts(const Words& records, const Words& keys, const u64* origins, u64* counts) {
    if (records.count == 0 || keys.count == 0) return;
    // A stretch that is searched all over comes from memory fastest from front to back.
    if (const u64 size = records.count * records.stride; size <= keys.count * prefetched_per_key) {
      for (u64 i = 0; i < size; i += 64) {
        __builtin_prefetch(static_cast<const u8*>(records.bytes) + i, 0, 2);
      }
    }
    places.resize(keys.count);
    search(context, {{records}}, {{keys}}, places.data());
    const auto* key = static_cast<const u8*>(keys.bytes);
    for (u64 i = 0; i < keys.count; ++i, key += keys.stride) {
      const u8* const record = static_cast<const u8*>(records.bytes) + places[i] * records.stride;
      if (places[i] == records.count || std::memcmp(record, key, keys.width) != 0) continue;
      u64 count = records.stride == records.width ? 1 : 0;  // With no data, it counts once.
      for (u64 byte = records.width; byte < records.stride; ++byte) {
        count = count << 8 | record[byte];
      }
      counts[origins[i]] = count;
    }
  }
};

}  // namespace

Mapping::Mapping(const base::File& file)
    : size_(file.size().value_or(0)),
      data_(mmap(nullptr, size_, PROT_READ, MAP_SHARED, file.descriptor(), 0)) {
  if (data_ == MAP_FAILED) fail_system("map", file.name());
}

Mapping::~Mapping() { munmap(data_, size_); }

void Mapping::read_ahead(bool wanted) const {
  madvise(data_, size_, wanted ? MADV_NORMAL : MADV_RANDOM);
}

void search_runs(const Mapping& mapping, std::span<const kmers::KmerRun> runs,
                 std::span<const u64> kmers, std::span<u64> counts, base::ThreadPool& pool,
                 base::Scratch& scratch) {
  const Buckets buckets(kmers, runs.front().layout, pool, scratch);
  pool.for_ranges(counts.size(), tile_size, [&](u64 begin, u64 end, unsigned /*thread*/) {
    std::fill_n(&counts[begin], end - begin, 0);
  });
  std::vector<std::optional<Searcher>> searchers(pool.size());
  Context& context = searchers.front().emplace().context;
  for (const kmers::KmerRun& run : runs) {
    const auto records = [&](u64 begin, u64 end) {
      const u64 size = run.layout.size();
      return Words{mapping.data() + run.offset + begin * size, std::max(begin, end) - begin,
                   run.layout.key_bytes(), size};
    };
    const std::vector<u64> starts = buckets.locate(records(0, run.size), context);
    pool.for_each(buckets.count(), [&](u64 bucket, unsigned thread) {
      if (!searchers[thread]) searchers[thread].emplace();
      searchers[thread]->add_counts(records(starts[bucket], starts[bucket + 1]),
                                    buckets.keys(bucket), buckets.origins(bucket), counts.data());
    });
  }
}

}  // namespace lexrow::io::kmer_tables
