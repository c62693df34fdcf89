// Activation, softmax, local response normalisation and dropout.
#include "dnn/api/boundary.h"
#include "dnn/gpu/lrn.h"
#include "dnn/gpu/softmax.h"
#include "dnn/staging.h"

namespace heddle::dnn {
namespace {

constexpr Objects<cudnnLRNDescriptor_t, Lrn> kLrns("LRN descriptor");

// `dy` is null in the forward pass.
void runSoftmax(cudaStream_t stream, cudnnSoftmaxAlgorithm_t algo, cudnnSoftmaxMode_t mode,
                const Tensor& input, const Tensor* dy, const Tensor& output, Blend blend) {
  bool logarithmic = enumerator(algo, CUDNN_SOFTMAX_LOG, "algo") == CUDNN_SOFTMAX_LOG;
  bool byImage = enumerator(mode, CUDNN_SOFTMAX_MODE_CHANNEL, "mode") == CUDNN_SOFTMAX_MODE_INSTANCE;
  requireAlike(input, output);
  if (dy) requireAlike(*dy, output);
  Tensor layout = input.dense();
  if (byImage && AxisView::around(layout, 0).outer > 1) layout = layout.channelsFirst();
  AxisView view =
      byImage ? AxisView{layout.size[0], layout.count() / layout.size[0], 1} : AxisView::around(layout, 1);
  StagedInput values(input, layout, stream), gradients(dy ? *dy : layout.at(nullptr), layout, stream);
  StagedOutput result(output, layout, blend, stream);
  softmax({layout.type, view, logarithmic, values.data(), gradients.data(), result.data(), result.blend()},
          stream);
  result.finish();
}

// `y` and `dy` are null in the forward pass.
void runLrn(cudaStream_t stream, cudnnLRNDescriptor_t lrnDesc, cudnnLRNMode_t mode, const Tensor& x,
            const Tensor* y, const Tensor* dy, const Tensor& output, Blend blend) {
  Lrn lrn = kLrns(lrnDesc, "lrnDesc");
  enumerator(mode, CUDNN_LRN_CROSS_CHANNEL_DIM1, "mode");
  for (const Tensor* input : {&x, y, dy})
    if (input) requireAlike(*input, output);
  Tensor layout = x.dense().at(nullptr);
  StagedInput inputs(x, layout, stream), outputs(y ? *y : layout, layout, stream),
      gradients(dy ? *dy : layout, layout, stream);
  // An element's result would change what its neighbours still have to read.
  bool isInPlace = output.data == x.data || (dy && (output.data == dy->data || output.data == y->data));
  StagedOutput result(output, layout, blend, stream, isInPlace);
  normalizeLocally({lrn, layout.type, AxisView::around(layout, 1), inputs.data(), outputs.data(),
                    gradients.data(), result.data(), result.blend()},
                   stream);
  result.finish();
}

void setDropout(DropoutDescriptor& descriptor, float probability, void* states, size_t stateBytes,
                unsigned long long seed) {
  require(probability >= 0 && probability <= 1, "`dropout` is {}, but must be from 0 to 1", probability);
  if (states) {
    requireSpace(states, stateBytes, sizeof(DropoutState), "states");
    descriptor = {{probability, static_cast<DropoutState*>(states)}, seed};
  }
  descriptor.dropout.probability = probability;
}

template <class Run>
void runDropout(cudaStream_t stream, const Tensor& input, const Tensor& output, void* reserve,
                size_t reserveBytes, Run run) {
  requireAlike(input, output);
  requireSpace(reserve, reserveBytes, maskBytes(input.count()), "reserve");
  StagedInput values(input, input.dense(), stream);
  StagedOutput result(output, values.tensor(), {}, stream);
  run(values.tensor(), result.data(), stream);
  result.finish();
}

}  // namespace

Dropout usableDropout(cudnnDropoutDescriptor_t dropoutDesc) {
  Dropout dropout = kDropouts(dropoutDesc, "dropoutDesc").dropout;
  require(dropout.state || dropout.probability == 0, "`dropoutDesc` was set without `states`");
  return dropout;
}

}  // namespace heddle::dnn

