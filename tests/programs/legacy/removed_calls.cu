// Calls, fields and signatures that CUDA 13 no longer has.
#include "../runtime/expect.h"

__global__ void append(int* log, int digit) { *log = *log * 10 + digit; }

void fields() {
  cudaDeviceProp properties;
  int rate = 0;
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cudaDeviceGetAttribute(&rate, cudaDevAttrClockRate, 0));
  EXPECT(rate > 0 && properties.clockRate == rate && properties.deviceOverlap);
  EXPECT_EQ(properties.computeMode, cudaComputeModeDefault);
}

void calls() {
  int* log = nullptr;
  size_t limit = 0;
  cudaPointerAttributes attributes;
  OK(cudaMallocManaged(&log, 4));
  OK(cudaPointerGetAttributes(&attributes, log));
  EXPECT(attributes.isManaged && attributes.memoryType == cudaMemoryTypeDevice);
  *log = 1;
  OK(cudaMemAdvise(log, 4, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
  OK(cudaMemPrefetchAsync(log, 4, 0));
  OK(cudaConfigureCall(1, 1));
  OK(cudaSetupArgument(log, 0));
  OK(cudaSetupArgument(2, 8));
  OK(cudaLaunch(append));
  OK(cudaThreadSynchronize());
  EXPECT_EQ(*log, 12);
  FAILS(cudaLaunch(append), cudaErrorMissingConfiguration);
  OK(cudaThreadSetLimit(cudaLimitStackSize, 2048));
  OK(cudaThreadGetLimit(&limit, cudaLimitStackSize));
  EXPECT_EQ(limit, 2048);
  OK(cudaThreadExit());
  FAILS(cudaFree(log), cudaErrorInvalidValue);
}

static __constant__ int quoted;

void names() {
  int in = 7, out = 0;
  OK(cudaMemcpyToSymbol("quoted", &in, 4));
  OK(cudaMemcpyFromSymbol(&out, quoted, 4));
  EXPECT_EQ(out, 7);
}

void graphs() {
  int* log = deviceArray<int>(1);
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  auto capture = [&](int digit) {
    cudaGraph_t graph;
    OK(cudaStreamBeginCapture(stream));
    append<<<1, 1, 0, stream>>>(log, digit);
    append<<<1, 1, 0, stream>>>(log, 0);
    OK(cudaStreamEndCapture(stream, &graph));
    return graph;
  };
  cudaGraph_t graph = capture(1);
  size_t edges = 0;
  OK(cudaGraphGetEdges(graph, NULL, NULL, &edges));
  EXPECT_EQ(edges, 1);
  cudaGraphExec_t exec;
  cudaGraphNode_t culprit;
  cudaGraphExecUpdateResult result = cudaGraphExecUpdateError;
  OK(cudaGraphInstantiate(&exec, graph, NULL, NULL, 0));
  OK(cudaGraphLaunch(exec, stream));
  OK(cudaGraphExecUpdate(exec, capture(2), &culprit, &result));
  OK(cudaGraphLaunch(exec, stream));
  EXPECT(result == cudaGraphExecUpdateSuccess && fetch(log) == 1020);
}

int main() {
  RUN(fields);
  RUN(calls);
  RUN(names);
  RUN(graphs);
}
