// The two forms of the wide schedule. Each replaces the kernel's body, and returns the new entry point.
#pragma once

#include "cpu/abi/kernel_code.h"
#include "cpu/simt/pass_runner.h"
#include "cpu/simt/synchronization.h"
#include "cpu/simt/thread_ir.h"

namespace heddle::cpu {

struct WideKernel {
  llvm::Function& kernel;
  Dim3 block;
  Synchronization synchronization;
  KernelPlan& plan;
  PassRunner& passes;
};

llvm::Function& buildPhased(WideKernel& wide);
llvm::Function& buildResumable(WideKernel& wide);

// Emits a collective, or a lane call, on the lanes that are running. Returns its value, if it is used.
llvm::Value* emitOnRunningLanes(Builder& b, llvm::CallInst& marker);

inline llvm::Value* emitGroupBallot(Builder& b, llvm::Value* predicate) {
  return emitMarker(b, Marker::GroupBallot, b.getInt32Ty(), predicate);
}

// An empty function that takes over the kernel's attributes and line tables.
llvm::Function& createEntry(llvm::Function& kernel, llvm::ArrayRef<llvm::Type*> parameters);

// Keeps a slot that all threads read right after a barrier from being overwritten first. Only for a regular
// kernel. Returns whether it added barriers.
bool protectBroadcasts(llvm::Function& kernel);

// Puts a Yield at the top of each grid-stride loop, and where the threads that leave it must meet again.
void interleaveStridedLoops(WideKernel& wide);

// Prefetches what a strided loop will load a little later, and what the blocks after this one will.
void prefetchLaterRounds(llvm::Loop& loop, const Shapes& shapes);
void prefetchLaterBlocks(WideKernel& wide);

// Turns code that would mostly gather into calls, which run one lane at a time.
void outlineGathers(WideKernel& wide);

// Queues atomic updates that nothing in the kernel could observe, so that cores do not fight over them.
void deferFinalUpdates(WideKernel& wide);

// Lays the local memory of a group's lanes side by side, unless its addresses escape.
void interleaveLocalMemory(WideKernel& wide);

}  // namespace heddle::cpu
