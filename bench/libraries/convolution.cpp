// flags: -lcudnn -ldnnl
// A 3 x 3 convolution of ResNet-50, 128 channels of 28 x 28 in a batch of 32, against oneDNN on its own
// threads. Both take and give NCHW, so both convert to and from the layout that oneDNN's kernel likes.
#include <cudnn.h>

#include <cmath>
#include <dnnl.hpp>

#include "timing.h"

constexpr int kChannels = 128, kSide = 28;

void convolveDirectly(const bench::Options& options, int batch, float* x, float* w, float* y) {
  using dnnl::memory;
  using Tag = memory::format_tag;
  dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  dnnl::stream stream(engine);
  auto images = [&](Tag tag) {
    return memory::desc({batch, kChannels, kSide, kSide}, memory::data_type::f32, tag);
  };
  auto filter = [&](Tag tag) {
    return memory::desc({kChannels, kChannels, 3, 3}, memory::data_type::f32, tag);
  };
  const memory::dims ones{1, 1};
#define OPERATION                                                                           \
  dnnl::prop_kind::forward_training, dnnl::algorithm::convolution_direct, images(Tag::any), \
      filter(Tag::any), images(Tag::any), ones, ones, ones
#if DNNL_VERSION_MAJOR < 3
  dnnl::convolution_forward::primitive_desc description({OPERATION}, engine);
#else
  dnnl::convolution_forward::primitive_desc description(engine, OPERATION);
#endif
  memory input(images(Tag::nchw), engine, x), weights(filter(Tag::oihw), engine, w),
      output(images(Tag::nchw), engine, y);
  memory ownInput(description.src_desc(), engine), ownWeights(description.weights_desc(), engine),
      ownOutput(description.dst_desc(), engine);
  dnnl::reorder takeInput(input, ownInput), takeWeights(weights, ownWeights), giveOutput(ownOutput, output);
  dnnl::convolution_forward convolution(description);
  bench::time(options, [&] {
    takeInput.execute(stream, input, ownInput);
    takeWeights.execute(stream, weights, ownWeights);
    convolution.execute(
        stream, {{DNNL_ARG_SRC, ownInput}, {DNNL_ARG_WEIGHTS, ownWeights}, {DNNL_ARG_DST, ownOutput}});
    giveOutput.execute(stream, ownOutput, output);
    stream.wait();
  });
}

float* toDevice(const std::vector<float>& values) {
  void* copy = nullptr;
  cudaMalloc(&copy, values.size() * sizeof(float));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
  return static_cast<float*>(copy);
}

int main(int count, char** words) {
  bench::Options options(count, words);
  int batch = std::ceil(32 * options.scale);
  std::vector<float> x = bench::noise(batch * kChannels * kSide * kSide),
                     w = bench::noise(kChannels * kChannels * 9), y(x.size());

  if (options.direct) {
    convolveDirectly(options, batch, x.data(), w.data(), y.data());
  } else {
    cudnnHandle_t handle;
    cudnnTensorDescriptor_t images;
    cudnnFilterDescriptor_t filter;
    cudnnConvolutionDescriptor_t convolution;
    if (cudnnCreate(&handle)) return 1;
    cudnnCreateTensorDescriptor(&images);
    cudnnSetTensor4dDescriptor(images, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, batch, kChannels, kSide, kSide);
    cudnnCreateFilterDescriptor(&filter);
    cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, kChannels, kChannels, 3, 3);
    cudnnCreateConvolutionDescriptor(&convolution);
    cudnnSetConvolution2dDescriptor(convolution, 1, 1, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT);
    float *input = toDevice(x), *weights = toDevice(w), *output = toDevice(y);
    const float one = 1, zero = 0;
    bench::time(options, [&] {
      cudnnConvolutionForward(handle, &one, images, input, filter, weights, convolution,
                              CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, nullptr, 0, &zero, images, output);
      cudaDeviceSynchronize();
    });
    cudaMemcpy(y.data(), output, y.size() * sizeof(float), cudaMemcpyDeviceToHost);
  }
  bench::printChecksum(y);
}
