// Decides which lanes of a block run next, for the schedules whose threads pause at Sites.
#pragma once

#include <array>
#include <vector>

#include "cpu/abi/block.h"

namespace heddle::cpu {

class Scheduler {
 public:
  enum class Status { Finished, Polling, Deadlocked };

  // Lanes of one warp that are paused at one site. A null site is the kernel's start.
  struct Strand {
    const Site* site;
    uint32_t lanes;
  };

  // Runs the strand until each lane has exited or been passed to suspend().
  using Resume = void (*)(BlockState& block, unsigned warp, Strand strand);

  void start(BlockState& block, uint32_t threads, Resume resume);

  // Runs until the block ends, or can go no further without giving others a turn.
  Status run();

  void suspend(unsigned warp, Strand strand);

  uint32_t liveLanes(unsigned warp) const { return warps_[warp].alive; }

  // After run() has returned Polling: whether a thread polled memory, and where a warp's lanes now are.
  bool polledMemory() const { return polledMemory_; }
  const std::vector<Strand>& pollingStrands(unsigned warp) const { return warps_[warp].ready; }

  // A site at which a deadlocked block is stuck.
  const Site& stuckSite() const;

 private:
  using Strands = std::vector<Strand>;

  struct Warp {
    uint32_t alive = 0;
    Strands ready, polling, atCollective, atBarrier;
    int barrier = -1;  // the one that has counted this warp
  };

  struct Barrier {
    unsigned warps = 0, wanted = 0, truths = 0;
  };

  bool runWarp(unsigned index);
  void completeCollectives(unsigned index, bool evenIfIncomplete);
  void arriveAtBarrier(unsigned index);
  void releaseIfComplete(unsigned id);
  bool forceCollectives();

  BlockState* block_ = nullptr;
  Resume resume_ = nullptr;
  std::array<Warp, 32> warps_;
  std::array<Barrier, kBarriers> barriers_;
  unsigned warpCount_ = 0, liveWarps_ = 0;
  uint32_t suspended_ = 0;  // by the strand that is running
  bool polledMemory_ = false;
};

}  // namespace heddle::cpu
