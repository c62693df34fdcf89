// Many block reductions hand out their result and reuse its slot with no barrier in between:
//
//     __syncthreads();
//     float largest = slots[0];
//     ...
//     if (lane == 0) slots[warp] = sum;
//
// That is a race, but a GPU's warps leave a barrier together, and all have read long before one writes. Here
// each group runs from barrier to barrier in turn, so such reads get a second barrier after them.
#include <llvm/Analysis/ValueTracking.h>

#include "cpu/simt/wide.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

// More are a table and no result, and would all have to be kept across the barrier.
constexpr size_t kMostBroadcasts = 8;
// This much shared memory can be read whatever the launch asked for.
constexpr uint64_t kReadableBytes = 48 << 10;

bool isInSharedMemory(const Value* pointer) {
  return isBlockField(getUnderlyingObject(pointer, 16), offsetof(BlockState, shared));
}

// Of a load or a store, if it is a constant.
std::optional<uint64_t> sharedOffsetOf(const Instruction& access) {
  APInt offset(64, 0);
  const Value* base = getLoadStorePointerOperand(&access)->stripAndAccumulateConstantOffsets(
      access.getDataLayout(), offset, true);
  if (!isBlockField(base, offsetof(BlockState, shared)) || offset.uge(kReadableBytes)) return std::nullopt;
  return offset.getZExtValue();
}

// The loads of fixed slots that nothing with an effect separates from the barrier. The compiler may have sunk
// them into a branch.
SmallVector<LoadInst*> broadcastsAfter(CallInst& barrier) {
  SmallVector<LoadInst*> loads;
  forEachUntilBarrier({barrier.getNextNode()}, [&](Instruction& next) {
    BasicBlock* block = next.getParent();
    if (next.mayHaveSideEffects() || (&next == &block->front() && !block->getSinglePredecessor()))
      return false;
    if (auto* load = dyn_cast<LoadInst>(&next); load && sharedOffsetOf(*load)) loads.push_back(load);
    return true;
  });
  return loads;
}

bool mayOverwrite(const StoreInst& store, const LoadInst& load) {
  if (!isInSharedMemory(store.getPointerOperand())) return false;
  auto bytesOf = [](const Instruction& access) -> uint64_t {
    return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
  };
  std::optional<uint64_t> written = sharedOffsetOf(store), read = sharedOffsetOf(load);
  return !written || (*written < *read + bytesOf(load) && *read < *written + bytesOf(store));
}

bool isAtRisk(LoadInst& load, const CallInst& barrier, const DominatorTree& dominators) {
  bool found = false;
  forEachUntilBarrier({&load}, [&](Instruction& next) {
    // A load and a store under one condition are some thread's own update, as in a reduction's last steps.
    if (auto* store = dyn_cast<StoreInst>(&next); store && mayOverwrite(*store, load))
      found |= load.getParent() == barrier.getParent() || !dominators.dominates(&load, store);
    return !found;
  });
  return found;
}

}  // namespace

bool protectBroadcasts(Function& kernel) {
  DominatorTree dominators(kernel);
  bool changed = false;
  for (CallInst* barrier : markerCalls(kernel)) {
    if (markerOf(barrier) != Marker::Barrier) continue;
    SmallVector<LoadInst*> loads = broadcastsAfter(*barrier);
    if (loads.size() > kMostBroadcasts) continue;
    erase_if(loads, [&](LoadInst* load) { return !isAtRisk(*load, *barrier, dominators); });
    if (loads.empty()) continue;

    Builder b(barrier->getNextNode());
    Value* shared = emitBlockField(b, b.getPtrTy(), offsetof(BlockState, shared));
    Instruction* second = b.Insert(barrier->clone());
    b.SetInsertPoint(second);
    for (LoadInst* load : loads) {
      load->setOperand(0, b.CreateConstGEP1_64(b.getInt8Ty(), shared, *sharedOffsetOf(*load)));
      load->moveBefore(second->getIterator());
    }
    changed = true;
  }
  return changed;
}

}  // namespace heddle::cpu
