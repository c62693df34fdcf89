// Version 7's RNN calls, in the terms of version 8's.
#include <climits>

#include "dnn/api/rnn.h"

namespace heddle::dnn {
namespace {

// Every algorithm runs the same kernels, so a plan holds nothing.
struct PersistentPlan {};

constexpr Objects<cudnnPersistentRNNPlan_t, PersistentPlan> kPlans("persistent RNN plan");

RnnDescriptor& rnnOf(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc) {
  sessionOf(handle);
  return dnn::rnnOf(rnnDesc);
}

// Each step's descriptor has the sequences that reach it, so these can only get fewer.
Sequences sequencesOfSteps(int steps, const cudnnTensorDescriptor_t* descriptors, const char* name) {
  requireInRange(steps, 1, INT_MAX, "steps");
  Tensor first = shapeOf(required(descriptors, name), name);
  requireBatch(first.size[0]);
  Sequences sequences{first.type, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED, steps,
                      first.count() / first.size[0], std::vector<int>(first.size[0])};
  for (int step = 0, going = first.size[0]; step < steps; ++step) {
    Tensor own = shapeOf(descriptors[step], name);
    require(own.type == first.type && own.count() / own.size[0] == sequences.width &&
                own.hasLayoutOf(own.channelsFirst()),
            "`{}[{}]` must be packed, with the type and vector size of the first", name, step);
    require(own.size[0] <= going, "`{}[{}]` has a batch of {}, after one of {}", name, step, own.size[0],
            going);
    going = own.size[0];
    std::fill_n(sequences.lengths.begin(), going, step + 1);
  }
  return sequences;
}

Network networkOfStep(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, cudnnTensorDescriptor_t xDesc) {
  Sequences x = sequencesOfSteps(1, &xDesc, "xDesc");
  return rnnOf(handle, rnnDesc).networkFor(x.width, x.type);
}

RnnSpace spaceOfSteps(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int steps,
                      const cudnnTensorDescriptor_t* xDesc) {
  Sequences x = sequencesOfSteps(steps, xDesc, "xDesc");
  return checkedSpaceFor(networkOfStep(handle, rnnDesc, xDesc[0]), x);
}

Buffer weightsOf(cudnnFilterDescriptor_t wDesc, const void* w) {
  return {w, shapeOf(wDesc, "wDesc").spanBytes()};
}

void giveParameter(const Tensor& parameter, cudnnFilterDescriptor_t filterDesc, void** address) {
  if (filterDesc) kFilters(filterDesc, "the output descriptor") = {parameter};
  give(address, parameter.data);
}

}  // namespace
}  // namespace heddle::dnn

using namespace heddle::dnn;

cudnnStatus_t cudnnSetRNNDescriptor_v5(cudnnRNNDescriptor_t rnnDesc, int hiddenSize, int layers,
                                       cudnnDropoutDescriptor_t dropoutDesc, cudnnRNNInputMode_t inputMode,
                                       cudnnDirectionMode_t direction, cudnnRNNMode_t cellMode,
                                       cudnnDataType_t computeType) {
  return entry([&] {
    rnnOf(rnnDesc).describe(hiddenSize, layers, dropoutDesc, inputMode, direction, cellMode,
                            CUDNN_RNN_ALGO_STANDARD, computeType);
  });
}

cudnnStatus_t cudnnSetRNNDescriptor_v6(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int hiddenSize,
                                       int layers, cudnnDropoutDescriptor_t dropoutDesc,
                                       cudnnRNNInputMode_t inputMode, cudnnDirectionMode_t direction,
                                       cudnnRNNMode_t cellMode, cudnnRNNAlgo_t algo,
                                       cudnnDataType_t computeType) {
  return entry([&] {
    rnnOf(handle, rnnDesc)
        .describe(hiddenSize, layers, dropoutDesc, inputMode, direction, cellMode, algo, computeType);
  });
}

