#include "cpu/exec/cluster.h"

#include <algorithm>

#include "cpu/exec/lanes.h"
#include "support/format.h"
#include "support/rounding.h"

namespace heddle::cpu {
namespace {

using namespace std::chrono_literals;

// A thread may give up a wait by the clock or by a count, so threads that all wait are not yet stuck.
constexpr uint64_t kIdleRoundsOfDeadlock = 100'000;
constexpr auto kIdleTimeOfDeadlock = 3s;

}  // namespace

Cluster::Cluster(Grid& grid, FaultScope& scope, unsigned worker, unsigned workers)
    : scope_(scope),
      size_(grid.launch().cluster.count()),
      warps_(ceilDivide(grid.launch().block.count(), kWarpSize)) {
  for (unsigned rank = 0; rank < size_; ++rank)
    (blocks_[rank] = Block::acquire(grid, worker, workers))->join(*this, rank);
}

uint64_t Cluster::blockIndex(uint64_t linearIndex, unsigned rank) const {
  Dim3 grid = block(0).gridSize, size = block(0).clusterSize, within = unflatten(rank, size);
  Dim3 index = unflatten(linearIndex, {grid.x / size.x, grid.y / size.y, grid.z / size.z});
  uint64_t row = uint64_t{index.z * size.z + within.z} * grid.y + index.y * size.y + within.y;
  return row * grid.x + index.x * size.x + within.x;
}

bool Cluster::startSeveral(uint64_t linearIndex) {
  arrived_.assign(size_t{size_} * warps_, 0);
  for (unsigned rank = 0; rank < size_; ++rank) {
    started_ = rank + 1;
    running_ |= 1u << rank;
    scope_.block = &block(rank);
    if (block(rank).start(blockIndex(linearIndex, rank))) running_ &= ~(1u << rank);
  }
  return resume();
}

// The blocks keep the core for as long as they only wait for each other and get somewhere.
bool Cluster::resume() {
  while (running_) {
    bool polledMemory = progressed_ = false;
    forEachLane(running_, [&](unsigned rank) {
      scope_.block = &block(rank);
      if (block(rank).resume()) {
        running_ &= ~(1u << rank);
        progressed_ = true;
      } else {
        polledMemory |= block(rank).scheduler().polledMemory();
      }
    });
    if (progressed_ || polledMemory)
      idleRounds_ = 0;
    else
      watchForDeadlock();
    if (polledMemory || !progressed_) break;
  }
  return !running_;
}

void Cluster::applyDeferredUpdates() {
  for (unsigned rank = 0; rank < size_; ++rank) block(rank).deferred.apply();
}

void Cluster::update(BarrierObject& object, BarrierObjectOperation operation, uint32_t argument) {
  using enum BarrierObjectOperation;
  switch (operation) {
    case Initialize: object = {.pending = argument, .expected = argument}; return;
    case ArriveAndDrop: object.expected -= argument; [[fallthrough]];
    case Arrive: object.pending -= argument; break;
    case Expect: object.transactions += argument; break;
    case Complete: object.transactions -= argument; break;
    case Test: return;
  }
  if (object.pending || object.transactions) return;
  object.phase ^= 1;
  object.pending = object.expected;
  progressed_ = true;
}

void Cluster::arrive(unsigned rank, unsigned warp, uint32_t lanes) {
  arrived_[rank * warps_ + warp] |= lanes;
}

// An exit can complete the barrier too, so it is the waiting threads that look.
uint32_t Cluster::waitingLanes(unsigned rank, unsigned warp) {
  const uint32_t& waiting = arrived_[rank * warps_ + warp];
  if (waiting && haveAllArrived()) {
    std::ranges::fill(arrived_, 0);
    progressed_ = true;
  }
  return waiting;
}

bool Cluster::haveAllArrived() const {
  uint32_t absent = started_ < size_;
  forEachLane(running_, [&](unsigned rank) {
    for (unsigned warp = 0; warp < warps_ && !absent; ++warp)
      absent = block(rank).scheduler().liveLanes(warp) & ~arrived_[rank * warps_ + warp];
  });
  return !absent;
}

void Cluster::watchForDeadlock() {
  auto now = std::chrono::steady_clock::now();
  if (idleRounds_++ == 0) idleSince_ = now;
  if (idleRounds_ < kIdleRoundsOfDeadlock || now - idleSince_ < kIdleTimeOfDeadlock) return;
  forEachLane(running_, [&](unsigned rank) { noteWaiters(rank); });
  // Threads at the cluster's barrier are usually waiting for those that are stuck at an mbarrier.
  const Site* blamed = nullptr;
  forEachLane(running_, [&](unsigned rank) {
    for (unsigned warp = 0; warp < warps_; ++warp)
      for (Scheduler::Strand strand : block(rank).scheduler().pollingStrands(warp))
        if (!blamed || strand.site->variant < blamed->variant) {
          blamed = strand.site;
          scope_.block = &block(rank);
        }
  });
  if (blamed) failEndlessWait(*blamed);
}

// One note for each place and mbarrier, from the first warp that waits there.
void Cluster::noteWaiters(unsigned rank) {
  const Block& waiter = block(rank);
  std::vector<std::string> seen;
  for (unsigned warp = 0; warp < warps_; ++warp)
    for (auto [site, lanes] : waiter.scheduler().pollingStrands(warp)) {
      std::string wait = format("at {}:{} for ", site->file, site->line);
      if (Awaited{site->variant} == Awaited::Cluster) {
        wait += "the cluster";
      } else {
        const auto* object = loadWide<BarrierObject*>(waiter.exchanges[warp], 2, std::countr_zero(lanes));
        wait += format("the mbarrier at shared address {:#x}, which lacks {} of {} arrivals and {} bytes",
                       reinterpret_cast<const std::byte*>(object) - waiter.shared, uint64_t{object->pending},
                       uint64_t{object->expected}, int64_t{object->transactions});
      }
      if (std::ranges::count(seen, wait)) continue;
      scope_.notes.push_back(
          format("warp {}{} waits {}", warp, size_ > 1 ? format(" of rank {}", rank) : "", wait));
      seen.push_back(wait);
    }
}

}  // namespace heddle::cpu
