// Random tensors on the device, and comparisons with results worked out in doubles.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cudnn.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <vector>

using Values = std::vector<double>;
using Sizes = std::vector<int>;

inline cudnnHandle_t handle;
inline cudaStream_t stream;
inline bool againstNvidia;  // whose library declines many layouts and types
inline std::mt19937 generator;
inline std::string story;  // the case's parameters

struct Declined {};
struct Mismatch {
  std::string what;
};

inline void succeed(int status, const char* call) {
  if (status && againstNvidia) throw Declined{};
  if (status) throw Mismatch{std::string(call) + " gave " + std::to_string(status)};
}
#define OK(call) succeed(call, #call)

inline int between(int least, int most) { return least + generator() % (most - least + 1); }
inline bool oneIn(int n) { return between(1, n) == 1; }
inline double uniform(double least, double most) { return least + (most - least) * generator() / 0x1p32; }

template <class T>
T oneOf(std::initializer_list<T> choices) {
  return choices.begin()[between(0, choices.size() - 1)];
}

template <class T>
T told(const char* name, T value) {
  story += std::string(" ") + name + "=" + std::to_string(value);
  return value;
}

inline Sizes told(const char* name, const Sizes& list) {
  story += std::string(" ") + name + "=";
  for (int number : list) story += std::to_string(number) + ",";
  return list;
}

inline cudnnDataType_t anyType() {
  return told("type", oneOf({CUDNN_DATA_FLOAT, CUDNN_DATA_FLOAT, CUDNN_DATA_FLOAT, CUDNN_DATA_HALF,
                             CUDNN_DATA_HALF, CUDNN_DATA_DOUBLE, CUDNN_DATA_BFLOAT16}));
}

inline cudnnDataType_t realTypeOf(cudnnDataType_t type) {
  return type == CUDNN_DATA_DOUBLE ? type : CUDNN_DATA_FLOAT;
}

inline double toleranceOf(cudnnDataType_t type) {
  return type == CUDNN_DATA_DOUBLE  ? 1e-11
         : type == CUDNN_DATA_FLOAT ? 2e-5
         : type == CUDNN_DATA_HALF  ? 3e-3
                                    : 2e-2;
}

template <class Function>
auto withType(cudnnDataType_t type, Function function) {
  if (type == CUDNN_DATA_HALF) return function(__half{});
  if (type == CUDNN_DATA_BFLOAT16) return function(__nv_bfloat16{});
  return type == CUDNN_DATA_DOUBLE ? function(double{}) : function(float{});
}

inline int countOf(const Sizes& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), 1, std::multiplies<>());
}

// Calls visit(row-major index, coordinates).
template <class Visit>
void forEach(const Sizes& sizes, Visit visit) {
  Sizes at(sizes.size());
  for (int index = 0, count = countOf(sizes); index < count; ++index) {
    visit(index, at);
    for (int axis = sizes.size() - 1; axis >= 0 && ++at[axis] == sizes[axis]; --axis) at[axis] = 0;
  }
}

// Row-major, with axes of size 1 broadcast.
inline int indexOf(const Sizes& sizes, const Sizes& at) {
  int index = 0;
  for (size_t axis = 0; axis < sizes.size(); ++axis)
    index = index * sizes[axis] + (sizes[axis] > 1 ? at[axis] : 0);
  return index;
}

// The first two are cudnnTensorFormat_t's. Each odd tensor has its own order of axes, gaps and alignment.
enum Layout { kChannelsFirst, kChannelsLast, kOdd };

inline Layout anyLayout() {
  return told("layout", oneOf({kChannelsFirst, kChannelsFirst, kChannelsLast, kChannelsLast, kOdd}));
}

template <class Handle, cudnnStatus_t (*create)(Handle*), cudnnStatus_t (*destroy)(Handle)>
struct Owned {
  Owned() { create(&handle); }
  Owned(const Owned&) = delete;
  ~Owned() { destroy(handle); }
  operator Handle() const { return handle; }

