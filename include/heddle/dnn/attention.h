/* Attention and CTC loss. */
#pragma once

#include "rnn.h"

#define CUDNN_SEQDATA_DIM_COUNT 4
#define CUDNN_ATTN_WKIND_COUNT 8
#define CUDNN_ATTN_QUERYMAP_ALL_TO_ONE 0
#define CUDNN_ATTN_QUERYMAP_ONE_TO_ONE 1U
#define CUDNN_ATTN_DISABLE_PROJ_BIASES 0
#define CUDNN_ATTN_ENABLE_PROJ_BIASES 2U

typedef struct cudnnSeqDataStruct* cudnnSeqDataDescriptor_t;
typedef struct cudnnAttnStruct* cudnnAttnDescriptor_t;
typedef struct cudnnCTCLossStruct* cudnnCTCLossDescriptor_t;

typedef enum {
  CUDNN_SEQDATA_TIME_DIM,
  CUDNN_SEQDATA_BATCH_DIM,
  CUDNN_SEQDATA_BEAM_DIM,
  CUDNN_SEQDATA_VECT_DIM
} cudnnSeqDataAxis_t;
typedef enum {
  CUDNN_MH_ATTN_Q_WEIGHTS,
  CUDNN_MH_ATTN_K_WEIGHTS,
  CUDNN_MH_ATTN_V_WEIGHTS,
  CUDNN_MH_ATTN_O_WEIGHTS,
  CUDNN_MH_ATTN_Q_BIASES,
  CUDNN_MH_ATTN_K_BIASES,
  CUDNN_MH_ATTN_V_BIASES,
  CUDNN_MH_ATTN_O_BIASES
} cudnnMultiHeadAttnWeightKind_t;
typedef enum { CUDNN_CTC_LOSS_ALGO_DETERMINISTIC, CUDNN_CTC_LOSS_ALGO_NON_DETERMINISTIC } cudnnCTCLossAlgo_t;
typedef enum { CUDNN_LOSS_NORMALIZATION_NONE, CUDNN_LOSS_NORMALIZATION_SOFTMAX } cudnnLossNormalizationMode_t;
typedef enum { CUDNN_CTC_ZERO_OOB_GRADIENTS, CUDNN_CTC_SKIP_OOB_GRADIENTS } cudnnCTCGradMode_t;

__HEDDLE_RUNTIME_BEGIN

cudnnStatus_t cudnnCreateSeqDataDescriptor(cudnnSeqDataDescriptor_t* dataDesc);
cudnnStatus_t cudnnDestroySeqDataDescriptor(cudnnSeqDataDescriptor_t dataDesc);
cudnnStatus_t cudnnSetSeqDataDescriptor(cudnnSeqDataDescriptor_t dataDesc, cudnnDataType_t dataType, int rank,
                                        const int sizes[], const cudnnSeqDataAxis_t axes[],
                                        size_t lengthCount, const int lengths[], void* paddingFill);
cudnnStatus_t cudnnGetSeqDataDescriptor(cudnnSeqDataDescriptor_t dataDesc, cudnnDataType_t* dataType,
                                        int* rank, int capacity, int sizes[], cudnnSeqDataAxis_t axes[],
                                        size_t* lengthCount, size_t lengthCapacity, int lengths[],
                                        void* paddingFill);

cudnnStatus_t cudnnCreateAttnDescriptor(cudnnAttnDescriptor_t* attnDesc);
cudnnStatus_t cudnnDestroyAttnDescriptor(cudnnAttnDescriptor_t attnDesc);
cudnnStatus_t cudnnSetAttnDescriptor(cudnnAttnDescriptor_t attnDesc, unsigned mode, int heads,
                                     double softmaxScale, cudnnDataType_t dataType,
                                     cudnnDataType_t computeType, cudnnMathType_t mathType,
                                     cudnnDropoutDescriptor_t attnDropoutDesc,
                                     cudnnDropoutDescriptor_t postDropoutDesc, int qSize, int kSize,
                                     int vSize, int qProjSize, int kProjSize, int vProjSize, int oProjSize,
                                     int qoMaxLength, int kvMaxLength, int maxBatchSize, int maxBeamSize);
cudnnStatus_t cudnnGetAttnDescriptor(cudnnAttnDescriptor_t attnDesc, unsigned* mode, int* heads,
                                     double* softmaxScale, cudnnDataType_t* dataType,
                                     cudnnDataType_t* computeType, cudnnMathType_t* mathType,
                                     cudnnDropoutDescriptor_t* attnDropoutDesc,
                                     cudnnDropoutDescriptor_t* postDropoutDesc, int* qSize, int* kSize,
                                     int* vSize, int* qProjSize, int* kProjSize, int* vProjSize,
                                     int* oProjSize, int* qoMaxLength, int* kvMaxLength, int* maxBatchSize,
                                     int* maxBeamSize);
cudnnStatus_t cudnnGetMultiHeadAttnBuffers(cudnnHandle_t handle, cudnnAttnDescriptor_t attnDesc,
                                           size_t* weightBytes, size_t* workspaceBytes, size_t* reserveBytes);
cudnnStatus_t cudnnGetMultiHeadAttnWeights(cudnnHandle_t handle, cudnnAttnDescriptor_t attnDesc,
                                           cudnnMultiHeadAttnWeightKind_t kind, size_t weightBytes,
                                           const void* weights, cudnnTensorDescriptor_t wDesc, void** w);
