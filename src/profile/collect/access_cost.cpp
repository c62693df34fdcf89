#include "profile/collect/access_cost.h"

#include <algorithm>
#include <array>
#include <bit>

#include "support/rounding.h"

namespace heddle::profile {
namespace {

constexpr unsigned kLanes = 32, kBanks = 32, kBankBytes = 4;

using LaneWords = std::array<uint32_t, kLanes>;

// For each lane, the least exclusive-or of its address with an earlier lane's. A lane is the first to touch
// its byte, word, sector or line if this is at least that unit's size.
HEDDLE_LANE_LOOPS void findNovelty(const uint64_t* addresses, uint32_t* __restrict novelty) {
  static constexpr auto kHidden = [] {
    std::array<uint32_t, 2 * kLanes> window{};
    for (unsigned i = 0; i < kLanes; ++i) window[i] = ~0u;
    return window;
  }();
  uint32_t folded[kLanes], least[kLanes];
  for (unsigned i = 0; i < kLanes; ++i) {
    folded[i] = static_cast<uint32_t>(addresses[i]) ^ static_cast<uint32_t>(addresses[i] >> 32) * 0x9e377980u;
    least[i] = ~0u;
  }
  for (unsigned earlier = 0; earlier < kLanes - 1; ++earlier)
    for (unsigned i = 0; i < kLanes; ++i)
      least[i] = std::min(least[i], (folded[i] ^ folded[earlier]) | kHidden[kLanes - 1 - earlier + i]);
  std::copy_n(least, kLanes, novelty);
}

uint8_t countAtLeast(const LaneWords& novelty, uint32_t unit) {
  unsigned count = 0;
  for (uint32_t value : novelty) count += value >= unit;
  return count;
}

// A wavefront serves one word from each bank, to any number of lanes.
unsigned deepestBank(const uint64_t* addresses, uint32_t lanes, unsigned width) {
  uint8_t depth[kBanks] = {};
  for (uint32_t rest = lanes; rest; rest &= rest - 1) {
    unsigned lane = std::countr_zero(rest);
    bool isNew = true;
    for (uint32_t earlier = lanes & ~rest; earlier && isNew; earlier &= earlier - 1)
      isNew = addresses[std::countr_zero(earlier)] != addresses[lane];
    depth[addresses[lane] % kLineBytes / width] += isNew;
  }
  return *std::max_element(depth, depth + kBanks);
}

uint32_t laneRange(unsigned first, unsigned count) { return ~0u >> (kLanes - count) << first; }

bool pairsAgree(const uint64_t* addresses, uint32_t lanes, unsigned distance) {
  for (unsigned lane = 0; lane < kLanes; ++lane)
    if (lanes >> lane & lanes >> (lane ^ distance) & 1 && addresses[lane] != addresses[lane ^ distance])
      return false;
  return true;
}

// Wide accesses are served in groups of as many lanes as fill a line. Two groups of a load share a wavefront
// if they then have no conflict, and their lanes agree in pairs: each with its neighbour, or each with the
// next but one.
AccessCost inGroups(const uint64_t* addresses, uint32_t lanes, unsigned width, bool mayShare) {
  unsigned group = kLineBytes / width;
  AccessCost total;
  for (unsigned first = 0; first < kLanes; first += 2 * group) {
    uint32_t both = lanes & laneRange(first, 2 * group), lower = both & laneRange(first, group);
    bool shares = mayShare && (pairsAgree(addresses, both, 1) || pairsAgree(addresses, both, 2)) &&
                  deepestBank(addresses, both, width) == 1;
    for (uint32_t served : {shares ? both : lower, shares ? 0 : both & ~lower}) {
      total.cost += deepestBank(addresses, served, width);
      total.ideal += served != 0;
    }
  }
  return total;
}

}  // namespace

AccessCost globalCost(const uint64_t* addresses, unsigned width) {
  LaneWords novelty;
  findNovelty(addresses, novelty.data());
  uint8_t distinct = countAtLeast(novelty, 1), sectors = countAtLeast(novelty, kSectorBytes);
  auto ideal = std::min<unsigned>(ceilDivide(distinct * width, kSectorBytes), sectors);
  uint32_t leaders = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) leaders |= uint32_t{novelty[lane] >= kSectorBytes} << lane;
  return {sectors, static_cast<uint8_t>(ideal), countAtLeast(novelty, kLineBytes), leaders};
}

AccessCost sharedCost(const uint64_t* addresses, uint32_t lanes, unsigned width, bool stores) {
  if (width > kBankBytes) return inGroups(addresses, lanes, width, !stores);
  LaneWords novelty;
  findNovelty(addresses, novelty.data());
  uint8_t depth[kBanks] = {};
  for (unsigned lane = 0; lane < kLanes; ++lane)
    depth[addresses[lane] / kBankBytes % kBanks] += novelty[lane] >= kBankBytes;
  return {std::ranges::max(depth), 1};
}

AccessCost atomicCost(const uint64_t* addresses, uint32_t lanes) {
  LaneWords novelty;
  findNovelty(addresses, novelty.data());
  return {static_cast<uint8_t>(std::popcount(lanes)), countAtLeast(novelty, 1)};
}

AccessCost matrixCost(const uint64_t* addresses, uint32_t lanes) {
  return inGroups(addresses, lanes, 16, false);
}

}  // namespace heddle::profile
