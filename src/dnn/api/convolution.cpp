#include "dnn/api/convolution.h"

#include "dnn/api/window.h"
#include "dnn/cpu/convolution.h"
#include "dnn/gpu/batch_norm.h"
#include "dnn/gpu/convolution.h"
#include "dnn/gpu/reduction.h"
#include "library/kernel_choice.h"

namespace heddle::dnn {
namespace {

struct ConvolutionDescriptor {
  Sliding sliding;
  int dilation[Sliding::kMostRank] = {};
  cudnnConvolutionMode_t mode = CUDNN_CONVOLUTION;
  cudnnDataType_t computeType = CUDNN_DATA_FLOAT;
  int groups = 1;
  cudnnMathType_t mathType = CUDNN_DEFAULT_MATH;
  cudnnReorderType_t reorderType = CUDNN_DEFAULT_REORDER;

  Tensor outputFor(const Tensor& x, const Tensor& w) const {
    for (const Tensor* tensor : {&x, &w}) sliding.requireRankOf(*tensor, "convDesc");
    require(x.size[1] == int64_t{w.size[1]} * groups,
            "`{}` has {} channels, but `{}` takes {} in each of {} group(s)", x.name, x.size[1], w.name,
            w.size[1], groups);
    require(w.size[0] % groups == 0, "`{}` has {} output channels, which {} groups cannot share", w.name,
            w.size[0], groups);
    Tensor y = x;
    y.size[1] = w.size[0];
    for (int axis = 0; axis < sliding.rank; ++axis)
      y.size[2 + axis] = sliding.placesAlong(x, axis, (w.size[2 + axis] - int64_t{1}) * dilation[axis] + 1);
    return y;
  }
};

constexpr Objects<cudnnConvolutionDescriptor_t, ConvolutionDescriptor> kConvolutions(
    "convolution descriptor");

ConvolutionDescriptor& convolutionOf(cudnnConvolutionDescriptor_t convDesc) {
  return kConvolutions(convDesc, "convDesc");
}

void setConvolution(cudnnConvolutionDescriptor_t convDesc, int rank, const int* padding, const int* stride,
                    const int* dilation, cudnnConvolutionMode_t mode, cudnnDataType_t computeType) {
  ConvolutionDescriptor changed = convolutionOf(convDesc);
  changed.sliding = Sliding::describe(rank, padding, stride);
  takeList(dilation, rank, 1, changed.dilation, "dilation");
  changed.mode = enumerator(mode, CUDNN_CROSS_CORRELATION, "mode");
  changed.computeType = dataTypeOf(computeType, "computeType");
  convolutionOf(convDesc) = changed;
}

struct ConvolutionShapes {
  explicit ConvolutionShapes(const ConvolutionDescriptors& d)
      : x(shapeOf(d.x, d.pass == Pass::BackwardData ? "dxDesc" : "xDesc")),
        w(shapeOf(d.w, d.pass == Pass::BackwardFilter ? "dwDesc" : "wDesc")),
        y(shapeOf(d.y, d.pass == Pass::Forward ? "yDesc" : "dyDesc")) {}

