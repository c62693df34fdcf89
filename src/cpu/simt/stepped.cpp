// The stepped schedule: each thread has a stack, so every marker is simply a call that pauses it.
#include <llvm/IR/Module.h>

#include "cpu/simt/control_flow.h"
#include "cpu/simt/passes.h"
#include "cpu/simt/sites.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

void emitPause(Builder& b, const SiteRequest& request, unsigned& order) {
  Constant* site =
      createSite(*b.GetInsertBlock()->getModule(), request, ++order, b.getCurrentDebugLocation());
  emitRuntimeCall(b, "pause", b.getVoidTy(), {blockArgument(b), threadArgument(b), site});
}

void expandProbe(CallInst& probe) {
  Builder b(&probe);
  SmallVector<Value*> arguments = {blockArgument(b), threadArgument(b)};
  append_range(arguments, probe.args());
  arguments.resize(4 + Probe::kOperands, b.getInt64(0));
  emitRuntimeCall(b, "probeThread", b.getVoidTy(), arguments);
  probe.eraseFromParent();
}

void expandMarker(CallInst& call, unsigned& order) {
  if (markerOf(&call) == Marker::Probe) return expandProbe(call);
  Builder b(&call);
  if (markerOf(&call) == Marker::Exit) {
    emitRuntimeCall(b, "exitThread", b.getVoidTy(), blockArgument(b));
    call.eraseFromParent();
    return;
  }
  SiteRequest request = emitRequest(b, call);
  if (markerOf(&call) == Marker::LaneCall)
    b.CreateCall(cast<Function>(request.function),
                 {emitExchange(b), b.CreateShl(b.getInt32(1), emitLane(b)), b.getInt32(request.variant)});
  else
    emitPause(b, request, order);
  if (Value* result = emitResponse(b, call)) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

}  // namespace

void expandForOneThread(Function& function, const KernelPlan& plan, PassRunner& passes) {
  placeLocalMemory(function, plan);
  passes.normalize(function);
  ControlFlow flow(function);
  DenseSet<const Loop*> stepping;
  unsigned order = 0;
  for (BasicBlock* block : flow.order()) {
    for (Instruction* instruction : to_vector(make_pointer_range(*block))) {
      if (needsLanesInStep(*instruction))
        for (Loop* loop = flow.loops.getLoopFor(block); loop; loop = loop->getParentLoop())
          stepping.insert(loop);
      if (markerOf(instruction)) {
        expandMarker(*cast<CallInst>(instruction), order);
      } else if (needsLanesInStep(*instruction)) {
        Builder b(instruction);
        emitPause(b, {}, order);
      }
    }
    // Without this, a lane that skipped the rest of a round would start the next one first.
    if (Loop* loop = flow.loops.getLoopFor(block); stepping.contains(loop) && loop->isLoopLatch(block)) {
      Builder b(block->getTerminator());
      emitPause(b, {}, order);
    }
  }
}

void scheduleStepped(Function& kernel, KernelPlan& plan, PassRunner& passes) {
  plan.schedule = Schedule::Stepped;
  for (Function& function : *kernel.getParent())
    if (!function.isDeclaration()) expandForOneThread(function, plan, passes);
}

}  // namespace heddle::cpu
