// Every convolution, in one plain form. The entry points have checked it.
#pragma once

#include <cudnn.h>

namespace heddle::dnn {

// The axes of a Volume. A filter's first two are its output channels and the input channels of one group.
enum Axis { kN, kC, kD, kH, kW };

// A tensor of five axes; an image has a depth of 1. Strides count elements, and every offset fits an int.
struct Volume {
  void* data;
  int size[5];
  int stride[5];  // says nothing where the size is 1

  // Without gaps, in the order NCDHW or NDHWC. With one channel or one position, both hold.
  bool isChannelsFirst() const { return isPacked({kW, kH, kD, kC, kN}); }
  bool isChannelsLast() const { return isPacked({kC, kW, kH, kD, kN}); }

  bool isPacked(const Axis (&fastestFirst)[5]) const {
    int next = 1;
    for (Axis axis : fastestFirst) {
      if (size[axis] != 1 && stride[axis] != next) return false;
      next *= size[axis];
    }
    return true;
  }
};

// Forward, for output channel k of group g and each position p:
//
//     y[n, k, p] = sum over c and taps t of
//                  w[k, c, t] * x[n, g * w.size[kC] + c, p * stride - padding + t * dilation]
//
// The backward passes are its gradients. Each stores alpha * result + beta * output, and does not read the
// output if beta is 0.
struct ConvolutionProblem {
  enum class Pass { Forward, BackwardData, BackwardFilter };

  Pass pass;
  Volume x, w, y;                          // or their gradients: the pass writes y, x or w, in that order
  int padding[3], stride[3], dilation[3];  // along D, H and W
  int groups;
  bool flipped;              // CUDNN_CONVOLUTION: the filter's taps count from its far end
  cudnnDataType_t type;      // of all three: float, double, half or bfloat16. Sums are float but for double.
  cudnnMathType_t mathType;  // all but CUDNN_FMA_MATH let tensor cores round floats to tf32
  double alpha, beta;
  void* workspace;  // the caller's, which may be smaller than was asked for, or null
  size_t workspaceBytes;

  bool isPlanar() const { return x.size[kD] == 1 && w.size[kD] == 1 && padding[0] == 0; }
  bool isDepthwise() const { return groups > 1 && groups == x.size[kC] && groups == y.size[kC]; }

  const Volume& output() const { return pass == Pass::Forward ? y : pass == Pass::BackwardData ? x : w; }
  Volume& output() { return pass == Pass::Forward ? y : pass == Pass::BackwardData ? x : w; }
};

using Pass = ConvolutionProblem::Pass;

}  // namespace heddle::dnn
