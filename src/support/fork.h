// A forked child has none of its parent's other threads, and any lock that they held stays held.
#pragma once

#include <pthread.h>

namespace heddle {

// Whether this process was forked after watchForks(). Each shared library has its own.
inline bool isForkedChild = false;

inline constexpr const char* kForkedChildReason =
    "CUDA was initialized before this process was forked, so the child cannot use it";

// Not a static's guard, which a fork could leave locked.
inline void watchForks() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { pthread_atfork(nullptr, nullptr, [] { isForkedChild = true; }); });
}

}  // namespace heddle
