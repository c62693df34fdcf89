// One block in execution, with the memory it needs. Blocks are reused from launch to launch.
#pragma once

#include <memory>

#include "cpu/abi/observer.h"
#include "cpu/exec/deferred_updates.h"
#include "cpu/exec/fibers.h"
#include "cpu/exec/grid.h"
#include "cpu/exec/scheduler.h"

namespace heddle::cpu {

class Cluster;

class Block : public BlockState {
 public:
  static constexpr size_t kSharedBytes = 228 << 10;

  struct Recycle {
    void operator()(Block* block) const;
  };
  using Handle = std::unique_ptr<Block, Recycle>;

  // A block ready to run any index of `grid` on the calling thread.
  static Handle acquire(Grid& grid, unsigned worker, unsigned workers);

  static Block& of(BlockState* state) { return static_cast<Block&>(*state); }

  // Makes it one of the blocks of a cluster, which join in the order of their ranks.
  void join(Cluster& cluster, unsigned rank);

  // Both return whether the block has finished. If not, it is polling, and wants resume() later.
  bool start(uint64_t linearIndex);
  bool resume();

  // For compiled code, on reaching a Site.
  void suspend(uint32_t firstThread, uint32_t lanes, const Site& site);
  void pause(uint32_t thread, const Site& site);
  void exitThread() { fibers_.pause(); }

  const Launch& launch() const { return grid_->launch(); }
  Cluster& cluster() const { return *cluster_; }
  unsigned rank() const { return rank_; }
  const Scheduler& scheduler() const { return scheduler_; }
  Dim3 threadIndex(uint32_t thread) const;
  std::optional<uint32_t> runningThread() const;

  DeferredUpdates deferred;
  const Site* lastPoll = nullptr;

  // If the kernel has probes.
  KernelObserver* observer = nullptr;
  const ProbeSite* sites = nullptr;

 private:
  void prepare(Grid& grid);
  bool launchThreads();
  bool runThreads();
  bool report(bool finished);

  Grid* grid_ = nullptr;
  Cluster* cluster_ = nullptr;
  unsigned rank_ = 0;
  uint64_t linearIndex_ = 0;
  Pages sharedPages_, localPages_, framePages_, exchangePages_, accumulatorPages_;
  Pages clusterPages_;  // the shared memory of all the blocks, if this is the first of several
  Scheduler scheduler_;
  Fibers fibers_;
};

}  // namespace heddle::cpu
