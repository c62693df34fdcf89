// What probes call: it finds where an access goes, and passes everything on to the kernel's observer.
#include <algorithm>
#include <utility>

#include "cpu/exec/block.h"
#include "cpu/exec/lanes.h"
#include "cpu/exec/runtime_functions.h"

namespace heddle::cpu {
namespace {

using Operands = uint64_t[kWarpSize];

// The guards around a block's shared and local memory belong to them.
constexpr uint64_t kReach = kSharedWindowBytes;

uint64_t numberOf(const std::byte* pointer) { return reinterpret_cast<uint64_t>(pointer); }

// Generic for the kernel's parameters, which no observer hears of.
MemorySpace spaceOf(const Block& block, uint64_t address) {
  uint64_t firstWindow = numberOf(block.shared) - block.rank() * kReach;
  if (address - firstWindow + kReach < (block.clusterSize.count() + 1) * kReach) return MemorySpace::Shared;
  if (address - numberOf(block.local) + kReach < 2 * kReach + block.launch().block.count() * block.localBytes)
    return MemorySpace::Local;
  bool isParameter = address - numberOf(block.parameters) < block.launch().parameters.size();
  return isParameter ? MemorySpace::Generic : MemorySpace::Global;
}

// In vector types, since compilers unroll these loops into scalars.
[[gnu::always_inline]] inline Access measure(const Probe& probe, MemorySpace space, Operands& addresses) {
  using Four [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = int64_t;
  auto* fours = reinterpret_cast<Four*>(addresses);
  auto first = static_cast<int64_t>(addresses[std::countr_zero(probe.lanes)]);
  int64_t step = probe.site.bytes;
  const Four firsts = Four{} + first;
  if (probe.lanes != ~0u) {
    Four bits = {1, 2, 4, 8};
    for (unsigned i = 0; i < kWarpSize / 4; ++i, bits <<= 4)
      fours[i] = (bits & probe.lanes) != 0 ? fours[i] : firsts;
  } else if (addresses[kWarpSize - 1] - addresses[0] == (kWarpSize - 1) * uint64_t{probe.site.bytes}) {
    Four next = firsts + Four{0, step, 2 * step, 3 * step}, stray{};
    for (unsigned i = 0; i < kWarpSize / 4; ++i, next += 4 * step) stray |= fours[i] ^ next;
    if (!(stray[0] | stray[1] | stray[2] | stray[3]))
      return {probe, space, first, static_cast<int64_t>(addresses[kWarpSize - 1]), true};
  }

  // Mostly the first lane has the lowest address and the last has the highest.
  auto last = static_cast<int64_t>(addresses[kWarpSize - 1 - std::countl_zero(probe.lanes)]);
  const Four lasts = Four{} + last;
  Four outside{};
  for (unsigned i = 0; i < kWarpSize / 4; ++i) outside |= (fours[i] < firsts) | (fours[i] > lasts);
  if (!(outside[0] | outside[1] | outside[2] | outside[3])) return {probe, space, first, last, false};
  Four low = firsts, high = lasts;
  for (unsigned i = 0; i < kWarpSize / 4; ++i) {
    low = fours[i] < low ? fours[i] : low;
    high = fours[i] > high ? fours[i] : high;
  }
  return {probe, space, std::min<int64_t>({low[0], low[1], low[2], low[3]}),
          std::max<int64_t>({high[0], high[1], high[2], high[3]}), false};
}

// Turns generic addresses, all of one space, into that space's own.
[[gnu::always_inline]] inline void deliver(const Block& block, Access access, Operands& addresses) {
  if (access.space == MemorySpace::Shared) {
    uint64_t window = numberOf(block.shared);
    for (uint64_t& address : addresses) address -= window;
    access.lowest -= static_cast<int64_t>(window);
    access.highest -= static_cast<int64_t>(window);
  } else if (access.space == MemorySpace::Local) {
    for (uint64_t lane = 0; lane < kWarpSize; ++lane)
      addresses[lane] -=
          numberOf(block.local) + (uint64_t{access.warp} * kWarpSize + lane) * block.localBytes;
    return block.observer->accessed(measure(access, MemorySpace::Local, addresses));
  }
  if (access.space != MemorySpace::Generic) block.observer->accessed(access);
}

[[gnu::noinline]] void deliverApart(const Block& block, const Probe& probe) {
  for (uint32_t left = probe.lanes; left;) {
    Operands operands[Probe::kOperands];
    std::memcpy(operands, probe.operands, sizeof operands);
    MemorySpace space = spaceOf(block, operands[0][std::countr_zero(left)]);
    Probe part{probe.site, probe.warp, 0, operands};
    forEachLane(left, [&](unsigned lane) {
      part.lanes |= uint32_t{spaceOf(block, operands[0][lane]) == space} << lane;
    });
    left &= ~part.lanes;
    deliver(block, measure(part, space, operands[0]), operands[0]);
  }
}

// A copy to local memory is not yet a use.
[[gnu::noinline]] void deliverUndefined(const Block& block, const Probe& given) {
  Probe probe = given;
  uint32_t lanes = std::exchange(probe.lanes, 0);
  forEachLane(lanes, [&](unsigned lane) {
    MemorySpace space = probe.site.space;
    if (space == MemorySpace::Generic) space = spaceOf(block, probe.operands[0][lane]);
    probe.lanes |= uint32_t{probe.operands[1][lane] && space != MemorySpace::Local} << lane;
  });
  if (probe.lanes)
    block.observer->storedUndefined(probe, block.sites[probe.operands[1][std::countr_zero(probe.lanes)] - 1]);
}

[[gnu::always_inline]] inline void dispatch(const Block& block, const Probe& probe, Operands& addresses) {
  Access access = measure(probe, probe.site.space, addresses);
  if (access.space != MemorySpace::Generic) return block.observer->accessed(access);
  access.space = spaceOf(block, access.lowest);
  if (static_cast<uint64_t>(access.highest) - access.lowest > kReach ||
      access.space != spaceOf(block, access.highest))
    return deliverApart(block, probe);
  deliver(block, access, addresses);
}

[[gnu::noinline]] void probeAccess(const Block& block, const ProbeSite& site, uint32_t warp, uint32_t lanes,
                                   Operands* operands) {
  dispatch(block, {site, warp, lanes, operands}, operands[0]);
}

#if defined(__x86_64__)
[[gnu::noinline, gnu::target("avx2,bmi")]] void probeAccessWithAvx2(const Block& block, const ProbeSite& site,
                                                                    uint32_t warp, uint32_t lanes,
                                                                    Operands* operands) {
  dispatch(block, {site, warp, lanes, operands}, operands[0]);
}
#endif

// Accesses are apart, so that the other probes do not pay for their large frame.
template <auto kProbeAccess, bool kAlone = false>
void probeWarp(BlockState* state, uint32_t thread, uint32_t lanes, uint32_t index, ProbeMoment moment,
               Operands* operands) {
  const Block& block = Block::of(state);
  const ProbeSite& site = block.sites[index];
  lanes &= site.lanes;
  if (!lanes) return;
  if (site.kind <= ProbeSite::Kind::Atomic && moment <= ProbeMoment::Write)
    return kProbeAccess(block, site, thread / kWarpSize, lanes, operands);
  Probe probe{site, thread / kWarpSize, lanes, operands, kAlone};
  if (moment == ProbeMoment::After) return block.observer->passed(probe);
  if (moment == ProbeMoment::Undefined) return deliverUndefined(block, probe);
  block.observer->reached(probe);
}

void probeThread(BlockState* block, uint32_t thread, uint32_t site, ProbeMoment moment, uint64_t first,
                 uint64_t second) {
  Operands operands[Probe::kOperands];
  operands[0][thread % kWarpSize] = first;
  operands[1][thread % kWarpSize] = second;
  probeWarp<probeAccess, true>(block, thread, 1u << thread % kWarpSize, site, moment, operands);
}

}  // namespace

std::vector<RuntimeFunction> probeFunctions() {
  auto* forWarps = &probeWarp<probeAccess>;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
    forWarps = &probeWarp<probeAccessWithAvx2>;
#endif
  return {{"probeWarp", forWarps}, {"probeThread", probeThread}};
}

}  // namespace heddle::cpu
