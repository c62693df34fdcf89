#pragma once

namespace llvm {
class PassBuilder;
}

namespace heddle::compiler {

// A thread's array stays in registers only if every index is a constant. Programs count on nvcc to unroll the
// loops over such an array, however long that makes them, and LLVM alone gives up far sooner.
void unrollLoopsOverArrays(llvm::PassBuilder& builder);

}  // namespace heddle::compiler
