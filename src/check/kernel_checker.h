#pragma once

#include "check/launch.h"

namespace heddle::check {

std::unique_ptr<cpu::KernelObserver> checkKernel(State& state, Task& task, const cpu::KernelCode& code);

}  // namespace heddle::check
