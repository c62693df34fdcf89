// Convolution by Heddle's own kernels.
#pragma once

#include "dnn/convolution_problem.h"

namespace heddle::dnn {

// The workspace that convolveByKernels would like. The problem has no pointers yet.
size_t kernelWorkspaceBytes(const ConvolutionProblem& problem);

// Chooses a kernel and launches it.
void convolveByKernels(const ConvolutionProblem& problem, cudaStream_t stream);

// Takes any problem, on any device, without a workspace.
void convolvePortably(const ConvolutionProblem& problem, cudaStream_t stream);

}  // namespace heddle::dnn
