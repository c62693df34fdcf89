// What a PTX instruction adds to the counters each time a warp runs it.
#pragma once

#include "profile/trace/counters.h"
#include "ptx/module.h"

namespace heddle::profile {

struct InstructionMix {
  Counters perWarp{}, perLane{};

  void add(const ptx::Instruction& instruction);
};

}  // namespace heddle::profile
