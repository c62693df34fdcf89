#include "profile/report/estimate.h"

#include <algorithm>
#include <cmath>

namespace heddle::profile {
namespace {

// Fitted to an H100, and taken to hold for the other cards in proportion to their clocks and sizes.
constexpr double kKernelSeconds = 2e-6, kCopySeconds = 6e-6, kFaultSeconds = 30e-6;
constexpr double kReachedBandwidth = 0.9;
constexpr double kPageableBandwidth = 7e9, kMigrationBandwidth = 5e9;
// Cycles of one multiprocessor.
constexpr double kStoredSectorCycles = 1.5, kWastedSectorCycles = 3.5, kBlockCycles = 160;
constexpr double kAtomicCycles = 3.5;  // for each turn at one line of the L2 cache
// What a warp waits, after overlapping.
constexpr double kInstructionLatency = 4, kCacheLatency = 10, kMissLatency = 170;

}  // namespace

Demands::Part Demands::busiest() const {
  return static_cast<Part>(std::ranges::max_element(seconds) - seconds.begin());
}

Demands demandsOf(const Card& card, const Counters& counters, double multiprocessors) {
  auto count = [&](size_t counter) { return static_cast<double>(counters[counter]); };
  double cycle = 1 / (card.clock * multiprocessors), used = multiprocessors / card.multiprocessors;
  // A scheduler issues a warp each cycle, but needs two for floats where it has 16 units.
  double floatCycles = count(Fp32) / (card.fp32 / card.clock / card.multiprocessors);
  Demands demands;
  auto& seconds = demands.seconds;
  seconds[Demands::L2] =
      cycle * (kStoredSectorCycles * count(GlobalStoreSectors) +
               kWastedSectorCycles * static_cast<double>(excessOf(counters, AccessKind::GlobalStore)));
  seconds[Demands::L1] =
      cycle * (count(CacheLines) + static_cast<double>(wavefrontsOf(counters)) + count(LocalRequests));
  seconds[Demands::Issue] = cycle * std::max(count(IssueSlots) / 4, floatCycles);
  seconds[Demands::Fp64] = count(Fp64) / (card.fp64 * used);
  seconds[Demands::SpecialFunctions] = cycle * count(SpecialFunctions) / 16;
  seconds[Demands::TensorCores] = count(Tensor) / (card.tensor * used);
  // Lanes that update one address take turns.
  seconds[Demands::Atomics] =
      cycle *
      (count(AtomicTurns) / 2 +
       2 * (count(SharedAtomicRequests) + static_cast<double>(excessOf(counters, AccessKind::SharedAtomic))));
  return demands;
}

LaunchEstimate estimateLaunch(const Card& card, const KernelRecord& kernel, const WorkRecord& launch,
                              uint32_t registers) {
  BlockNeeds needs{launch.threads(), registers ? registers : kernel.registers,
                   uint64_t{kernel.sharedBytes} + launch.dynamicSharedBytes, kernel.barriers,
                   launch.carveout};
  LaunchEstimate estimate{needs.registers, computeOccupancy(card.multiprocessor, needs)};

  auto blocks = static_cast<double>(launch.blocks());
  double room = 1.0 * std::max(estimate.occupancy.blocks, 1u) * card.multiprocessors;
  estimate.share = std::min(blocks / room, 1.0);
  // The multiprocessor with the most blocks ends last.
  const Counters& counters = launch.counters;
  estimate.demands = demandsOf(card, counters, blocks / std::ceil(blocks / card.multiprocessors));
  auto& seconds = estimate.demands.seconds;
  seconds[Demands::DeviceMemory] = static_cast<double>(launch.bytes) / (kReachedBandwidth * card.bandwidth);
  seconds[Demands::BlockStarts] = std::floor(blocks / card.multiprocessors) * kBlockCycles / card.clock;
  double atomicLines = std::ceil(std::max<uint64_t>(launch.atomicSectors, 1) / 4.0);
  seconds[Demands::Atomics] += kAtomicCycles * counters[AtomicTurns] / atomicLines / card.clock;

  // Only the first use of a sector misses the caches.
  double misses = std::min(
      launch.bytes / 32.0 / std::max<uint64_t>(counters[GlobalLoadSectors] + counters[GlobalStoreSectors], 1),
      1.0);
  double warpCycles =
      (kInstructionLatency * counters[IssueSlots] + kCacheLatency * counters[SharedLoadRequests] +
       (kCacheLatency + misses * kMissLatency) * counters[GlobalLoadRequests]) /
      (blocks * std::ceil(launch.threads() / 32.0));
  seconds[Demands::Latency] = std::ceil(blocks / room) * warpCycles / card.clock;

  // Parts that are about as busy as each other do not overlap perfectly.
  double cubes = 0;
  for (double part : seconds) cubes += part * part * part;
  estimate.seconds = kKernelSeconds + std::cbrt(cubes);
  return estimate;
}

double estimateTransfer(const Card& card, const WorkRecord& work) {
  auto bytes = static_cast<double>(work.bytes);
  if (work.kind == WorkRecord::Kind::Migration) return kFaultSeconds + bytes / kMigrationBandwidth;
  Memory slower = std::min(work.from, work.to);
  if (slower == Memory::Device)
    return kKernelSeconds +
           (work.kind == WorkRecord::Kind::Copy ? 2 : 1) * bytes / (kReachedBandwidth * card.bandwidth);
  return kCopySeconds + bytes / (slower == Memory::Pinned
                                     ? card.linkBandwidth
                                     : std::min(kPageableBandwidth, card.linkBandwidth / 2));
}

}  // namespace heddle::profile
