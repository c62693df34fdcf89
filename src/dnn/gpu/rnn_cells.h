// What a recurrent network does between its matrix products. Every array is of `type`.
#pragma once

#include "dnn/tensor.h"

namespace heddle::dnn {

// Copies host integers in stream order, by way of kernel arguments: a captured copy would read them too late.
void uploadIntegers(const int* values, int count, int* destination, cudaStream_t stream);

// A vector for each step of each sequence.
struct SequenceArray {
  void* data;
  int stepStride, batchStride;
  // If given, the number of vectors before each step's. Steps past a sequence's end then have no place.
  const int* starts = nullptr;
};

struct SequenceCopy {
  cudnnDataType_t type;
  int steps, batch, width;
  const int* lengths;  // null if every sequence has all the steps
  SequenceArray from, to;
  double padding = 0;
};

void copySequences(const SequenceCopy& copy, cudaStream_t stream);

struct CellClip {
  bool enabled = false, propagatesNan = true;
  double low = 0, high = 0;
};

// One step of one direction of one layer. A sequence that has ended carries its state over unchanged.
struct CellStep {
  cudnnRNNMode_t cell;
  cudnnDataType_t type;
  int batch, hidden;
  int output;  // less than `hidden` if a projection follows
  CellClip clip;
  const int* lengths;
  int step;

  void* gates;  // [batch][gate][hidden]: the input's products, which become the gates' values
  void* kept;   // [batch][hidden]: a GRU's recurrent term of the new gate, or an LSTM's output to project
  const void *hBefore, *cBefore;
  void *hAfter, *cAfter;  // with a projection, hAfter is left for the product to be added to
};

// `recurrent` holds the state's products, laid out like the gates. Either bias may be null.
void stepForward(const CellStep& step, const void* recurrent, const void* inputBias,
                 const void* recurrentBias, cudaStream_t stream);

struct CellGradients {
  const void* dy;
  int dyStride;
  // Of the state after the step. They become those of the state before, less the recurrent product's part.
  void *dh, *dc;
  void* dProjected;           // with a projection: [batch][output], from takeOutputGradient
  const void* dKept;          // and its product with the projection
  void *dGates, *dRecurrent;  // the same array, but for a GRU
};

// Moves dy + dh into dProjected.
void takeOutputGradient(const CellStep& step, const CellGradients& gradients, cudaStream_t stream);
void stepBackward(const CellStep& step, const CellGradients& gradients, cudaStream_t stream);

constexpr int gatesOf(cudnnRNNMode_t cell) { return cell == CUDNN_LSTM ? 4 : cell == CUDNN_GRU ? 3 : 1; }

}  // namespace heddle::dnn
