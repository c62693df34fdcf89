// The boundary of the CPU device. Programs reach it only through libcuda, which has checked that cuInit
// succeeded.
#pragma once

#include <algorithm>
#include <span>

#include "cpu/device/context.h"
#include "cpu/device/object.h"
#include "cpu/exec/observer.h"

namespace heddle::cpu {

// The workers do not survive a fork, and the locks may have been held.
extern bool isForkedChild;

// See Wishes::checks.
void settleForChecker();

// Runs an entry point's body under the objects' lock, and turns what it throws into a status.
template <class Body>
CUresult entry(Body&& body) {
  CUresult status = driver::guard([&] {
    require(!isForkedChild, CUDA_ERROR_NOT_INITIALIZED,
            "CUDA was initialized before this process was forked, so the child cannot use it");
    std::lock_guard lock(objectMutex);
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
