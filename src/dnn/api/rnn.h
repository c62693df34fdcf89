// What the two generations of RNN calls share.
#pragma once

#include "dnn/api/boundary.h"
#include "dnn/rnn.h"

namespace heddle::dnn {

struct RnnDescriptor {
  Network network;  // in version 7, each call gives its input size and type
  cudnnRNNAlgo_t algo = CUDNN_RNN_ALGO_STANDARD;
  cudnnDataType_t computeType = CUDNN_DATA_FLOAT;
  cudnnDropoutDescriptor_t dropoutDesc = nullptr;
  unsigned flags = 0;

  // Sets what all versions set at once.
  void describe(int hiddenSize, int layers, cudnnDropoutDescriptor_t dropout, cudnnRNNInputMode_t inputMode,
                cudnnDirectionMode_t direction, cudnnRNNMode_t cellMode, cudnnRNNAlgo_t algorithm,
                cudnnDataType_t precision);
  void tell(int* hiddenSize, int* layers, cudnnDropoutDescriptor_t* dropout, cudnnRNNInputMode_t* inputMode,
            cudnnDirectionMode_t* direction, cudnnRNNMode_t* cellMode, cudnnRNNAlgo_t* algorithm,
            cudnnDataType_t* precision) const;
  void project(int projSize);
  void clip(cudnnRNNClipMode_t clipMode, cudnnNanPropagation_t nanOption, double low, double high);
  void tellClip(cudnnRNNClipMode_t* clipMode, cudnnNanPropagation_t* nanOption, double* low,
                double* high) const;

  // The network for inputs of this width and type.
  Network networkFor(int input, cudnnDataType_t type) const;
};

RnnDescriptor& rnnOf(cudnnRNNDescriptor_t rnnDesc);
const Sequences& sequencesOf(cudnnRNNDataDescriptor_t dataDesc, const char* name);
// The host keeps a length for each.
void requireBatch(int sequences);
RnnSpace checkedSpaceFor(const Network& network, const Sequences& x);

// One gate's matrix or bias. The tensor has a rank of 0 if the network has none.
Tensor rnnParameter(const Network& network, int pseudoLayer, int linLayerID, bool isBias,
                    const void* weights);

struct Buffer {
  const void* data;
  size_t bytes;
};

// Checks the arguments of a pass. `reserve` is null for inference.
class CheckedRnnCall : public RnnCall {
 public:
  CheckedRnnCall(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, Sequences inputs, Sequences outputs,
                 Buffer weights, Buffer work, const Buffer* reserved);

  RnnState state(cudnnTensorDescriptor_t hDesc, const void* h, cudnnTensorDescriptor_t cDesc,
                 const void* c) const;

  void forward(const void* input, void* output, RnnState first, RnnState last) const;
  void backwardData(const void* dy, void* dx, RnnState dLast, RnnState dFirst) const;
  void backwardWeights(bool accumulates) const { rnnBackwardWeights(*this, weights_, accumulates); }

 private:
  void* weights_;  // or their gradients
};

}  // namespace heddle::dnn