cudnnStatus_t cudnnGetRNNDescriptor_v6(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int* hiddenSize,
                                       int* layers, cudnnDropoutDescriptor_t* dropoutDesc,
                                       cudnnRNNInputMode_t* inputMode, cudnnDirectionMode_t* direction,
                                       cudnnRNNMode_t* cellMode, cudnnRNNAlgo_t* algo,
                                       cudnnDataType_t* computeType) {
  return entry([&] {
    rnnOf(handle, rnnDesc)
        .tell(hiddenSize, layers, dropoutDesc, inputMode, direction, cellMode, algo, computeType);
  });
}

cudnnStatus_t cudnnSetRNNMatrixMathType(cudnnRNNDescriptor_t rnnDesc, cudnnMathType_t mathType) {
  return entry([&] { rnnOf(rnnDesc).network.mathType = enumerator(mathType, CUDNN_FMA_MATH, "mathType"); });
}

cudnnStatus_t cudnnGetRNNMatrixMathType(cudnnRNNDescriptor_t rnnDesc, cudnnMathType_t* mathType) {
  return entry([&] { required(mathType, "mathType") = rnnOf(rnnDesc).network.mathType; });
}

cudnnStatus_t cudnnSetRNNBiasMode(cudnnRNNDescriptor_t rnnDesc, cudnnRNNBiasMode_t biasMode) {
  return entry(
      [&] { rnnOf(rnnDesc).network.biases = enumerator(biasMode, CUDNN_RNN_SINGLE_REC_BIAS, "biasMode"); });
}

cudnnStatus_t cudnnGetRNNBiasMode(cudnnRNNDescriptor_t rnnDesc, cudnnRNNBiasMode_t* biasMode) {
  return entry([&] { required(biasMode, "biasMode") = rnnOf(rnnDesc).network.biases; });
}

cudnnStatus_t cudnnSetRNNPaddingMode(cudnnRNNDescriptor_t rnnDesc, cudnnRNNPaddingMode_t paddingMode) {
  return entry(
      [&] { rnnOf(rnnDesc).flags = enumerator(paddingMode, CUDNN_RNN_PADDED_IO_ENABLED, "paddingMode"); });
}

cudnnStatus_t cudnnGetRNNPaddingMode(cudnnRNNDescriptor_t rnnDesc, cudnnRNNPaddingMode_t* paddingMode) {
  return entry([&] { required(paddingMode, "paddingMode") = rnnOf(rnnDesc).flags; });
}

cudnnStatus_t cudnnSetRNNProjectionLayers(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int projSize,
                                          int outputProjSize) {
  return entry([&] {
    requireSupport(outputProjSize == 0, "`outputProjSize` is {}, but must be 0", outputProjSize);
    rnnOf(handle, rnnDesc).project(projSize);
  });
}

cudnnStatus_t cudnnGetRNNProjectionLayers(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int* projSize,
                                          int* outputProjSize) {
  return entry([&] {
    give(projSize, rnnOf(handle, rnnDesc).network.output);
    give(outputProjSize, 0);
  });
}

cudnnStatus_t cudnnRNNSetClip(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, cudnnRNNClipMode_t clipMode,
                              cudnnNanPropagation_t nanOption, double low, double high) {
  return entry([&] { rnnOf(handle, rnnDesc).clip(clipMode, nanOption, low, high); });
}

cudnnStatus_t cudnnRNNGetClip(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc,
                              cudnnRNNClipMode_t* clipMode, cudnnNanPropagation_t* nanOption, double* low,
                              double* high) {
  return entry([&] { rnnOf(handle, rnnDesc).tellClip(clipMode, nanOption, low, high); });
}

cudnnStatus_t cudnnCreatePersistentRNNPlan(cudnnRNNDescriptor_t rnnDesc, int, cudnnDataType_t,
                                           cudnnPersistentRNNPlan_t* plan) {
  cudnnStatus_t status = entry([&] { rnnOf(rnnDesc); });
  return status == CUDNN_STATUS_SUCCESS ? kPlans.create(plan) : status;
}

