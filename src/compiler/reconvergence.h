// Keeps a warp together in loops such as a work queue's:
//
//     while (true) {
//       if (threadIdx.x == 0) item = take();
//       __syncthreads();
//       ...
//       if (threadIdx.x == 0) finish(item);
//     }
//
// An optimiser that sees the same condition twice sends the other lanes straight from the second `if` to the
// barrier. They then have a loop of their own, nothing brings the first lane back to them, and a GPU hangs or
// miscounts at the barrier. Both LLVM and a GPU's driver would do it.
#pragma once

namespace llvm {
class Function;
class Module;
class PassBuilder;
}  // namespace llvm

namespace heddle::compiler {

// clang calls every function convergent, and LLVM finds out which are only after its first simplifications.
void settleConvergence(llvm::Module& module);

// For LLVM: in functions that synchronise, no jump threading, and no merging of a loop's last `if` with the
// one before the loop.
void keepShapeOfConvergentFunctions(llvm::PassBuilder& builder);

// For the driver, which threads jumps only through empty blocks: puts an instruction that does nothing at the
// head of each such loop. The function has been optimised.
void anchorLoopHeaders(llvm::Function& function);

}  // namespace heddle::compiler
