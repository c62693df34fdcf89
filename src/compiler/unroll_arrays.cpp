#include "compiler/unroll_arrays.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace heddle::compiler {
namespace {

// An array beyond a thread's 255 registers would be spilled anyway.
constexpr uint64_t kMostArrayBytes = 1024;
constexpr uint64_t kMostUnrolledInstructions = 16000;

bool stepsThroughArray(llvm::Instruction& instruction, const llvm::Loop& loop,
                       llvm::ScalarEvolution& evolution) {
  llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
  auto* array = address ? llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(address)) : nullptr;
  if (!array || instruction.isVolatile()) return false;
  std::optional<llvm::TypeSize> bytes = array->getAllocationSize(instruction.getDataLayout());
  if (!bytes || *bytes > kMostArrayBytes) return false;
  // An index that was loaded, as a histogram's is, stays unknown however far the loop is unrolled.
  const llvm::SCEV* place = evolution.getSCEV(address);
  return !evolution.isLoopInvariant(place, &loop) &&
         !llvm::SCEVExprContains(place, [&](const llvm::SCEV* part) {
           return llvm::isa<llvm::SCEVUnknown>(part) && !evolution.isLoopInvariant(part, &loop);
         });
}

// Runs on each loop, innermost first, just before LLVM decides whether to unroll it.
struct MarkLoops : llvm::PassInfoMixin<MarkLoops> {
  static llvm::PreservedAnalyses run(llvm::Loop& loop, llvm::LoopAnalysisManager&,
                                     llvm::LoopStandardAnalysisResults& analyses, llvm::LPMUpdater&) {
    uint64_t trips = analyses.SE.getSmallConstantTripCount(&loop), size = 0;
    bool needed = false;
    if (trips == 0 || llvm::hasUnrollTransformation(&loop) != llvm::TM_Unspecified)
      return llvm::PreservedAnalyses::all();
    for (llvm::BasicBlock* block : loop.blocks()) {
      size += block->size();
      if (analyses.LI.getLoopFor(block) != &loop) continue;
      for (llvm::Instruction& instruction : *block)
        needed = needed || stepsThroughArray(instruction, loop, analyses.SE);
    }
    if (needed && trips * size <= kMostUnrolledInstructions)
      llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", trips);
    return llvm::PreservedAnalyses::all();
  }
};

}  // namespace

void unrollLoopsOverArrays(llvm::PassBuilder& builder) {
  builder.registerLateLoopOptimizationsEPCallback(
      [](llvm::LoopPassManager& passes, llvm::OptimizationLevel) { passes.addPass(MarkLoops()); });
}

}  // namespace heddle::compiler