cudnnStatus_t cudnnSetPersistentRNNPlan(cudnnRNNDescriptor_t rnnDesc, cudnnPersistentRNNPlan_t plan) {
  return entry([&] {
    rnnOf(rnnDesc);
    kPlans(plan, "plan");
  });
}

cudnnStatus_t cudnnDestroyPersistentRNNPlan(cudnnPersistentRNNPlan_t plan) { return kPlans.destroy(plan); }

cudnnStatus_t cudnnGetRNNParamsSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc,
                                    cudnnTensorDescriptor_t xDesc, size_t* bytes, cudnnDataType_t dataType) {
  return entry([&] {
    require(isFloating(dataType), "`dataType` must be a floating-point type");
    required(bytes, "bytes") = WeightLayout(networkOfStep(handle, rnnDesc, xDesc)).count * bytesOf(dataType);
  });
}

cudnnStatus_t cudnnGetRNNLinLayerMatrixParams(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc,
                                              int pseudoLayer, cudnnTensorDescriptor_t xDesc,
                                              cudnnFilterDescriptor_t, const void* w, int linLayerID,
                                              cudnnFilterDescriptor_t matrixDesc, void** matrix) {
  return entry([&] {
    giveParameter(rnnParameter(networkOfStep(handle, rnnDesc, xDesc), pseudoLayer, linLayerID, false, w),
                  matrixDesc, matrix);
  });
}

cudnnStatus_t cudnnGetRNNLinLayerBiasParams(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc,
                                            int pseudoLayer, cudnnTensorDescriptor_t xDesc,
                                            cudnnFilterDescriptor_t, const void* w, int linLayerID,
                                            cudnnFilterDescriptor_t biasDesc, void** bias) {
  return entry([&] {
    giveParameter(rnnParameter(networkOfStep(handle, rnnDesc, xDesc), pseudoLayer, linLayerID, true, w),
                  biasDesc, bias);
  });
}

cudnnStatus_t cudnnGetRNNWorkspaceSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int steps,
                                       const cudnnTensorDescriptor_t* xDesc, size_t* bytes) {
  return entry(
      [&] { required(bytes, "bytes") = spaceOfSteps(handle, rnnDesc, steps, xDesc).workspaceBytes; });
}

cudnnStatus_t cudnnGetRNNTrainingReserveSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int steps,
                                             const cudnnTensorDescriptor_t* xDesc, size_t* bytes) {
  return entry([&] { required(bytes, "bytes") = spaceOfSteps(handle, rnnDesc, steps, xDesc).reserveBytes; });
}

cudnnStatus_t cudnnRNNForwardInference(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int steps, const cudnnTensorDescriptor_t* xDesc,
    const void* x, cudnnTensorDescriptor_t hxDesc, const void* hx, cudnnTensorDescriptor_t cxDesc,
    const void* cx, cudnnFilterDescriptor_t wDesc, const void* w, const cudnnTensorDescriptor_t* yDesc,
    void* y, cudnnTensorDescriptor_t hyDesc, void* hy, cudnnTensorDescriptor_t cyDesc, void* cy,
    void* workspace, size_t workspaceBytes) {
  return entry([&] {
    CheckedRnnCall call(handle, rnnDesc, sequencesOfSteps(steps, xDesc, "xDesc"),
                        sequencesOfSteps(steps, yDesc, "yDesc"), weightsOf(wDesc, w),
                        {workspace, workspaceBytes}, nullptr);
    call.forward(x, y, call.state(hxDesc, hx, cxDesc, cx), call.state(hyDesc, hy, cyDesc, cy));
  });
}

