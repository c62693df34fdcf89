// New parameters for a node. Those set in a graph count from its next instantiation, and those set in an
// executable graph leave the graph as it was.
#include "graphs.h"

__device__ int symbols[2] = {5, 6};

__global__ void clusterSize(int* out) { asm volatile("mov.u32 %0, %%cluster_nctarank;" : "=r"(*out)); }

// Rows of one int, two ints apart.
cudaMemcpy3DParms rowsToDevice(int* from, size_t rows) {
  return {nullptr,
          {},
          {from, 8, 8, rows},
          nullptr,
          {},
          {device, 8, 8, rows},
          {4, rows, 1},
          cudaMemcpyHostToDevice};
}

void copies() {
  for (int i = 0; i < 16; i++) host[i] = 10 + i;
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t node;
  OK(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, host, 4, cudaMemcpyHostToDevice));
  cudaGraphExec_t exec = instantiate(graph);
  OK(cudaGraphMemcpyNodeSetParams1D(node, device, host + 1, 4, cudaMemcpyHostToDevice));
  EXPECT(launch(exec) == 10 && launch(instantiate(graph)) == 11);
  OK(cudaGraphExecMemcpyNodeSetParams1D(exec, node, device, host + 2, 8, cudaMemcpyHostToDevice));
  EXPECT(launch(exec) == 12 && fetch(device + 1) == 13 && launch(instantiate(graph)) == 11);
  cudaMemcpy3DParms row = rowsToDevice(host + 4, 1), rows = rowsToDevice(host + 5, 2);
  OK(cudaGraphExecMemcpyNodeSetParams(exec, node, &row));
  EXPECT_EQ(launch(exec), 14);
  FAILS(cudaGraphExecMemcpyNodeSetParams(exec, node, &rows), cudaErrorInvalidValue);
  FAILS(cudaGraphExecMemcpyNodeSetParams1D(exec, node, device, host, 0, cudaMemcpyHostToDevice),
        cudaErrorInvalidValue);
  FAILS(cudaGraphExecMemcpyNodeSetParams1D(exec, node, device, host, 4, cudaMemcpyDefault),
        cudaErrorInvalidValue);
  FAILS(cudaGraphMemcpyNodeSetParams1D(node, device, host, 0, cudaMemcpyDefault), cudaErrorInvalidValue);
  FAILS(cudaGraphMemcpyNodeSetParams1D(node, device, host, 4, cudaMemcpyKind(9)),
        cudaErrorInvalidMemcpyDirection);

  OK(cudaGraphMemcpyNodeSetParams(node, &rows));
  cudaGraphExecUpdateResultInfo info;
  FAILS(cudaGraphExecUpdate(exec, graph, &info), cudaErrorGraphExecUpdateFailure);
  EXPECT_EQ(info.result, cudaGraphExecUpdateErrorParametersChanged);
  EXPECT(info.errorNode == node);
  exec = instantiate(graph);
  EXPECT(launch(exec) == 15 && fetch(device + 2) == 17);
  OK(cudaGraphExecUpdate(exec, graph, &info));
  FAILS(cudaGraphExecMemcpyNodeSetParams(exec, node, &row), cudaErrorInvalidValue);
  rows = rowsToDevice(host + 6, 2);
  FAILS(cudaGraphExecMemcpyNodeSetParams(exec, node, &rows), cudaErrorInvalidValue);
  OK(cudaGraphMemcpyNodeSetParams(node, &rows));
  FAILS(cudaGraphExecUpdate(exec, graph, &info), cudaErrorGraphExecUpdateFailure);
}

void capturedCopies() {
  cudaGraph_t graph;
  cudaGraphNode_t node;
  size_t count = 1;
  host[0] = 0, host[1] = 1, host[2] = 2;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMemcpyAsync(host, host + 1, 4, cudaMemcpyHostToHost, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphGetNodes(graph, &node, &count));
  cudaGraphExec_t exec = instantiate(graph);
  OK(cudaGraphExecMemcpyNodeSetParams1D(exec, node, host, host + 2, 4, cudaMemcpyHostToHost));
  launch(exec);
  EXPECT_EQ(host[0], 2);
}

