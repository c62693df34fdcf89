// A GPU hides memory's latency by running other warps. A CPU relies on its prefetchers, which lose track of
// a tile's many short rows, and of a stream that pauses while the block computes. But the addresses that
// come next are known: they are this thread's, with a later block index or a later round of its loop.
#include <llvm/IR/IntrinsicInst.h>

#include "cpu/simt/address.h"
#include "cpu/simt/wide.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

// Far enough to cover a miss even when a round, or a block, has very little to do.
constexpr unsigned kRoundsAhead = 3, kBlocksAhead = 4;
constexpr unsigned kMaxPrefetches = 8;

class Prefetcher {
 public:
  // `advance` gives the later value of a counter, and null for anything else.
  Prefetcher(const Shapes& shapes, function_ref<Value*(Builder&, Value*)> advance)
      : shapes_(shapes), advance_(advance) {}

  void run(BasicBlock& block) {
    for (Instruction* access : to_vector(make_pointer_range(block))) {
      Value* pointer = getLoadStorePointerOperand(access);
      if (!pointer || isInBlockMemory(pointer) || shapes_.likelyStride(pointer).value_or(0) <= 0 ||
          isCovered(pointer))
        continue;
      Builder b(access);
      later_.clear();
      if (Value* ahead = emitLater(b, pointer, 0); ahead != pointer)
        b.CreateIntrinsic(Intrinsic::prefetch, ahead->getType(),
                          {ahead, b.getInt32(0), b.getInt32(3), b.getInt32(1)});
    }
  }

 private:
  // A neighbour's prefetch brings the same lines, and too many prefetches only get in each other's way.
  bool isCovered(Value* pointer) {
    Address address(pointer, shapes_);
    if (seen_.size() == kMaxPrefetches || any_of(seen_, [&](const Address& each) {
          return each.terms == address.terms && std::abs(each.constant - address.constant) < 64;
        }))
      return true;
    seen_.push_back(address);
    return false;
  }

  // Returns `value` itself if it does not depend on a counter, or cannot be computed early.
  Value* emitLater(Builder& b, Value* value, unsigned depth) {
    if (Value* known = later_.lookup(value)) return known;
    Value* result = advance_(b, value);
    auto* instruction = dyn_cast<Instruction>(value);
    if (!result && depth < 16 && isa<BinaryOperator, CastInst, GetElementPtrInst, MinMaxIntrinsic>(value) &&
        !instruction->isIntDivRem()) {
      SmallVector<Value*> operands(map_range(
          instruction->operands(), [&](Value* operand) { return emitLater(b, operand, depth + 1); }));
      if (!equal(operands, instruction->operand_values())) {
        Instruction* copy = instruction->clone();
        for (auto [index, operand] : enumerate(operands)) copy->setOperand(index, operand);
        if (!isa<PossiblyDisjointInst>(copy)) copy->dropPoisonGeneratingAnnotations();
        result = b.Insert(copy);
      }
    }
    return later_[value] = result ? result : value;
  }

  const Shapes& shapes_;
  function_ref<Value*(Builder&, Value*)> advance_;
  DenseMap<Value*, Value*> later_;
  SmallVector<Address> seen_;
};

}  // namespace

void prefetchLaterRounds(Loop& loop, const Shapes& shapes) {
  auto advance = [&](Builder& b, Value* value) -> Value* {
    auto* phi = dyn_cast<PHINode>(value);
    Value* step = phi && phi->getParent() == loop.getHeader() ? stepOf(*phi, loop) : nullptr;
    if (!step || !loop.isLoopInvariant(step)) return nullptr;
    return b.CreateAdd(phi, b.CreateMul(step, ConstantInt::get(step->getType(), kRoundsAhead)));
  };
  Prefetcher prefetcher(shapes, advance);
  for (BasicBlock* block : loop.blocks()) prefetcher.run(*block);
}

// A worker runs blocks in order of blockIdx.x. Accesses in loops are left to the hardware.
void prefetchLaterBlocks(WideKernel& wide) {
  ControlFlow flow(wide.kernel);
  Shapes shapes(wide.kernel, flow, wide.plan.lanes);
  auto advance = [](Builder& b, Value* value) -> Value* {
    return isBlockField(value, offsetof(BlockState, index)) ? b.CreateAdd(value, b.getInt32(kBlocksAhead))
                                                            : nullptr;
  };
  Prefetcher prefetcher(shapes, advance);
  for (BasicBlock* block : flow.order())
    if (!flow.loops.getLoopFor(block)) prefetcher.run(*block);
}

}  // namespace heddle::cpu
