#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "cpu/simt/passes.h"
#include "cpu/simt/thread_ir.h"
#include "support/error.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

// Instructions that the copies of one function may add. A function left as a call runs lane by lane.
constexpr size_t kInlineBudget = 6000;

// Functions that synchronise are always inlined, and calls of calls of them multiply.
constexpr size_t kMaxInlined = 5'000'000;

bool isWorthInlining(Function& callee) {
  return size_t{callee.getInstructionCount()} * (callee.getNumUses() - 1) <= kInlineBudget ||
         any_of(instructions(callee), [](Instruction& instruction) {
           return isScheduleSensitive(instruction) || markerOf(&instruction) == Marker::Exit;
         });
}

// The defined functions, in groups that call each other, with callees before their callers.
std::vector<SmallVector<Function*, 1>> findComponents(Module& module) {
  CallGraph graph(module);
  std::vector<SmallVector<Function*, 1>> components;
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    components.emplace_back();
    for (CallGraphNode* node : *component)
      if (node->getFunction() && !node->getFunction()->isDeclaration())
        components.back().push_back(node->getFunction());
  }
  return components;
}

void replaceExits(Function& function, bool isKernel) {
  for (CallInst* call : markerCalls(function)) {
    if (markerOf(call) != Marker::Exit) continue;
    BasicBlock* block = call->getParent();
    block->splitBasicBlock(call);
    block->getTerminator()->eraseFromParent();
    Builder b(block);
    b.SetCurrentDebugLocation(call->getDebugLoc());
    if (isKernel)
      b.CreateRetVoid();
    else
      emitAbort(b, Abort::ExitInRecursion);
    call->eraseFromParent();
  }
}

}  // namespace

// A recursive function is inlined once into its callers, so its first level is widened.
void inlineCalls(Function& kernel) {
  Module& module = *kernel.getParent();
  DenseMap<Function*, size_t> chosen;  // with their sizes
  for (const auto& functions : findComponents(module)) {
    for (Function* function : functions) {
      SmallVector<CallInst*> calls;
      for (Instruction& instruction : instructions(*function))
        if (auto* call = dyn_cast<CallInst>(&instruction); call && chosen.contains(call->getCalledFunction()))
          calls.push_back(call);
      size_t added = 0;
      for (CallInst* call : calls) added += chosen[call->getCalledFunction()];
      if (added > kMaxInlined)
        throw Error("a kernel has more than {} instructions once its calls are inlined", kMaxInlined);
      for (CallInst* call : calls) {
        Function* callee = call->getCalledFunction();
        InlineFunctionInfo info;
        InlineFunction(*call, info, false, nullptr, false);
        if (callee->use_empty()) callee->deleteBody();
      }
    }
    for (Function* function : functions)
      if (isWorthInlining(*function)) chosen[function] = function->getInstructionCount();
  }
  for (Function& function : module) replaceExits(function, &function == &kernel);
}

}  // namespace heddle::cpu
