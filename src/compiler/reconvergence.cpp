#include "compiler/reconvergence.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>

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

template <class Value>
llvm::cl::opt<Value>& llvmOption(llvm::StringRef name) {
  return *static_cast<llvm::cl::opt<Value>*>(llvm::cl::getRegisteredOptions().lookup(name));
}

}  // namespace

void settleConvergence(llvm::Module& module) {
  auto mayWaitItself = [](const llvm::Instruction& instruction) {
    if (!isConvergent(instruction)) return false;
    const llvm::Function* callee = llvm::cast<llvm::CallBase>(instruction).getCalledFunction();
    return !callee || callee->isDeclaration() || callee->isInterposable();
  };
  llvm::SetVector<llvm::Function*> convergent;
  for (llvm::Function& function : module)
    if (llvm::any_of(llvm::instructions(function), mayWaitItself)) convergent.insert(&function);
  for (size_t i = 0; i < convergent.size(); ++i)
    for (llvm::User* user : convergent[i]->users())
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(user)) convergent.insert(call->getFunction());
  for (llvm::Function& function : module)
    if (!function.isDeclaration() && !convergent.contains(&function)) function.setNotConvergent();
}

// LLVM has only global switches for these, so they are set anew for each function.
void keepShapeOfConvergentFunctions(llvm::PassBuilder& builder) {
  auto& threadedSize = llvmOption<int>("simplifycfg-max-small-block-size");
  auto& sinks = llvmOption<bool>("simplifycfg-sink-common");
  builder.getPassInstrumentationCallbacks()->registerBeforeNonSkippedPassCallback(
      [&threadedSize, &sinks](llvm::StringRef, const llvm::Any& unit) {
        auto* function = llvm::any_cast<const llvm::Function*>(&unit);
        bool isFree = function && !(*function)->isConvergent();
        threadedSize = isFree ? threadedSize.getDefault().getValue() : -1;
        sinks = isFree;
      });
}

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
