#include "compiler/reconvergence.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>

namespace heddle::compiler {
namespace {

bool isConvergent(const llvm::Instruction& instruction) {
  auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call && call->isConvergent();
}

// Whether each round begins with a choice that a thread makes the same way every time.
bool beginsWithFixedChoice(const llvm::Loop& loop) {
  auto* branch = llvm::dyn_cast<llvm::BranchInst>(loop.getHeader()->getTerminator());
  return branch && branch->isConditional() && loop.isLoopInvariant(branch->getCondition()) &&
         llvm::none_of(*loop.getHeader(), isConvergent);
}

}  // namespace

void anchorLoopHeaders(llvm::Function& function) {
  if (function.isDeclaration() || !function.isConvergent()) return;
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (!beginsWithFixedChoice(*loop)) continue;
    llvm::IRBuilder<> b(loop->getHeader()->getTerminator());
    b.CreateCall(
        llvm::InlineAsm::get(llvm::FunctionType::get(b.getVoidTy(), false), "pmevent.mask 0;", "", true));
  }
}

}  // namespace heddle::compiler
