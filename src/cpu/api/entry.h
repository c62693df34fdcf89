// The boundary of the CPU device. Programs reach it only through libcuda, which has checked that cuInit
// succeeded.
#pragma once

#include <algorithm>
#include <span>

#include "cpu/device/context.h"
#include "cpu/device/object.h"
#include "cpu/exec/observer.h"
#include "support/fork.h"

namespace heddle::cpu {

// Set when the process has begun to exit.
extern std::atomic<bool> isExiting;

// Throws if work from before then does not end soon. A GPU refuses all calls from then on, so programs do not
// expect one, such as a destructor's cudaFree, to wait for an endless kernel.
void requireEarlierWorkEnded();

// See Wishes::checks.
void settleForChecker();

// Runs an entry point's body under the objects' lock, and turns what it throws into a status.
template <class Body>
CUresult entry(Body&& body) {
  CUresult status = driver::guard([&] {
    require(!isForkedChild, CUDA_ERROR_NOT_INITIALIZED, kForkedChildReason);
    std::lock_guard lock(objectMutex);
    if (isExiting.load(std::memory_order_relaxed)) requireEarlierWorkEnded();
    return body();
  });
  if (isChecked()) settleForChecker();
  return status;
}

// An array from the caller.
template <class T>
std::span<T> listAt(T* first, size_t count) {
  return count == 0 ? std::span<T>() : std::span(&at(first), count);
}

inline void requireFlags(uint64_t flags, uint64_t allowed) {
  requireValue((flags & ~allowed) == 0, "the flags {:#x} are not valid", flags);
}

template <class Enum>
void requireAtMost(Enum value, Enum last, const char* noun) {
  requireValue(static_cast<unsigned>(value) <= static_cast<unsigned>(last), "{} is not a valid {}",
               static_cast<int>(value), noun);
}

// For attributes, whose type the caller knows.
template <class T>
void store(void* to, const T& value) {
  at(static_cast<T*>(to)) = value;
}

template <class T>
T load(const void* from) {
  return at(static_cast<const T*>(from));
}

}  // namespace heddle::cpu