using namespace heddle::dnn;

cudnnStatus_t cudnnCreateActivationDescriptor(cudnnActivationDescriptor_t* activationDesc) {
  return kActivations.create(activationDesc);
}

cudnnStatus_t cudnnDestroyActivationDescriptor(cudnnActivationDescriptor_t activationDesc) {
  return kActivations.destroy(activationDesc);
}

cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t activationDesc,
                                           cudnnActivationMode_t mode, cudnnNanPropagation_t nanOption,
                                           double coef) {
  return entry([&] {
    Activation& activation = kActivations(activationDesc, "activationDesc");
    activation = {enumerator(mode, CUDNN_ACTIVATION_SWISH, "mode"), propagatesNan(nanOption), coef,
                  activation.swishBeta};
  });
}

cudnnStatus_t cudnnGetActivationDescriptor(cudnnActivationDescriptor_t activationDesc,
                                           cudnnActivationMode_t* mode, cudnnNanPropagation_t* nanOption,
                                           double* coef) {
  return entry([&] {
    const Activation& activation = kActivations(activationDesc, "activationDesc");
    give(mode, activation.mode);
    give(nanOption, nanOptionOf(activation.propagatesNan));
    give(coef, activation.coefficient);
  });
}

cudnnStatus_t cudnnSetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activationDesc,
                                                    double swishBeta) {
  return entry([&] { kActivations(activationDesc, "activationDesc").swishBeta = swishBeta; });
}

cudnnStatus_t cudnnGetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activationDesc,
                                                    double* swishBeta) {
  return entry([&] { give(swishBeta, kActivations(activationDesc, "activationDesc").swishBeta); });
}

cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t activationDesc,
                                     const void* alpha, cudnnTensorDescriptor_t xDesc, const void* x,
                                     const void* beta, cudnnTensorDescriptor_t yDesc, void* y) {
  return entry([&] {
    Tensor input = tensorOf(xDesc, x, "xDesc"), output = tensorOf(yDesc, y, "yDesc");
    requireAlike(input, output);
    activate(kActivations(activationDesc, "activationDesc"), input, output, blendOf(alpha, beta, output),
             streamOf(handle));
  });
}

cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle, cudnnActivationDescriptor_t activationDesc,
                                      const void* alpha, cudnnTensorDescriptor_t yDesc, const void* y,
                                      cudnnTensorDescriptor_t dyDesc, const void* dy,
                                      cudnnTensorDescriptor_t xDesc, const void* x, const void* beta,
                                      cudnnTensorDescriptor_t dxDesc, void* dx) {
  return entry([&] {
    Activation activation = kActivations(activationDesc, "activationDesc");
    Tensor point = activation.slopeNeedsInput() ? tensorOf(xDesc, x, "xDesc") : tensorOf(yDesc, y, "yDesc");
    Tensor gradient = tensorOf(dyDesc, dy, "dyDesc"), output = tensorOf(dxDesc, dx, "dxDesc");
    for (const Tensor& other : {shapeOf(xDesc, "xDesc"), shapeOf(yDesc, "yDesc"), gradient})
      requireAlike(other, output);
    activateBackward(activation, point, gradient, output, blendOf(alpha, beta, output), streamOf(handle));
  });
}

cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algo, cudnnSoftmaxMode_t mode,
                                  const void* alpha, cudnnTensorDescriptor_t xDesc, const void* x,
                                  const void* beta, cudnnTensorDescriptor_t yDesc, void* y) {
  return entry([&] {
    Tensor output = tensorOf(yDesc, y, "yDesc");
    runSoftmax(streamOf(handle), algo, mode, tensorOf(xDesc, x, "xDesc"), nullptr, output,
               blendOf(alpha, beta, output));
  });
}

