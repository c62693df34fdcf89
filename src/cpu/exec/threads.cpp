#include "cpu/exec/threads.h"

#include <pthread.h>

#include <csignal>
#include <cstdint>
#include <span>

#include "cpu/exec/ration.h"

namespace heddle::cpu {
namespace {

constexpr size_t kOwnStackBytes = 16 << 20, kAmpleStackBytes = 1 << 20;

// Empty if the system does not say.
std::span<const std::byte> threadStack() {
  thread_local const std::span<const std::byte> stack = []() -> std::span<const std::byte> {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
    void* lowest = nullptr;
    size_t bytes = 0;
    pthread_attr_getstack(&attributes, &lowest, &bytes);
    pthread_attr_destroy(&attributes);
    return {static_cast<const std::byte*>(lowest), bytes};
  }();
  return stack;
}

}  // namespace

int startThread(void* (*body)(void*), const cpu_set_t* affinity) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, kOwnStackBytes);
  if (affinity) pthread_attr_setaffinity_np(&attributes, sizeof *affinity, affinity);

  // Only faults belong here, and the ticks by which a profiler finds where the time goes.
  sigset_t blocked, own;
  sigfillset(&blocked);
  for (int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGPROF}) sigdelset(&blocked, signal);
  // By inheritance, since a sanitizer's pthread_create ignores a mask in the attributes.
  pthread_sigmask(SIG_SETMASK, &blocked, &own);

  pthread_t thread;
  int error = pthread_create(&thread, &attributes, body, nullptr);
  pthread_sigmask(SIG_SETMASK, &own, nullptr);
  pthread_attr_destroy(&attributes);
  return error;
}

const std::byte* stackBottom() { return threadStack().data(); }

bool hasAmpleStack() {
  std::span<const std::byte> stack = threadStack();
  size_t room =
      reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - reinterpret_cast<uintptr_t>(stack.data());
  return room >= kAmpleStackBytes && room < stack.size();
}

bool canRunKernels() {
  thread_local Ration looks;
  thread_local bool blocksFaults = false;
  if (sigset_t blocked; looks.allows() && pthread_sigmask(SIG_BLOCK, nullptr, &blocked) == 0)
    blocksFaults = sigismember(&blocked, SIGSEGV) || sigismember(&blocked, SIGBUS);
  return !blocksFaults && hasAmpleStack();
}

}  // namespace heddle::cpu
