#include "dnn/gpu/convolution.h"

namespace heddle::dnn {

size_t kernelWorkspaceBytes(const ConvolutionProblem&) { return 0; }

void convolveByKernels(const ConvolutionProblem& problem, cudaStream_t stream) {
  convolvePortably(problem, stream);
}

}  // namespace heddle::dnn