  Tensor x, w, y;
};

void runConvolution(cudnnHandle_t handle, ConvolutionProblem problem, int algorithm, const void* alpha,
                    const void* beta) {
  requireAlgorithm(problem.pass, algorithm);
  if (algorithm == kWithoutWorkspace) problem.workspaceBytes = 0;
  problem.alpha = factorOf(alpha, problem.type, "alpha");
  problem.beta = factorOf(beta, problem.type, "beta");
  convolve(problem, sessionOf(handle));
}

void requireBias(const Tensor& bias, Tensor images) {
  std::fill(images.size + 2, images.size + images.rank, images.size[0] = 1);
  if (!bias.hasShapeOf(images))
    require(false, "`{}` is {}, but must be {}", bias.name, shapeText(bias), shapeText(images));
  if (realTypeOf(bias.type) != realTypeOf(images.type)) requireSameType(bias, images);
}

}  // namespace

ConvolutionProblem problemOf(const ConvolutionDescriptors& descriptors) {
  const ConvolutionDescriptor& convolution = convolutionOf(descriptors.convolution);
  auto [x, w, y] = ConvolutionShapes(descriptors);
  requireSameType(requireFloating(x), w);
  requireSameType(x, y);
  Tensor expected = convolution.outputFor(x, w);
  if (!y.hasShapeOf(expected))
    require(false, "`{}` is {}, but the convolution gives {}", y.name, shapeText(y), shapeText(expected));

  ConvolutionProblem problem{.pass = descriptors.pass,
                             .groups = convolution.groups,
                             .flipped = convolution.mode == CUDNN_CONVOLUTION,
                             .type = x.type,
                             .mathType = convolution.mathType,
                             .alpha = 1};
  const Sliding& sliding = convolution.sliding;
  sliding.spread(sliding.padding, 0, problem.padding);
  sliding.spread(sliding.stride, 1, problem.stride);
  sliding.spread(convolution.dilation, 1, problem.dilation);
  problem.x = x.volume();
  problem.w = w.volume();
  problem.y = y.volume();
  return problem;
}

ConvolutionProblem problemOf(const ConvolutionDescriptors& descriptors, const void* x, const void* w,
                             const void* y, void* workspace, size_t workspaceBytes) {
  ConvolutionProblem problem = problemOf(descriptors);
  ConvolutionShapes shapes(descriptors);
  problem.x.data = withData(shapes.x, x).data;
  problem.w.data = withData(shapes.w, w).data;
  problem.y.data = withData(shapes.y, y).data;
  problem.workspace = workspace;
  problem.workspaceBytes = workspace ? workspaceBytes : 0;
  return problem;
}

int algorithmCount(Pass pass) {
  constexpr int kCounts[] = {CUDNN_CONVOLUTION_FWD_ALGO_COUNT, CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT,
                             CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT};
  return kCounts[static_cast<int>(pass)];
}

void requireAlgorithm(Pass pass, int algorithm) {
  requireSupport(algorithm >= 0 && algorithm < algorithmCount(pass), "`algo` is {}, which is no algorithm",
                 algorithm);
}

void convolve(const ConvolutionProblem& problem, const Session& session) {
  if (library::chosenKernels() != library::Kernels::Host) return convolveByKernels(problem, session.stream);
  if (!convolveOnHost(problem, session)) convolvePortably(problem, session.stream);
}

}  // namespace heddle::dnn

using namespace heddle::dnn;

cudnnStatus_t cudnnCreateConvolutionDescriptor(cudnnConvolutionDescriptor_t* convDesc) {
  return kConvolutions.create(convDesc);
}

cudnnStatus_t cudnnDestroyConvolutionDescriptor(cudnnConvolutionDescriptor_t convDesc) {
  return kConvolutions.destroy(convDesc);
}

cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convDesc, int padH, int padW,
                                              int strideH, int strideW, int dilationH, int dilationW,
                                              cudnnConvolutionMode_t mode, cudnnDataType_t computeType) {
  const int padding[] = {padH, padW}, stride[] = {strideH, strideW}, dilation[] = {dilationH, dilationW};
  return entry([&] { setConvolution(convDesc, 2, padding, stride, dilation, mode, computeType); });
}

cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convDesc, int rank,
                                              const int padding[], const int stride[], const int dilation[],
                                              cudnnConvolutionMode_t mode, cudnnDataType_t computeType) {
  return entry([&] { setConvolution(convDesc, rank, padding, stride, dilation, mode, computeType); });
}

