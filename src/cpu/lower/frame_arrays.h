#pragma once

#include "cpu/abi/probe.h"
#include "cpu/lower/layout.h"

namespace heddle::cpu {

// Code built with -G keeps all of a function's variables in one frame. This finds, in its debug information,
// the array that each access indexes directly.
void findFrameArrays(const ptx::Module& module, const KernelLayout& layout, KernelProbes& probes);

}  // namespace heddle::cpu