cudnnStatus_t cudnnSoftmaxBackward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algo,
                                   cudnnSoftmaxMode_t mode, const void* alpha, cudnnTensorDescriptor_t yDesc,
                                   const void* y, cudnnTensorDescriptor_t dyDesc, const void* dy,
                                   const void* beta, cudnnTensorDescriptor_t dxDesc, void* dx) {
  return entry([&] {
    Tensor gradient = tensorOf(dyDesc, dy, "dyDesc"), output = tensorOf(dxDesc, dx, "dxDesc");
    runSoftmax(streamOf(handle), algo, mode, tensorOf(yDesc, y, "yDesc"), &gradient, output,
               blendOf(alpha, beta, output));
  });
}

cudnnStatus_t cudnnCreateLRNDescriptor(cudnnLRNDescriptor_t* lrnDesc) { return kLrns.create(lrnDesc); }

cudnnStatus_t cudnnDestroyLRNDescriptor(cudnnLRNDescriptor_t lrnDesc) { return kLrns.destroy(lrnDesc); }

cudnnStatus_t cudnnSetLRNDescriptor(cudnnLRNDescriptor_t lrnDesc, unsigned lrnN, double lrnAlpha,
                                    double lrnBeta, double lrnK) {
  return entry([&] {
    requireInRange(static_cast<int>(lrnN), CUDNN_LRN_MIN_N, CUDNN_LRN_MAX_N, "lrnN");
    require(lrnBeta >= CUDNN_LRN_MIN_BETA, "`lrnBeta` is {}, but must be at least {}", lrnBeta,
            CUDNN_LRN_MIN_BETA);
    require(lrnK >= CUDNN_LRN_MIN_K, "`lrnK` is {}, but must be at least {}", lrnK, CUDNN_LRN_MIN_K);
    kLrns(lrnDesc, "lrnDesc") = {static_cast<int>(lrnN), lrnAlpha, lrnBeta, lrnK};
  });
}

cudnnStatus_t cudnnGetLRNDescriptor(cudnnLRNDescriptor_t lrnDesc, unsigned* lrnN, double* lrnAlpha,
                                    double* lrnBeta, double* lrnK) {
  return entry([&] {
    const Lrn& lrn = kLrns(lrnDesc, "lrnDesc");
    give(lrnN, lrn.n);
    give(lrnAlpha, lrn.alpha);
    give(lrnBeta, lrn.beta);
    give(lrnK, lrn.k);
  });
}

cudnnStatus_t cudnnLRNCrossChannelForward(cudnnHandle_t handle, cudnnLRNDescriptor_t lrnDesc,
                                          cudnnLRNMode_t mode, const void* alpha,
                                          cudnnTensorDescriptor_t xDesc, const void* x, const void* beta,
                                          cudnnTensorDescriptor_t yDesc, void* y) {
  return entry([&] {
    Tensor output = tensorOf(yDesc, y, "yDesc");
    runLrn(streamOf(handle), lrnDesc, mode, tensorOf(xDesc, x, "xDesc"), nullptr, nullptr, output,
           blendOf(alpha, beta, output));
  });
}

cudnnStatus_t cudnnLRNCrossChannelBackward(cudnnHandle_t handle, cudnnLRNDescriptor_t lrnDesc,
                                           cudnnLRNMode_t mode, const void* alpha,
                                           cudnnTensorDescriptor_t yDesc, const void* y,
                                           cudnnTensorDescriptor_t dyDesc, const void* dy,
                                           cudnnTensorDescriptor_t xDesc, const void* x, const void* beta,
                                           cudnnTensorDescriptor_t dxDesc, void* dx) {
  return entry([&] {
    Tensor result = tensorOf(yDesc, y, "yDesc"), gradient = tensorOf(dyDesc, dy, "dyDesc"),
           output = tensorOf(dxDesc, dx, "dxDesc");
    runLrn(streamOf(handle), lrnDesc, mode, tensorOf(xDesc, x, "xDesc"), &result, &gradient, output,
           blendOf(alpha, beta, output));
  });
}

