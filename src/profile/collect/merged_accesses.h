// NVIDIA's assembler makes one wide access of neighbouring accesses to shared memory, where it can prove them
// aligned: four `ld.shared.f32` of a tile's row become one load of 16 bytes. This finds the same groups.
#pragma once

#include <unordered_map>

#include "ptx/module.h"

namespace heddle::profile {

struct MergedAccess {
  uint8_t width = 0;   // of the whole; zero if it is not merged
  uint8_t offset = 0;  // of this part
  bool leads = false;  // one part stands for all
};

std::unordered_map<const ptx::Instruction*, MergedAccess> findMergedAccesses(const ptx::Function& function);

}  // namespace heddle::profile
