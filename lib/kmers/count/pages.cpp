#include "kmers/count/pages.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/failure.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 largest_slab = 6 << 20;
constexpr u64 most_slabs = 1 << 18;
constexpr u64 most_places = u64{1} << 32;

/// Keeps the members off each other's cache lines.
constexpr u64 spare_hands = 8;

}  // namespace

PageStore::PageStore(u64 page_bytes, u64 memory, std::string temporary_directory,
                     base::Scratch& scratch)
    : page_bytes_(page_bytes),
      slab_pages_(std::max<u64>(std::min(memory / 8, largest_slab - slack) / page_bytes, 1)),
      directory_(std::move(temporary_directory)),
      scratch_(scratch),
      resident_(std::min(memory / slab_bytes(), most_slabs) * slab_pages_) {
  slabs_.reserve(resident_ / slab_pages_);
}

Page PageStore::put(std::span<const u8> bytes) {
  const u32 place = claim();
  if (place < resident_) {
    std::ranges::copy(bytes, address(place));
  } else {
    file_.write_at(place * page_bytes_,
                   {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
  return {place, static_cast<u32>(bytes.size())};
}

void PageStore::free(std::span<const Page> pages) {
  const std::lock_guard lock(mutex_);
  for (const Page page : pages) {
    free_.push_back(page.place);
    std::ranges::push_heap(free_, std::greater());
  }
}

const u8* PageStore::get(Page page, u8* buffer, u64 offset, u64 end) const {
  if (page.place < resident_) return address(page.place) + offset;
  const std::span bytes(reinterpret_cast<char*>(buffer), end - offset);
  if (file_.read_at(page.place * page_bytes_ + offset, bytes) < bytes.size()) {
    fail_system("read", file_.name(), EIO);
  }
  return buffer;
}

void PageStore::settle(u64 bytes) {
  if (held_bytes() > bytes) {
    open_file();
    std::ranges::sort(free_);  // It stays a heap.
    for (u64 place = 0; place < std::min(places_, resident_); ++place) {
      if (std::ranges::binary_search(free_, place)) continue;
      file_.write_at(place * page_bytes_, {reinterpret_cast<char*>(address(place)), page_bytes_});
    }
    slabs_.clear();
  }
  resident_ = slabs_.size() * slab_pages_;
}

u32 PageStore::claim() {
  const std::lock_guard lock(mutex_);
  if (!free_.empty()) {
    std::ranges::pop_heap(free_, std::greater());
    const u32 place = free_.back();
    free_.pop_back();
    return place;
  }
  if (places_ == most_places) {
    throw Error(ErrorCode::out_of_memory, "the memory limit is too small for so many k-mers");
  }
  if (places_ >= resident_) {
    open_file();
  } else if (places_ == slabs_.size() * slab_pages_) {
    slabs_.push_back(scratch_.take<u8>(slab_bytes()));
  }
  return places_++;
}

void PageStore::open_file() {
  if (!file_) file_ = base::File::temporary(directory_);
}

Dealer::Dealer(PageStore& store, u64 piles, const cpu::Team& team)
    : store_(store),
      team_(team),
      pages_(team.scratch().take<u8>(team.size() * piles * (store.page_bytes() + store.slack))),
      all_hands_(team.scratch().take<Hand>(team.size() * (piles + spare_hands))),
      piles_(piles) {
  u8* page = pages_.data();
  for (u64 member = 0; member < team.size(); ++member) {
    hands_.push_back(&all_hands_[member * (piles + spare_hands)]);
    for (Hand& hand : std::span(hands_.back(), piles)) {
      hand = {page, page};
      page += store.page_bytes() + store.slack;
    }
  }
}

// The members' last pages of a pile are joined where they fit, so that few pages are half empty.
std::vector<Pile> Dealer::finish() && {
  team_.for_each(piles_.size(), [&](u64 pile, unsigned /*member*/) {
    for (u64 member = 1; member < hands_.size(); ++member) {
      const Hand& other = hands_[member][pile];
      Hand& first = hand(0, pile, other.end - other.begin);
      first.end = std::copy(other.begin, other.end, first.end);
    }
    if (Hand& last = hands_[0][pile]; last.end > last.begin) lay_down(last, pile);
  });
  return std::move(piles_);
}

void Dealer::lay_down(Hand& hand, u64 pile) {
  const Page page = store_.put({hand.begin, hand.end});
  hand.end = hand.begin;
  const std::lock_guard lock(mutex_);
  piles_[pile].push_back(page);
}

}  // namespace lexrow::kmers
