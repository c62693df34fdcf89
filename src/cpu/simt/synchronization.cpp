#include "cpu/simt/synchronization.h"

#include <llvm/IR/PatternMatch.h>

#include "cpu/simt/thread_ir.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

using Blocks = DenseSet<BasicBlock*>;

Blocks blocksReaching(ArrayRef<CallInst*> calls) {
  return ControlFlow::reaching(to_vector(map_range(calls, [](CallInst* call) { return call->getParent(); })));
}

SmallVector<CallInst*> callsIn(ArrayRef<CallInst*> calls, const Blocks& blocks) {
  return to_vector(
      make_filter_range(calls, [&](CallInst* call) { return blocks.contains(call->getParent()); }));
}

// Threads that can reach none of `relevant` are as good as gone.
Blocks runApart(const ControlFlow& flow, BasicBlock* branch, const Blocks& relevant) {
  return Blocks(from_range,
                flow.blocksRunApart(branch, [&](BasicBlock* block) { return !relevant.contains(block); }));
}

Blocks reachedFrom(const ControlFlow& flow, BasicBlock* branch, unsigned side, const Blocks& within) {
  Blocks found;
  SmallVector<std::pair<BasicBlock*, BasicBlock*>> edges = {
      {branch, branch->getTerminator()->getSuccessor(side)}};
  while (!edges.empty()) {
    auto [from, to] = edges.pop_back_val();
    if (flow.isBackEdge(from, to) || !within.contains(to) || !found.insert(to).second) continue;
    for (BasicBlock* next : successors(to)) edges.push_back({to, next});
  }
  return found;
}

bool mayMeet(CallInst* a, CallInst* b) {
  return markerOf(a) == markerOf(b) &&
         (markerOf(a) != Marker::WarpCall || a->getArgOperand(1) == b->getArgOperand(1));
}

// if (odd) x = shfl(...); else y = shfl(...);   With a full mask, the two are one exchange.
void findOppositeCollectives(const ControlFlow& flow, BasicBlock* branch, ArrayRef<CallInst*> collectives,
                             DenseSet<CallInst*>& found) {
  if (collectives.size() < 2) return;
  Blocks apart(from_range, flow.blocksRunApart(branch));
  SmallVector<CallInst*> inside = callsIn(collectives, apart);
  if (inside.size() < 2) return;
  Blocks left = reachedFrom(flow, branch, 0, apart), right = reachedFrom(flow, branch, 1, apart);
  for (CallInst* a : callsIn(inside, left))
    for (CallInst* b : callsIn(inside, right))
      if (!right.contains(a->getParent()) && !left.contains(b->getParent()) && mayMeet(a, b))
        found.insert_range(std::array{a, b});
}

CallInst* asCollective(Instruction& instruction) {
  std::optional<Marker> marker = markerOf(&instruction);
  return marker && isCollective(*marker) ? cast<CallInst>(&instruction) : nullptr;
}

// for (...) if (myTurn) x = shfl(...);   Lanes that pass a collective by may yet meet it, in a later round or
// under a later condition. `apart` is what only some lanes run, once `branch` has divided their warp.
void findLateCollectives(const ControlFlow& flow, const Shapes& shapes, BasicBlock* branch, Blocks apart,
                         ArrayRef<CallInst*> collectives, DenseSet<CallInst*>& found) {
  SmallVector<CallInst*> passed = callsIn(collectives, apart);
  // The active mask names no lane that is elsewhere.
  erase_if(passed, [](CallInst* call) { return markerOf(call->getArgOperand(0)) == Marker::ActiveMask; });
  if (passed.empty()) return;
  // Where lanes wait for the rest: at the end of what is run apart, and outside a loop that others go on
  // with.
  SmallVector<Instruction*> waits;
  Loop* loop = flow.loops.getLoopFor(branch);
  for (BasicBlock* block : flow.order())
    for (BasicBlock* next : successors(block))
      if (apart.contains(block) &&
          (!apart.contains(next) || (loop && loop->contains(block) && !loop->contains(next))))
        waits.push_back(&next->front());
  forEachUntilBarrier(waits, [&](Instruction& instruction) {
    BasicBlock* block = instruction.getParent();
    if (instruction.isTerminator() && shapes.branch(block) == Differs::BetweenLanes)
      apart.insert_range(flow.blocksRunApart(block));
    CallInst* later = asCollective(instruction);
    if (!later) return true;
    if (!apart.contains(block)) return false;
    for (CallInst* call : passed)
      if (mayMeet(call, later)) found.insert_range(std::array{call, later});
    return true;
  });
}

