#include "profile/collect/site_tally.h"

#include <bit>
#include <utility>

#include "ptx/module.h"

namespace heddle::profile {
namespace {

using cpu::kWarpSize;
using cpu::MemorySpace;
using SiteKind = cpu::ProbeSite::Kind;

constexpr int64_t kNarrowSpan = 63 * kSectorBytes;

// Returns whether they were the same already.
HEDDLE_LANE_LOOPS bool replaceOffsets(uint64_t* __restrict offsets, const uint64_t* addresses,
                                      uint64_t lowest) {
  uint64_t difference = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) difference |= offsets[lane] ^ (addresses[lane] - lowest);
  if (!difference) return true;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) offsets[lane] = addresses[lane] - lowest;
  return false;
}

HEDDLE_LANE_LOOPS bool splits(const uint64_t* taken, uint32_t lanes) {
  using Four [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = uint64_t;
  const Four first = Four{} + taken[std::countr_zero(lanes)];
  Four bits = {1, 2, 4, 8}, differing{};
  for (unsigned i = 0; i < kWarpSize / 4; ++i, bits <<= 4)
    differing |= bits & reinterpret_cast<Four>(reinterpret_cast<const Four*>(taken)[i] != first);
  return (differing[0] | differing[1] | differing[2] | differing[3]) & lanes;
}

HEDDLE_LANE_LOOPS uint64_t sectorsFrom(const uint64_t* addresses, uint64_t first) {
  uint64_t sectors = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    sectors |= uint64_t{1} << (addresses[lane] / kSectorBytes - first);
  return sectors;
}

}  // namespace

AccessKind accessKindOf(const cpu::ProbeSite& site, bool shared) {
  using enum AccessKind;
  if (site.kind == SiteKind::Atomic) return shared ? SharedAtomic : GlobalAtomic;
  if (shared && site.instruction->opcode.ends_with("matrix")) return SharedMatrix;
  if (shared && site.instruction->opcode == "cp") return SharedAsync;
  if (site.kind == SiteKind::Store) return shared ? SharedStore : GlobalStore;
  return shared ? SharedLoad : GlobalLoad;
}

SiteTally::SiteTally(const cpu::ProbeSite& site, MergedAccess merged)
    : pattern_(site.kind <= SiteKind::Atomic),
      merged_(merged),
      use_(site.kind == SiteKind::Load    ? Footprint::Read
           : site.kind == SiteKind::Store ? Footprint::Written
                                          : Footprint::Updated),
      combines_(site.instruction->modifiers.size() > 1 &&
                !site.instruction->modifiers.back().starts_with('f') && !site.instruction->has("cas")),
      isMatrix_(site.instruction->opcode.ends_with("matrix")),
      isBulk_(site.instruction->has("bulk")) {}

void SiteTally::reached(const cpu::Probe& probe) {
  ++slots[Runs];
  slots[Alone] += probe.alone;
  if (probe.site.kind == SiteKind::Branch)
    slots[Splits] += splits(probe.operands[0], probe.lanes);
  else
    slots[Lanes] += probe.lanes == ~0u ? kWarpSize : std::popcount(probe.lanes);
}

void SiteTally::accessed(const cpu::Access& access, Footprint::Marker& footprint) {
  bool shared = access.space == MemorySpace::Shared;
  if (!shared && access.space != MemorySpace::Global) {
    slots[Local] += access.space == MemorySpace::Local;
    return;
  }
  if (isBulk_) return accessedInBulk(access, footprint);
  unsigned width = access.site.bytes;
  if (merged_.width && ((access.lowest - merged_.offset) & (merged_.width - 1)) == 0) {
    if (!merged_.leads) return;
    width = merged_.width;
  }

  // Words that are this close are in different banks.
  if (shared && width <= 4 && use_ != Footprint::Updated &&
      (access.highest | 3) - (access.lowest & -4) < kLineBytes && hasSample_) {
    for (unsigned slot = Shared; slot < Shared + 3; ++slot) ++slots[slot];
    return;
  }
  accessedAsPattern(access, width, footprint);
}

