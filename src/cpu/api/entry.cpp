#include "cpu/api/entry.h"

#include <heddle/driver/extensions.h>
#include <pthread.h>

#include "cpu/device/device.h"
#include "cpu/device/machine.h"
#include "cpu/device/thread_state.h"
#include "cpu/device/workers.h"
#include "cpu/exec/deadline.h"

using namespace heddle;
using namespace heddle::cpu;

bool cpu::isForkedChild = false;

void cpu::settleForChecker() {
  if (isForkedChild) return;
  Workers::instance().settle();
  observer->returning();
}

CUresult cuInit(unsigned int) {
  return entry([] {
    try {
      machine();
      loadObserver();
      watchDeadline();
      Device::all();
    } catch (const Error& error) {
      driver::failAloud(CUDA_ERROR_NO_DEVICE, error.what());
    }
    [[maybe_unused]] static int registered = pthread_atfork(nullptr, nullptr, [] { isForkedChild = true; });
  });
}

// A per-thread twin is its function with another meaning for the null stream.
#define HEDDLE_FUNCTION(...)
#define HEDDLE_PER_THREAD_FUNCTION(name, symbol, plainName, since, parameters, arguments) \
  extern "C" [[gnu::visibility("default")]] CUresult symbol parameters {                  \
    ThreadState::get().defaultsToOwnStream = true;                                        \
    CUresult outcome = name arguments;                                                    \
    ThreadState::get().defaultsToOwnStream = false;                                       \
    return outcome;                                                                       \
  }
#include "driver_functions.inc"
