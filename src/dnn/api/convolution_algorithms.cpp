// Every algorithm's name stands for the same convolution, whose kernels are chosen by the problem. The one
// difference is that algorithm 0 asks for no workspace.
#include <memory>

#include "dnn/api/convolution.h"
#include "dnn/gpu/convolution.h"
#include "library/kernel_choice.h"
#include "library/scratch.h"

namespace heddle::dnn {
namespace {

constexpr int kPreferred = 1;

size_t workspaceOf(const ConvolutionProblem& problem, int algorithm) {
  requireAlgorithm(problem.pass, algorithm);
  return algorithm == kWithoutWorkspace || library::chosenKernels() == library::Kernels::Host
             ? 0
             : kernelWorkspaceBytes(problem);
}

int bestWithin(const ConvolutionProblem& problem, size_t limitBytes) {
  return workspaceOf(problem, kPreferred) <= limitBytes ? kPreferred : kWithoutWorkspace;
}

float millisecondsOf(const ConvolutionProblem& problem, const Session& session) {
  auto record = [&] {
    cudaEvent_t event = nullptr;
    library::check(cudaEventCreate(&event));
    std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> owned(event, cudaEventDestroy);
    library::check(cudaEventRecord(event, session.stream));
    return owned;
  };
  convolve(problem, session);  // compiles the kernels
  auto start = record();
  convolve(problem, session);
  auto end = record();
  float milliseconds = 0;
  library::check(cudaEventSynchronize(end.get()));
  library::check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()));
  return milliseconds;
}

// A time of -1 was not measured.
struct Ranking {
  ConvolutionProblem problem;
  size_t limitBytes = SIZE_MAX;
  float timeWithWorkspace = -1, timeWithout = -1;
};

Ranking guess(cudnnHandle_t handle, const ConvolutionDescriptors& descriptors) {
  sessionOf(handle);
  return {problemOf(descriptors)};
}

Ranking measure(cudnnHandle_t handle, ConvolutionProblem problem) {
  const Session& session = sessionOf(handle);
  Ranking ranking{problem, problem.workspaceBytes};
  size_t wanted = workspaceOf(problem, kPreferred);
  if (wanted <= problem.workspaceBytes) ranking.timeWithWorkspace = millisecondsOf(problem, session);
  problem.workspaceBytes = 0;
  ranking.timeWithout = wanted ? millisecondsOf(problem, session) : ranking.timeWithWorkspace;
  return ranking;
}

Ranking measureOnZeros(cudnnHandle_t handle, const ConvolutionDescriptors& descriptors) {
  cudaStream_t stream = streamOf(handle);
  ConvolutionProblem problem = problemOf(descriptors);
  auto allocate = [&](Volume& volume) {
    Tensor tensor = Tensor::of(volume, problem.type);
    auto memory = std::make_unique<library::Scratch>(tensor.spanBytes(), stream);
    volume.data = memory->data();
    for (int& stride : volume.stride) stride = std::abs(stride);
    fill(Tensor::of(volume, problem.type), 0, stream);
    return memory;
  };
  problem.workspaceBytes = workspaceOf(problem, kPreferred);
  auto x = allocate(problem.x), w = allocate(problem.w), y = allocate(problem.y);
  library::Scratch workspace(problem.workspaceBytes, stream);
  problem.workspace = workspace.data();
  return measure(handle, problem);
}

template <class Result>
void giveRanking(const Ranking& ranking, int capacity, int* count, Result* results) {
  const ConvolutionProblem& problem = ranking.problem;
  required(results, "results");
  require(capacity > 0, "`capacity` is {}, but must be at least 1", capacity);
  int& listed = required(count, "count") = std::min(capacity, algorithmCount(problem.pass));
  bool workspaceWins = ranking.timeWithWorkspace <= ranking.timeWithout;
  int first = workspaceWins ? bestWithin(problem, ranking.limitBytes) : kWithoutWorkspace;
  for (int place = 0; place < listed; ++place) {
    int algorithm = (first + place) % algorithmCount(problem.pass);
    size_t bytes = workspaceOf(problem, algorithm);
    results[place] = {static_cast<decltype(Result::algo)>(algorithm),
                      bytes <= ranking.limitBytes ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_ALLOC_FAILED,
                      bytes ? ranking.timeWithWorkspace : ranking.timeWithout,
                      bytes,
                      CUDNN_DETERMINISTIC,
                      problem.mathType};
  }
}

// The three kinds of preference are numbered alike.
template <class Algorithm>
void giveChoice(const Ranking& ranking, int preference, size_t limitBytes, Algorithm* algo) {
  requireInRange(preference, 0, CUDNN_CONVOLUTION_FWD_SPECIFY_WORKSPACE_LIMIT, "preference");
  const size_t limits[] = {0, SIZE_MAX, limitBytes};
  required(algo, "algo") = static_cast<Algorithm>(bestWithin(ranking.problem, limits[preference]));
}

