// Each library runs the algorithm that its own search finds fastest, with tensor-op math unless `exact`.
//
// Usage: convolution [held-out | depthwise | grouped | exact]
#include <string>

#include "shapes.h"
#include "tensor.h"

namespace bench {
namespace {

constexpr size_t kWorkspaceBytes = size_t{2} << 30;

template <class T>
void measureLayer(cudnnHandle_t handle, const char* group, Layer layer, cudnnMathType_t math,
                  void* workspace) {
  int size = layer.size, taps = layer.taps, stride = layer.stride;
  Tensor<T> x(layer.images, layer.inputs, size, 1), dx(layer.images, layer.inputs, size, 2);
  Tensor<T> y(layer.images, layer.outputs, size / stride, 3),
      dy(layer.images, layer.outputs, size / stride, 4);
  size_t weights = size_t{1} * layer.inputs / layer.groups * layer.outputs * taps * taps;
  Array<T> w(weights, 5), dw(weights, 6);
  cudnnFilterDescriptor_t filter;
  cudnnConvolutionDescriptor_t convolution;
  CHECK(cudnnCreateFilterDescriptor(&filter));
  CHECK(cudnnSetFilter4dDescriptor(filter, kType<T>, kFormat<T>, layer.outputs, layer.inputs / layer.groups,
                                   taps, taps));
  CHECK(cudnnCreateConvolutionDescriptor(&convolution));
  CHECK(cudnnSetConvolution2dDescriptor(convolution, taps / 2, taps / 2, stride, stride, 1, 1,
                                        CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
  CHECK(cudnnSetConvolutionGroupCount(convolution, layer.groups));

  // The three passes take their arguments in the same order.
  auto pass = [&](const char* which, auto find, auto run, auto best, auto aShape, const Array<T>& a,
                  auto bShape, const Array<T>& b, auto outputShape, const Array<T>& output) {
    auto call = [&] {
      CHECK(cudnnSetConvolutionMathType(convolution, best.mathType));
      CHECK(run(handle, &kOne, aShape, a.data(), bShape, b.data(), convolution, best.algo, workspace,
                kWorkspaceBytes, &kZero, outputShape, output.data()));
    };
    // A search times each algorithm's first call, and can be misled by that. Its best few are timed again.
    decltype(best) found[4], fastest{};
    int count = 0;
    double least = 1e30;
    CHECK(cudnnSetConvolutionMathType(convolution, math));
    CHECK(find(handle, aShape, a.data(), bShape, b.data(), convolution, outputShape, output.data(), 4, &count,
               found, workspace, kWorkspaceBytes));
    for (int i = 0; i < count && found[i].status == CUDNN_STATUS_SUCCESS; ++i) {
      best = found[i];
      call();
      if (double time = microsecondsEach(3, call); time < least) least = time, fastest = best;
    }
    best = fastest;
    char name[80];
    std::snprintf(name, sizeof name, "%s %s %dx%d/%d %d>%d at %d", kLabel<T>, which, taps, taps, stride,
                  layer.inputs, layer.outputs, size);
    measure(group, name, output, call);
  };
  pass("forward", cudnnFindConvolutionForwardAlgorithmEx, cudnnConvolutionForward,
       cudnnConvolutionFwdAlgoPerf_t{}, x.shape, x, filter, w, y.shape, y);
  pass("data", cudnnFindConvolutionBackwardDataAlgorithmEx, cudnnConvolutionBackwardData,
       cudnnConvolutionBwdDataAlgoPerf_t{}, filter, w, dy.shape, dy, dx.shape, dx);
  pass("filter", cudnnFindConvolutionBackwardFilterAlgorithmEx, cudnnConvolutionBackwardFilter,
       cudnnConvolutionBwdFilterAlgoPerf_t{}, x.shape, x, dy.shape, dy, filter, dw);
  cudnnDestroyConvolutionDescriptor(convolution);
  cudnnDestroyFilterDescriptor(filter);
}

}  // namespace
}  // namespace bench

int main(int arguments, char** words) {
  using namespace bench;
  std::string set = arguments > 1 ? words[1] : "ResNet-50", group = set + " convolution";
  const auto& layers = set == "held-out"    ? kHeldOutLayers
                       : set == "depthwise" ? kDepthwiseLayers
                       : set == "exact"     ? kExactLayers
                       : set == "grouped"   ? kGroupedLayers
                                            : kResNetLayers;
  cudnnHandle_t handle;
  void* workspace = nullptr;
  CHECK(cudnnCreate(&handle));
  CHECK(cudaMalloc(&workspace, kWorkspaceBytes));
  cudnnMathType_t math = set == "exact" ? CUDNN_FMA_MATH : CUDNN_TENSOR_OP_MATH;
  if (set != "exact")
    for (Layer layer : layers) measureLayer<__half>(handle, group.c_str(), layer, math, workspace);
  for (Layer layer : layers) measureLayer<float>(handle, group.c_str(), layer, math, workspace);
}
