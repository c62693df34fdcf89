#include "dnn/api/boundary.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <climits>
#include <cstdio>

#include "library/entry.h"

namespace heddle::dnn {
namespace {

cudnnStatus_t statusOf(library::Problem problem) {
  switch (problem) {
    case library::Problem::NotInitialized: return CUDNN_STATUS_NOT_INITIALIZED;
    case library::Problem::InvalidValue: return CUDNN_STATUS_BAD_PARAM;
    case library::Problem::NotSupported: return CUDNN_STATUS_NOT_SUPPORTED;
    case library::Problem::AllocationFailed: return CUDNN_STATUS_ALLOC_FAILED;
    case library::Problem::ExecutionFailed: return CUDNN_STATUS_EXECUTION_FAILED;
    default: return CUDNN_STATUS_INTERNAL_ERROR;
  }
}

constexpr library::Api<cudnnStatus_t> kApi{statusOf, cudnnGetErrorString};

thread_local char lastError[256];

const char* typeName(cudnnDataType_t type) {
  constexpr const char* kNames[] = {"float",  "double", "half",    "int8",    "int32",
                                    "int8x4", "uint8",  "uint8x4", "int8x32", "bfloat16"};
  return static_cast<size_t>(type) < std::size(kNames) ? kNames[type] : "a type of the graph API";
}

Tensor checked(Tensor tensor, const char* name) {
  require(tensor.rank > 0, "`{}` has not been set", name);
  if (!bytesOf(tensor.type)) library::unsupported(format("a cuDNN tensor of {}", typeName(tensor.type)));
  tensor.name = name;
  return tensor;
}

template <class Function>
void withHostType(cudnnDataType_t type, Function function) {
  switch (type) {
    case CUDNN_DATA_DOUBLE: return function(double{});
    case CUDNN_DATA_HALF: return function(__half{});
    case CUDNN_DATA_BFLOAT16: return function(__nv_bfloat16{});
    case CUDNN_DATA_INT32: return function(int32_t{});
    case CUDNN_DATA_INT8: return function(int8_t{});
    case CUDNN_DATA_UINT8: return function(uint8_t{});
    default: return function(float{});
  }
}

}  // namespace

cudnnStatus_t enter(const char* name, void (*run)(const void*), const void* body) {
  return kApi.enter(name, [&] {
    try {
      run(body);
    } catch (const std::exception& failure) {
      std::snprintf(lastError, sizeof lastError, "%s: %s", name, failure.what());
      throw;
    }
  });
}

Tensor shapeOf(cudnnTensorDescriptor_t descriptor, const char* name) {
  return checked(kTensors(descriptor, name), name);
}

Tensor shapeOf(cudnnFilterDescriptor_t descriptor, const char* name) {
  return checked(kFilters(descriptor, name).tensor, name);
}

Tensor withData(const Tensor& shape, const void* data) {
  require(data, "the data that goes with `{}` is a null pointer", shape.name);
  return shape.at(data);
}

Tensor requireFloating(const Tensor& tensor) {
  if (!isFloating(tensor.type))
    library::unsupported(format("cuDNN's arithmetic on {}", typeName(tensor.type)));
  return tensor;
}

std::string shapeText(const Tensor& tensor) {
  std::string text;
  for (int axis = 0; axis < tensor.rank; ++axis) text += format("{}{}", axis ? " x " : "", tensor.size[axis]);
  return text;
}

void requireSameType(const Tensor& a, const Tensor& b) {
  require(a.type == b.type, "`{}` is of {}, but `{}` is of {}", a.name, typeName(a.type), b.name,
          typeName(b.type));
}

void requireAlike(const Tensor& a, const Tensor& b) {
  requireSameType(a, b);
  if (!a.hasShapeOf(b))
    require(false, "`{}` is {}, but `{}` is {}", a.name, shapeText(a), b.name, shapeText(b));
}

void requireBroadcast(const Tensor& part, const Tensor& whole) {
  bool fits = part.rank == whole.rank;
  for (int axis = 0; fits && axis < whole.rank; ++axis)
    fits = part.size[axis] == 1 || part.size[axis] == whole.size[axis];
  if (!fits)
    require(false, "`{}` is {}, but each of its sizes must be 1 or that of `{}`, {}", part.name,
            shapeText(part), whole.name, shapeText(whole));
}

void requireSpace(const void* space, size_t bytes, size_t needed, const char* name) {
  required(static_cast<const char*>(space), name);
  require(bytes >= needed, "`{}` has {} bytes, but {} are needed", name, bytes, needed);
}

double factorOf(const void* factor, cudnnDataType_t type, const char* name) {
  return valueAt(&required(static_cast<const char*>(factor), name), realTypeOf(type));
}

Blend blendOf(const void* alpha, const void* beta, const Tensor& output) {
  return {factorOf(alpha, output.type, "alpha"), factorOf(beta, output.type, "beta")};
}

double valueAt(const void* address, cudnnDataType_t type) {
  double value = 0;
  withHostType(type, [&]<class T>(T) { value = static_cast<double>(*static_cast<const T*>(address)); });
  return value;
}

void storeValue(void* address, cudnnDataType_t type, double value) {
  withHostType(type, [&]<class T>(T) { *static_cast<T*>(address) = static_cast<T>(value); });
}

void requireInRange(int value, int first, int last, const char* name) {
  if (last == INT_MAX) require(value >= first, "`{}` is {}, but must be at least {}", name, value, first);
  require(value >= first && value <= last, "`{}` is {}, but must be from {} to {}", name, value, first, last);
}

cudnnDataType_t dataTypeOf(cudnnDataType_t type, const char* name) {
  return enumerator(type, CUDNN_DATA_COMPLEX_FP64, name);
}

bool propagatesNan(cudnnNanPropagation_t option) {
  return enumerator(option, CUDNN_PROPAGATE_NAN, "nanOption") == CUDNN_PROPAGATE_NAN;
}

void takeList(const int* values, int count, int least, int* output, const char* name) {
  required(values, name);
  for (int i = 0; i < count; ++i)
    require(values[i] >= least, "`{}` has {} at index {}, but each must be at least {}", name, values[i], i,
            least);
  std::copy_n(values, count, output);
}

}  // namespace heddle::dnn

void cudnnGetLastErrorString(char* message, size_t capacity) {
  if (message) std::snprintf(message, capacity, "%s", heddle::dnn::lastError);
  heddle::dnn::lastError[0] = 0;
}
