// The passes from one thread to a block. cpu/jit/compile.cpp lists them in order.
#pragma once

#include <string>

#include "cpu/abi/kernel_code.h"
#include "cpu/simt/pass_runner.h"

namespace heddle::cpu {

// Inlines all that is not recursive, except large functions that no schedule needs to see into.
void inlineCalls(llvm::Function& kernel);

// Gives the NaNs that a program can see a GPU's bits.
void canonicalizeNans(llvm::Function& function);

// Tells the observer when what a shuffle read from an absent lane is stored.
void traceShuffles(llvm::Function& function, PassRunner& passes);

// Puts a Poll in each loop that may be waiting for another thread. Returns whether the function has any.
// Unoptimised code may pass what it saw through memory, so there any loop that looks is taken to wait.
bool markPolls(llvm::Function& function, PassRunner& passes, bool optimized);

// Gives each thread its part of the block's local memory.
void placeLocalMemory(llvm::Function& function, const KernelPlan& plan);

// Expands the markers of a function that one thread at a time will run.
void expandForOneThread(llvm::Function& function, const KernelPlan& plan, PassRunner& passes);

// Makes the kernel a KernelCode::Stepped.
void scheduleStepped(llvm::Function& kernel, KernelPlan& plan, PassRunner& passes);

// Empty if the kernel can be widened.
std::string whyNotWide(llvm::Function& kernel);

// Replaces the kernel with a KernelCode::Phased or Resumable.
llvm::Function& scheduleWide(llvm::Function& kernel, Dim3 block, KernelPlan& plan, PassRunner& passes);

// Keeps masks as vectors of 32-bit lanes between blocks, for targets that have no mask registers.
void promoteMasks(llvm::Function& function, PassRunner& passes);

}  // namespace heddle::cpu
