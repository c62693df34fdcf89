#include "support/occupancy.h"

#include <algorithm>

#include "support/rounding.h"

namespace heddle {
namespace {

constexpr uint32_t kWarp = 32, kBlockThreads = 1024, kThreadRegisters = 256;

// The register file is in four parts, and a warp takes registers from one of them, 256 at a time.
uint32_t allowedByRegisters(const Multiprocessor& multiprocessor, uint32_t warps, uint32_t registers) {
  constexpr uint32_t kParts = 4, kGranule = 256;
  if (registers == 0) return Occupancy::kUnlimited;
  if (registers > kThreadRegisters) return 0;
  uint32_t ofWarp = roundUp(registers * kWarp, kGranule);
  return multiprocessor.registers / kParts / ofWarp * kParts / warps;
}

// A preference for a small carveout gives way as far as one block needs.
uint32_t allowedByShared(const Multiprocessor& multiprocessor, const BlockNeeds& block) {
  if (block.sharedBytes > multiprocessor.blockSharedBytes) return 0;
  uint64_t ofBlock =
      roundUp<uint64_t>(block.sharedBytes + multiprocessor.reservedSharedBytes, multiprocessor.sharedGranule);
  if (ofBlock == 0) return Occupancy::kUnlimited;
  uint64_t percent = block.carveout < 0 ? 100 : block.carveout;
  uint64_t wanted = std::max(multiprocessor.sharedBytes * percent / 100, ofBlock);
  for (uint64_t kilobytes : multiprocessor.carveoutKb)
    if (kilobytes << 10 >= wanted) return (kilobytes << 10) / ofBlock;
  return 0;
}

}  // namespace

Occupancy computeOccupancy(const Multiprocessor& multiprocessor, const BlockNeeds& block) {
  if (block.threads == 0 || block.threads > kBlockThreads) return {};
  uint32_t warps = ceilDivide(block.threads, kWarp);
  Occupancy result{{multiprocessor.threads / kWarp / warps, multiprocessor.blocks,
                    allowedByRegisters(multiprocessor, warps, block.registers),
                    allowedByShared(multiprocessor, block),
                    multiprocessor.barriers && block.barriers ? multiprocessor.barriers / block.barriers
                                                              : Occupancy::kUnlimited}};
  const auto* fewest = std::min_element(result.allowed.data(), result.allowed.data() + Occupancy::kResources);
  result.limiter = static_cast<Occupancy::Resource>(fewest - result.allowed.data());
  result.blocks = *fewest;
  result.warps = *fewest * warps;
  return result;
}

}  // namespace heddle
