/* Recurrent networks, by the calls of version 7. */
#pragma once

#include "rnn.h"

typedef unsigned cudnnRNNPaddingMode_t;
typedef struct cudnnPersistentRNNPlan* cudnnPersistentRNNPlan_t;

__HEDDLE_RUNTIME_BEGIN

cudnnStatus_t cudnnSetRNNDescriptor_v5(cudnnRNNDescriptor_t rnnDesc, int hiddenSize, int layers,
                                       cudnnDropoutDescriptor_t dropoutDesc, cudnnRNNInputMode_t inputMode,
                                       cudnnDirectionMode_t direction, cudnnRNNMode_t cellMode,
                                       cudnnDataType_t computeType);
cudnnStatus_t cudnnSetRNNDescriptor_v6(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int hiddenSize,
                                       int layers, cudnnDropoutDescriptor_t dropoutDesc,
                                       cudnnRNNInputMode_t inputMode, cudnnDirectionMode_t direction,
                                       cudnnRNNMode_t cellMode, cudnnRNNAlgo_t algo,
                                       cudnnDataType_t computeType);
cudnnStatus_t cudnnGetRNNDescriptor_v6(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int* hiddenSize,
                                       int* layers, cudnnDropoutDescriptor_t* dropoutDesc,
                                       cudnnRNNInputMode_t* inputMode, cudnnDirectionMode_t* direction,
                                       cudnnRNNMode_t* cellMode, cudnnRNNAlgo_t* algo,
                                       cudnnDataType_t* computeType);
#define cudnnSetRNNDescriptor cudnnSetRNNDescriptor_v6
#define cudnnGetRNNDescriptor cudnnGetRNNDescriptor_v6
cudnnStatus_t cudnnSetRNNMatrixMathType(cudnnRNNDescriptor_t rnnDesc, cudnnMathType_t mathType);
cudnnStatus_t cudnnGetRNNMatrixMathType(cudnnRNNDescriptor_t rnnDesc, cudnnMathType_t* mathType);
cudnnStatus_t cudnnSetRNNBiasMode(cudnnRNNDescriptor_t rnnDesc, cudnnRNNBiasMode_t biasMode);
cudnnStatus_t cudnnGetRNNBiasMode(cudnnRNNDescriptor_t rnnDesc, cudnnRNNBiasMode_t* biasMode);
cudnnStatus_t cudnnSetRNNPaddingMode(cudnnRNNDescriptor_t rnnDesc, cudnnRNNPaddingMode_t paddingMode);
cudnnStatus_t cudnnGetRNNPaddingMode(cudnnRNNDescriptor_t rnnDesc, cudnnRNNPaddingMode_t* paddingMode);
cudnnStatus_t cudnnSetRNNProjectionLayers(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int projSize,
                                          int outputProjSize);
cudnnStatus_t cudnnGetRNNProjectionLayers(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int* projSize,
                                          int* outputProjSize);
cudnnStatus_t cudnnRNNSetClip(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, cudnnRNNClipMode_t clipMode,
                              cudnnNanPropagation_t nanOption, double low, double high);
cudnnStatus_t cudnnRNNGetClip(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc,
                              cudnnRNNClipMode_t* clipMode, cudnnNanPropagation_t* nanOption, double* low,
                              double* high);

cudnnStatus_t cudnnCreatePersistentRNNPlan(cudnnRNNDescriptor_t rnnDesc, int batchSize,
                                           cudnnDataType_t dataType, cudnnPersistentRNNPlan_t* plan);
cudnnStatus_t cudnnSetPersistentRNNPlan(cudnnRNNDescriptor_t rnnDesc, cudnnPersistentRNNPlan_t plan);
cudnnStatus_t cudnnDestroyPersistentRNNPlan(cudnnPersistentRNNPlan_t plan);

cudnnStatus_t cudnnGetRNNParamsSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc,
                                    cudnnTensorDescriptor_t xDesc, size_t* bytes, cudnnDataType_t dataType);
cudnnStatus_t cudnnGetRNNLinLayerMatrixParams(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc,
                                              int pseudoLayer, cudnnTensorDescriptor_t xDesc,
                                              cudnnFilterDescriptor_t wDesc, const void* w, int linLayerID,
                                              cudnnFilterDescriptor_t matrixDesc, void** matrix);
cudnnStatus_t cudnnGetRNNLinLayerBiasParams(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc,
                                            int pseudoLayer, cudnnTensorDescriptor_t xDesc,
                                            cudnnFilterDescriptor_t wDesc, const void* w, int linLayerID,
                                            cudnnFilterDescriptor_t biasDesc, void** bias);
cudnnStatus_t cudnnGetRNNWorkspaceSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int steps,
                                       const cudnnTensorDescriptor_t* xDesc, size_t* bytes);
cudnnStatus_t cudnnGetRNNTrainingReserveSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int steps,
                                             const cudnnTensorDescriptor_t* xDesc, size_t* bytes);

/* These take a descriptor for each step. */
cudnnStatus_t cudnnRNNForwardInference(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int steps, const cudnnTensorDescriptor_t* xDesc,
    const void* x, cudnnTensorDescriptor_t hxDesc, const void* hx, cudnnTensorDescriptor_t cxDesc,
    const void* cx, cudnnFilterDescriptor_t wDesc, const void* w, const cudnnTensorDescriptor_t* yDesc,
    void* y, cudnnTensorDescriptor_t hyDesc, void* hy, cudnnTensorDescriptor_t cyDesc, void* cy,
    void* workspace, size_t workspaceBytes);
