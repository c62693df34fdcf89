// What a kernel would take of a multiprocessor, judged from its PTX.
#pragma once

#include "ptx/module.h"

namespace heddle::profile {

// An estimate of the registers that NVIDIA's assembler gives each thread; docs/profile.md states its error.
uint32_t estimateRegisters(const ptx::Function& kernel);

}  // namespace heddle::profile
