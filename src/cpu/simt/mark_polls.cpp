// A loop whose end depends on what other threads write must let them run:
//
//     while (atomicCAS(lock, 0, 1) != 0) {}
//
// The retry loop of a lock-free update needs no such thing, since some lane succeeds in every round. It
// is told apart by its compare-and-swap, which expects the value that the previous round found.
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "cpu/simt/control_flow.h"
#include "cpu/simt/passes.h"
#include "cpu/simt/thread_ir.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

// Most waits end sooner, and their lanes then stay together.
constexpr unsigned kRoundsBetweenPolls = 8;

bool isRetry(const AtomicCmpXchgInst& exchange, const Loop& loop) {
  const Value* expected = exchange.getCompareOperand();
  while (const auto* cast = dyn_cast<BitCastInst>(expected)) expected = cast->getOperand(0);
  const auto* phi = dyn_cast<PHINode>(expected);
  return phi && loop.contains(phi);
}

bool observesOthers(const Instruction& instruction, const Loop* loop, bool fenced) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return !load->isSimple() || (fenced && !load->hasMetadata(LLVMContext::MD_invariant_load));
  if (const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return !loop || !isRetry(*exchange, *loop);
  if (isa<AtomicRMWInst>(instruction)) return !instruction.use_empty();
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (call && loop && !call->getCalledFunction()->isDeclaration()) {
    SmallSetVector<const Function*, 8> reached;
    reached.insert(call->getCalledFunction());
    for (size_t i = 0; i < reached.size(); ++i)
      for (const Instruction& inner : instructions(*reached[i])) {
        if (observesOthers(inner, nullptr, false)) return true;
        if (const auto* next = dyn_cast<CallInst>(&inner)) reached.insert(next->getCalledFunction());
      }
  }
  return instruction.hasMetadata(kObservesOthers);
}

bool isPolling(const Loop& loop, const DominatorTree& dominators, bool optimized) {
  auto anyInstruction = [&](auto predicate) {
    return any_of(loop.blocks(), [&](BasicBlock* block) { return any_of(*block, predicate); });
  };
  bool fenced = anyInstruction([](Instruction& instruction) { return isa<FenceInst>(instruction); });
  auto observes = [&](const Instruction& instruction) { return observesOthers(instruction, &loop, fenced); };
  if (!anyInstruction(observes)) return false;
  if (!optimized) return true;
  bool hasBarrier =
      anyInstruction([](Instruction& instruction) { return markerOf(&instruction) == Marker::Barrier; });

  SmallSetVector<const Instruction*, 16> slice;
  bool followsAllBranches = false;
  auto addAllBranches = [&] {
    if (std::exchange(followsAllBranches, true)) return;
    for (BasicBlock* block : loop.blocks()) slice.insert(block->getTerminator());
  };
  for (BasicBlock* block : loop.blocks()) {
    if (!loop.isLoopExiting(block)) continue;
    slice.insert(block->getTerminator());
    if (!dominators.dominates(block, loop.getLoopLatch())) addAllBranches();
  }
  for (size_t i = 0; i < slice.size(); ++i) {
    const Instruction* instruction = slice[i];
    // One thread may poll, and pass the news to its block through memory.
    if (observes(*instruction) || (hasBarrier && instruction->mayReadFromMemory() &&
                                   !instruction->hasMetadata(LLVMContext::MD_invariant_load)))
      return true;
    if (isa<PHINode>(instruction) && instruction->getParent() != loop.getHeader()) addAllBranches();
    for (const Value* operand : instruction->operands())
      if (const auto* source = dyn_cast<Instruction>(operand); source && loop.contains(source))
        slice.insert(source);
  }
  return false;
}

void addPoll(BasicBlock* preheader, BasicBlock* header, BasicBlock* latch) {
  DebugLoc location = latch->getTerminator()->getDebugLoc();
  Instruction* back = SplitBlockPredecessors(header, latch, "")->getTerminator();
  Builder b(header, header->begin());
  PHINode* round = b.CreatePHI(b.getInt32Ty(), 2);
  b.SetInsertPoint(back);
  b.SetCurrentDebugLocation(location);
  Value* next = b.CreateAdd(round, b.getInt32(1));
  for (BasicBlock* from : predecessors(header))
    round->addIncoming(from == preheader ? b.getInt32(0) : next, from);
  b.SetInsertPoint(
      SplitBlockAndInsertIfThen(b.CreateIsNull(b.CreateAnd(next, kRoundsBetweenPolls - 1)), back, false));
  emitPoll(b, Awaited::Memory);
}

}  // namespace

bool markPolls(Function& function, PassRunner& passes, bool optimized) {
  passes.normalize(function);
  ControlFlow flow(function);
  SmallVector<std::array<BasicBlock*, 3>> polling;
  for (Loop* loop : flow.loops.getLoopsInPreorder())
    if (isPolling(*loop, flow.dominators, optimized))
      polling.push_back({loop->getLoopPreheader(), loop->getHeader(), loop->getLoopLatch()});
  for (auto [preheader, header, latch] : polling) addPoll(preheader, header, latch);
  return any_of(markerCalls(function), [](CallInst* call) { return markerOf(call) == Marker::Poll; });
}

}  // namespace heddle::cpu
