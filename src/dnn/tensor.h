// A tensor as the operations see it: a descriptor's contents and the address of its data.
#pragma once

#include <cudnn.h>

#include <initializer_list>

#include "dnn/convolution_problem.h"

namespace heddle::dnn {

constexpr int kMostAxes = CUDNN_DIM_MAX;

// 0 for a type that no operation takes.
int bytesOf(cudnnDataType_t type);
bool isFloating(cudnnDataType_t type);

// The type of sums, and of batch normalisation's parameters.
inline cudnnDataType_t realTypeOf(cudnnDataType_t type) {
  return type == CUDNN_DATA_DOUBLE ? type : CUDNN_DATA_FLOAT;
}

// An operation stores alpha * result + beta * output, and does not read the output if beta is 0.
struct Blend {
  double alpha = 1, beta = 0;
};

// The count of elements and every offset fit an int.
struct Tensor {
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  int rank = 0;
  int size[kMostAxes] = {}, stride[kMostAxes] = {};
  void* data = nullptr;
  const char* name = "";  // the descriptor's, for messages

  static Tensor rowMajor(cudnnDataType_t type, std::initializer_list<int> sizes, const void* data = nullptr);
  static Tensor of(const Volume& volume, cudnnDataType_t type);

  int count() const;
  size_t spanBytes() const;
  // Whether its elements fill their span in some order of the axes, from `data` upwards.
  bool isDense() const;
  bool hasShapeOf(const Tensor& other) const;
  bool hasLayoutOf(const Tensor& other) const;

  // The same shape, packed.
  Tensor channelsFirst() const;
  Tensor channelsLast() const;
  Tensor dense() const { return isDense() ? *this : channelsFirst(); }

  Tensor at(const void* address) const;
  Tensor as(cudnnDataType_t otherType) const;
  // `copies` of a dense tensor, one after another along a new first axis.
  Tensor stacked(int copies) const;
  // For a rank of 2 to 5.
  Volume volume() const;
};

// A dense tensor as [outer][size][inner].
struct AxisView {
  int outer, size, inner;

  static AxisView around(const Tensor& dense, int axis);
};

// Null stays null: an array may be absent, as all are while a workspace is sized.
void* advance(const void* data, cudnnDataType_t type, int64_t elements);

// The same filter with its taps counted from the far end.
Volume flip(Volume filter, cudnnDataType_t type);

}  // namespace heddle::dnn