void symbolCopies() {
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t node;
  OK(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, host, 4, cudaMemcpyHostToDevice));
  OK(cudaGraphMemcpyNodeSetParamsFromSymbol(node, device, symbols, 4, 0, cudaMemcpyDeviceToDevice));
  cudaGraphExec_t read = instantiate(graph);
  EXPECT_EQ(launch(read), 5);
  OK(cudaGraphExecMemcpyNodeSetParamsFromSymbol(read, node, device, symbols, 4, 4, cudaMemcpyDeviceToDevice));
  EXPECT_EQ(launch(read), 6);
  host[0] = 7;
  OK(cudaGraphMemcpyNodeSetParamsToSymbol(node, symbols, host, 4, 4, cudaMemcpyHostToDevice));
  EXPECT(launch(instantiate(graph)) == 0 && launch(read) == 7);
  FAILS(cudaGraphMemcpyNodeSetParamsToSymbol(node, symbols, host, 8, 4, cudaMemcpyHostToDevice),
        cudaErrorInvalidValue);
  FAILS(cudaGraphMemcpyNodeSetParamsToSymbol(node, symbols, host, 4, 0, cudaMemcpyDeviceToHost),
        cudaErrorInvalidMemcpyDirection);
  FAILS(cudaGraphMemcpyNodeSetParamsFromSymbol(node, device, host, 4, 0, cudaMemcpyDefault),
        cudaErrorInvalidSymbol);
}

void fills() {
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t node;
  cudaMemsetParams line = {device, 0, 1, 4, 1, 1}, block = {device, 16, 0x102, 2, 2, 2}, seen;
  OK(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &line));
  cudaGraphExec_t exec = instantiate(graph);
  line.value = 2, line.width = 2;
  OK(cudaGraphExecMemsetNodeSetParams(exec, node, &line));
  EXPECT(launch(exec) == 2 && fetch(device + 1) == 2 && launch(instantiate(graph)) == 1);
  FAILS(cudaGraphExecMemsetNodeSetParams(exec, node, &block), cudaErrorInvalidValue);
  cudaMemsetParams odd = {device, 0, 1, 3, 1, 1}, empty = {device, 0, 1, 4, 0, 1},
                   flat = {device, 0, 1, 4, 1, 0};
  FAILS(cudaGraphMemsetNodeSetParams(node, &odd), cudaErrorInvalidValue);
  FAILS(cudaGraphMemsetNodeSetParams(node, &empty), cudaErrorInvalidValue);
  FAILS(cudaGraphMemsetNodeSetParams(node, &flat), cudaErrorInvalidValue);
  FAILS(cudaGraphExecMemsetNodeSetParams(exec, node, &empty), cudaErrorInvalidValue);

  OK(cudaGraphMemsetNodeSetParams(node, &block));
  OK(cudaGraphMemsetNodeGetParams(node, &seen));
  EXPECT(seen.dst == device && seen.pitch == 16 && seen.value == 0x102 && seen.elementSize == 2 &&
         seen.width == 2 && seen.height == 2);
  cudaGraphExecUpdateResultInfo info;
  FAILS(cudaGraphExecUpdate(exec, graph, &info), cudaErrorGraphExecUpdateFailure);
  EXPECT_EQ(info.result, cudaGraphExecUpdateErrorParametersChanged);
  exec = instantiate(graph);
  EXPECT(launch(exec) == 0x1020102 && fetch(device + 4) == 0x1020102);
  block.value = 3;
  OK(cudaGraphExecMemsetNodeSetParams(exec, node, &block));
  EXPECT_EQ(launch(exec), 0x30003);
  block.width = 4;
  FAILS(cudaGraphExecMemsetNodeSetParams(exec, node, &block), cudaErrorInvalidValue);
  block.width = 2, block.pitch = 32;
  FAILS(cudaGraphExecMemsetNodeSetParams(exec, node, &block), cudaErrorInvalidValue);
}

void hostCalls() {
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t node, kernel = addAppend(graph, nullptr, device, 1);
  int value = 1;
  cudaHostNodeParams add = {[](void* p) { *(int*)p += 2; }, &value},
                     times = {[](void* p) { *(int*)p *= 5; }, &value}, none = {}, seen;
  OK(cudaGraphAddHostNode(&node, graph, nullptr, 0, &add));
  cudaGraphExec_t exec = instantiate(graph);
  OK(cudaGraphHostNodeSetParams(node, &times));
  OK(cudaGraphHostNodeGetParams(node, &seen));
  EXPECT(seen.fn == times.fn && seen.userData == &value);
  launch(exec);
  OK(cudaGraphExecHostNodeSetParams(exec, node, &times));
  launch(exec);
  EXPECT_EQ(value, 15);
  FAILS(cudaGraphHostNodeSetParams(node, &none), cudaErrorInvalidValue);
  FAILS(cudaGraphHostNodeGetParams(kernel, &seen), cudaErrorInvalidValue);
  FAILS(cudaGraphHostNodeSetParams(kernel, &add), cudaErrorInvalidValue);
  FAILS(cudaGraphExecHostNodeSetParams(exec, kernel, &add), cudaErrorInvalidValue);
  unsigned enabled;
  FAILS(cudaGraphNodeGetEnabled(exec, node, &enabled), cudaErrorInvalidValue);
}