void SiteTally::accessedAsPattern(const cpu::Access& access, unsigned width, Footprint::Marker& footprint) {
  bool shared = access.space == MemorySpace::Shared;
  Pattern& pattern = pattern_[0];
  bool isSame = (access.contiguous && pattern.contiguous) ||
                replaceOffsets(pattern.offsets, access.operands[0], access.lowest);
  if (!isSame || pattern.lanes != access.lanes || pattern.space != access.space) {
    pattern.lanes = access.lanes;
    pattern.space = access.space;
    pattern.contiguous = access.contiguous;
    pattern.priced = 0;
  }
  // Moving by whole words only renumbers the banks.
  uint8_t start = access.lowest & (shared ? 3 : kLineBytes - 1);
  unsigned slot = (start / 4 + start % 4 * 8) % 32;
  Pattern::Priced& priced = pattern.prices[slot];
  if (!(pattern.priced >> slot & 1) || priced.start != start) {
    price(access, priced, width);
    priced.start = start;
    pattern.priced |= 1u << slot;
  }

  uint64_t* counts = &slots[shared ? Shared : Global];
  counts[0] += 1;
  counts[1] += priced.cost.cost;
  counts[2] += priced.cost.ideal;
  if (shared) return;
  slots[Lines] += priced.cost.lines;
  // The assembler combines a warp's integer updates of one address.
  if (use_ == Footprint::Updated) slots[Turns] += combines_ && priced.cost.ideal == 1 ? 1 : priced.cost.cost;
  if (priced.sectors)
    return footprint.mark(static_cast<uint64_t>(access.lowest) / kSectorBytes, priced.sectors, use_);
  for (uint32_t rest = priced.cost.leaders; rest; rest &= rest - 1)
    footprint.mark(access.operands[0][std::countr_zero(rest)] / kSectorBytes, 1, use_);
}

void SiteTally::price(const cpu::Access& access, Pattern::Priced& priced, unsigned width) {
  const uint64_t* addresses = access.operands[0];
  bool shared = access.space == MemorySpace::Shared;
  AccessCost& cost = priced.cost;
  if (!shared) {
    cost = globalCost(addresses, width);
    bool isNarrow = static_cast<uint64_t>(access.highest) - access.lowest < kNarrowSpan;
    priced.sectors =
        isNarrow ? sectorsFrom(addresses, static_cast<uint64_t>(access.lowest) / kSectorBytes) : 0;
  } else if (isMatrix_) {
    cost = matrixCost(addresses, access.lanes);
  } else if (use_ != Footprint::Updated) {
    cost = sharedCost(addresses, access.lanes, width, access.site.kind != SiteKind::Load);
  }
  if (use_ == Footprint::Updated) {
    AccessCost turns = atomicCost(addresses, access.lanes);
    cost.cost = turns.cost;
    cost.ideal = turns.ideal;
  }

  Pattern& pattern = pattern_[0];
  if (!Sample::isWorse(cost.cost, cost.ideal, pattern.worst)) return;
  pattern.worst = {accessKindOf(access.site, shared), width, access.lanes, cost.cost, cost.ideal};
  uint64_t origin = access.lowest & -int64_t{kLineBytes};
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    pattern.worst.offsets[lane] = (addresses[lane] & -uint64_t{width}) - origin;
  pattern.worsened = hasSample_ = true;
}

// A bulk copy passes by the units that requests and wavefronts are counted in.
void SiteTally::accessedInBulk(const cpu::Access& access, Footprint::Marker& footprint) {
  if (access.space != MemorySpace::Global) return;
  for (uint32_t rest = access.lanes; rest; rest &= rest - 1) {
    unsigned lane = std::countr_zero(rest);
    uint64_t start = access.operands[0][lane],
             end = start + std::min<uint64_t>(access.operands[1][lane], 1 << 20);
    for (uint64_t sector = start / kSectorBytes; sector * kSectorBytes < end; ++sector)
      footprint.mark(sector, 1, use_);
  }
}

std::optional<Sample> SiteTally::takeSample() {
  if (pattern_.empty() || !std::exchange(pattern_[0].worsened, false)) return std::nullopt;
  return pattern_[0].worst;
}

}  // namespace heddle::profile
