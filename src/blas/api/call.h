// The boundary of cuBLAS. A routine is written once, as a function of a Call and of Data that know their
// types; define_routines.inc makes its entry points from the tables in include/heddle/blas.
#pragma once

#include <cublas_api.h>

#include "blas/submit.h"
#include "library/entry.h"

namespace heddle::blas {

using library::Failure;
using library::Problem;
using library::require;
using library::required;

extern const library::Api<cublasStatus_t> kApi;

template <class Body>
cublasStatus_t entry(const Body& body, const char* name = __builtin_FUNCTION()) {
  return kApi.enter(name, body);
}

// What a handle stands for.
struct Context {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomicsMode = CUBLAS_ATOMICS_NOT_ALLOWED;
  cublasEmulationStrategy_t emulationStrategy = CUBLAS_EMULATION_STRATEGY_DEFAULT;
  int smCountTarget = 0;
};

Context& resolve(cublasHandle_t handle);

// Throws unless there is a device, and kernels for it.
void initializeLibrary();

constexpr cudaDataType typeOf(const __half*) { return CUDA_R_16F; }
constexpr cudaDataType typeOf(const float*) { return CUDA_R_32F; }
constexpr cudaDataType typeOf(const double*) { return CUDA_R_64F; }
constexpr cudaDataType typeOf(const cuComplex*) { return CUDA_C_32F; }
constexpr cudaDataType typeOf(const cuDoubleComplex*) { return CUDA_C_64F; }
constexpr cudaDataType typeOf(const int32_t*) { return CUDA_R_32I; }
constexpr cudaDataType typeOf(const int64_t*) { return CUDA_R_64I; }

// A pointer from the caller, to elements or to an array of pointers to them.
struct Data {
  Data(const void* start, cudaDataType elements, bool isArray = false)
      : address(const_cast<void*>(start)), type(elements), indirect(isArray) {}
  template <class T>
  Data(const T* start) : Data(start, typeOf(start)) {}
  template <class T>
  Data(T* const* array) : Data(array, typeOf(static_cast<T*>(nullptr)), true) {}

  void* address;
  cudaDataType type;
  bool indirect;
};

struct Call : Queue {
  Call(const char* function, const Context& context)
      : Queue{function, context.stream},
        scalarsOnDevice(context.pointerMode == CUBLAS_POINTER_MODE_DEVICE),
        mathMode(context.mathMode) {}

  // Element `index` of what the caller gave, which is read now if it is on the host.
  Scalar scalar(Data data, const char* argument, int64_t index = 0) const;

  bool scalarsOnDevice;
  cublasMath_t mathMode;
};

template <class... Parameters>
[[gnu::noinline]] cublasStatus_t invoke(const char* name, cublasHandle_t handle,
                                        void (*routine)(const Call&, Parameters...),
                                        std::type_identity_t<Parameters>... arguments) {
  return kApi.enter(name, [&] { routine(Call(name, resolve(handle)), arguments...); });
}

}  // namespace heddle::blas