  Handle handle;
};
#define DESCRIPTOR(Kind) \
  Owned<cudnn##Kind##Descriptor_t, cudnnCreate##Kind##Descriptor, cudnnDestroy##Kind##Descriptor>

struct Memory {
  explicit Memory(size_t size) : bytes(size) {
    if (bytes) OK(cudaMalloc(&data, bytes));
    if (bytes) OK(cudaMemsetAsync(data, 0xff, bytes, stream));
  }
  Memory(const Memory&) = delete;
  ~Memory() { cudaFree(data); }

  void* data = nullptr;
  size_t bytes;
};

// Every byte of its memory that is no element is 0xff, a NaN, and must stay so.
class Array {
 public:
  Array(cudnnDataType_t elementType, Sizes shape, Layout layout = kChannelsFirst, double least = -1,
        double most = 1)
      : type(elementType),
        sizes(shape),
        strides(shape.size()),
        bytes_(withType(type, [](auto x) { return sizeof x; })),
        memory_(layOut(layout) * bytes_) {
    data = static_cast<char*>(memory_.data) + first_ * bytes_;
    OK(cudnnSetTensorNdDescriptor(descriptor, type, sizes.size(), sizes.data(), strides.data()));
    Values random(countOf(sizes));
    for (double& value : random) value = uniform(least, most);
    write(random);
  }

  void write(const Values& wanted) {
    std::vector<char> image(memory_.bytes, -1);
    values = wanted;
    withType(type, [&](auto zero) {
      using T = decltype(zero);
      forEach(sizes, [&](int i, const Sizes& at) {
        values[i] = double(reinterpret_cast<T*>(image.data())[offsetOf(at)] = T(values[i]));
      });
    });
    OK(cudaMemcpyAsync(memory_.data, image.data(), image.size(), cudaMemcpyHostToDevice, stream));
  }

  Values read() const {
    std::vector<char> image(memory_.bytes);
    OK(cudaMemcpyAsync(image.data(), memory_.data, image.size(), cudaMemcpyDeviceToHost, stream));
    OK(cudaStreamSynchronize(stream));
    Values found(values.size());
    withType(type, [&](auto zero) {
      forEach(sizes, [&](int i, const Sizes& at) {
        char* element = &image[offsetOf(at) * bytes_];
        found[i] = double(*reinterpret_cast<decltype(zero)*>(element));
        std::memset(element, -1, bytes_);
      });
    });
    if (std::any_of(image.begin(), image.end(), [](char byte) { return byte != char(-1); }))
      throw Mismatch{"a write outside a tensor"};
    return found;
  }

  int indexAt(const void* address) const {
    return (static_cast<const char*>(address) - static_cast<char*>(data)) / bytes_;
  }

  cudnnDataType_t type;
  Sizes sizes, strides;
  Values values;  // as last written
  DESCRIPTOR(Tensor) descriptor;
  void* data;

 private:
  size_t layOut(Layout layout) {
    Sizes order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    if (layout == kChannelsLast) std::rotate(order.begin() + 1, order.begin() + 2, order.end());
    for (int i = 1; layout == kOdd && i < int(order.size()); ++i) std::swap(order[i], order[between(0, i)]);
    bool hasGaps = layout == kOdd && oneIn(2);
    int next = 1;
    for (int i = order.size() - 1; i >= 0; --i) {
      strides[order[i]] = next + (hasGaps && oneIn(2));
      next = strides[order[i]] * sizes[order[i]];
    }
    first_ = layout == kOdd && oneIn(2) ? 1 : 128;
    return first_ + next + 8;
  }

  int offsetOf(const Sizes& at) const {
    return std::inner_product(at.begin(), at.end(), strides.begin(), first_);
  }

  int bytes_, first_;
  Memory memory_;
};
#define BOTH(array) array.descriptor, array.data

struct Factor {
  Factor(cudnnDataType_t type, double number)
      : value(number), single(number), isDouble(type == CUDNN_DATA_DOUBLE) {}
  operator const void*() const { return isDouble ? static_cast<const void*>(&value) : &single; }

