#include "dnn/gpu/pooling.h"
#include "dnn/api/window.h"

namespace heddle::dnn {
namespace {

struct PoolingDescriptor {
  cudnnPoolingMode_t mode = CUDNN_POOLING_MAX;
  bool propagatesNan = false;
  Sliding sliding;
  int window[Sliding::kMostRank] = {};

  Pooling pooling() const {
    if (mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING) return Pooling::AverageWithPadding;
    return mode == CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING ? Pooling::AverageWithoutPadding
                                                               : Pooling::Max;
  }

  Tensor outputFor(Tensor x) const {
    sliding.requireRankOf(x, "poolingDesc");
    for (int axis = 0; axis < sliding.rank; ++axis)
      x.size[2 + axis] = sliding.placesAlong(x, axis, window[axis]);
    return x;
  }

  // The output may have other sizes than outputFor advises: some frameworks round them up.
  PoolingProblem problemOf(const Tensor& x, const Tensor& y, const Tensor& dx, Blend blend) const {
    for (const Tensor* tensor : {&x, &y}) sliding.requireRankOf(*tensor, "poolingDesc");
    requireSameType(x, y);
    requireAlike(x, dx);
    if (x.size[0] != y.size[0] || x.size[1] != y.size[1])
      require(false, "`{}` is {} and `{}` is {}, but their images and channels must agree", x.name,
              shapeText(x), y.name, shapeText(y));
    PoolingProblem problem{.mode = pooling(), .propagatesNan = propagatesNan, .type = x.type, .blend = blend};
    sliding.spread(window, 1, problem.window);
    sliding.spread(sliding.padding, 0, problem.padding);
    sliding.spread(sliding.stride, 1, problem.stride);
    double taps = 1;
    for (int axis = 0; axis < sliding.rank; ++axis) {
      double reach = double{1} * y.size[2 + axis] * sliding.stride[axis] + x.size[2 + axis] + window[axis] +
                     2. * sliding.padding[axis];
      requireSupport(std::max(reach, taps *= window[axis]) <= INT_MAX,
                     "the windows reach over 2^31 elements or more");
    }
    problem.x = x.volume();
    problem.y = y.volume();
    problem.dx = dx.volume();
    return problem;
  }
};

constexpr Objects<cudnnPoolingDescriptor_t, PoolingDescriptor> kPoolings("pooling descriptor");

void setPooling(cudnnPoolingDescriptor_t poolingDesc, cudnnPoolingMode_t mode,
                cudnnNanPropagation_t nanOption, int rank, const int* window, const int* padding,
                const int* stride) {
  PoolingDescriptor descriptor{enumerator(mode, CUDNN_POOLING_MAX_DETERMINISTIC, "mode"),
                               propagatesNan(nanOption), Sliding::describe(rank, padding, stride)};
  takeList(window, rank, 1, descriptor.window, "window");
  kPoolings(poolingDesc, "poolingDesc") = descriptor;
}

}  // namespace
}  // namespace heddle::dnn

using namespace heddle::dnn;

cudnnStatus_t cudnnCreatePoolingDescriptor(cudnnPoolingDescriptor_t* poolingDesc) {
  return kPoolings.create(poolingDesc);
}

cudnnStatus_t cudnnDestroyPoolingDescriptor(cudnnPoolingDescriptor_t poolingDesc) {
  return kPoolings.destroy(poolingDesc);
}

cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t poolingDesc, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nanOption, int windowH, int windowW, int padH,
                                          int padW, int strideH, int strideW) {
  const int window[] = {windowH, windowW}, padding[] = {padH, padW}, stride[] = {strideH, strideW};
  return entry([&] { setPooling(poolingDesc, mode, nanOption, 2, window, padding, stride); });
}

cudnnStatus_t cudnnSetPoolingNdDescriptor(cudnnPoolingDescriptor_t poolingDesc, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nanOption, int rank, const int window[],
                                          const int padding[], const int stride[]) {
  return entry([&] { setPooling(poolingDesc, mode, nanOption, rank, window, padding, stride); });
}

