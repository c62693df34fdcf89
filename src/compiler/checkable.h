#pragma once

namespace llvm {
class Module;
}

namespace heddle::compiler {

// Unoptimised, the copy of a float4 would be four loads, where an optimised one is a vector that must be
// aligned.
void copyAlignedAsVectors(llvm::Module& module);

// For --checkable. Takes unoptimised device code, and makes it quick to run without changing which arrays,
// shared variables and buffers it accesses, or how often.
void makeCheckable(llvm::Module& module);

}  // namespace heddle::compiler
