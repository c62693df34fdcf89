#include "cpu/api/entry.h"

#include <heddle/driver/extensions.h>

#include <cstdlib>
#include <thread>

#include "cpu/device/device.h"
#include "cpu/device/machine.h"
#include "cpu/device/thread_state.h"
#include "cpu/device/workers.h"
#include "cpu/exec/deadline.h"
#include "cpu/jit/llvm_statics.h"

using namespace heddle;
using namespace heddle::cpu;

// The library is linked so that this runs before libLLVM's constructors. cuInit follows them at once.
[[gnu::constructor]] static void beforeLlvmStarts() { keepLlvmStatics(true); }

std::atomic<bool> cpu::isExiting = false;

void cpu::requireEarlierWorkEnded() {
  using namespace std::chrono_literals;
  static const bool ended = [] {
    std::vector<TaskPtr> tasks = Context::pendingWorkOfAll();
    for (auto deadline = std::chrono::steady_clock::now() + 2s; !std::ranges::all_of(tasks, isDone);
         std::this_thread::sleep_for(1ms))
      if (std::chrono::steady_clock::now() > deadline) return false;
    return true;
  }();
  require(ended, CUDA_ERROR_DEINITIALIZED, "the process is exiting, with work still running");
}

void cpu::settleForChecker() {
  if (isForkedChild) return;
  Workers::instance().settle();
  observer->returning();
}

CUresult cuInit(unsigned int) {
  keepLlvmStatics(false);
  watchForks();
  return entry([] {
    try {
      machine();
      loadObserver();
      watchDeadline();
      Device::all();
      Workers::instance();
    } catch (const Error& error) {
      driver::failAloud(CUDA_ERROR_NO_DEVICE, error.what());
    }
    // A tool slows kernels down, and wants to see them end.
    [[maybe_unused]] static int registered = std::atexit([] { isExiting = !observer; });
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
