// Batch normalisation, by its three families of calls.
#include "dnn/gpu/batch_norm.h"

#include "dnn/api/boundary.h"
#include "dnn/staging.h"

namespace heddle::dnn {
namespace {

bool isPerActivation(cudnnBatchNormMode_t mode) {
  return enumerator(mode, CUDNN_BATCHNORM_SPATIAL_PERSISTENT, "mode") == CUDNN_BATCHNORM_PER_ACTIVATION;
}

Tensor parametersFor(Tensor x, cudnnBatchNormMode_t mode) {
  x.size[0] = 1;
  if (!isPerActivation(mode)) std::fill(x.size + 2, x.size + x.rank, 1);
  return x.as(realTypeOf(x.type)).channelsFirst();
}

// What follows the normalisation: adding z, and then an activation.
struct Epilogue {
  cudnnBatchNormOps_t ops = CUDNN_BATCHNORM_OPS_BN;
  cudnnActivationDescriptor_t activationDesc = nullptr;
  cudnnTensorDescriptor_t zDesc = nullptr;  // or dz's
  const void* z = nullptr;
};

class Normalization {
 public:
  Normalization(cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnTensorDescriptor_t xDesc, const void* x,
                cudnnTensorDescriptor_t parameterDesc, const void* scale, double epsilon,
                Epilogue epilogue = {})
      : stream_(streamOf(handle)),
        x_(tensorOf(xDesc, x, "xDesc")),
        parameters_(shapeOf(parameterDesc, "parameterDesc")),
        layout_(layoutFor(mode)),
        scale_(&required(static_cast<const char*>(scale), "scale")),
        input_(x_, layout_, stream_) {
    require(epsilon >= CUDNN_BN_MIN_EPSILON, "`epsilon` is {}, but must not be negative", epsilon);
    batch_ = {
        x_.type,
        isPerActivation(mode) ? AxisView{x_.size[0], parameters_.count(), 1} : AxisView::around(layout_, 1),
        input_.data(), epsilon};
    activates_ =
        enumerator(epilogue.ops, CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION, "ops") != CUDNN_BATCHNORM_OPS_BN;
    if (activates_) activation_ = kActivations(epilogue.activationDesc, "activationDesc");
    // The backward pass has only the activation's output, which will do for a ReLU's input.
    requireSupport(!activation_.slopeNeedsInput() || activation_.mode == CUDNN_ACTIVATION_RELU,
                   "`activationDesc` may not be swish or a clipped ReLU");
    if (epilogue.ops == CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION)
      z_ = likeX(epilogue.zDesc, epilogue.z, "zDesc");
  }

  void infer(const void* bias, const void* mean, const void* variance, cudnnTensorDescriptor_t yDesc, void* y,
             const void* alpha, const void* beta) const {
    require(bias && mean && variance, "`{}` is a null pointer", !bias ? "bias" : !mean ? "mean" : "variance");
    normalize({const_cast<void*>(mean), const_cast<void*>(variance), true}, bias, likeX(yDesc, y, "yDesc"),
              blendOf(alpha, beta, x_));
  }

  void train(const void* bias, RunningStatistics running, Statistics saved, cudnnTensorDescriptor_t yDesc,
             void* y, const void* alpha, const void* beta) const {
    Tensor output = likeX(yDesc, y, "yDesc");
    Blend blend = blendOf(alpha, beta, x_);
    require(bias, "`bias` is a null pointer");
    require(!running.mean == !running.variance, "only one of `runningMean` and `runningVariance` is null");
    library::Scratch own(statisticsBytes(saved), stream_);
    Statistics statistics = saved.mean ? saved : statisticsIn(own);
    measureBatch(batch_, statistics, running, stream_);
    normalize(statistics, bias, output, blend);
  }

  struct Factors {
    const void *alphaData, *betaData, *alphaParameters, *betaParameters;
  };

  void differentiate(Factors factors, cudnnTensorDescriptor_t yDesc, const void* y,
                     cudnnTensorDescriptor_t dyDesc, const void* dy, cudnnTensorDescriptor_t dxDesc, void* dx,
                     void* dScale, void* dBias, const void* savedMean, const void* savedInvVariance) const {
    Tensor gradient = likeX(dyDesc, dy, "dyDesc"), output = likeX(dxDesc, dx, "dxDesc");
    Blend blend = blendOf(factors.alphaData, factors.betaData, x_);
    ParameterGradients gradients{dScale, dBias, blendOf(factors.alphaParameters, factors.betaParameters, x_)};
    require(dScale && dBias, "`{}` is a null pointer", dScale ? "dBias" : "dScale");
    Statistics saved{const_cast<void*>(savedMean), const_cast<void*>(savedInvVariance)};
    library::Scratch own(statisticsBytes(saved), stream_),
        ofActivation(activates_ ? layout_.spanBytes() : 0, stream_);
    if (activates_) {
      activateBackward(activation_, likeX(yDesc, y, "yDesc"), gradient, layout_.at(ofActivation.data()), {},
                       stream_);
      gradient = layout_.at(ofActivation.data());
    }
    if (z_.data) transform(gradient, z_, {}, stream_);
    if (!savedMean) measureBatch(batch_, saved = statisticsIn(own), {}, stream_);
    StagedInput staged(gradient, layout_, stream_);
    StagedOutput result(output, layout_, blend, stream_);
    normalizeBatchBackward(batch_, saved, scale_, staged.data(), result.data(), result.blend(), gradients,
                           stream_);
    result.finish();
  }

