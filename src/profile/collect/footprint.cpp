#include "profile/collect/footprint.h"

#include <bit>

#include "profile/collect/access_cost.h"

namespace heddle::profile {

Footprint::Chunk& Footprint::chunk(uint64_t number) {
  std::lock_guard lock(mutex_);
  return chunks_[number];
}

uint64_t Footprint::countBytes(const std::function<void(uint64_t start)>& touched) const {
  constexpr uint64_t kWordBytes = 64 * kSectorBytes, kGranuleWords = kGranuleBytes / kWordBytes;
  uint64_t sectors = 0;
  for (const auto& [number, chunk] : chunks_) {
    for (uint64_t first = 0; first < kChunkSectors / 64; first += kGranuleWords) {
      uint64_t before = sectors;
      for (const auto& words : chunk.words)
        for (uint64_t i = first; i < first + kGranuleWords; ++i)
          if (uint64_t bits = words[i].load(std::memory_order_relaxed)) sectors += std::popcount(bits);
      if (sectors != before) touched(number * kChunkSectors * kSectorBytes + first * kWordBytes);
    }
  }
  return sectors * kSectorBytes;
}

}  // namespace heddle::profile