cudnnStatus_t cudnnGetPooling2dDescriptor(cudnnPoolingDescriptor_t poolingDesc, cudnnPoolingMode_t* mode,
                                          cudnnNanPropagation_t* nanOption, int* windowH, int* windowW,
                                          int* padH, int* padW, int* strideH, int* strideW) {
  return entry([&] {
    const PoolingDescriptor& descriptor = kPoolings(poolingDesc, "poolingDesc");
    give(mode, descriptor.mode);
    give(nanOption, nanOptionOf(descriptor.propagatesNan));
    giveEach({windowH, windowW}, descriptor.window);
    giveEach({padH, padW}, descriptor.sliding.padding);
    giveEach({strideH, strideW}, descriptor.sliding.stride);
  });
}

cudnnStatus_t cudnnGetPoolingNdDescriptor(cudnnPoolingDescriptor_t poolingDesc, int capacity,
                                          cudnnPoolingMode_t* mode, cudnnNanPropagation_t* nanOption,
                                          int* rank, int window[], int padding[], int stride[]) {
  return entry([&] {
    const PoolingDescriptor& descriptor = kPoolings(poolingDesc, "poolingDesc");
    const Sliding& sliding = descriptor.sliding;
    give(mode, descriptor.mode);
    give(nanOption, nanOptionOf(descriptor.propagatesNan));
    give(rank, sliding.rank);
    giveList(window, capacity, descriptor.window, sliding.rank);
    giveList(padding, capacity, sliding.padding, sliding.rank);
    giveList(stride, capacity, sliding.stride, sliding.rank);
  });
}

cudnnStatus_t cudnnGetPooling2dForwardOutputDim(cudnnPoolingDescriptor_t poolingDesc,
                                                cudnnTensorDescriptor_t xDesc, int* n, int* c, int* h,
                                                int* w) {
  return entry([&] {
    giveImageSizes(kPoolings(poolingDesc, "poolingDesc").outputFor(shapeOf(xDesc, "xDesc")), {n, c, h, w});
  });
}

cudnnStatus_t cudnnGetPoolingNdForwardOutputDim(cudnnPoolingDescriptor_t poolingDesc,
                                                cudnnTensorDescriptor_t xDesc, int rank, int sizes[]) {
  return entry([&] {
    giveSizes(kPoolings(poolingDesc, "poolingDesc").outputFor(shapeOf(xDesc, "xDesc")), rank, sizes);
  });
}

cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, cudnnPoolingDescriptor_t poolingDesc,
                                  const void* alpha, cudnnTensorDescriptor_t xDesc, const void* x,
                                  const void* beta, cudnnTensorDescriptor_t yDesc, void* y) {
  return entry([&] {
    Tensor input = tensorOf(xDesc, x, "xDesc"), output = tensorOf(yDesc, y, "yDesc");
    pool(kPoolings(poolingDesc, "poolingDesc").problemOf(input, output, input, blendOf(alpha, beta, output)),
         streamOf(handle));
  });
}

cudnnStatus_t cudnnPoolingBackward(cudnnHandle_t handle, cudnnPoolingDescriptor_t poolingDesc,
                                   const void* alpha, cudnnTensorDescriptor_t yDesc, const void*,
                                   cudnnTensorDescriptor_t dyDesc, const void* dy,
                                   cudnnTensorDescriptor_t xDesc, const void* x, const void* beta,
                                   cudnnTensorDescriptor_t dxDesc, void* dx) {
  return entry([&] {
    const PoolingDescriptor& descriptor = kPoolings(poolingDesc, "poolingDesc");
    Tensor gradient = tensorOf(dyDesc, dy, "dyDesc"), output = tensorOf(dxDesc, dx, "dxDesc");
    if (yDesc) requireAlike(shapeOf(yDesc, "yDesc"), gradient);
    Tensor input = descriptor.pooling() == Pooling::Max ? tensorOf(xDesc, x, "xDesc") : output;
    poolBackward(descriptor.problemOf(input, gradient, output, blendOf(alpha, beta, output)),
                 streamOf(handle));
  });
}