cudnnStatus_t cudnnMultiHeadAttnForward(cudnnHandle_t handle, cudnnAttnDescriptor_t attnDesc, int step,
                                        const int windowStarts[], const int windowEnds[],
                                        const int qoLengths[], const int kvLengths[],
                                        cudnnSeqDataDescriptor_t qDesc, const void* q, const void* residuals,
                                        cudnnSeqDataDescriptor_t kDesc, const void* k,
                                        cudnnSeqDataDescriptor_t vDesc, const void* v,
                                        cudnnSeqDataDescriptor_t oDesc, void* o, size_t weightBytes,
                                        const void* weights, size_t workspaceBytes, void* workspace,
                                        size_t reserveBytes, void* reserve);
cudnnStatus_t cudnnMultiHeadAttnBackwardData(
    cudnnHandle_t handle, cudnnAttnDescriptor_t attnDesc, const int windowStarts[], const int windowEnds[],
    const int qoLengths[], const int kvLengths[], cudnnSeqDataDescriptor_t doutDesc, const void* dout,
    cudnnSeqDataDescriptor_t dqDesc, void* dq, const void* q, cudnnSeqDataDescriptor_t dkDesc, void* dk,
    const void* k, cudnnSeqDataDescriptor_t dvDesc, void* dv, const void* v, size_t weightBytes,
    const void* weights, size_t workspaceBytes, void* workspace, size_t reserveBytes, void* reserve);
cudnnStatus_t cudnnMultiHeadAttnBackwardWeights(cudnnHandle_t handle, cudnnAttnDescriptor_t attnDesc,
                                                cudnnWgradMode_t mode, cudnnSeqDataDescriptor_t qDesc,
                                                const void* q, cudnnSeqDataDescriptor_t kDesc, const void* k,
                                                cudnnSeqDataDescriptor_t vDesc, const void* v,
                                                cudnnSeqDataDescriptor_t doutDesc, const void* dout,
                                                size_t weightBytes, const void* weights, void* dweights,
                                                size_t workspaceBytes, void* workspace, size_t reserveBytes,
                                                void* reserve);

cudnnStatus_t cudnnCreateCTCLossDescriptor(cudnnCTCLossDescriptor_t* lossDesc);
cudnnStatus_t cudnnDestroyCTCLossDescriptor(cudnnCTCLossDescriptor_t lossDesc);
cudnnStatus_t cudnnSetCTCLossDescriptor(cudnnCTCLossDescriptor_t lossDesc, cudnnDataType_t computeType);
cudnnStatus_t cudnnGetCTCLossDescriptor(cudnnCTCLossDescriptor_t lossDesc, cudnnDataType_t* computeType);
cudnnStatus_t cudnnSetCTCLossDescriptorEx(cudnnCTCLossDescriptor_t lossDesc, cudnnDataType_t computeType,
                                          cudnnLossNormalizationMode_t mode, cudnnNanPropagation_t nanOption);
cudnnStatus_t cudnnGetCTCLossDescriptorEx(cudnnCTCLossDescriptor_t lossDesc, cudnnDataType_t* computeType,
                                          cudnnLossNormalizationMode_t* mode,
                                          cudnnNanPropagation_t* nanOption);
cudnnStatus_t cudnnSetCTCLossDescriptor_v8(cudnnCTCLossDescriptor_t lossDesc, cudnnDataType_t computeType,
                                           cudnnLossNormalizationMode_t mode, cudnnNanPropagation_t nanOption,
                                           int maxLabelLength);
cudnnStatus_t cudnnGetCTCLossDescriptor_v8(cudnnCTCLossDescriptor_t lossDesc, cudnnDataType_t* computeType,
                                           cudnnLossNormalizationMode_t* mode,
                                           cudnnNanPropagation_t* nanOption, int* maxLabelLength);
cudnnStatus_t cudnnSetCTCLossDescriptor_v9(cudnnCTCLossDescriptor_t lossDesc, cudnnDataType_t computeType,
                                           cudnnLossNormalizationMode_t mode, cudnnCTCGradMode_t gradMode,
                                           int maxLabelLength);
cudnnStatus_t cudnnGetCTCLossDescriptor_v9(cudnnCTCLossDescriptor_t lossDesc, cudnnDataType_t* computeType,
                                           cudnnLossNormalizationMode_t* mode, cudnnCTCGradMode_t* gradMode,
                                           int* maxLabelLength);
cudnnStatus_t cudnnGetCTCLossWorkspaceSize(cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc,
                                           cudnnTensorDescriptor_t dxDesc, const int* labels,
                                           const int* labelLengths, const int* inputLengths,
                                           cudnnCTCLossAlgo_t algo, cudnnCTCLossDescriptor_t lossDesc,
                                           size_t* bytes);
cudnnStatus_t cudnnGetCTCLossWorkspaceSize_v8(cudnnHandle_t handle, cudnnCTCLossAlgo_t algo,
                                              cudnnCTCLossDescriptor_t lossDesc,
                                              cudnnTensorDescriptor_t xDesc, cudnnTensorDescriptor_t dxDesc,
                                              size_t* bytes);
cudnnStatus_t cudnnCTCLoss(cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, const void* x,
                           const int labels[], const int labelLengths[], const int inputLengths[],
                           void* costs, cudnnTensorDescriptor_t dxDesc, void* dx, cudnnCTCLossAlgo_t algo,
                           cudnnCTCLossDescriptor_t lossDesc, void* workspace, size_t workspaceBytes);
cudnnStatus_t cudnnCTCLoss_v8(cudnnHandle_t handle, cudnnCTCLossAlgo_t algo,
                              cudnnCTCLossDescriptor_t lossDesc, cudnnTensorDescriptor_t xDesc, const void* x,
                              const int labels[], const int labelLengths[], const int inputLengths[],
                              void* costs, cudnnTensorDescriptor_t dxDesc, void* dx, size_t workspaceBytes,
                              void* workspace);

__HEDDLE_RUNTIME_END
