// The sectors of global memory that a launch has used: three bits for each, in chunks made on
// demand. It grows with the memory touched, by about 1%, and not with the accesses.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace heddle::profile {

class Footprint {
  static constexpr uint64_t kChunkSectors = 32768;  // a megabyte

  struct Chunk {
    std::atomic<uint64_t> words[3][kChunkSectors / 64] = {};
  };

 public:
  static constexpr uint64_t kGranuleBytes = 64 << 10;

  enum Use { Read, Written, Updated };

  // One thread's way in.
  class Marker {
   public:
    explicit Marker(Footprint& footprint) : footprint_(footprint) {}

    // Bit i of `sectors` stands for sector `first` + i.
    [[gnu::always_inline]] void mark(uint64_t first, uint64_t sectors, Use use) {
      unsigned shift = first % 64;
      markWord(first / 64, sectors << shift, use);
      if (uint64_t rest = shift ? sectors >> (64 - shift) : 0) markWord(first / 64 + 1, rest, use);
    }

   private:
    [[gnu::always_inline]] void markWord(uint64_t word, uint64_t bits, Use use) {
      uint64_t number = word / (kChunkSectors / 64);
      Recent& recent = recent_[number % recent_.size()];
      if (recent.number != number || !recent.chunk) [[unlikely]]
        recent = {number, &footprint_.chunk(number)};
      std::atomic<uint64_t>& target = recent.chunk->words[use][word % (kChunkSectors / 64)];
      if (bits & ~target.load(std::memory_order_relaxed)) target.fetch_or(bits, std::memory_order_relaxed);
    }

    struct Recent {
      uint64_t number;
      Chunk* chunk;
    };

    Footprint& footprint_;
    std::array<Recent, 512> recent_{};
  };

  // For each use. Calls `touched` with the start of each granule that has any.
  std::array<uint64_t, 3> countSectors(const std::function<void(uint64_t start)>& touched) const;

 private:
  Chunk& chunk(uint64_t number);

  std::mutex mutex_;
  std::unordered_map<uint64_t, Chunk> chunks_;
};

}  // namespace heddle::profile
