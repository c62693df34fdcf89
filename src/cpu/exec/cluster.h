// The blocks that run together on one core and reach each other's shared memory: usually just one.
#pragma once

#include <chrono>

#include "cpu/abi/lane_functions.h"
#include "cpu/exec/faults.h"

namespace heddle::cpu {

class Cluster {
 public:
  static constexpr unsigned kMostBlocks = 16;

  Cluster(Grid& grid, FaultScope& scope, unsigned worker, unsigned workers);

  // Both return whether every block has finished. If not, they are polling, and want resume() later.
  bool start(uint64_t linearIndex) {
    if (size_ > 1) return startSeveral(linearIndex);
    scope_.block = &block(0);
    if (block(0).start(linearIndex)) return true;
    running_ = 1;
    return resume();
  }
  bool resume();

  void applyDeferredUpdates();

  unsigned size() const { return size_; }
  Block& block(unsigned rank) const { return *blocks_[rank]; }

  // Any operation but Test.
  void update(BarrierObject& object, BarrierObjectOperation operation, uint32_t argument);

  // barrier.cluster. A lane waits from its arrival until all that have not exited have arrived.
  void arrive(unsigned rank, unsigned warp, uint32_t lanes);
  uint32_t waitingLanes(unsigned rank, unsigned warp);

 private:
  uint64_t blockIndex(uint64_t linearIndex, unsigned rank) const;
  bool startSeveral(uint64_t linearIndex);
  bool haveAllArrived() const;
  void watchForDeadlock();
  void noteWaiters(unsigned rank);

  FaultScope& scope_;
  unsigned size_, warps_;
  std::array<Block::Handle, kMostBlocks> blocks_;
  uint32_t running_ = 0;  // a bit for each rank
  unsigned started_ = 0;
  std::vector<uint32_t> arrived_;  // lanes, for each warp of each block

  bool progressed_ = false;  // a barrier has completed or a block has ended
  uint64_t idleRounds_ = 0;
  std::chrono::steady_clock::time_point idleSince_;
};

}  // namespace heddle::cpu
