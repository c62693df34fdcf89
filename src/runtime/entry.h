// The boundary of every Runtime API function, and the way from there to the Driver API:
//
//   cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
//     return entry([&] { return forward(cuEventRecord, event, stream); });
//   }
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <bit>
#include <string>
#include <type_traits>

#include "runtime/thread_state.h"
#include "support/error.h"

namespace heddle::runtime {

class Failure : public ApiError<cudaError_t> {
 public:
  using ApiError::ApiError;

  Failure&& withHelp(std::string text) && {
    help = std::move(text);
    return std::move(*this);
  }

  std::string help;
  bool printed = false;  // by the driver
};

// Must follow the failed call at once: it collects the driver's reason.
Failure driverFailure(CUresult result);

inline void check(CUresult result) {
  if (result != CUDA_SUCCESS) throw driverFailure(result);
}

// A fault of a kernel, which ends its context.
bool isFault(cudaError_t status);

[[noreturn]] void refuseNull(const char* name);

template <class T>
T& required(T* pointer, const char* name) {
  if (!pointer) refuseNull(name);
  return *pointer;
}

// Saturates, so that a size which would wrap around is refused as too large.
inline size_t product(size_t a, size_t b) {
  size_t result = 0;
  return __builtin_mul_overflow(a, b, &result) ? SIZE_MAX : result;
}

template <class A, class B>
concept PointeesDiffer = sizeof(std::remove_pointer_t<A>) != sizeof(std::remove_pointer_t<B>);

// Most of the runtime's types are the driver's under another name.
template <class To, class From>
To convert(From value) {
  if constexpr (std::is_same_v<To, CUstream>) {
    return !value && thisThread.ownDefaultStream ? CU_STREAM_PER_THREAD : value;
  } else if constexpr (std::is_convertible_v<From, To> || std::is_enum_v<To>) {
    return static_cast<To>(value);
  } else if constexpr (std::is_pointer_v<To> && std::is_pointer_v<From>) {
    static_assert(!PointeesDiffer<To, From>);
    return (To)value;  // the driver's handles are never const
  } else {
    return std::bit_cast<To>(value);
  }
}

template <class... Parameters, class... Arguments>
[[nodiscard]] CUresult forward(CUresult (*function)(Parameters...), Arguments... arguments) {
  return function(convert<Parameters>(arguments)...);
}

enum class EntryKind { Plain, ContextFree, Watched };

cudaError_t enter(EntryKind kind, const char* name, CUresult (*run)(const void*), const void* body);

// Runs `body` with a context current and records its failure, which it throws or returns as a CUresult.
template <EntryKind kind = EntryKind::Plain, class Body>
cudaError_t entry(const Body& body, const char* name = __builtin_FUNCTION()) {
  auto run = [](const void* erased) {
    const Body& typed = *static_cast<const Body*>(erased);
    if constexpr (std::is_void_v<decltype(typed())>) {
      typed();
      return CUDA_SUCCESS;
    } else {
      return typed();
    }
  };
  return enter(kind, name, run, &body);
}

// For calls that need only the driver, and so must not pay for a context.
template <class Body>
cudaError_t contextFreeEntry(const Body& body, const char* name = __builtin_FUNCTION()) {
  return entry<EntryKind::ContextFree>(body, name);
}

// For launches, copies and allocations. Unchecked, their failure leaves a program with wrong numbers and no
// clue, so the first one is printed.
template <class Body>
cudaError_t watchedEntry(const Body& body, const char* name = __builtin_FUNCTION()) {
  return entry<EntryKind::Watched>(body, name);
}

// Records a failure found without an entry.
cudaError_t refuse(const Failure& failure, const char* name = __builtin_FUNCTION());

// For what old programs do and NVIDIA's runtime refuses.
void warnNotPortable(std::string what, std::string_view meaning, std::string help);

// Says so on stderr, once for each name.
cudaError_t unsupported(const char* name);

}  // namespace heddle::runtime