void anyType() {
  cudaGraph_t graph = newGraph();
  cudaGraphNodeParams fill = {cudaGraphNodeTypeMemset}, kernel = {cudaGraphNodeTypeKernel},
                      empty = {cudaGraphNodeTypeEmpty};
  fill.memset = {device, 0, 1, 4, 1, 1};
  cudaGraphNode_t first, last;
  OK(cudaGraphAddNode(&first, graph, nullptr, nullptr, 0, &fill));
  cudaGraphNode_t second = addAppend(graph, first, device, 2);
  OK(cudaGraphAddNode(&last, graph, &second, nullptr, 1, &empty));
  cudaGraphExec_t exec = instantiate(graph);
  int digit = 4;
  void* arguments[] = {&device, &digit};
  kernel.kernel = {(void*)append, dim3(1), dim3(1), 0, arguments};
  fill.memset.value = 3;
  OK(cudaGraphNodeSetParams(first, &fill));
  OK(cudaGraphExecNodeSetParams(exec, second, &kernel));
  EXPECT(launch(exec) == 14 && launch(instantiate(graph)) == 32);
  FAILS(cudaGraphNodeSetParams(second, &fill), cudaErrorInvalidValue);
  FAILS(cudaGraphExecNodeSetParams(exec, addAppend(graph, last, device, 5), &kernel), cudaErrorInvalidValue);
  fill.reserved0[0] = 1;
  FAILS(cudaGraphNodeSetParams(first, &fill), cudaErrorInvalidValue);

  unsigned enabled = 0;
  OK(cudaGraphNodeGetEnabled(exec, second, &enabled));
  EXPECT_EQ(enabled, 1);
  OK(cudaGraphNodeSetEnabled(exec, second, 0));
  OK(cudaGraphExecNodeSetParams(exec, second, &kernel));
  OK(cudaGraphNodeGetEnabled(exec, second, &enabled));
  EXPECT(!enabled && launch(exec) == 1);
}

cudaKernelNodeAttrValue attributeOf(cudaGraphNode_t node, cudaKernelNodeAttrID attribute) {
  cudaKernelNodeAttrValue value = {};
  OK(cudaGraphKernelNodeGetAttribute(node, attribute, &value));
  return value;
}

void kernelAttributes() {
  cudaGraph_t graph = newGraph(), other = newGraph(), captured;
  void* arguments[] = {&device};
  cudaKernelNodeParams kernel = {(void*)clusterSize, dim3(4), dim3(1), 0, arguments};
  cudaGraphNode_t source, copy, empty;
  OK(cudaGraphAddKernelNode(&source, graph, nullptr, 0, &kernel));
  OK(cudaGraphAddKernelNode(&copy, other, nullptr, 0, &kernel));
  OK(cudaGraphAddEmptyNode(&empty, graph, nullptr, 0));
  EXPECT_EQ(attributeOf(source, cudaLaunchAttributeClusterDimension).clusterDim.x, 0);
  cudaLaunchAttribute attributes[2] = {{cudaLaunchAttributePriority}, {cudaLaunchAttributeClusterDimension}};
  attributes[0].val.priority = -1;
  attributes[1].val.clusterDim = {2, 1, 1};
  for (auto& attribute : attributes)
    OK(cudaGraphKernelNodeSetAttribute(source, attribute.id, &attribute.val));
  EXPECT_EQ(launch(instantiate(graph)), 2);
  OK(cudaGraphKernelNodeCopyAttributes(copy, source));
  EXPECT_EQ(attributeOf(copy, cudaLaunchAttributePriority).priority, -1);
  EXPECT_EQ(attributeOf(copy, cudaLaunchAttributeClusterDimension).clusterDim.x, 2);
  EXPECT_EQ(launch(instantiate(other)), 2);
  cudaKernelNodeAttrValue value;
  FAILS(cudaGraphKernelNodeCopyAttributes(empty, source), cudaErrorInvalidValue);
  FAILS(cudaGraphKernelNodeGetAttribute(empty, cudaLaunchAttributePriority, &value), cudaErrorInvalidValue);
  FAILS(cudaGraphKernelNodeGetAttribute(source, cudaLaunchAttributeSynchronizationPolicy, &value),
        cudaErrorInvalidValue);

  cudaLaunchConfig_t config = {dim3(4), dim3(1), 0, stream, attributes, 2};
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaLaunchKernelExC(&config, (void*)clusterSize, arguments));
  OK(cudaStreamEndCapture(stream, &captured));
  size_t count = 1;
  OK(cudaGraphGetNodes(captured, &copy, &count));
  EXPECT_EQ(attributeOf(copy, cudaLaunchAttributeClusterDimension).clusterDim.x, 2);
  EXPECT_EQ(launch(instantiate(captured)), 2);
}

int main() {
  setUp();
  RUN(copies);
  RUN(capturedCopies);
  RUN(symbolCopies);
  RUN(fills);
  RUN(hostCalls);
  RUN(anyType);
  RUN(kernelAttributes);
}
