#include "check/thread_order.h"

#include <algorithm>
#include <utility>

#include "support/rounding.h"

namespace heddle::check {

using cpu::kWarpSize;

void ThreadOrder::Knowledge::join(const Knowledge& other) {
  acquired = std::max(acquired, other.acquired);
  observed = std::max(observed, other.observed);
}

Time ThreadOrder::tick() {
  Time now = tasks_.tick(task_);
  if (now > block_->now + 1) slices_.push_back({block_->sliceStart = now, block_->index});
  return block_->now = now;
}

// The times that a block before it has left are earlier than all of this one's, and so order nothing.
void ThreadOrder::start(Block& block, uint64_t index) {
  block_ = &block;
  block.index = index;
  block.now = -1;
  block.barrier = tick();
  if (!horizon_) horizon_ = tasks_.horizonOf(task_);
  block.hasFenced = false;
  if (!std::exchange(block.communicates, false)) return;
  block.known = block.gathered = {};
  for (Warp& warp : std::span(block.warps).first(ceilDivide(task_.kernel.block.count(), kWarpSize))) {
    warp.lanes = {};
    warp.observed = 0;
    warp.locking = 0;
  }
}

void ThreadOrder::end() {
  auto own = fences_.find(block_->index);
  if (own != fences_.end() &&
      std::ranges::all_of(own->second, [](const Fence& each) { return each.strength == Strength::Block; }))
    fences_.erase(own);
}

uint64_t ThreadOrder::blockAt(Time time) const {
  return std::prev(std::ranges::upper_bound(slices_, time, {}, &Slice::first))->block;
}

Order ThreadOrder::order(Record earlier, bool earlierIsStrong, uint32_t thread, bool shared) const {
  if (tasks_.isOutOfTime()) return Order::Ordered;
  Time time = earlier.time();
  const Warp& warp = block_->warps[thread / kWarpSize];
  Knowledge known = warp.lanes[thread % kWarpSize];
  known.join(block_->known);
  known.join({.observed = warp.observed});
  // Atomics and volatile accesses are ordered by what they read.
  if (earlierIsStrong && time < known.observed) return Order::Ordered;

  uint64_t block = block_->index;
  if (!shared && (time < block_->sliceStart || time > block_->now)) {
    const Task* task = tasks_.taskAt(time);
    if (task != &task_)
      return !task || task->precedes(task_.clock) || task->firstFence <= known.acquired ? Order::Ordered
                                                                                        : Order::OtherTask;
    block = blockAt(time);
  }
  if (block != block_->index) return throughFences(earlier, block, known, Order::OtherBlock);
  if (time < block_->barrier || earlier.thread() == thread) return Order::Ordered;
  if (earlier.thread() / kWarpSize != thread / kWarpSize)
    return throughFences(earlier, block, known, Order::OtherWarp);
  if (time < warp.synced ||
      (warp.pairs && time < (*warp.pairs)[thread % kWarpSize][earlier.thread() % kWarpSize]))
    return Order::Ordered;
  return throughFences(earlier, block, known, Order::OtherLane);
}

Order ThreadOrder::throughFences(Record earlier, uint64_t block, const Knowledge& known,
                                 Order otherwise) const {
  auto found = known.observed ? fences_.find(block) : fences_.end();
  if (found == fences_.end()) return otherwise;
  const std::vector<Fence>& fences = found->second;
  Time time = earlier.time(), coveredAt = kNever;
  bool sameBlock = otherwise != Order::OtherBlock;
  for (auto fence = std::ranges::upper_bound(fences, time, {}, &Fence::time);
       fence != fences.end() && fence->time <= known.observed; ++fence) {
    bool ownWarp = fence->warp == earlier.thread() / kWarpSize;
    if (time >= fence->blockSynced && coveredAt > fence->acquired &&
        !(ownWarp && (time < fence->warpSynced || fence->lanes >> earlier.thread() % kWarpSize & 1)))
      continue;
    if (fence->strength == Strength::Lock)
      otherwise = Order::OnlyByLock;
    else if (fence->time <= known.acquired && (sameBlock || fence->strength == Strength::Device))
      return Order::Ordered;
    else
      coveredAt = std::min(coveredAt, fence->time);
  }
  return otherwise;
}

void ThreadOrder::passBarrier() {
  block_->barrier = tick();
  block_->known = block_->gathered;
}

void ThreadOrder::passCollective(uint32_t index, uint32_t lanes) {
  Warp& warp = block_->warps[index];
  Time now = tick();
  if (block_->communicates) {
    Knowledge all;
    forEachLane(lanes, [&](unsigned lane) { all.join(warp.lanes[lane]); });
    forEachLane(lanes, [&](unsigned lane) { warp.lanes[lane] = all; });
  }
  if (lanes == ~0u) return static_cast<void>(warp.synced = now);
  if (!warp.pairs) warp.pairs = std::make_unique<decltype(warp.pairs)::element_type>();
  std::array<Time, kWarpSize> all{};
  forEachLane(lanes, [&](unsigned lane) {
    for (unsigned other = 0; other < kWarpSize; ++other)
      all[other] = std::max(all[other], (*warp.pairs)[lane][other]);
    all[lane] = now;
  });
  forEachLane(lanes, [&](unsigned lane) { (*warp.pairs)[lane] = all; });
  warp.partlySynced = now;
}

void ThreadOrder::fence(uint32_t index, uint32_t lanes, Strength strength) {
  const Warp& warp = block_->warps[index];
  Knowledge known = block_->known;
  forEachLane(lanes, [&](unsigned lane) { known.join(warp.lanes[lane]); });
  block_->hasFenced |= strength != Strength::Lock;
  std::vector<Fence>& fences = fences_[block_->index];
  Fence fence{0,
              block_->barrier,
              std::max(warp.synced, warp.partlySynced),
              known.acquired,
              lanes,
              static_cast<uint8_t>(index),
              strength};
  // A loop that spins repeats its fence, to no further effect.
  auto effect = [](const Fence& each) {
    return std::tie(each.blockSynced, each.acquired, each.lanes, each.warp, each.strength);
  };
  if (!std::exchange(block_->accessedSinceFence, false) && !fences.empty() &&
      effect(fences.back()) == effect(fence) && fences.back().warpSynced == fence.warpSynced)
    return;
  fence.time = tick();
  fences.push_back(fence);
  if (strength == Strength::Device) task_.firstFence = std::min(task_.firstFence, fence.time);
}

void ThreadOrder::acquire(uint32_t warp, uint32_t lane, Time released) {
  block_->warps[warp].lanes[lane].join({.acquired = released});
  block_->gathered.join({.acquired = released});
}

void ThreadOrder::observe(uint32_t index, uint32_t lanes) {
  Warp& warp = block_->warps[index];
  Time now = block_->gathered.observed = tick();
  block_->communicates = true;
  if (lanes == ~0u)
    warp.observed = now;
  else
    forEachLane(lanes, [&](unsigned lane) { warp.lanes[lane].observed = now; });
}

}  // namespace heddle::check