cudnnStatus_t cudnnCreateDropoutDescriptor(cudnnDropoutDescriptor_t* dropoutDesc) {
  return kDropouts.create(dropoutDesc);
}

cudnnStatus_t cudnnDestroyDropoutDescriptor(cudnnDropoutDescriptor_t dropoutDesc) {
  return kDropouts.destroy(dropoutDesc);
}

cudnnStatus_t cudnnDropoutGetStatesSize(cudnnHandle_t handle, size_t* bytes) {
  return entry([&] {
    sessionOf(handle);
    required(bytes, "bytes") = sizeof(DropoutState);
  });
}

cudnnStatus_t cudnnDropoutGetReserveSpaceSize(cudnnTensorDescriptor_t xDesc, size_t* bytes) {
  return entry([&] { required(bytes, "bytes") = maskBytes(shapeOf(xDesc, "xDesc").count()); });
}

cudnnStatus_t cudnnSetDropoutDescriptor(cudnnDropoutDescriptor_t dropoutDesc, cudnnHandle_t handle,
                                        float dropout, void* states, size_t stateBytes,
                                        unsigned long long seed) {
  return entry([&] {
    cudaStream_t stream = streamOf(handle);
    setDropout(kDropouts(dropoutDesc, "dropoutDesc"), dropout, states, stateBytes, seed);
    if (states) seedDropout(static_cast<DropoutState*>(states), seed, stream);
  });
}

cudnnStatus_t cudnnRestoreDropoutDescriptor(cudnnDropoutDescriptor_t dropoutDesc, cudnnHandle_t handle,
                                            float dropout, void* states, size_t stateBytes,
                                            unsigned long long seed) {
  return entry([&] {
    sessionOf(handle);
    setDropout(kDropouts(dropoutDesc, "dropoutDesc"), dropout, states, stateBytes, seed);
  });
}

cudnnStatus_t cudnnGetDropoutDescriptor(cudnnDropoutDescriptor_t dropoutDesc, cudnnHandle_t handle,
                                        float* dropout, void** states, unsigned long long* seed) {
  return entry([&] {
    sessionOf(handle);
    const DropoutDescriptor& descriptor = kDropouts(dropoutDesc, "dropoutDesc");
    give(dropout, descriptor.dropout.probability);
    give(states, descriptor.dropout.state);
    give(seed, descriptor.seed);
  });
}

cudnnStatus_t cudnnDropoutForward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropoutDesc,
                                  cudnnTensorDescriptor_t xDesc, const void* x, cudnnTensorDescriptor_t yDesc,
                                  void* y, void* reserve, size_t reserveBytes) {
  return entry([&] {
    Dropout dropout = usableDropout(dropoutDesc);
    runDropout(streamOf(handle), tensorOf(xDesc, x, "xDesc"), tensorOf(yDesc, y, "yDesc"), reserve,
               reserveBytes, [&](const Tensor& input, void* output, cudaStream_t stream) {
                 dropOut(dropout, input, output, reserve, stream);
               });
  });
}

cudnnStatus_t cudnnDropoutBackward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropoutDesc,
                                   cudnnTensorDescriptor_t dyDesc, const void* dy,
                                   cudnnTensorDescriptor_t dxDesc, void* dx, void* reserve,
                                   size_t reserveBytes) {
  return entry([&] {
    Dropout dropout = kDropouts(dropoutDesc, "dropoutDesc").dropout;
    runDropout(streamOf(handle), tensorOf(dyDesc, dy, "dyDesc"), tensorOf(dxDesc, dx, "dxDesc"), reserve,
               reserveBytes, [&](const Tensor& input, void* output, cudaStream_t stream) {
                 dropOutBackward(dropout, input, output, reserve, stream);
               });
  });
}
