// What running a convolution and choosing its algorithm share.
#pragma once

#include "dnn/api/boundary.h"

namespace heddle::dnn {

// The descriptors of x, w and y, or of their gradients, and the convolution's.
struct ConvolutionDescriptors {
  Pass pass;
  cudnnTensorDescriptor_t x;
  cudnnFilterDescriptor_t w;
  cudnnConvolutionDescriptor_t convolution;
  cudnnTensorDescriptor_t y;
};

// Checked, with no pointers, an alpha of 1 and a beta of 0.
ConvolutionProblem problemOf(const ConvolutionDescriptors& descriptors);

// Adds the pointers.
ConvolutionProblem problemOf(const ConvolutionDescriptors& descriptors, const void* x, const void* w,
                             const void* y, void* workspace, size_t workspaceBytes);

constexpr int kWithoutWorkspace = 0;
int algorithmCount(Pass pass);
void requireAlgorithm(Pass pass, int algorithm);

void convolve(const ConvolutionProblem& problem, const Session& session);

}  // namespace heddle::dnn