 private:
  // A dense one in which the parameters' order is that of the channels.
  Tensor layoutFor(cudnnBatchNormMode_t mode) const {
    Tensor expected = parametersFor(x_, mode);
    expected.name = "the result of cudnnDeriveBNTensorDescriptor";
    requireAlike(parameters_, expected);
    requireSupport(parameters_.isDense(), "`parameterDesc` has gaps");
    if (!isPerActivation(mode)) return x_.dense();
    Tensor layout = parameters_.as(x_.type);
    layout.size[0] = x_.size[0];
    layout.stride[0] = parameters_.count();
    return layout;
  }

  Tensor likeX(cudnnTensorDescriptor_t descriptor, const void* data, const char* name) const {
    Tensor tensor = tensorOf(descriptor, data, name);
    requireAlike(tensor, x_);
    return tensor;
  }

  // The scratch memory for statistics, unless the caller keeps them.
  size_t statisticsBytes(Statistics saved) const {
    require(!saved.mean == !saved.spread, "only one of `savedMean` and `savedInvVariance` is null");
    return saved.mean ? 0 : 2 * parameters_.spanBytes();
  }

  Statistics statisticsIn(const library::Scratch& scratch) const {
    return {scratch.data(), scratch.data<char>() + parameters_.spanBytes()};
  }

  void normalize(Statistics statistics, const void* bias, const Tensor& y, Blend blend) const {
    StagedOutput result(y, layout_, blend, stream_,
                        activates_ && (blend.alpha != 1 || blend.beta != 0 || z_.data == y.data));
    normalizeBatch(batch_, statistics, scale_, bias, result.data(), result.blend(), stream_);
    Tensor normalized = layout_.at(result.data());
    if (z_.data) transform(z_, normalized, {1, 1}, stream_);
    if (activates_) activate(activation_, normalized, normalized, {}, stream_);
    result.finish();
  }

  cudaStream_t stream_;
  Tensor x_, parameters_, layout_, z_;
  const void* scale_;
  StagedInput input_;
  Batch batch_;
  bool activates_;
  Activation activation_;
};

cudnnBatchNormMode_t batchModeOf(cudnnNormMode_t mode, int groups) {
  requireSupport(groups == 1, "`groups` is {}, but must be 1", groups);
  return enumerator(mode, CUDNN_NORM_PER_CHANNEL, "mode") == CUDNN_NORM_PER_CHANNEL
             ? CUDNN_BATCHNORM_SPATIAL
             : CUDNN_BATCHNORM_PER_ACTIVATION;
}

// The two kinds of `ops` are numbered alike.
Epilogue epilogueOf(cudnnNormOps_t ops, cudnnActivationDescriptor_t activationDesc,
                    cudnnTensorDescriptor_t zDesc, const void* z) {
  return {static_cast<cudnnBatchNormOps_t>(ops), activationDesc, zDesc, z};
}

}  // namespace
}  // namespace heddle::dnn

using namespace heddle::dnn;

cudnnStatus_t cudnnDeriveBNTensorDescriptor(cudnnTensorDescriptor_t parameterDesc,
                                            cudnnTensorDescriptor_t xDesc, cudnnBatchNormMode_t mode) {
  return entry(
      [&] { kTensors(parameterDesc, "parameterDesc") = parametersFor(shapeOf(xDesc, "xDesc"), mode); });
}

cudnnStatus_t cudnnBatchNormalizationForwardInference(cudnnHandle_t handle, cudnnBatchNormMode_t mode,
                                                      const void* alpha, const void* beta,
                                                      cudnnTensorDescriptor_t xDesc, const void* x,
                                                      cudnnTensorDescriptor_t yDesc, void* y,
                                                      cudnnTensorDescriptor_t parameterDesc,
                                                      const void* scale, const void* bias, const void* mean,
                                                      const void* variance, double epsilon) {
  return entry([&] {
    Normalization(handle, mode, xDesc, x, parameterDesc, scale, epsilon)
        .infer(bias, mean, variance, yDesc, y, alpha, beta);
  });
}

