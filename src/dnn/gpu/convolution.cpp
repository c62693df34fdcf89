#include "dnn/gpu/convolution.h"

#include <algorithm>

#include "dnn/gpu/tuned_convolution.h"
#include "library/kernel_choice.h"

namespace heddle::dnn {
namespace {

// The default math allows tf32, but NVIDIA's library keeps every bit of a float for an algorithm without a
// workspace and for layers of few channels. Programs' tolerances count on that.
bool queueTuned(ConvolutionProblem problem, bool hasWorkspace, tiles::Queue& queue) {
  constexpr int kManyChannels = 32;
  bool isWide = std::min(problem.x.size[kC], problem.y.size[kC]) >= kManyChannels;
  if (problem.mathType == CUDNN_DEFAULT_MATH && !(hasWorkspace && isWide)) problem.mathType = CUDNN_FMA_MATH;
  return library::chosenKernels() == library::Kernels::Fastest && queueTunedConvolution(problem, queue);
}

}  // namespace

size_t kernelWorkspaceBytes(const ConvolutionProblem& problem) {
  constexpr size_t kToken = 256;  // tells the algorithms apart when nothing more is needed
  tiles::Queue queue = tiles::Queue::rehearsal(tiles::currentGpu());
  return queueTuned(problem, true, queue) ? std::max(queue.bytesTaken(), kToken) : 0;
}

void convolveByKernels(const ConvolutionProblem& problem, cudaStream_t stream) {
  tiles::Queue queue(stream, problem.workspace, problem.workspaceBytes);
  if (!queueTuned(problem, problem.workspaceBytes > 0, queue)) convolvePortably(problem, stream);
}

}  // namespace heddle::dnn
