#pragma once

#include "cpu/lower/statement.h"

namespace heddle::cpu {

// The probes that come before an instruction's guard is tested, if the kernel has any.
void probeControlFlow(Statement& s, Value* guard);

// Lowers the instruction, between its other probes.
void lowerWithProbes(Statement& s);

}  // namespace heddle::cpu
