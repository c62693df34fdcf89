#include "dnn/gpu/convolution.h"

#include <algorithm>

#include "dnn/gpu/convolution_kernels.h"
#include "dnn/gpu/reshaped_convolution.h"
#include "dnn/gpu/tuned_convolution.h"
#include "library/device.h"
#include "library/failure.h"
#include "library/kernel_choice.h"

namespace heddle::dnn {
namespace {

constexpr int kFewChannels = 16;  // of a group's output, which leave most of a tile empty

bool sumsFewChannels(const ConvolutionProblem& problem) {
  std::optional<DirectPlan> plan = planDirect(problem);
  return plan && plan->groupOutputs.value() <= kFewChannels;
}

// The default math allows tf32, but NVIDIA's library keeps every bit of a float for an algorithm without a
// workspace and for layers of few channels. Programs' tolerances count on that.
bool queueProducts(ConvolutionProblem problem, bool hasWorkspace, tiles::Queue& queue) {
  constexpr int kManyChannels = 32;
  if (library::chosenKernels() != library::Kernels::Fastest || problem.isDepthwise()) return false;
  bool isWide = std::min(problem.w.size[kC], problem.w.size[kN] / problem.groups) >= kManyChannels;
  if (problem.mathType == CUDNN_DEFAULT_MATH && !(hasWorkspace && isWide)) problem.mathType = CUDNN_FMA_MATH;
  if (queueUnfolded(problem, queue)) return true;
  // Only Hopper's tensor cores are fast enough to multiply mostly zeros.
  if (engineFor(problem, queue.gpu()) == tiles::Engine::Hopper)
    return queueWithMergedGroups(problem, queue) || queueTunedConvolution(problem, queue);
  bool isMatrixProduct = problem.groups == 1 && problem.w.size[kH] * problem.w.size[kW] == 1;
  return (isMatrixProduct || !sumsFewChannels(problem)) && queueTunedConvolution(problem, queue);
}

// Once a group has channels to fill the portable kernel's tiles, direct sums pay only if their loads are
// coalesced and they have threads enough.
bool queueDirect(const ConvolutionProblem& problem, cudaStream_t stream) {
  constexpr int kThreadsEach = 512;
  std::optional<DirectPlan> plan = planDirect(problem);
  if (!plan || library::chosenKernels() != library::Kernels::Fastest) return false;
  bool isCoalesced = plan->lanes == DirectLanes::OfGroup && plan->input.stride[kW] == 1;
  bool fillsDevice = plan->positions * plan->units.value() >= kThreadsEach * library::multiprocessorCount();
  if (plan->groupOutputs.value() > kFewChannels && !(isCoalesced && fillsDevice)) return false;
  (problem.pass == Pass::BackwardFilter ? sumFilterGradientDirectly : sumDirectly)(problem, *plan, stream);
  return true;
}

}  // namespace

size_t kernelWorkspaceBytes(const ConvolutionProblem& problem) {
  constexpr size_t kToken = 256;  // tells the algorithms apart when nothing more is needed
  tiles::Queue queue = tiles::Queue::rehearsal(tiles::currentGpu());
  return queueProducts(problem, true, queue) ? std::max(queue.bytesTaken(), kToken) : 0;
}

void convolveByKernels(const ConvolutionProblem& problem, cudaStream_t stream) {
  bool queued = library::unlessOutOfMemory([&] {
    tiles::Queue queue(stream, problem.workspace, problem.workspaceBytes);
    return queueProducts(problem, problem.workspaceBytes > 0, queue);
  });
  if (!queued && !queueDirect(problem, stream)) convolvePortably(problem, stream);
}

}  // namespace heddle::dnn