  double value;
  float single;
  bool isDouble;
};

inline void compare(const char* name, const Values& found, const Values& expected, double tolerance,
                    double leastScale = 1) {
  double scale = leastScale;
  for (double value : expected) scale = std::max(scale, std::abs(value));
  for (size_t i = 0; i < expected.size(); ++i) {
    if (std::abs(found[i] - expected[i]) <= tolerance * scale) continue;
    char text[200];
    snprintf(text, sizeof text, "%s[%zu] of %zu is %.9g, not %.9g", name, i, expected.size(), found[i],
             expected[i]);
    throw Mismatch{text};
  }
}

struct Graph {
  explicit Graph(const std::function<cudnnStatus_t()>& call) {
    cudaGraph_t graph;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    cudnnStatus_t status = call();
    OK(cudaStreamEndCapture(stream, &graph));
    OK(status);
    OK(cudaGraphInstantiate(&executable, graph, 0));
    cudaGraphDestroy(graph);
  }
  Graph(const Graph&) = delete;
  ~Graph() { cudaGraphExecDestroy(executable); }

  void run() const {
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
  }

  cudaGraphExec_t executable;
};

// Runs the call at once, or from a graph that captured it.
inline void submit(const std::function<cudnnStatus_t()>& call) {
  oneIn(4) && !againstNvidia ? Graph(call).run() : OK(call());
}

// A random alpha and beta. With a beta of 0, the outputs start as NaN.
struct Blend {
  explicit Blend(std::initializer_list<Array*> outputs)
      : alpha((*outputs.begin())->type, told("alpha", oneOf({1., 1., -0.75}))),
        beta((*outputs.begin())->type, told("beta", oneOf({0., 0., 1., 0.5}))) {
    for (Array* output : outputs)
      if (beta.value == 0) output->write(Values(output->values.size(), NAN));
  }

  Values of(Values result, const Array& output) const {
    for (size_t i = 0; i < result.size(); ++i)
      result[i] = alpha.value * result[i] + (beta.value ? beta.value * output.values[i] : 0);
    return result;
  }

  void expect(const char* name, const Array& output, const Values& result, double tolerance = 0,
              double leastScale = 1) const {
    compare(name, output.read(), of(result, output), std::max(tolerance, toleranceOf(output.type)),
            leastScale);
  }

  Factor alpha, beta;
};

// The slope of dot(forward(x), dy) along one coordinate of x, by central differences.
using Forward = std::function<Values(const Values&)>;
constexpr double kDifferenceTolerance = 1e-6;

inline double slopeOf(const Forward& forward, Values x, const Values& dy, int coordinate) {
  constexpr double kStep = 1e-6;
  x[coordinate] += kStep;
  Values above = forward(x);
  x[coordinate] -= 2 * kStep;
  Values below = forward(x);
  double slope = 0;
  for (size_t i = 0; i < dy.size(); ++i) slope += (above[i] - below[i]) / (2 * kStep) * dy[i];
  return slope;
}

inline Values differentiate(const Forward& forward, const Values& x, const Values& dy) {
  Values slopes(x.size());
  for (size_t i = 0; i < x.size(); ++i) slopes[i] = slopeOf(forward, x, dy, i);
  return slopes;
}

// For a gradient that has a formula, and is too large to difference whole.
inline const Values& confirmed(const Values& gradient, const Forward& forward, const Values& x,
                               const Values& dy) {
  for (int tries = 0; tries < 2; ++tries) {
    int i = between(0, x.size() - 1);
    compare("a finite difference", {slopeOf(forward, x, dy, i)}, {gradient[i]}, 100 * kDifferenceTolerance);
  }
  return gradient;
}

inline int anyChannels() { return oneOf({1, 3, 5, 8, 12, 16, 24, 40}); }

inline Sizes anyImages() {
  Sizes sizes{between(1, 4), anyChannels(), between(1, 6), oneOf({1, 3, 4, 7, 8, 16})};
  if (oneIn(5)) sizes.push_back(between(1, 3));
  return told("sizes", sizes);
}
