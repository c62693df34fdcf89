#include "profile/report/estimate.h"

#include <algorithm>
#include <cmath>

namespace heddle::profile {
namespace {

// Fitted to an H100, and taken to hold for the other cards in proportion to their clocks and sizes.
constexpr double kKernelSeconds = 2e-6, kCopySeconds = 3e-6, kFaultSeconds = 30e-6;
constexpr double kReachedBandwidth = 0.85;
constexpr double kPageableBandwidth = 10e9, kMigrationBandwidth = 8e9;
constexpr double kStoredSectorCycles = 3, kAtomicCycles = 3;  // of a multiprocessor's way to the L2 cache
constexpr double kInstructionLatency = 4, kSharedLatency = 10,
                 kLoadLatency = 200;  // cycles, after overlapping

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
  seconds[Demands::L2] = cycle * kStoredSectorCycles * count(GlobalStoreSectors);
  seconds[Demands::L1] = cycle * (count(CacheLines) + count(SharedLoadWavefronts) +
                                  count(SharedStoreWavefronts) + count(LocalRequests));
  seconds[Demands::Issue] = cycle * std::max(count(IssueSlots) / 4, floatCycles);
  seconds[Demands::Fp64] = count(Fp64) / (card.fp64 * used);
  seconds[Demands::SpecialFunctions] = cycle * count(SpecialFunctions) / 16;
  seconds[Demands::TensorCores] = count(Tensor) / (card.tensor * used);
  // Lanes that update one address take turns.
  seconds[Demands::Atomics] =
      cycle *
      (kAtomicCycles * count(GlobalAtomics) +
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
  double warpCycles =
      (kInstructionLatency * counters[IssueSlots] + kSharedLatency * counters[SharedLoadRequests] +
       kLoadLatency * counters[GlobalLoadRequests]) /
      (blocks * std::ceil(launch.threads() / 32.0));
  seconds[Demands::Latency] = std::ceil(blocks / room) * warpCycles / card.clock;
  estimate.seconds = kKernelSeconds + seconds[estimate.demands.busiest()];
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