cudnnStatus_t cudnnRNNForwardTraining(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int steps, const cudnnTensorDescriptor_t* xDesc,
    const void* x, cudnnTensorDescriptor_t hxDesc, const void* hx, cudnnTensorDescriptor_t cxDesc,
    const void* cx, cudnnFilterDescriptor_t wDesc, const void* w, const cudnnTensorDescriptor_t* yDesc,
    void* y, cudnnTensorDescriptor_t hyDesc, void* hy, cudnnTensorDescriptor_t cyDesc, void* cy,
    void* workspace, size_t workspaceBytes, void* reserve, size_t reserveBytes) {
  return entry([&] {
    Buffer reserved{reserve, reserveBytes};
    CheckedRnnCall call(handle, rnnDesc, sequencesOfSteps(steps, xDesc, "xDesc"),
                        sequencesOfSteps(steps, yDesc, "yDesc"), weightsOf(wDesc, w),
                        {workspace, workspaceBytes}, &reserved);
    call.forward(x, y, call.state(hxDesc, hx, cxDesc, cx), call.state(hyDesc, hy, cyDesc, cy));
  });
}

cudnnStatus_t cudnnRNNBackwardData(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int steps, const cudnnTensorDescriptor_t*,
    const void*, const cudnnTensorDescriptor_t* dyDesc, const void* dy, cudnnTensorDescriptor_t dhyDesc,
    const void* dhy, cudnnTensorDescriptor_t dcyDesc, const void* dcy, cudnnFilterDescriptor_t wDesc,
    const void* w, cudnnTensorDescriptor_t, const void*, cudnnTensorDescriptor_t, const void*,
    const cudnnTensorDescriptor_t* dxDesc, void* dx, cudnnTensorDescriptor_t dhxDesc, void* dhx,
    cudnnTensorDescriptor_t dcxDesc, void* dcx, void* workspace, size_t workspaceBytes, void* reserve,
    size_t reserveBytes) {
  return entry([&] {
    Buffer reserved{reserve, reserveBytes};
    CheckedRnnCall call(handle, rnnDesc, sequencesOfSteps(steps, dxDesc, "dxDesc"),
                        sequencesOfSteps(steps, dyDesc, "dyDesc"), weightsOf(wDesc, w),
                        {workspace, workspaceBytes}, &reserved);
    call.backwardData(dy, dx, call.state(dhyDesc, dhy, dcyDesc, dcy), call.state(dhxDesc, dhx, dcxDesc, dcx));
  });
}

cudnnStatus_t cudnnRNNBackwardWeights(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int steps,
                                      const cudnnTensorDescriptor_t* xDesc, const void*,
                                      cudnnTensorDescriptor_t, const void*,
                                      const cudnnTensorDescriptor_t* yDesc, const void*,
                                      const void* workspace, size_t workspaceBytes,
                                      cudnnFilterDescriptor_t dwDesc, void* dw, const void* reserve,
                                      size_t reserveBytes) {
  return entry([&] {
    Buffer reserved{reserve, reserveBytes};
    CheckedRnnCall call(handle, rnnDesc, sequencesOfSteps(steps, xDesc, "xDesc"),
                        sequencesOfSteps(steps, yDesc, "yDesc"), weightsOf(dwDesc, dw),
                        {workspace, workspaceBytes}, &reserved);
    call.backwardWeights(true);
  });
}

cudnnStatus_t cudnnRNNForwardInferenceEx(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, cudnnRNNDataDescriptor_t xDesc, const void* x,
    cudnnTensorDescriptor_t hxDesc, const void* hx, cudnnTensorDescriptor_t cxDesc, const void* cx,
    cudnnFilterDescriptor_t wDesc, const void* w, cudnnRNNDataDescriptor_t yDesc, void* y,
    cudnnTensorDescriptor_t hyDesc, void* hy, cudnnTensorDescriptor_t cyDesc, void* cy,
    cudnnRNNDataDescriptor_t, const void*, cudnnRNNDataDescriptor_t, void*, cudnnRNNDataDescriptor_t, void*,
    cudnnRNNDataDescriptor_t, void*, void* workspace, size_t workspaceBytes) {
  return entry([&] {
    CheckedRnnCall call(handle, rnnDesc, sequencesOf(xDesc, "xDesc"), sequencesOf(yDesc, "yDesc"),
                        weightsOf(wDesc, w), {workspace, workspaceBytes}, nullptr);
    call.forward(x, y, call.state(hxDesc, hx, cxDesc, cx), call.state(hyDesc, hy, cyDesc, cy));
  });
}