cudnnStatus_t cudnnBatchNormalizationForwardTraining(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
    cudnnTensorDescriptor_t xDesc, const void* x, cudnnTensorDescriptor_t yDesc, void* y,
    cudnnTensorDescriptor_t parameterDesc, const void* scale, const void* bias, double averageFactor,
    void* runningMean, void* runningVariance, double epsilon, void* savedMean, void* savedInvVariance) {
  return entry([&] {
    Normalization(handle, mode, xDesc, x, parameterDesc, scale, epsilon)
        .train(bias, {runningMean, runningVariance, averageFactor}, {savedMean, savedInvVariance}, yDesc, y,
               alpha, beta);
  });
}

cudnnStatus_t cudnnBatchNormalizationBackward(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* alphaData, const void* betaData,
    const void* alphaParameters, const void* betaParameters, cudnnTensorDescriptor_t xDesc, const void* x,
    cudnnTensorDescriptor_t dyDesc, const void* dy, cudnnTensorDescriptor_t dxDesc, void* dx,
    cudnnTensorDescriptor_t parameterDesc, const void* scale, void* dScale, void* dBias, double epsilon,
    const void* savedMean, const void* savedInvVariance) {
  return entry([&] {
    Normalization(handle, mode, xDesc, x, parameterDesc, scale, epsilon)
        .differentiate({alphaData, betaData, alphaParameters, betaParameters}, nullptr, nullptr, dyDesc, dy,
                       dxDesc, dx, dScale, dBias, savedMean, savedInvVariance);
  });
}

cudnnStatus_t cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t, cudnnBatchNormOps_t, cudnnTensorDescriptor_t,
    cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnActivationDescriptor_t,
    size_t* bytes) {
  return entry([&] { needNoSpace(handle, bytes); });
}

cudnnStatus_t cudnnGetBatchNormalizationBackwardExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t, cudnnBatchNormOps_t, cudnnTensorDescriptor_t,
    cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t,
    cudnnTensorDescriptor_t, cudnnActivationDescriptor_t, size_t* bytes) {
  return entry([&] { needNoSpace(handle, bytes); });
}

cudnnStatus_t cudnnGetBatchNormalizationTrainingExReserveSpaceSize(cudnnHandle_t handle, cudnnBatchNormMode_t,
                                                                   cudnnBatchNormOps_t,
                                                                   cudnnActivationDescriptor_t,
                                                                   cudnnTensorDescriptor_t, size_t* bytes) {
  return entry([&] { needNoSpace(handle, bytes); });
}

cudnnStatus_t cudnnBatchNormalizationForwardTrainingEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void* alpha,
    const void* beta, cudnnTensorDescriptor_t xDesc, const void* x, cudnnTensorDescriptor_t zDesc,
    const void* z, cudnnTensorDescriptor_t yDesc, void* y, cudnnTensorDescriptor_t parameterDesc,
    const void* scale, const void* bias, double averageFactor, void* runningMean, void* runningVariance,
    double epsilon, void* savedMean, void* savedInvVariance, cudnnActivationDescriptor_t activationDesc,
    void*, size_t, void*, size_t) {
  return entry([&] {
    Normalization(handle, mode, xDesc, x, parameterDesc, scale, epsilon, {ops, activationDesc, zDesc, z})
        .train(bias, {runningMean, runningVariance, averageFactor}, {savedMean, savedInvVariance}, yDesc, y,
               alpha, beta);
  });
}

cudnnStatus_t cudnnBatchNormalizationBackwardEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void* alphaData,
    const void* betaData, const void* alphaParameters, const void* betaParameters,
    cudnnTensorDescriptor_t xDesc, const void* x, cudnnTensorDescriptor_t yDesc, const void* y,
    cudnnTensorDescriptor_t dyDesc, const void* dy, cudnnTensorDescriptor_t dzDesc, void* dz,
    cudnnTensorDescriptor_t dxDesc, void* dx, cudnnTensorDescriptor_t parameterDesc, const void* scale,
    const void*, void* dScale, void* dBias, double epsilon, const void* savedMean,
    const void* savedInvVariance, cudnnActivationDescriptor_t activationDesc, void*, size_t, void*, size_t) {
  return entry([&] {
    Normalization(handle, mode, xDesc, x, parameterDesc, scale, epsilon, {ops, activationDesc, dzDesc, dz})
        .differentiate({alphaData, betaData, alphaParameters, betaParameters}, yDesc, y, dyDesc, dy, dxDesc,
                       dx, dScale, dBias, savedMean, savedInvVariance);
  });
}