cudnnStatus_t cudnnRNNForwardTraining(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int steps, const cudnnTensorDescriptor_t* xDesc,
    const void* x, cudnnTensorDescriptor_t hxDesc, const void* hx, cudnnTensorDescriptor_t cxDesc,
    const void* cx, cudnnFilterDescriptor_t wDesc, const void* w, const cudnnTensorDescriptor_t* yDesc,
    void* y, cudnnTensorDescriptor_t hyDesc, void* hy, cudnnTensorDescriptor_t cyDesc, void* cy,
    void* workspace, size_t workspaceBytes, void* reserve, size_t reserveBytes);
cudnnStatus_t cudnnRNNBackwardData(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int steps, const cudnnTensorDescriptor_t* yDesc,
    const void* y, const cudnnTensorDescriptor_t* dyDesc, const void* dy, cudnnTensorDescriptor_t dhyDesc,
    const void* dhy, cudnnTensorDescriptor_t dcyDesc, const void* dcy, cudnnFilterDescriptor_t wDesc,
    const void* w, cudnnTensorDescriptor_t hxDesc, const void* hx, cudnnTensorDescriptor_t cxDesc,
    const void* cx, const cudnnTensorDescriptor_t* dxDesc, void* dx, cudnnTensorDescriptor_t dhxDesc,
    void* dhx, cudnnTensorDescriptor_t dcxDesc, void* dcx, void* workspace, size_t workspaceBytes,
    void* reserve, size_t reserveBytes);
cudnnStatus_t cudnnRNNBackwardWeights(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int steps,
                                      const cudnnTensorDescriptor_t* xDesc, const void* x,
                                      cudnnTensorDescriptor_t hxDesc, const void* hx,
                                      const cudnnTensorDescriptor_t* yDesc, const void* y,
                                      const void* workspace, size_t workspaceBytes,
                                      cudnnFilterDescriptor_t dwDesc, void* dw, const void* reserve,
                                      size_t reserveBytes);

/* The arguments for keys, contexts, attention and queries are reserved, and ignored. */
cudnnStatus_t cudnnRNNForwardInferenceEx(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, cudnnRNNDataDescriptor_t xDesc, const void* x,
    cudnnTensorDescriptor_t hxDesc, const void* hx, cudnnTensorDescriptor_t cxDesc, const void* cx,
    cudnnFilterDescriptor_t wDesc, const void* w, cudnnRNNDataDescriptor_t yDesc, void* y,
    cudnnTensorDescriptor_t hyDesc, void* hy, cudnnTensorDescriptor_t cyDesc, void* cy,
    cudnnRNNDataDescriptor_t keysDesc, const void* keys, cudnnRNNDataDescriptor_t contextDesc, void* context,
    cudnnRNNDataDescriptor_t attentionDesc, void* attention, cudnnRNNDataDescriptor_t queriesDesc,
    void* queries, void* workspace, size_t workspaceBytes);
cudnnStatus_t cudnnRNNForwardTrainingEx(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, cudnnRNNDataDescriptor_t xDesc, const void* x,
    cudnnTensorDescriptor_t hxDesc, const void* hx, cudnnTensorDescriptor_t cxDesc, const void* cx,
    cudnnFilterDescriptor_t wDesc, const void* w, cudnnRNNDataDescriptor_t yDesc, void* y,
    cudnnTensorDescriptor_t hyDesc, void* hy, cudnnTensorDescriptor_t cyDesc, void* cy,
    cudnnRNNDataDescriptor_t keysDesc, const void* keys, cudnnRNNDataDescriptor_t contextDesc, void* context,
    cudnnRNNDataDescriptor_t attentionDesc, void* attention, cudnnRNNDataDescriptor_t queriesDesc,
    void* queries, void* workspace, size_t workspaceBytes, void* reserve, size_t reserveBytes);
cudnnStatus_t cudnnRNNBackwardDataEx(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, cudnnRNNDataDescriptor_t yDesc, const void* y,
    cudnnRNNDataDescriptor_t dyDesc, const void* dy, cudnnRNNDataDescriptor_t dcontextDesc,
    const void* dcontext, cudnnTensorDescriptor_t dhyDesc, const void* dhy, cudnnTensorDescriptor_t dcyDesc,
    const void* dcy, cudnnFilterDescriptor_t wDesc, const void* w, cudnnTensorDescriptor_t hxDesc,
    const void* hx, cudnnTensorDescriptor_t cxDesc, const void* cx, cudnnRNNDataDescriptor_t dxDesc, void* dx,
    cudnnTensorDescriptor_t dhxDesc, void* dhx, cudnnTensorDescriptor_t dcxDesc, void* dcx,
    cudnnRNNDataDescriptor_t dkeysDesc, void* dkeys, void* workspace, size_t workspaceBytes, void* reserve,
    size_t reserveBytes);
cudnnStatus_t cudnnRNNBackwardWeightsEx(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc,
                                        cudnnRNNDataDescriptor_t xDesc, const void* x,
                                        cudnnTensorDescriptor_t hxDesc, const void* hx,
                                        cudnnRNNDataDescriptor_t yDesc, const void* y, void* workspace,
                                        size_t workspaceBytes, cudnnFilterDescriptor_t dwDesc, void* dw,
                                        void* reserve, size_t reserveBytes);

__HEDDLE_RUNTIME_END
