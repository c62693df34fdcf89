// What a kernel's barriers, polls and collectives require of the wide schedule.
#pragma once

#include "cpu/simt/shapes.h"

namespace heddle::cpu {

struct Synchronization {
  // Every thread that has not exited passes the same barriers in the same order, and waits for nothing else.
  bool isRegular = true;
  // Some threads may exit while others go on to a barrier.
  bool exitsEarly = false;
  // Markers at which some lanes of a warp may be suspended while others go on.
  llvm::DenseSet<llvm::CallInst*> scattering;
  // Collectives that may have to wait for lanes which are somewhere else.
  llvm::DenseSet<llvm::CallInst*> waiting;
};

// Follows each path until `visit` returns false, or up to a barrier.
void forEachUntilBarrier(llvm::SmallVector<llvm::Instruction*> starts,
                         llvm::function_ref<bool(llvm::Instruction&)> visit);

Synchronization analyzeSynchronization(llvm::Function& kernel, const ControlFlow& flow, const Shapes& shapes);

}  // namespace heddle::cpu
