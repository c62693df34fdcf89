// What cuDNN's entry points share: the boundary, the objects behind handles, and checks of arguments.
#pragma once

#include <algorithm>
#include <type_traits>

#include "dnn/gpu/dropout.h"
#include "dnn/gpu/elementwise.h"
#include "dnn/session.h"
#include "library/registry.h"

namespace heddle::dnn {

using library::require;
using library::required;

cudnnStatus_t enter(const char* name, void (*run)(const void*), const void* body);

template <class Body>
cudnnStatus_t entry(const Body& body, const char* name = __builtin_FUNCTION()) {
  return enter(name, [](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body);
}

// For what NVIDIA's library refuses too, and programs may probe for.
template <class... Args>
void requireSupport(bool condition, fmt::format_string<const Args&...> pattern, const Args&... arguments) {
  if (!condition) throw library::Failure(library::Problem::NotSupported, pattern, arguments...);
}

// The objects behind one type of handle. They are never destroyed, for calls from static destructors.
template <class Handle, class Object>
class Objects {
 public:
  constexpr explicit Objects(const char* kind) : kind_(kind) {}

  Object& operator()(Handle handle, const char* name) const { return registry().at(handle, name); }

  cudnnStatus_t create(Handle* handle, const char* function = __builtin_FUNCTION()) const {
    return entry(
        [&] {
          Handle& created = required(handle, "the first argument");
          created = registry().create();
        },
        function);
  }

  cudnnStatus_t destroy(Handle handle, const char* function = __builtin_FUNCTION()) const {
    return entry(
        [&] {
          if (handle) registry().remove(handle, "the argument");
        },
        function);
  }

 private:
  library::Registry<Handle, Object>& registry() const {
    static auto& objects = *new library::Registry<Handle, Object>(kind_, library::Problem::InvalidValue);
    return objects;
  }

  const char* kind_;
};

struct Filter {
  Tensor tensor;
  cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW;
};

struct DropoutDescriptor {
  Dropout dropout;
  unsigned long long seed = 0;
};

constexpr Objects<cudnnHandle_t, Session> kSessions("cuDNN handle");
constexpr Objects<cudnnTensorDescriptor_t, Tensor> kTensors("tensor descriptor");
constexpr Objects<cudnnFilterDescriptor_t, Filter> kFilters("filter descriptor");
constexpr Objects<cudnnActivationDescriptor_t, Activation> kActivations("activation descriptor");
constexpr Objects<cudnnDropoutDescriptor_t, DropoutDescriptor> kDropouts("dropout descriptor");

inline Session& sessionOf(cudnnHandle_t handle) { return kSessions(handle, "handle"); }
inline cudaStream_t streamOf(cudnnHandle_t handle) { return sessionOf(handle).stream; }

// Answers the query of an operation that takes its temporary memory from the stream.
inline void needNoSpace(cudnnHandle_t handle, size_t* bytes) {
  sessionOf(handle);
  required(bytes, "bytes") = 0;
}

// A descriptor that has been set, and whose type the operations take.
Tensor shapeOf(cudnnTensorDescriptor_t descriptor, const char* name);
Tensor shapeOf(cudnnFilterDescriptor_t descriptor, const char* name);
Tensor withData(const Tensor& shape, const void* data);
Tensor requireFloating(const Tensor& tensor);

template <class Descriptor>
Tensor tensorOf(Descriptor descriptor, const void* data, const char* name) {
  return requireFloating(withData(shapeOf(descriptor, name), data));
}

// One that can draw masks.
Dropout usableDropout(cudnnDropoutDescriptor_t dropoutDesc);

// As "2 x 3 x 4".
std::string shapeText(const Tensor& tensor);
void requireSameType(const Tensor& a, const Tensor& b);
// The same type and shape.
void requireAlike(const Tensor& a, const Tensor& b);
// Each axis of `part` has the size of that of `whole`, or 1.
void requireBroadcast(const Tensor& part, const Tensor& whole);
void requireSpace(const void* space, size_t bytes, size_t needed, const char* name);

// Scaling factors are doubles for a tensor of doubles, and otherwise floats.
double factorOf(const void* factor, cudnnDataType_t type, const char* name);
Blend blendOf(const void* alpha, const void* beta, const Tensor& output);

// One element in host memory.
double valueAt(const void* address, cudnnDataType_t type);
void storeValue(void* address, cudnnDataType_t type, double value);

void requireInRange(int value, int first, int last, const char* name);

template <class Enum>
Enum enumerator(Enum value, Enum last, const char* name) {
  requireInRange(static_cast<int>(value), 0, static_cast<int>(last), name);
  return value;
}

cudnnDataType_t dataTypeOf(cudnnDataType_t type, const char* name);
bool propagatesNan(cudnnNanPropagation_t option);

inline cudnnNanPropagation_t nanOptionOf(bool propagates) {
  return propagates ? CUDNN_PROPAGATE_NAN : CUDNN_NOT_PROPAGATE_NAN;
}

// The getters of descriptors skip what the caller does not ask for.
template <class T>
void give(T* output, std::type_identity_t<T> value) {
  if (output) *output = value;
}

// Spare room is cleared, as by NVIDIA's library.
inline void giveList(int* output, int capacity, const int* values, int count) {
  for (int i = 0; output && i < capacity; ++i) output[i] = i < count ? values[i] : 0;
}

inline void giveEach(std::initializer_list<int*> outputs, const int* values) {
  for (int* output : outputs) give(output, *values++);
}

// Copies `count` of the caller's numbers, each at least `least`.
void takeList(const int* values, int count, int least, int* output, const char* name);

}  // namespace heddle::dnn
