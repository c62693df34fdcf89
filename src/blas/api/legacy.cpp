// cublas.h. Each routine calls its namesake in the API with handles, through one handle for the process.
#include <cublas.h>

#include <atomic>
#include <mutex>
#include <tuple>

#include "blas/api/call.h"

namespace heddle::blas::legacy {
namespace {

constinit std::mutex mutex;
constinit cublasHandle_t shared = nullptr;
constinit thread_local cublasStatus_t lastError = CUBLAS_STATUS_SUCCESS;

// Null if it cannot be created, which the routine then reports.
cublasHandle_t handle() {
  std::lock_guard lock(mutex);
  if (!shared) cublasCreate_v2(&shared);
  return shared;
}

// Where the letter is in `letters`, in either case. Any other becomes a value that the routine refuses.
int positionIn(std::string_view letters, char letter) {
  size_t position = letters.find(letter & ~0x20);
  return position == std::string_view::npos ? 3 : position;
}

// Becomes what the routine takes in its place: itself, or its address.
template <class T>
struct Argument {
  operator T() const { return value; }
  operator T*() const { return &value; }

  T& value;
};

template <>
struct Argument<char> {
  operator cublasOperation_t() const { return static_cast<cublasOperation_t>(positionIn("NTC", value)); }
  operator cublasFillMode_t() const { return static_cast<cublasFillMode_t>(positionIn("LU", value)); }
  operator cublasDiagType_t() const { return static_cast<cublasDiagType_t>(positionIn("NU", value)); }
  operator cublasSideMode_t() const { return static_cast<cublasSideMode_t>(positionIn("LR", value)); }

  char& value;
};

template <class Result, class... Parameters, class... Values>
Result forward(cublasStatus_t (*routine)(cublasHandle_t, Parameters...), Values... values) {
  if constexpr (!std::is_void_v<Result>) {
    Result result{};
    lastError = routine(handle(), values..., &result);
    return result;
  } else if constexpr (sizeof...(Parameters) == sizeof...(Values)) {
    lastError = routine(handle(), Argument<Values>{values}...);
  } else {
    // trmm, whose result here takes B's place.
    auto all = std::tie(values...);
    constexpr size_t kLast = sizeof...(Values) - 1;
    lastError =
        routine(handle(), Argument<Values>{values}..., std::get<kLast - 1>(all), std::get<kLast>(all));
  }
}

}  // namespace
}  // namespace heddle::blas::legacy

using namespace heddle::blas;

cublasStatus_t cublasInit() {
  return legacy::handle() ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasShutdown() {
  std::lock_guard lock(legacy::mutex);
  return legacy::shared ? cublasDestroy_v2(std::exchange(legacy::shared, nullptr)) : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetError() { return std::exchange(legacy::lastError, CUBLAS_STATUS_SUCCESS); }

cublasStatus_t cublasGetVersion(int* version) { return cublasGetVersion_v2(nullptr, version); }

cublasStatus_t cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream_v2(legacy::handle(), stream);
}

cublasStatus_t cublasAlloc(int n, int elemSize, void** pointer) {
  return entry([&] {
    require(n > 0 && elemSize > 0, "`n` is {} and `elemSize` is {}, but both must be positive", n, elemSize);
    heddle::library::check(cudaMalloc(&required(pointer, "devicePtr"), static_cast<size_t>(n) * elemSize));
  });
}

cublasStatus_t cublasFree(void* pointer) {
  return entry([&] {
    if (cudaError_t error = cudaFree(pointer))
      throw Failure(Problem::Internal, "{}", cudaGetErrorString(error));
  });
}

#define HEDDLE_LIST(...) __VA_ARGS__
#define HEDDLE_LEGACY(name, function, Result, parameters, arguments) \
  Result name parameters { return legacy::forward<Result>(__HEDDLE_JOIN(name, _v2), HEDDLE_LIST arguments); }
#define __HEDDLE_TABLE "legacy_routines.inc"
#include <heddle/blas/each_type.h>
