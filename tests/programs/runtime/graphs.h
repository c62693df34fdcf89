// What the programs about graphs share. Their kernels append digits to a number, which shows what ran and in
// what order.
#pragma once

#include "expect.h"

__global__ void append(int* log, int digit) { *log = *log * 10 + digit; }

cudaStream_t stream;
int *device, *host;

void setUp() {
  OK(cudaStreamCreate(&stream));
  OK(cudaMallocHost(&host, 16 * sizeof(int)));
  device = deviceArray<int>(16);
}

cudaGraph_t newGraph() {
  cudaGraph_t graph;
  OK(cudaGraphCreate(&graph, 0));
  return graph;
}

cudaGraphNode_t addAppend(cudaGraph_t graph, cudaGraphNode_t after, int* log, int digit) {
  void* arguments[] = {&log, &digit};
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeKernel};
  parameters.kernel = {(void*)append, dim3(1), dim3(1), 0, arguments};
  cudaGraphNode_t node;
  OK(cudaGraphAddNode(&node, graph, &after, nullptr, after != nullptr, &parameters));
  return node;
}

cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t exec;
  OK(cudaGraphInstantiateWithFlags(&exec, graph));
  return exec;
}

int launch(cudaGraphExec_t exec) {
  OK(cudaMemset(device, 0, 4));
  OK(cudaGraphLaunch(exec, stream));
  OK(cudaStreamSynchronize(stream));
  return fetch(device);
}
