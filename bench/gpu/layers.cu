// The layers that memory bandwidth limits.

#include <string>

#include "tensor.h"

namespace bench {
namespace {

struct Size {
  int images, channels, size;
};

cudnnHandle_t handle;

template <class T>
struct Layer {
  Layer(const char* group, const std::string& what, Size in, int outputSize)
      : group(group),
        name(std::string(kLabel<T>) + " " + what + " " + std::to_string(in.images) + "x" +
             std::to_string(in.channels) + "x" + std::to_string(in.size) + "^2"),
        x(in.images, in.channels, in.size, 1),
        dx(in.images, in.channels, in.size, 2),
        y(in.images, in.channels, outputSize, 3),
        dy(in.images, in.channels, outputSize, 4) {}

  template <class Forward, class Backward>
  void measureBoth(Forward forward, Backward backward) const {
    measure(group, (name + " forward").c_str(), y, [&] { CHECK(forward()); });
    measure(group, (name + " backward").c_str(), dx, [&] { CHECK(backward()); });
  }

  const char* group;
  std::string name;
  Tensor<T> x, dx, y, dy;
};

template <class T>
void measureSoftmax(Size size, cudnnSoftmaxMode_t mode) {
  Layer<T> l("softmax and pooling", "softmax", size, size.size);
  l.measureBoth(
      [&] {
        return cudnnSoftmaxForward(handle, CUDNN_SOFTMAX_ACCURATE, mode, &kOne, l.x.shape, l.x.data(), &kZero,
                                   l.y.shape, l.y.data());
      },
      [&] {
        return cudnnSoftmaxBackward(handle, CUDNN_SOFTMAX_ACCURATE, mode, &kOne, l.y.shape, l.y.data(),
                                    l.dy.shape, l.dy.data(), &kZero, l.dx.shape, l.dx.data());
      });
}

template <class T>
void measurePooling(Size size, bool maximum, int window, int stride, int padding) {
  Layer<T> l("softmax and pooling",
             (maximum ? "maximum " : "average ") + std::to_string(window) + "/" + std::to_string(stride),
             size, (size.size + 2 * padding - window) / stride + 1);
  cudnnPoolingDescriptor_t pooling;
  CHECK(cudnnCreatePoolingDescriptor(&pooling));
  CHECK(cudnnSetPooling2dDescriptor(
      pooling, maximum ? CUDNN_POOLING_MAX : CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING,
      CUDNN_NOT_PROPAGATE_NAN, window, window, padding, padding, stride, stride));
  l.measureBoth(
      [&] {
        return cudnnPoolingForward(handle, pooling, &kOne, l.x.shape, l.x.data(), &kZero, l.y.shape,
                                   l.y.data());
      },
      [&] {
        return cudnnPoolingBackward(handle, pooling, &kOne, l.y.shape, l.y.data(), l.dy.shape, l.dy.data(),
                                    l.x.shape, l.x.data(), &kZero, l.dx.shape, l.dx.data());
      });
  cudnnDestroyPoolingDescriptor(pooling);
}

template <class T>
void measureRelu(Size size) {
  Layer<T> l("activation and batch normalisation", "ReLU", size, size.size);
  cudnnActivationDescriptor_t relu;
  CHECK(cudnnCreateActivationDescriptor(&relu));
  CHECK(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_NOT_PROPAGATE_NAN, 0));
  l.measureBoth(
      [&] {
        return cudnnActivationForward(handle, relu, &kOne, l.x.shape, l.x.data(), &kZero, l.y.shape,
                                      l.y.data());
      },
      [&] {
        return cudnnActivationBackward(handle, relu, &kOne, l.y.shape, l.y.data(), l.dy.shape, l.dy.data(),
                                       l.x.shape, l.x.data(), &kZero, l.dx.shape, l.dx.data());
      });
  cudnnDestroyActivationDescriptor(relu);
}

template <class T>
void measureNormalization(Size size) {
  Layer<T> l("activation and batch normalisation", "normalisation", size, size.size);
  auto perChannel = [&](int seed) { return Tensor<float>(1, size.channels, 1, seed); };
  Tensor<float> scale = perChannel(5), bias = perChannel(6), mean = perChannel(7), inverse = perChannel(8),
                dScale = perChannel(9), dBias = perChannel(10);
  l.measureBoth(
      [&] {
        return cudnnBatchNormalizationForwardTraining(
            handle, CUDNN_BATCHNORM_SPATIAL, &kOne, &kZero, l.x.shape, l.x.data(), l.y.shape, l.y.data(),
            scale.shape, scale.data(), bias.data(), 1, nullptr, nullptr, 1e-5, mean.data(), inverse.data());
      },
      [&] {
        return cudnnBatchNormalizationBackward(handle, CUDNN_BATCHNORM_SPATIAL, &kOne, &kZero, &kOne, &kZero,
                                               l.x.shape, l.x.data(), l.dy.shape, l.dy.data(), l.dx.shape,
                                               l.dx.data(), scale.shape, scale.data(), dScale.data(),
                                               dBias.data(), 1e-5, mean.data(), inverse.data());
      });
}

template <class T>
void measureLayers() {
  for (Size rows :
       {Size{256, 1000, 1}, {65536, 128, 1}, {32768, 1024, 1}, {8192, 4096, 1}, {1024, 50257, 1}}) {
    measureSoftmax<T>(rows, CUDNN_SOFTMAX_MODE_INSTANCE);
  }
  measureSoftmax<T>({16, 21, 256}, CUDNN_SOFTMAX_MODE_CHANNEL);
  measurePooling<T>({64, 64, 112}, true, 3, 2, 1);
  measurePooling<T>({64, 256, 56}, true, 2, 2, 0);
  measurePooling<T>({128, 256, 27}, true, 3, 2, 0);
  measurePooling<T>({64, 256, 35}, false, 3, 1, 1);
  measurePooling<T>({64, 128, 56}, false, 2, 2, 0);
  measurePooling<T>({128, 2048, 7}, false, 7, 1, 0);
  for (Size size : {Size{64, 64, 112}, {64, 512, 28}, {64, 2048, 7}}) {
    measureRelu<T>(size);
    measureNormalization<T>(size);
  }
}

}  // namespace
}  // namespace bench

int main() {
  CHECK(cudnnCreate(&bench::handle));
  bench::measureLayers<float>();
  bench::measureLayers<__half>();
}
