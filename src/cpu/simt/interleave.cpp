// A grid-stride loop is written for threads that all advance together:
//
//     for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
//
// Run to its end by one group at a time, it would touch one cache line in each of many distant pages.
// Yielding in each round lets the whole block sweep its part of that round first.

#include "cpu/simt/wide.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

constexpr unsigned kMaxLoops = 8;

// Each further value that a round carries is a vector to save and restore.
constexpr unsigned kMaxCarriedVectors = 6;

bool hasSensitive(BasicBlock* block) {
  return any_of(*block, [](Instruction& instruction) {
    return isScheduleSensitive(instruction) || needsLanesInStep(instruction);
  });
}

bool dependsOnGridSize(Value* value, unsigned depth = 0) {
  if (isBlockField(value, offsetof(BlockState, gridSize))) return true;
  return depth < 6 && isa<BinaryOperator, CastInst>(value) &&
         any_of(
             cast<User>(value)->operands(),
             [&](Value* operand) { return dependsOnGridSize(operand, depth + 1); });
}

bool isWorthInterleaving(Loop& loop, const Shapes& shapes) {
  if (!loop.isInnermost() || any_of(loop.blocks(), hasSensitive)) return false;
  auto phis = loop.getHeader()->phis();
  return count_if(phis, [&](PHINode& phi) { return shapes.of(&phi).isVarying(); }) <= kMaxCarriedVectors &&
         any_of(phis, [&](PHINode& phi) {
           Value* step = stepOf(phi, loop);
           return step && dependsOnGridSize(step);
         });
}

// The first block after the loop that every thread must pass before it next depends on others. Null if it
// never does; no answer if there is no such block.
std::optional<BasicBlock*> findMeetingPoint(Loop& loop, const ControlFlow& flow,
                                            const DenseSet<BasicBlock*>& beforeSensitive) {
  if (!beforeSensitive.contains(loop.getHeader())) return nullptr;
  unsigned furthest = 0, first = flow.position(loop.getHeader());
  for (auto [position, block] : enumerate(flow.order())) {
    if (!beforeSensitive.contains(block)) continue;
    if (position > first && position >= furthest && !flow.loops.getLoopFor(block)) return block;
    if (position > first && hasSensitive(block)) break;
    for (BasicBlock* next : successors(block))
      if (beforeSensitive.contains(next)) furthest = std::max(furthest, flow.position(next));
  }
  return std::nullopt;
}

}  // namespace

void interleaveStridedLoops(WideKernel& wide) {
  if (wide.block.count() <= wide.plan.lanes) return;
  ControlFlow flow(wide.kernel);
  Shapes shapes(wide.kernel, flow, wide.plan.lanes);
  auto beforeSensitive = ControlFlow::reaching(to_vector(make_filter_range(flow.order(), hasSensitive)));
  SmallPtrSet<BasicBlock*, 8> yielding;
  for (Loop* loop : flow.loops) {
    if (yielding.size() >= 2 * kMaxLoops || !isWorthInterleaving(*loop, shapes)) continue;
    std::optional<BasicBlock*> meeting = findMeetingPoint(*loop, flow, beforeSensitive);
    if (!meeting) continue;
    yielding.insert(loop->getHeader());
    prefetchLaterRounds(*loop, shapes);
    if (*meeting) yielding.insert(*meeting);
  }
  for (BasicBlock* block : yielding) {
    Builder b(block, block->getFirstInsertionPt());
    emitMarker(b, Marker::Yield, b.getVoidTy());
  }
}

}  // namespace heddle::cpu
