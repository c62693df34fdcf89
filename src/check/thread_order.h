// Happens-before between the threads of one launch.
//
// A vector clock with an entry for each of a million threads is out of the question, and not needed. An
// access is stamped with the time and its thread. It precedes a later one if the two share a thread, or a
// barrier of their block or a collective of their warp lies between; for each of those, one time says so.
// Otherwise it takes a fence after the first access, a flag written after that fence, and a read of that flag
// before the second access. Here a thread keeps only the time of the newest flag that it has heard of, and is
// taken to know every fence before it (Lamport, "Time, Clocks, and the Ordering of Events", 1978). That can
// hide a race, but never invents one.
#pragma once

#include <array>
#include <unordered_map>

#include "check/lanes.h"
#include "check/task_order.h"

namespace heddle::check {

enum class Order : uint8_t {
  Ordered,
  OnlyByLock,  // by a lock that has no fence
  OtherLane,
  OtherWarp,
  OtherBlock,
  OtherTask,
};

// What orders most accesses, in forms that test records without unpacking them. The answer is negative for
// yes: subtractions and bitwise operations vectorise well, and combine without branches.
struct QuickSharedOrder {
  int64_t test(int64_t earlier, int64_t own) const {
    return (earlier - barrier) | (((earlier ^ own) & Record::kThreadBits) - 1);
  }

  int64_t barrier;
};

struct QuickGlobalOrder {
  int64_t test(int64_t earlier, int64_t own) const {
    auto within = [&](int64_t first, int64_t end) { return ~(earlier - first) & (earlier - end); };
    return (earlier - horizon) | within(metFirst, metEnd) |
           (within(sliceFirst, sliceEnd) & inBlock.test(earlier, own));
  }

  int64_t horizon;               // all before it is ordered
  int64_t metFirst, metEnd;      // so is this, though other streams' kernels ran before it
  int64_t sliceFirst, sliceEnd;  // the running block's own
  QuickSharedOrder inBlock;
};

class ThreadOrder {
 public:
  enum class Strength : uint8_t { Lock, Block, Device };

  struct Knowledge {
    void join(const Knowledge& other);

    Time acquired = 0;  // the newest flag that was written after a fence
    Time observed = 0;  // its own last read of any flag
  };

  struct Warp {
    Time synced = 0, partlySynced = 0;
    Time observed = 0;  // by all its lanes at once
    std::unique_ptr<std::array<std::array<Time, cpu::kWarpSize>, cpu::kWarpSize>> pairs;
    std::array<Knowledge, cpu::kWarpSize> lanes;
    uint32_t locking = 0;  // lanes that have tried an atomic swap
  };

  // It can be used for one block after another.
  struct Block {
    uint64_t index = 0;
    Time sliceStart = 0, now = 0, barrier = 0;
    Knowledge known, gathered;  // by all its threads, and by any
    bool communicates = false, hasFenced = false, accessedSinceFence = false;
    std::array<Warp, 32> warps;
  };

  ThreadOrder(TaskOrder& tasks, Task& task) : tasks_(tasks), task_(task) {}

  void start(Block& block, uint64_t index);
  void resume(Block& block) { block_ = &block; }
  void end();

  Block& block() const { return *block_; }
  QuickSharedOrder quickInShared() const { return {Record::pack(block_->barrier)}; }
  // `met` is a period that precedes the launch.
  QuickGlobalOrder quickInGlobal(Period met) const {
    return {Record::pack(horizon_),           Record::pack(met.first),       Record::pack(met.end),
            Record::pack(block_->sliceStart), Record::pack(block_->now + 1), quickInShared()};
  }
  Order order(Record earlier, bool earlierIsStrong, uint32_t thread, bool shared) const;
  uint64_t blockAt(Time time) const;

  void passBarrier();
  void passCollective(uint32_t warp, uint32_t lanes);
  void fence(uint32_t warp, uint32_t lanes, Strength strength);
  // The lane has read a flag that was released at that time, or never.
  void acquire(uint32_t warp, uint32_t lane, Time released);
  // After the lanes have read flags.
  void observe(uint32_t warp, uint32_t lanes);

 private:
  struct Fence {
    Time time, blockSynced, warpSynced, acquired;
    uint32_t lanes;
    uint8_t warp;
    Strength strength;
  };
  struct Slice {
    Time first;
    uint64_t block;
  };

  Time tick();
  Order throughFences(Record earlier, uint64_t block, const Knowledge& known, Order otherwise) const;

  TaskOrder& tasks_;
  Task& task_;
  Time horizon_ = 0;
  Block* block_ = nullptr;
  std::vector<Slice> slices_;  // which block had the clock when
  std::unordered_map<uint64_t, std::vector<Fence>> fences_;
};

}  // namespace heddle::check
