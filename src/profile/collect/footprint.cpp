#include "profile/collect/footprint.h"

#include <bit>

#include "profile/collect/access_cost.h"

namespace heddle::profile {

Footprint::Chunk& Footprint::chunk(uint64_t number) {
  std::lock_guard lock(mutex_);
  return chunks_[number];
}

std::array<uint64_t, 3> Footprint::countSectors(const std::function<void(uint64_t start)>& touched) const {
  constexpr uint64_t kWordBytes = 64 * kSectorBytes, kGranuleWords = kGranuleBytes / kWordBytes;
  std::array<uint64_t, 3> sectors{};
  for (const auto& [number, chunk] : chunks_) {
    for (uint64_t first = 0; first < kChunkSectors / 64; first += kGranuleWords) {
      auto before = sectors;
      for (Use use : {Read, Written, Updated})
        for (uint64_t i = first; i < first + kGranuleWords; ++i)
          if (uint64_t bits = chunk.words[use][i].load(std::memory_order_relaxed))
            sectors[use] += std::popcount(bits);
      if (sectors != before) touched(number * kChunkSectors * kSectorBytes + first * kWordBytes);
    }
  }
  return sectors;
}

}  // namespace heddle::profile
