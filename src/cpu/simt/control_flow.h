// A function's blocks in the order in which lanes that went different ways run them.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace heddle::cpu {

// The order is topological but for loops' back edges. Each loop is contiguous, and so are the blocks that
// a block dominates within its loop. The function must be normalized (see PassRunner).
class ControlFlow {
 public:
  explicit ControlFlow(llvm::Function& function);

  llvm::ArrayRef<llvm::BasicBlock*> order() const { return order_; }
  unsigned position(const llvm::BasicBlock* block) const { return positions_.lookup(block); }
  bool isBackEdge(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const {
    return position(to) <= position(from);
  }

  // Follows lanes that part at the end of `branch` until they are together again, and returns the blocks
  // that some of them run meanwhile. Lanes that enter a block for which `ignored` holds are not waited for.
  llvm::SmallVector<llvm::BasicBlock*> blocksRunApart(
      llvm::BasicBlock* branch,
      llvm::function_ref<bool(llvm::BasicBlock*)> ignored = [](llvm::BasicBlock*) { return false; }) const;

  // The blocks from which one of `targets` can be reached, themselves included.
  static llvm::DenseSet<llvm::BasicBlock*> reaching(llvm::ArrayRef<llvm::BasicBlock*> targets);

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;

 private:
  std::vector<llvm::BasicBlock*> order_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> positions_;
};

// What each round adds to a phi of the loop's header, or null if it changes in another way.
llvm::Value* stepOf(llvm::PHINode& phi, const llvm::Loop& loop);

}  // namespace heddle::cpu
