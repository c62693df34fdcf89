// PTX to LLVM IR for one thread, in the form that cpu/simt/thread_ir.h describes.
#pragma once

#include "cpu/abi/kernel_code.h"
#include "cpu/lower/layout.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace heddle::cpu {

struct ProbePlan;

struct KernelSource {
  const ptx::Module& module;
  const Segment& data;
  const ptx::Function& kernel;
  Dim3 block;
  bool (*isSystemFunction)(std::string_view name);  // one that the device supplies, such as vprintf

  bool clustered = false;  // its clusters have several blocks
  const ProbePlan* probes = nullptr;
  bool debugged = false;  // gdb is to see its functions and variables
};

// Adds the kernel and all that it calls to `target`, and records in `plan` the memory they need. Throws an
// Error that names the instruction and its line if one cannot be lowered.
llvm::Function& lowerKernel(const KernelSource& source, llvm::Module& target, KernelPlan& plan);

// Throws if an opcode is not PTX at all. One that the CPU device merely lacks fails only its own kernels.
void checkOpcodes(const ptx::Module& module);

}  // namespace heddle::cpu
