// HEDDLE_DEADLINE, which `--timeout` sets: when it passes, the device says where each kernel is, and ends the
// process.
#pragma once

#include <pthread.h>

#include "cpu/exec/faults.h"

namespace heddle::cpu {

// Throws an Error if the setting is not a time.
void watchDeadline();

// While it lives, the calling thread is running blocks of the launch.
class RunningKernel {
 public:
  RunningKernel(const Launch& launch, const FaultScope& scope);
  RunningKernel(const RunningKernel&) = delete;
  ~RunningKernel();

  // From another thread.
  Diagnostic describe() const;

  const Launch& launch;

 private:
  const FaultScope& scope_;
  pthread_t thread_ = pthread_self();
};

// For the handler of SIGBUS. Returns whether the signal was describe()'s.
bool takeSample();

}  // namespace heddle::cpu
