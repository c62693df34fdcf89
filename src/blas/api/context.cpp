// Handles, their settings, and what the library says of itself.
#include "blas/api/call.h"
#include "library/registry.h"

namespace heddle::blas {
namespace {

cublasStatus_t statusOf(Problem problem) {
  switch (problem) {
    case Problem::NotInitialized: return CUBLAS_STATUS_NOT_INITIALIZED;
    case Problem::InvalidValue: return CUBLAS_STATUS_INVALID_VALUE;
    case Problem::NotSupported: return CUBLAS_STATUS_NOT_SUPPORTED;
    case Problem::AllocationFailed: return CUBLAS_STATUS_ALLOC_FAILED;
    case Problem::ExecutionFailed: return CUBLAS_STATUS_EXECUTION_FAILED;
    default: return CUBLAS_STATUS_INTERNAL_ERROR;
  }
}

// Made at first use, since a program's static constructors may come before the library's.
auto& contexts() {
  static auto& all =
      *new library::Registry<cublasHandle_t, Context>("cuBLAS handle", Problem::NotInitialized);
  return all;
}

template <class Mode>
cublasStatus_t setMode(cublasHandle_t handle, Mode Context::* field, Mode mode, bool valid,
                       const char* name = __builtin_FUNCTION()) {
  return entry(
      [&] {
        Context& context = resolve(handle);
        require(valid, "it does not take the value {}", static_cast<int>(mode));
        context.*field = mode;
      },
      name);
}

template <class Mode>
cublasStatus_t getMode(cublasHandle_t handle, Mode Context::* field, Mode* mode,
                       const char* name = __builtin_FUNCTION()) {
  return entry([&] { required(mode, "the last argument") = resolve(handle).*field; }, name);
}

}  // namespace

constinit const library::Api<cublasStatus_t> kApi{statusOf, cublasGetStatusName};

Context& resolve(cublasHandle_t handle) { return contexts().at(handle); }

void initializeLibrary() {
  cudaStreamCaptureStatus ignored;
  if (cudaError_t error = cudaStreamIsCapturing(cudaStreamPerThread, &ignored))
    throw Failure(Problem::NotInitialized, "{}", cudaGetErrorString(error));
  prepareKernels();
}

}  // namespace heddle::blas

using namespace heddle::blas;

const char* cublasGetStatusName(cublasStatus_t status) {
#define HEDDLE_ENUMERATOR(name) \
  if (status == name) return #name;
#include "blas_enumerators.inc"
  return "<unknown>";
}

const char* cublasGetStatusString(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_SUCCESS: return "success";
    case CUBLAS_STATUS_NOT_INITIALIZED: return "the library was not initialized";
    case CUBLAS_STATUS_ALLOC_FAILED: return "memory could not be allocated";
    case CUBLAS_STATUS_INVALID_VALUE: return "an argument has an invalid value";
    case CUBLAS_STATUS_ARCH_MISMATCH: return "the device lacks a feature that the call needs";
    case CUBLAS_STATUS_MAPPING_ERROR: return "device memory could not be accessed";
    case CUBLAS_STATUS_EXECUTION_FAILED: return "the work failed on the device";
    case CUBLAS_STATUS_INTERNAL_ERROR: return "the library failed internally";
    case CUBLAS_STATUS_NOT_SUPPORTED: return "the requested functionality is not supported";
    case CUBLAS_STATUS_LICENSE_ERROR: return "a licence is missing";
  }
  return "<unknown>";
}

size_t cublasGetCudartVersion() { return CUDART_VERSION; }

cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
  return entry([&] {
    constexpr int kParts[] = {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH};
    auto index = static_cast<unsigned>(type);
    require(index < std::size(kParts), "`type` is {}, which is no property", index);
    required(value, "value") = kParts[index];
  });
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t, int* version) {
  return entry([&] { required(version, "version") = CUBLAS_VERSION; }, "cublasGetVersion");
}

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return entry(
      [&] {
        cublasHandle_t& result = required(handle, "handle");
        initializeLibrary();
        result = contexts().create();
      },
      "cublasCreate");
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return entry([&] { contexts().remove(handle); }, "cublasDestroy");
}

// The work takes what it needs from a pool of its own.
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void*, size_t) {
  return entry([&] { resolve(handle); }, "cublasSetWorkspace");
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return entry([&] { resolve(handle).stream = stream; }, "cublasSetStream");
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return getMode(handle, &Context::stream, stream, "cublasGetStream");
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return setMode(handle, &Context::pointerMode, mode,
                 static_cast<unsigned>(mode) <= CUBLAS_POINTER_MODE_DEVICE, "cublasSetPointerMode");
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return getMode(handle, &Context::pointerMode, mode, "cublasGetPointerMode");
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return setMode(handle, &Context::atomicsMode, mode, static_cast<unsigned>(mode) <= CUBLAS_ATOMICS_ALLOWED);
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return getMode(handle, &Context::atomicsMode, mode);
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return setMode(handle, &Context::mathMode, mode,
                 static_cast<unsigned>(mode) < 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return getMode(handle, &Context::mathMode, mode);
}

cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count) {
  return setMode(handle, &Context::smCountTarget, count, count >= 0);
}

cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count) {
  return getMode(handle, &Context::smCountTarget, count);
}

cublasStatus_t cublasSetEmulationStrategy(cublasHandle_t handle, cublasEmulationStrategy_t strategy) {
  return setMode(handle, &Context::emulationStrategy, strategy,
                 static_cast<unsigned>(strategy) <= CUBLAS_EMULATION_STRATEGY_EAGER);
}

cublasStatus_t cublasGetEmulationStrategy(cublasHandle_t handle, cublasEmulationStrategy_t* strategy) {
  return getMode(handle, &Context::emulationStrategy, strategy);
}