cudnnStatus_t cudnnGetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convDesc, int* padH, int* padW,
                                              int* strideH, int* strideW, int* dilationH, int* dilationW,
                                              cudnnConvolutionMode_t* mode, cudnnDataType_t* computeType) {
  return entry([&] {
    const ConvolutionDescriptor& descriptor = convolutionOf(convDesc);
    giveEach({padH, padW}, descriptor.sliding.padding);
    giveEach({strideH, strideW}, descriptor.sliding.stride);
    giveEach({dilationH, dilationW}, descriptor.dilation);
    give(mode, descriptor.mode);
    give(computeType, descriptor.computeType);
  });
}

cudnnStatus_t cudnnGetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convDesc, int capacity, int* rank,
                                              int padding[], int stride[], int dilation[],
                                              cudnnConvolutionMode_t* mode, cudnnDataType_t* computeType) {
  return entry([&] {
    const ConvolutionDescriptor& descriptor = convolutionOf(convDesc);
    const Sliding& sliding = descriptor.sliding;
    give(rank, sliding.rank);
    giveList(padding, capacity, sliding.padding, sliding.rank);
    giveList(stride, capacity, sliding.stride, sliding.rank);
    giveList(dilation, capacity, descriptor.dilation, sliding.rank);
    give(mode, descriptor.mode);
    give(computeType, descriptor.computeType);
  });
}

cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t convDesc, int groups) {
  return entry([&] {
    requireInRange(groups, 1, INT_MAX, "groups");
    convolutionOf(convDesc).groups = groups;
  });
}

cudnnStatus_t cudnnGetConvolutionGroupCount(cudnnConvolutionDescriptor_t convDesc, int* groups) {
  return entry([&] { required(groups, "groups") = convolutionOf(convDesc).groups; });
}

cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t convDesc, cudnnMathType_t mathType) {
  return entry([&] { convolutionOf(convDesc).mathType = enumerator(mathType, CUDNN_FMA_MATH, "mathType"); });
}

cudnnStatus_t cudnnGetConvolutionMathType(cudnnConvolutionDescriptor_t convDesc, cudnnMathType_t* mathType) {
  return entry([&] { required(mathType, "mathType") = convolutionOf(convDesc).mathType; });
}

cudnnStatus_t cudnnSetConvolutionReorderType(cudnnConvolutionDescriptor_t convDesc,
                                             cudnnReorderType_t reorderType) {
  return entry([&] {
    convolutionOf(convDesc).reorderType = enumerator(reorderType, CUDNN_NO_REORDER, "reorderType");
  });
}

cudnnStatus_t cudnnGetConvolutionReorderType(cudnnConvolutionDescriptor_t convDesc,
                                             cudnnReorderType_t* reorderType) {
  return entry([&] { required(reorderType, "reorderType") = convolutionOf(convDesc).reorderType; });
}

cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t convDesc,
                                                    cudnnTensorDescriptor_t xDesc,
                                                    cudnnFilterDescriptor_t wDesc, int* n, int* c, int* h,
                                                    int* w) {
  return entry([&] {
    giveImageSizes(convolutionOf(convDesc).outputFor(shapeOf(xDesc, "xDesc"), shapeOf(wDesc, "wDesc")),
                   {n, c, h, w});
  });
}

cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t convDesc,
                                                    cudnnTensorDescriptor_t xDesc,
                                                    cudnnFilterDescriptor_t wDesc, int rank, int sizes[]) {
  return entry([&] {
    giveSizes(convolutionOf(convDesc).outputFor(shapeOf(xDesc, "xDesc"), shapeOf(wDesc, "wDesc")), rank,
              sizes);
  });
}

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t xDesc,
                                      const void* x, cudnnFilterDescriptor_t wDesc, const void* w,
                                      cudnnConvolutionDescriptor_t convDesc, cudnnConvolutionFwdAlgo_t algo,
                                      void* workspace, size_t workspaceBytes, const void* beta,
                                      cudnnTensorDescriptor_t yDesc, void* y) {
  return entry([&] {
    runConvolution(
        handle, problemOf({Pass::Forward, xDesc, wDesc, convDesc, yDesc}, x, w, y, workspace, workspaceBytes),
        algo, alpha, beta);
  });
}

cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void* alpha,
                                           cudnnFilterDescriptor_t wDesc, const void* w,
                                           cudnnTensorDescriptor_t dyDesc, const void* dy,
                                           cudnnConvolutionDescriptor_t convDesc,
                                           cudnnConvolutionBwdDataAlgo_t algo, void* workspace,
                                           size_t workspaceBytes, const void* beta,
                                           cudnnTensorDescriptor_t dxDesc, void* dx) {
  return entry([&] {
    runConvolution(handle,
                   problemOf({Pass::BackwardData, dxDesc, wDesc, convDesc, dyDesc}, dx, w, dy, workspace,
                             workspaceBytes),
                   algo, alpha, beta);
  });
}

cudnnStatus_t cudnnConvolutionBackwardFilter(cudnnHandle_t handle, const void* alpha,
                                             cudnnTensorDescriptor_t xDesc, const void* x,
                                             cudnnTensorDescriptor_t dyDesc, const void* dy,
                                             cudnnConvolutionDescriptor_t convDesc,
                                             cudnnConvolutionBwdFilterAlgo_t algo, void* workspace,
                                             size_t workspaceBytes, const void* beta,
                                             cudnnFilterDescriptor_t dwDesc, void* dw) {
  return entry([&] {
    runConvolution(handle,
                   problemOf({Pass::BackwardFilter, xDesc, dwDesc, convDesc, dyDesc}, x, dw, dy, workspace,
                             workspaceBytes),
                   algo, alpha, beta);
  });
}

cudnnStatus_t cudnnConvolutionBiasActivationForward(
    cudnnHandle_t handle, const void* alpha1, cudnnTensorDescriptor_t xDesc, const void* x,
    cudnnFilterDescriptor_t wDesc, const void* w, cudnnConvolutionDescriptor_t convDesc,
    cudnnConvolutionFwdAlgo_t algo, void* workspace, size_t workspaceBytes, const void* alpha2,
    cudnnTensorDescriptor_t zDesc, const void* z, cudnnTensorDescriptor_t biasDesc, const void* bias,
    cudnnActivationDescriptor_t activationDesc, cudnnTensorDescriptor_t yDesc, void* y) {
  return entry([&] {
    const Session& session = sessionOf(handle);
    ConvolutionProblem problem =
        problemOf({Pass::Forward, xDesc, wDesc, convDesc, yDesc}, x, w, y, workspace, workspaceBytes);
    requireAlgorithm(problem.pass, algo);
    Activation activation = kActivations(activationDesc, "activationDesc");
    Tensor output = tensorOf(yDesc, y, "yDesc"), biases = tensorOf(biasDesc, bias, "biasDesc");
    requireBias(biases, output);
    problem.alpha = factorOf(alpha1, output.type, "alpha1");
    problem.beta = factorOf(alpha2, output.type, "alpha2");
    if (problem.beta != 0 && z != y) {
      Tensor residual = tensorOf(zDesc, z, "zDesc");
      requireAlike(residual, output);
      transform(residual, output, {}, session.stream);
    }
    convolve(problem, session);
    transform(biases, output, {1, 1}, session.stream);
    if (activation.mode != CUDNN_ACTIVATION_IDENTITY)
      activate(activation, output, output, {}, session.stream);
  });
}

cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void* alpha,
                                           cudnnTensorDescriptor_t dyDesc, const void* dy, const void* beta,
                                           cudnnTensorDescriptor_t dbDesc, void* db) {
  return entry([&] {
    Tensor gradient = tensorOf(dyDesc, dy, "dyDesc"), output = tensorOf(dbDesc, db, "dbDesc");
    requireBias(output, gradient);
    Blend blend = blendOf(alpha, beta, output);
    if (gradient.isDense() && output.isDense() && gradient.type == output.type)
      sumChannels(gradient.type, AxisView::around(gradient, 1), dy, db, blend, streamOf(handle));
    else
      reduce({}, gradient, output, blend, streamOf(handle));
  });
}
