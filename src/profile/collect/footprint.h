// The sectors of global memory that a launch has read and written: two bits for each, in chunks made on
// demand. It grows with the memory touched, by a 128th, and not with the accesses.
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
    std::atomic<uint64_t> words[2][kChunkSectors / 64] = {};
  };

 public:
  static constexpr uint64_t kGranuleBytes = 64 << 10;

  // One thread's way in.
  class Marker {
   public:
    explicit Marker(Footprint& footprint) : footprint_(footprint) {}

    // Bit i of `sectors` stands for sector `first` + i.
    void mark(uint64_t first, uint64_t sectors, bool written) {
      unsigned shift = first % 64;
      markWord(first / 64, sectors << shift, written);
      if (uint64_t rest = shift ? sectors >> (64 - shift) : 0) markWord(first / 64 + 1, rest, written);
    }

   private:
    void markWord(uint64_t word, uint64_t bits, bool written) {
      uint64_t number = word / (kChunkSectors / 64);
      Recent& recent = recent_[number % recent_.size()];
      if (recent.number != number || !recent.chunk) [[unlikely]]
        recent = {number, &footprint_.chunk(number)};
      std::atomic<uint64_t>& target = recent.chunk->words[written][word % (kChunkSectors / 64)];
      if (bits & ~target.load(std::memory_order_relaxed)) target.fetch_or(bits, std::memory_order_relaxed);
    }

    struct Recent {
      uint64_t number;
      Chunk* chunk;
    };

    Footprint& footprint_;
    std::array<Recent, 512> recent_{};
  };

  // Those read plus those written. Calls `touched` with the start of each granule that has any.
  uint64_t countBytes(const std::function<void(uint64_t start)>& touched) const;

 private:
  Chunk& chunk(uint64_t number);

  std::mutex mutex_;
  std::unordered_map<uint64_t, Chunk> chunks_;
};

}  // namespace heddle::profile
