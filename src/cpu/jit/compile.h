#pragma once

#include "cpu/lower/lower.h"

namespace heddle::cpu {

constexpr const char* kEntryName = "kernel";

struct CompiledKernel {
  KernelPlan plan;
  std::string whyNotWide;
  std::string object;
};

CompiledKernel compileKernel(const KernelSource& source, bool wide);

// Names the instruction set that compileKernel targets.
std::string hostDescription();

void initializeLlvm();

// Whether HEDDLE_DEBUG asks for kernels that gdb can step through.
bool isDebugged();

}  // namespace heddle::cpu
