// What counting keeps between its steps lies in pages of one size. Each step frees the pages that
// it has read and the next reuses them, so the temporary file is as long as the largest step needs.
#pragma once

#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "cpu/team.hpp"

namespace lexrow::kmers {

struct Page {
  u32 place = 0;
  u32 size = 0;  ///< The bytes in use.
};

/// The pages that belong together, in no order.
using Pile = std::vector<Page>;

/// Keeps pages in memory while they fit, and the others in a temporary file. All calls but `settle`
/// may come from many threads at once.
class PageStore {
 public:
  /// This far past the end of a page may be read, and past the end of a record written.
  static constexpr u64 slack = 192;
  static constexpr u64 largest_page = 48 << 10;

  /// It takes at most `memory` bytes of the scratch.
  PageStore(u64 page_bytes, u64 memory, std::string temporary_directory, base::Scratch& scratch);

  [[nodiscard]] u64 page_bytes() const { return page_bytes_; }
  [[nodiscard]] u64 held_bytes() const { return slabs_.size() * slab_bytes(); }
  /// The most that it has kept at once, in memory or not.
  [[nodiscard]] u64 peak_bytes() const { return places_ * page_bytes_; }

  Page put(std::span<const u8> bytes);
  void free(std::span<const Page> pages);

  /// The page's bytes from `offset` on, which end at `end`. They may be read into `buffer`.
  [[nodiscard]] const u8* get(Page page, u8* buffer, u64 offset, u64 end) const;
  [[nodiscard]] const u8* get(Page page, u8* buffer) const {
    return get(page, buffer, 0, page.size);
  }

  /// Takes no more memory from here on. If it holds more than `bytes`, it gives all of it back.
  void settle(u64 bytes);

 private:
  [[nodiscard]] u64 slab_bytes() const { return slab_pages_ * page_bytes_ + slack; }
  [[nodiscard]] u8* address(u64 place) const {
    return slabs_[place / slab_pages_].data() + place % slab_pages_ * page_bytes_;
  }
  u32 claim();
  void open_file();

  const u64 page_bytes_;
  const u64 slab_pages_;
  const std::string directory_;
  base::Scratch& scratch_;
  u64 resident_;  // The places below this are in memory. Every place has its room in the file.
  std::mutex mutex_;
  std::vector<base::Buffer<u8>> slabs_;  // It never moves, so that `get` needs no lock.
  base::File file_;
  u64 places_ = 0;
  std::vector<u32> free_;  // A heap, so that places in memory are reused first.
};

/// Lets the members of a team deal records onto piles. No record spans two pages.
class Dealer {
 public:
  /// One member's open page of one pile.
  struct Hand {
    u8* begin;
    u8* end;
  };

  /// The memory that each member takes for each pile.
  static u64 bytes_per_hand(const PageStore& store) {
    return store.page_bytes() + PageStore::slack + sizeof(Hand);
  }

  Dealer(PageStore& store, u64 piles, const cpu::Team& team);

  [[nodiscard]] u64 piles() const { return piles_.size(); }

  /// The member's hand for the pile, with room for `bytes`. The caller moves its end on.
  Hand& hand(unsigned member, u64 pile, u64 bytes) {
    Hand& hand = hands_[member][pile];
    if (hand.end - hand.begin + bytes > store_.page_bytes()) [[unlikely]] {
      lay_down(hand, pile);
    }
    return hand;
  }

  std::vector<Pile> finish() &&;

 private:
  void lay_down(Hand& hand, u64 pile);

  PageStore& store_;
  const cpu::Team& team_;
  base::Buffer<u8> pages_;
  base::Buffer<Hand> all_hands_;
  std::vector<Hand*> hands_;  // Of each member.
  std::mutex mutex_;
  std::vector<Pile> piles_;
};

}  // namespace lexrow::kmers
