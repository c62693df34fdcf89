#include "cpu/simt/control_flow.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>

#include <set>

namespace heddle::cpu {

using namespace llvm;

// A preorder walk of the dominator tree, in which a block outside a loop hangs from the loop's header
// rather than from a block inside it, after the header's other children.
ControlFlow::ControlFlow(Function& function) : dominators(function), loops(dominators) {
  struct Children {
    SmallVector<BasicBlock*, 2> inside, afterLoop;
  };
  DenseMap<BasicBlock*, Children> tree;
  ReversePostOrderTraversal<Function*> traversal(&function);
  for (BasicBlock* block : drop_begin(traversal)) {
    BasicBlock* parent = dominators.getNode(block)->getIDom()->getBlock();
    Loop* left = nullptr;
    for (Loop* loop = loops.getLoopFor(parent); loop && !loop->contains(block); loop = loop->getParentLoop())
      left = loop;
    (left ? tree[left->getHeader()].afterLoop : tree[parent].inside).push_back(block);
  }
  SmallVector<BasicBlock*> stack = {&function.getEntryBlock()};
  while (!stack.empty()) {
    BasicBlock* block = stack.pop_back_val();
    positions_[block] = order_.size();
    order_.push_back(block);
    append_range(stack, reverse(tree[block].afterLoop));
    append_range(stack, reverse(tree[block].inside));
  }
}

SmallVector<BasicBlock*> ControlFlow::blocksRunApart(BasicBlock* branch,
                                                     function_ref<bool(BasicBlock*)> ignored) const {
  std::set<unsigned> frontier;
  SmallSetVector<BasicBlock*, 8> apart;
  SmallVector<Loop*> repeated;
  auto leave = [&](BasicBlock* block) {
    for (BasicBlock* next : successors(block)) {
      if (ignored(next)) continue;
      if (!isBackEdge(block, next)) {
        frontier.insert(position(next));
        continue;
      }
      // Lanes that go round again may run any of the loop, and leave by any exit.
      Loop* loop = loops.getLoopFor(next);
      if (loop->contains(branch)) repeated.push_back(loop);
      SmallVector<BasicBlock*> exits;
      loop->getExitBlocks(exits);
      for (BasicBlock* exit : exits)
        if (!ignored(exit)) frontier.insert(position(exit));
    }
  };
  if (count_if(successors(branch), std::not_fn(ignored)) < 2) return {};
  leave(branch);
  while (frontier.size() > 1) {
    BasicBlock* block = order_[frontier.extract(frontier.begin()).value()];
    apart.insert(block);
    leave(block);
  }
  for (Loop* loop : repeated) apart.insert_range(loop->blocks());
  return apart.takeVector();
}

DenseSet<BasicBlock*> ControlFlow::reaching(ArrayRef<BasicBlock*> targets) {
  DenseSet<BasicBlock*> found;
  SmallVector<BasicBlock*> work(targets);
  while (!work.empty())
    if (BasicBlock* block = work.pop_back_val(); found.insert(block).second)
      append_range(work, predecessors(block));
  return found;
}

Value* stepOf(PHINode& phi, const Loop& loop) {
  using namespace PatternMatch;
  Value* step = nullptr;
  Value* next = phi.getIncomingValueForBlock(loop.getLoopLatch());
  return match(next, m_c_Add(m_Specific(&phi), m_Value(step))) ? step : nullptr;
}

}  // namespace heddle::cpu