void giveCount(cudnnHandle_t handle, Pass pass, int* count) {
  sessionOf(handle);
  required(count, "count") = algorithmCount(pass);
}

}  // namespace
}  // namespace heddle::dnn

using namespace heddle::dnn;

cudnnStatus_t cudnnGetConvolutionForwardAlgorithmMaxCount(cudnnHandle_t handle, int* count) {
  return entry([&] { giveCount(handle, Pass::Forward, count); });
}

cudnnStatus_t cudnnGetConvolutionForwardAlgorithm(cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc,
                                                  cudnnFilterDescriptor_t wDesc,
                                                  cudnnConvolutionDescriptor_t convDesc,
                                                  cudnnTensorDescriptor_t yDesc,
                                                  cudnnConvolutionFwdPreference_t preference,
                                                  size_t limitBytes, cudnnConvolutionFwdAlgo_t* algo) {
  return entry([&] {
    giveChoice(guess(handle, {Pass::Forward, xDesc, wDesc, convDesc, yDesc}), preference, limitBytes, algo);
  });
}

cudnnStatus_t cudnnGetConvolutionForwardAlgorithm_v7(cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc,
                                                     cudnnFilterDescriptor_t wDesc,
                                                     cudnnConvolutionDescriptor_t convDesc,
                                                     cudnnTensorDescriptor_t yDesc, int capacity, int* count,
                                                     cudnnConvolutionFwdAlgoPerf_t* results) {
  return entry([&] {
    giveRanking(guess(handle, {Pass::Forward, xDesc, wDesc, convDesc, yDesc}), capacity, count, results);
  });
}

cudnnStatus_t cudnnFindConvolutionForwardAlgorithm(cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc,
                                                   cudnnFilterDescriptor_t wDesc,
                                                   cudnnConvolutionDescriptor_t convDesc,
                                                   cudnnTensorDescriptor_t yDesc, int capacity, int* count,
                                                   cudnnConvolutionFwdAlgoPerf_t* results) {
  return entry([&] {
    giveRanking(measureOnZeros(handle, {Pass::Forward, xDesc, wDesc, convDesc, yDesc}), capacity, count,
                results);
  });
}

cudnnStatus_t cudnnFindConvolutionForwardAlgorithmEx(cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc,
                                                     const void* x, cudnnFilterDescriptor_t wDesc,
                                                     const void* w, cudnnConvolutionDescriptor_t convDesc,
                                                     cudnnTensorDescriptor_t yDesc, void* y, int capacity,
                                                     int* count, cudnnConvolutionFwdAlgoPerf_t* results,
                                                     void* workspace, size_t workspaceBytes) {
  return entry([&] {
    auto problem =
        problemOf({Pass::Forward, xDesc, wDesc, convDesc, yDesc}, x, w, y, workspace, workspaceBytes);
    giveRanking(measure(handle, problem), capacity, count, results);
  });
}

cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc,
                                                      cudnnFilterDescriptor_t wDesc,
                                                      cudnnConvolutionDescriptor_t convDesc,
                                                      cudnnTensorDescriptor_t yDesc,
                                                      cudnnConvolutionFwdAlgo_t algo, size_t* bytes) {
  return entry([&] {
    required(bytes, "bytes") =
        workspaceOf(guess(handle, {Pass::Forward, xDesc, wDesc, convDesc, yDesc}).problem, algo);
  });
}

cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithmMaxCount(cudnnHandle_t handle, int* count) {
  return entry([&] { giveCount(handle, Pass::BackwardData, count); });
}

cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm(
    cudnnHandle_t handle, cudnnFilterDescriptor_t wDesc, cudnnTensorDescriptor_t dyDesc,
    cudnnConvolutionDescriptor_t convDesc, cudnnTensorDescriptor_t dxDesc,
    cudnnConvolutionBwdDataPreference_t preference, size_t limitBytes, cudnnConvolutionBwdDataAlgo_t* algo) {
  return entry([&] {
    giveChoice(guess(handle, {Pass::BackwardData, dxDesc, wDesc, convDesc, dyDesc}), preference, limitBytes,
               algo);
  });
}

cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm_v7(cudnnHandle_t handle, cudnnFilterDescriptor_t wDesc,
                                                          cudnnTensorDescriptor_t dyDesc,
                                                          cudnnConvolutionDescriptor_t convDesc,
                                                          cudnnTensorDescriptor_t dxDesc, int capacity,
                                                          int* count,
                                                          cudnnConvolutionBwdDataAlgoPerf_t* results) {
  return entry([&] {
    giveRanking(guess(handle, {Pass::BackwardData, dxDesc, wDesc, convDesc, dyDesc}), capacity, count,
                results);
  });
}

cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithm(cudnnHandle_t handle, cudnnFilterDescriptor_t wDesc,
                                                        cudnnTensorDescriptor_t dyDesc,
                                                        cudnnConvolutionDescriptor_t convDesc,
                                                        cudnnTensorDescriptor_t dxDesc, int capacity,
                                                        int* count,
                                                        cudnnConvolutionBwdDataAlgoPerf_t* results) {
  return entry([&] {
    giveRanking(measureOnZeros(handle, {Pass::BackwardData, dxDesc, wDesc, convDesc, dyDesc}), capacity,
                count, results);
  });
}

cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithmEx(
    cudnnHandle_t handle, cudnnFilterDescriptor_t wDesc, const void* w, cudnnTensorDescriptor_t dyDesc,
    const void* dy, cudnnConvolutionDescriptor_t convDesc, cudnnTensorDescriptor_t dxDesc, void* dx,
    int capacity, int* count, cudnnConvolutionBwdDataAlgoPerf_t* results, void* workspace,
    size_t workspaceBytes) {
  return entry([&] {
    auto problem = problemOf({Pass::BackwardData, dxDesc, wDesc, convDesc, dyDesc}, dx, w, dy, workspace,
                             workspaceBytes);
    giveRanking(measure(handle, problem), capacity, count, results);
  });
}

cudnnStatus_t cudnnGetConvolutionBackwardDataWorkspaceSize(
    cudnnHandle_t handle, cudnnFilterDescriptor_t wDesc, cudnnTensorDescriptor_t dyDesc,
    cudnnConvolutionDescriptor_t convDesc, cudnnTensorDescriptor_t dxDesc, cudnnConvolutionBwdDataAlgo_t algo,
    size_t* bytes) {
  return entry([&] {
    required(bytes, "bytes") =
        workspaceOf(guess(handle, {Pass::BackwardData, dxDesc, wDesc, convDesc, dyDesc}).problem, algo);
  });
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithmMaxCount(cudnnHandle_t handle, int* count) {
  return entry([&] { giveCount(handle, Pass::BackwardFilter, count); });
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm(cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc,
                                                         cudnnTensorDescriptor_t dyDesc,
                                                         cudnnConvolutionDescriptor_t convDesc,
                                                         cudnnFilterDescriptor_t dwDesc,
                                                         cudnnConvolutionBwdFilterPreference_t preference,
                                                         size_t limitBytes,
                                                         cudnnConvolutionBwdFilterAlgo_t* algo) {
  return entry([&] {
    giveChoice(guess(handle, {Pass::BackwardFilter, xDesc, dwDesc, convDesc, dyDesc}), preference, limitBytes,
               algo);
  });
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm_v7(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, cudnnTensorDescriptor_t dyDesc,
    cudnnConvolutionDescriptor_t convDesc, cudnnFilterDescriptor_t dwDesc, int capacity, int* count,
    cudnnConvolutionBwdFilterAlgoPerf_t* results) {
  return entry([&] {
    giveRanking(guess(handle, {Pass::BackwardFilter, xDesc, dwDesc, convDesc, dyDesc}), capacity, count,
                results);
  });
}

cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithm(cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc,
                                                          cudnnTensorDescriptor_t dyDesc,
                                                          cudnnConvolutionDescriptor_t convDesc,
                                                          cudnnFilterDescriptor_t dwDesc, int capacity,
                                                          int* count,
                                                          cudnnConvolutionBwdFilterAlgoPerf_t* results) {
  return entry([&] {
    giveRanking(measureOnZeros(handle, {Pass::BackwardFilter, xDesc, dwDesc, convDesc, dyDesc}), capacity,
                count, results);
  });
}

cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithmEx(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, const void* x, cudnnTensorDescriptor_t dyDesc,
    const void* dy, cudnnConvolutionDescriptor_t convDesc, cudnnFilterDescriptor_t dwDesc, void* dw,
    int capacity, int* count, cudnnConvolutionBwdFilterAlgoPerf_t* results, void* workspace,
    size_t workspaceBytes) {
  return entry([&] {
    auto problem = problemOf({Pass::BackwardFilter, xDesc, dwDesc, convDesc, dyDesc}, x, dw, dy, workspace,
                             workspaceBytes);
    giveRanking(measure(handle, problem), capacity, count, results);
  });
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterWorkspaceSize(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, cudnnTensorDescriptor_t dyDesc,
    cudnnConvolutionDescriptor_t convDesc, cudnnFilterDescriptor_t dwDesc,
    cudnnConvolutionBwdFilterAlgo_t algo, size_t* bytes) {
  return entry([&] {
    required(bytes, "bytes") =
        workspaceOf(guess(handle, {Pass::BackwardFilter, xDesc, dwDesc, convDesc, dyDesc}).problem, algo);
  });
}
