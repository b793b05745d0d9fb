#include "kmers/runs.hpp"

#include <array>
#include <cstring>

#include "base/failure.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 transfer_bytes = 96 << 10;

}  // namespace

void read_whole(const base::File& file, u64 position, std::span<char> bytes) {
  if (file.read_at(position, bytes) < bytes.size()) {
    fail_malformed(file.name(), "the file shrank while it was being read");
  }
}

void fail_record(const KmerRun& run, u64 place, const std::string& problem) {
  const u64 offset = run.offset + place * run.layout.size();
  fail_malformed(run.file->name(), "the k-mer at byte " + std::to_string(offset) + ' ' + problem);
}

KmerWindow::KmerWindow(const KmerRun& run, u64 capacity, base::Scratch& scratch)
    : run_(run),
      limbs_(kmer_limbs(run.layout.k)),
      kmers_(scratch.take<u64>((capacity + 1) * limbs_)),
      counts_(scratch.take<u64>(capacity)) {}

void KmerWindow::plan_refill(std::vector<Load>& loads) {
  const u64 kept = end_ - begin_;
  if (is_last() || kept > counts_.size() / 2) return;
  std::memmove(kmers_.data(), &kmers_[begin_ * limbs_], (kept + 1) * limbs_ * sizeof(u64));
  std::memmove(counts_.data(), count(begin_), kept * sizeof(u64));
  first_ += begin_;
  begin_ = 0;
  end_ = std::min(counts_.size(), run_.size - first_);
  const u64 step = transfer_bytes / run_.layout.size();
  for (u64 i = kept; i < end_; i += step) loads.push_back({this, i, std::min(i + step, end_)});
}

void KmerWindow::Load::run() const {
  const KmerRun& from = window->run_;
  const u64 size = from.layout.size();
  std::array<char, transfer_bytes + RecordLayout::slack> records;
  const std::span bytes(records.data(), (end - begin) * size);
  read_whole(*from.file, from.offset + (window->first_ + begin) * size, bytes);
  std::fill_n(records.data() + bytes.size(), RecordLayout::slack, 0);
  const std::span counts = window->counts_.span().subspan(begin, end - begin);
  if (!from.layout.decode(records.data(), counts.size(),
                          &window->kmers_[(begin + 1) * window->limbs_], counts.data())) {
    fail_malformed(from.file->name(), "a k-mer has more bases than k");
  }
  if (const auto zero = std::ranges::find(counts, 0); zero != counts.end()) {
    fail_record(from, window->first_ + begin + (zero - counts.begin()), "has a count of 0");
  }
  window->check_order(begin + 1, end);
}

void KmerWindow::check_seams(const Load& load) const {
  if (first_ + load.begin > 0) check_order(load.begin, load.begin + 1);
}

/// Compares each of the k-mers with the one in front of it.
void KmerWindow::check_order(u64 begin, u64 end) const {
  for (u64 i = begin; i < end; ++i) {
    if (kmer_less(kmer(i) - limbs_, kmer(i), limbs_)) continue;
    fail_record(run_, first_ + i, out_of_order);
  }
}

}  // namespace lexrow::kmers
