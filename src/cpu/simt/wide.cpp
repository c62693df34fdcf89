#include "cpu/simt/wide.h"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "cpu/simt/passes.h"
#include "cpu/simt/sites.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

unsigned lanesOfWarp(Dim3 block) { return std::min<unsigned>(kWarpSize, bit_ceil(block.count())); }

// Two registers of floats: enough independent work to hide latency, without doubling the spills again.
unsigned chooseLanes(Function& kernel, Dim3 block, PassRunner& passes) {
  bool needsWarp = block.count() <= kWarpSize || any_of(instructions(kernel), [](Instruction& instruction) {
                     return needsLanesInStep(instruction) || markerOf(&instruction) == Marker::Probe ||
                            (isScheduleSensitive(instruction) && markerOf(&instruction) != Marker::Barrier);
                   });
  if (needsWarp) return lanesOfWarp(block);
  unsigned native =
      passes.targetInfo(kernel).getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector) / 32;
  unsigned lanes = std::clamp(2 * native, 8u, kWarpSize);
  // A group within one row has a uniform threadIdx.y and a contiguous threadIdx.x.
  if (block.x != block.count())
    for (unsigned fewer = lanes; fewer >= std::max(native, 4u); fewer /= 2)
      if (block.x % fewer == 0) return fewer;
  return lanes;
}

// p = phi(start, p + step) becomes start + phi(0, offset + step). The loop then carries one scalar rather
// than a vector of addresses, and each access can see how the start was computed.
void splitInductions(const ControlFlow& flow, const Shapes& shapes) {
  SmallVector<std::tuple<Loop*, PHINode*, Value*>> found;
  for (Loop* loop : flow.loops.getLoopsInPreorder())
    for (PHINode& phi : loop->getHeader()->phis()) {
      Value* step = stepOf(phi, *loop);
      if (step && phi.getType()->isIntegerTy(64) && shapes.of(&phi).isVarying() &&
          shapes.of(step).isUniform())
        found.push_back({loop, &phi, step});
    }
  for (auto [loop, phi, step] : found) {
    Builder b(phi);
    PHINode* offset = b.CreatePHI(phi->getType(), 2);
    offset->addIncoming(b.getInt64(0), loop->getLoopPreheader());
    b.SetInsertPoint(loop->getLoopLatch()->getTerminator());
    offset->addIncoming(b.CreateAdd(offset, step), loop->getLoopLatch());
    b.SetInsertPoint(loop->getHeader()->getFirstInsertionPt());
    phi->replaceAllUsesWith(b.CreateAdd(phi->getIncomingValueForBlock(loop->getLoopPreheader()), offset));
    phi->eraseFromParent();
  }
}

Synchronization analyze(Function& kernel, unsigned lanes) {
  ControlFlow flow(kernel);
  return analyzeSynchronization(kernel, flow, Shapes(kernel, flow, lanes));
}

}  // namespace

Value* emitOnRunningLanes(Builder& b, CallInst& call) {
  switch (*markerOf(&call)) {
    case Marker::ActiveMask: return emitGroupBallot(b, b.getTrue());
    case Marker::Ballot: return emitGroupBallot(b, call.getArgOperand(1));
    case Marker::Shuffle:
      return emitMarker(b, Marker::GroupShuffle, call.getType(),
                        {call.getArgOperand(1), call.getArgOperand(2)});
    case Marker::SyncWarp:
      // The lanes are in step already, but LLVM must not move one thread's accesses across it.
      b.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
      return nullptr;
    default: {
      SiteRequest request = emitRequest(b, call);
      emitMarker(
          b, Marker::GroupCall, b.getVoidTy(),
          {request.function, emitExchange(b), emitGroupBallot(b, b.getTrue()), b.getInt32(request.variant)});
      return emitResponse(b, call);
    }
  }
}

Function& createEntry(Function& kernel, ArrayRef<Type*> parameters) {
  auto* type = FunctionType::get(kernel.getReturnType(), parameters, false);
  Function* entry = Function::Create(type, Function::ExternalLinkage, "", kernel.getParent());
  entry->setAttributes(AttributeList::get(kernel.getContext(), kernel.getAttributes().getFnAttrs(), {},
                                          kernel.getAttributes().getParamAttrs(0)));
  entry->setSubprogram(kernel.getSubprogram());
  kernel.eraseFromParent();
  BasicBlock::Create(entry->getContext(), "", entry);
  return *entry;
}

std::string whyNotWide(Function& kernel) {
  for (Function& function : *kernel.getParent())
    for (Instruction& instruction : instructions(function)) {
      if (&function == &kernel && isa<AllocaInst>(instruction))
        return "it indexes a parameter of a device function";
      if (&function != &kernel && markerOf(&instruction) && isScheduleSensitive(instruction))
        return "a recursive function waits for other threads";
    }
  return "";
}

Function& scheduleWide(Function& kernel, Dim3 block, KernelPlan& plan, PassRunner& passes) {
  for (Function& function : *kernel.getParent())
    if (&function != &kernel && !function.isDeclaration()) expandForOneThread(function, plan, passes);

  passes.normalize(kernel);
  plan.lanes = chooseLanes(kernel, block, passes);

  WideKernel wide{kernel, block, analyze(kernel, plan.lanes), plan, passes};
  if (wide.synchronization.isRegular && block.count() > plan.lanes && protectBroadcasts(kernel))
    wide.synchronization = analyze(kernel, plan.lanes);
  // The scheduler of a resumable kernel deals in warps.
  if (unsigned warp = lanesOfWarp(block); !wide.synchronization.isRegular && plan.lanes != warp)
    wide.synchronization = analyze(kernel, plan.lanes = warp);
  {
    ControlFlow flow(kernel);
    splitInductions(flow, Shapes(kernel, flow, plan.lanes));
  }
  if (wide.synchronization.isRegular) interleaveStridedLoops(wide);
  interleaveLocalMemory(wide);
  placeLocalMemory(kernel, plan);
  deferFinalUpdates(wide);
  prefetchLaterBlocks(wide);
  outlineGathers(wide);

  for (CallInst* call : markerCalls(kernel)) {
    Marker marker = *markerOf(call);
    if (wide.synchronization.waiting.contains(call) ||
        !(isCollective(marker) || marker == Marker::ActiveMask || marker == Marker::LaneCall))
      continue;
    Builder b(call);
    if (Value* result = emitOnRunningLanes(b, *call)) call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
  passes.run(kernel, "dce");
  plan.schedule = wide.synchronization.isRegular ? Schedule::Phased : Schedule::Resumable;
  return wide.synchronization.isRegular ? buildPhased(wide) : buildResumable(wide);
}

}  // namespace heddle::cpu
