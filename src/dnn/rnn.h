// Recurrent networks. The entry points have checked what they pass.
#pragma once

#include <vector>

#include "dnn/gpu/dropout.h"
#include "dnn/gpu/rnn_cells.h"
#include "dnn/session.h"

namespace heddle::dnn {

struct Network {
  cudnnRNNMode_t cell = CUDNN_RNN_RELU;
  cudnnRNNBiasMode_t biases = CUDNN_RNN_DOUBLE_BIAS;
  int layers = 0, directions = 1;
  int input = 0, hidden = 0, output = 0;  // `output` is less than `hidden` if an LSTM projects
  bool skipsInput = false;                // the first layer adds its input to each gate, without a matrix
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  cudnnMathType_t mathType = CUDNN_DEFAULT_MATH;
  CellClip clip;

  int gates() const { return gatesOf(cell); }
  bool projects() const { return output < hidden; }
  int inputOf(int layer) const { return layer ? directions * output : input; }
};

// Where the parameters of one direction of one layer start, in elements. Each has a block for each gate in
// turn. The matrices of all layers come first, then the biases.
struct WeightOffsets {
  static constexpr int64_t kAbsent = -1;

  int64_t input, recurrent, projection, inputBias, recurrentBias;
};

struct WeightLayout {
  explicit WeightLayout(const Network& network);

  std::vector<WeightOffsets> offsets;  // by layer, then direction
  int64_t count = 0;
};

// How a batch of sequences lies in memory.
struct Sequences {
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  cudnnRNNDataLayout_t layout = CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED;
  int steps = 0, width = 0;
  std::vector<int> lengths;
  double padding = 0;

  int batch() const { return static_cast<int>(lengths.size()); }
};

struct RnnSpace {
  size_t workspaceBytes, reserveBytes;
};

RnnSpace spaceFor(const Network& network, const Sequences& x);

struct RnnCall {
  const Session& session;
  Network network;
  Dropout dropout;
  Sequences x, y;
  void* workspace;
  void* reserve;  // null for inference
};

// [layer][direction][batch][unit]. A null input is zeros, and a null output is not wanted.
struct RnnState {
  const void *h, *c;
};

// In training, these leave in the reserve all that the later passes need of the inputs.
void rnnForward(const RnnCall& call, const void* weights, const void* x, void* y, RnnState first,
                RnnState last);
void rnnBackwardData(const RnnCall& call, const void* weights, const void* dy, void* dx, RnnState dLast,
                     RnnState dFirst);
void rnnBackwardWeights(const RnnCall& call, void* dWeights, bool accumulates);

}  // namespace heddle::dnn