cudnnStatus_t cudnnDeriveNormTensorDescriptor(cudnnTensorDescriptor_t parameterDesc,
                                              cudnnTensorDescriptor_t statisticsDesc,
                                              cudnnTensorDescriptor_t xDesc, cudnnNormMode_t mode,
                                              int groups) {
  return entry([&] {
    Tensor &parameters = kTensors(parameterDesc, "parameterDesc"),
           &statistics = kTensors(statisticsDesc, "statisticsDesc");
    parameters = statistics = parametersFor(shapeOf(xDesc, "xDesc"), batchModeOf(mode, groups));
  });
}

cudnnStatus_t cudnnGetNormalizationForwardTrainingWorkspaceSize(
    cudnnHandle_t handle, cudnnNormMode_t, cudnnNormOps_t, cudnnNormAlgo_t, cudnnTensorDescriptor_t,
    cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnActivationDescriptor_t,
    cudnnTensorDescriptor_t, size_t* bytes, int) {
  return entry([&] { needNoSpace(handle, bytes); });
}

cudnnStatus_t cudnnGetNormalizationBackwardWorkspaceSize(
    cudnnHandle_t handle, cudnnNormMode_t, cudnnNormOps_t, cudnnNormAlgo_t, cudnnTensorDescriptor_t,
    cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t,
    cudnnTensorDescriptor_t, cudnnActivationDescriptor_t, cudnnTensorDescriptor_t, size_t* bytes, int) {
  return entry([&] { needNoSpace(handle, bytes); });
}

cudnnStatus_t cudnnGetNormalizationTrainingReserveSpaceSize(cudnnHandle_t handle, cudnnNormMode_t,
                                                            cudnnNormOps_t, cudnnNormAlgo_t,
                                                            cudnnActivationDescriptor_t,
                                                            cudnnTensorDescriptor_t, size_t* bytes, int) {
  return entry([&] { needNoSpace(handle, bytes); });
}

cudnnStatus_t cudnnNormalizationForwardInference(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t ops, cudnnNormAlgo_t, const void* alpha,
    const void* beta, cudnnTensorDescriptor_t xDesc, const void* x, cudnnTensorDescriptor_t parameterDesc,
    const void* scale, const void* bias, cudnnTensorDescriptor_t, const void* mean, const void* variance,
    cudnnTensorDescriptor_t zDesc, const void* z, cudnnActivationDescriptor_t activationDesc,
    cudnnTensorDescriptor_t yDesc, void* y, double epsilon, int groups) {
  return entry([&] {
    Normalization(handle, batchModeOf(mode, groups), xDesc, x, parameterDesc, scale, epsilon,
                  epilogueOf(ops, activationDesc, zDesc, z))
        .infer(bias, mean, variance, yDesc, y, alpha, beta);
  });
}

cudnnStatus_t cudnnNormalizationForwardTraining(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t ops, cudnnNormAlgo_t, const void* alpha,
    const void* beta, cudnnTensorDescriptor_t xDesc, const void* x, cudnnTensorDescriptor_t parameterDesc,
    const void* scale, const void* bias, double averageFactor, cudnnTensorDescriptor_t, void* runningMean,
    void* runningVariance, double epsilon, void* savedMean, void* savedInvVariance,
    cudnnActivationDescriptor_t activationDesc, cudnnTensorDescriptor_t zDesc, const void* z,
    cudnnTensorDescriptor_t yDesc, void* y, void*, size_t, void*, size_t, int groups) {
  return entry([&] {
    Normalization(handle, batchModeOf(mode, groups), xDesc, x, parameterDesc, scale, epsilon,
                  epilogueOf(ops, activationDesc, zDesc, z))
        .train(bias, {runningMean, runningVariance, averageFactor}, {savedMean, savedInvVariance}, yDesc, y,
               alpha, beta);
  });
}

cudnnStatus_t cudnnNormalizationBackward(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t ops, cudnnNormAlgo_t, const void* alphaData,
    const void* betaData, const void* alphaParameters, const void* betaParameters,
    cudnnTensorDescriptor_t xDesc, const void* x, cudnnTensorDescriptor_t yDesc, const void* y,
    cudnnTensorDescriptor_t dyDesc, const void* dy, cudnnTensorDescriptor_t dzDesc, void* dz,
    cudnnTensorDescriptor_t dxDesc, void* dx, cudnnTensorDescriptor_t parameterDesc, const void* scale,
    const void*, void* dScale, void* dBias, double epsilon, cudnnTensorDescriptor_t, const void* savedMean,
    const void* savedInvVariance, cudnnActivationDescriptor_t activationDesc, void*, size_t, void*, size_t,
    int groups) {
  return entry([&] {
    Normalization(handle, batchModeOf(mode, groups), xDesc, x, parameterDesc, scale, epsilon,
                  epilogueOf(ops, activationDesc, dzDesc, dz))
        .differentiate({alphaData, betaData, alphaParameters, betaParameters}, yDesc, y, dyDesc, dy, dxDesc,
                       dx, dScale, dBias, savedMean, savedInvVariance);
  });
}
