#include "cpu/device/thread_state.h"

#include "driver/boundary/failure.h"
#include "driver/boundary/per_thread.h"

namespace heddle::cpu {

ThreadState& ThreadState::get() { return driver::perThread<ThreadState>(); }

void requireOutsideCallback() {
  driver::require(!ThreadState::get().isInCallback, CUDA_ERROR_NOT_PERMITTED,
                  "a stream's callback cannot queue work or wait for it");
}

}  // namespace heddle::cpu
