// Operations on each element, for any strides. An input's axis of size 1 is broadcast.
#pragma once

#include "dnn/tensor.h"

namespace heddle::dnn {

void fill(const Tensor& y, double value, cudaStream_t stream);

// Converts between any two types, integers included.
void transform(const Tensor& x, const Tensor& y, Blend blend, cudaStream_t stream);

struct Arithmetic {
  cudnnOpTensorOp_t op = CUDNN_OP_TENSOR_ADD;
  bool propagatesNan = false;
  double aFactor = 1, bFactor = 1;
};

// The operands are all doubles, or none is.
void combine(Arithmetic arithmetic, const Tensor& a, const Tensor& b, const Tensor& c, double beta,
             cudaStream_t stream);

struct Activation {
  cudnnActivationMode_t mode = CUDNN_ACTIVATION_SIGMOID;
  bool propagatesNan = false;
  double coefficient = 0;  // the ceiling, or ELU's alpha
  double swishBeta = 1;

  // The slopes of the others follow from their outputs.
  bool slopeNeedsInput() const {
    return mode == CUDNN_ACTIVATION_RELU || mode == CUDNN_ACTIVATION_CLIPPED_RELU ||
           mode == CUDNN_ACTIVATION_SWISH;
  }
};

void activate(Activation activation, const Tensor& x, const Tensor& y, Blend blend, cudaStream_t stream);

// `point` is x or y, as slopeNeedsInput says.
void activateBackward(Activation activation, const Tensor& point, const Tensor& dy, const Tensor& dx,
                      Blend blend, cudaStream_t stream);

}  // namespace heddle::dnn
