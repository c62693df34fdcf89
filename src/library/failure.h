// Why a library's call fails, in terms that each library turns into its own status.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "support/error.h"

namespace heddle::library {

enum class Problem {
  NotInitialized,  // a bad handle, or no device
  InvalidValue,
  NotSupported,
  AllocationFailed,
  ExecutionFailed,
  Internal,
};

using Failure = ApiError<Problem>;

// No operand may span more. It is beyond any device's memory, and keeps offsets and grids from overflowing.
constexpr int64_t kMostBytes = int64_t{1} << 42;

// For arguments. The message names the one at fault, and is formatted only if the condition fails.
template <class... Args>
void require(bool condition, fmt::format_string<const Args&...> pattern, const Args&... arguments) {
  if (!condition) [[unlikely]]
    throw Failure(Problem::InvalidValue, pattern, arguments...);
}

[[noreturn]] void refuseNull(const char* name);

// What a pointer from the caller points at.
template <class T>
T& required(T* pointer, const char* name) {
  if (!pointer) refuseNull(name);
  return *pointer;
}

// For what NVIDIA's library does and Heddle's does not: prints "<what> is not supported", once for each text.
// What NVIDIA's refuses too is a quiet Failure(Problem::NotSupported, ...), since programs probe for it.
[[noreturn]] void unsupported(const std::string& what);

// Throws if a call of the runtime or the driver failed.
void check(cudaError_t error);
inline void check(CUresult result) { check(static_cast<cudaError_t>(result)); }

// For a faster way that takes memory before it writes any output. Gives what that returns, or false if the
// device has no room.
template <class Attempt>
bool unlessOutOfMemory(const Attempt& attempt) {
  try {
    return attempt();
  } catch (const Failure& failure) {
    if (failure.status() != Problem::AllocationFailed) throw;
    return false;
  }
}

}  // namespace heddle::library