// Each phase gets its own copy of the code that it reaches, which a chain of conditional barriers would make
// quadratic.
bool copiesTooMuch(Function& kernel, ArrayRef<CallInst*> barriers) {
  size_t copied = 0, budget = 4 * size_t{kernel.getInstructionCount()} + 4000;
  for (CallInst* barrier : barriers)
    forEachUntilBarrier({barrier->getNextNode()}, [&](Instruction&) { return ++copied <= budget; });
  return copied > budget;
}

}  // namespace

void forEachUntilBarrier(SmallVector<Instruction*> starts, function_ref<bool(Instruction&)> visit) {
  Blocks entered;
  while (!starts.empty())
    for (Instruction* next = starts.pop_back_val(); next && markerOf(next) != Marker::Barrier && visit(*next);
         next = next->getNextNode()) {
      if (!next->isTerminator()) continue;
      for (BasicBlock* block : successors(next))
        if (entered.insert(block).second) starts.push_back(&block->front());
    }
}

Synchronization analyzeSynchronization(Function& kernel, const ControlFlow& flow, const Shapes& shapes) {
  Synchronization result;
  SmallVector<CallInst*> suspensions, collectives;
  for (CallInst* call : markerCalls(kernel)) {
    Marker marker = *markerOf(call);
    if (isCollective(marker)) collectives.push_back(call);
    if (marker != Marker::Barrier && marker != Marker::Arrive && marker != Marker::Poll) continue;
    suspensions.push_back(call);
    if (marker != Marker::Barrier || !PatternMatch::match(call->getArgOperand(1), PatternMatch::m_Zero()))
      result.isRegular = false;
  }
  Blocks beforeSuspension = blocksReaching(suspensions);
  Blocks beforeEither = blocksReaching(collectives);
  beforeEither.insert_range(beforeSuspension);

  DenseSet<CallInst*>& scattering = result.scattering;
  for (BasicBlock* block : flow.order()) {
    if (shapes.branch(block) == Differs::Never) continue;
    if (count_if(successors(block), [&](BasicBlock* next) { return beforeSuspension.contains(next); }) == 1)
      result.exitsEarly = true;
    if (!callsIn(suspensions, runApart(flow, block, beforeSuspension)).empty()) result.isRegular = false;
    if (shapes.branch(block) != Differs::BetweenLanes) continue;
    findOppositeCollectives(flow, block, collectives, result.waiting);
    Blocks apart = runApart(flow, block, beforeEither);
    scattering.insert_range(callsIn(suspensions, apart));
    findLateCollectives(flow, shapes, block, std::move(apart), collectives, result.waiting);
  }
  scattering.insert_range(result.waiting);
  result.isRegular = result.isRegular && result.waiting.empty() && !copiesTooMuch(kernel, suspensions);
  if (result.isRegular) return result;
  // Lanes that were suspended apart stay apart until a barrier gathers them.
  auto after = map_range(scattering, [](CallInst* call) { return call->getNextNode(); });
  forEachUntilBarrier(to_vector_of<Instruction*>(after), [&](Instruction& later) {
    if (CallInst* collective = asCollective(later)) result.waiting.insert(collective);
    return true;
  });
  return result;
}

}  // namespace heddle::cpu