cudnnStatus_t cudnnRNNForwardTrainingEx(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, cudnnRNNDataDescriptor_t xDesc, const void* x,
    cudnnTensorDescriptor_t hxDesc, const void* hx, cudnnTensorDescriptor_t cxDesc, const void* cx,
    cudnnFilterDescriptor_t wDesc, const void* w, cudnnRNNDataDescriptor_t yDesc, void* y,
    cudnnTensorDescriptor_t hyDesc, void* hy, cudnnTensorDescriptor_t cyDesc, void* cy,
    cudnnRNNDataDescriptor_t, const void*, cudnnRNNDataDescriptor_t, void*, cudnnRNNDataDescriptor_t, void*,
    cudnnRNNDataDescriptor_t, void*, void* workspace, size_t workspaceBytes, void* reserve,
    size_t reserveBytes) {
  return entry([&] {
    Buffer reserved{reserve, reserveBytes};
    CheckedRnnCall call(handle, rnnDesc, sequencesOf(xDesc, "xDesc"), sequencesOf(yDesc, "yDesc"),
                        weightsOf(wDesc, w), {workspace, workspaceBytes}, &reserved);
    call.forward(x, y, call.state(hxDesc, hx, cxDesc, cx), call.state(hyDesc, hy, cyDesc, cy));
  });
}

cudnnStatus_t cudnnRNNBackwardDataEx(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, cudnnRNNDataDescriptor_t, const void*,
    cudnnRNNDataDescriptor_t dyDesc, const void* dy, cudnnRNNDataDescriptor_t, const void*,
    cudnnTensorDescriptor_t dhyDesc, const void* dhy, cudnnTensorDescriptor_t dcyDesc, const void* dcy,
    cudnnFilterDescriptor_t wDesc, const void* w, cudnnTensorDescriptor_t, const void*,
    cudnnTensorDescriptor_t, const void*, cudnnRNNDataDescriptor_t dxDesc, void* dx,
    cudnnTensorDescriptor_t dhxDesc, void* dhx, cudnnTensorDescriptor_t dcxDesc, void* dcx,
    cudnnRNNDataDescriptor_t, void*, void* workspace, size_t workspaceBytes, void* reserve,
    size_t reserveBytes) {
  return entry([&] {
    Buffer reserved{reserve, reserveBytes};
    CheckedRnnCall call(handle, rnnDesc, sequencesOf(dxDesc, "dxDesc"), sequencesOf(dyDesc, "dyDesc"),
                        weightsOf(wDesc, w), {workspace, workspaceBytes}, &reserved);
    call.backwardData(dy, dx, call.state(dhyDesc, dhy, dcyDesc, dcy), call.state(dhxDesc, dhx, dcxDesc, dcx));
  });
}

cudnnStatus_t cudnnRNNBackwardWeightsEx(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc,
                                        cudnnRNNDataDescriptor_t xDesc, const void*, cudnnTensorDescriptor_t,
                                        const void*, cudnnRNNDataDescriptor_t yDesc, const void*,
                                        void* workspace, size_t workspaceBytes,
                                        cudnnFilterDescriptor_t dwDesc, void* dw, void* reserve,
                                        size_t reserveBytes) {
  return entry([&] {
    Buffer reserved{reserve, reserveBytes};
    CheckedRnnCall call(handle, rnnDesc, sequencesOf(xDesc, "xDesc"), sequencesOf(yDesc, "yDesc"),
                        weightsOf(dwDesc, dw), {workspace, workspaceBytes}, &reserved);
    call.backwardWeights(true);
  });
}
