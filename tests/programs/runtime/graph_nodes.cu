// Each kind of graph node: added, read back and changed.
#include "graphs.h"

__device__ int symbol;

void kernels() {
  cudaGraph_t graph = newGraph(), child = newGraph(), clone;
  addAppend(child, nullptr, device, 3);
  cudaGraphNode_t second = addAppend(graph, nullptr, device, 2), first = addAppend(graph, nullptr, device, 1),
                  last, found;
  OK(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
  OK(cudaGraphAddChildGraphNode(&last, graph, &second, 1, child));
  cudaGraphExec_t exec = instantiate(graph);
  OK(cudaGraphUpload(exec, stream));
  EXPECT_EQ(launch(exec), 123);
  OK(cudaGraphNodeSetEnabled(exec, second, 0));
  EXPECT_EQ(launch(exec), 13);
  OK(cudaGraphExecDestroy(exec));

  cudaKernelNodeParams parameters;
  OK(cudaGraphClone(&clone, graph));
  OK(cudaGraphNodeFindInClone(&found, first, clone));
  OK(cudaGraphKernelNodeGetParams(found, &parameters));
  EXPECT(parameters.func == (void*)append && *(int*)parameters.kernelParams[1] == 1);
  int digit = 9;
  void* arguments[] = {&device, &digit};
  parameters.kernelParams = arguments;
  OK(cudaGraphKernelNodeSetParams(found, &parameters));
  EXPECT_EQ(launch(instantiate(clone)), 923);
  size_t count = 1;
  OK(cudaGraphNodeGetDependentNodes(second, &found, nullptr, &count));
  EXPECT(count == 1 && found == last);
}

void copies() {
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t in, across, out, call;
  host[0] = 4, host[1] = 8;
  OK(cudaGraphAddMemcpyNodeToSymbol(&in, graph, nullptr, 0, symbol, host, 4, 0, cudaMemcpyHostToDevice));
  OK(cudaGraphAddMemcpyNodeFromSymbol(&across, graph, &in, 1, device, symbol, 4, 0,
                                      cudaMemcpyDeviceToDevice));
  cudaMemcpy3DParms copy = {
      nullptr, {}, {device, 4, 1, 1}, nullptr, {}, {host + 2, 4, 1, 1}, {4, 1, 1}, cudaMemcpyDeviceToHost};
  OK(cudaGraphAddMemcpyNode(&out, graph, &across, 1, &copy));
  cudaHostNodeParams doubling = {[](void* value) { *(int*)value *= 2; }, host + 2};
  OK(cudaGraphAddHostNode(&call, graph, &out, 1, &doubling));
  cudaGraphExec_t exec = instantiate(graph);
  EXPECT(launch(exec) == 4 && host[2] == 8);
  OK(cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, in, symbol, host + 1, 4, 0, cudaMemcpyHostToDevice));
  EXPECT(launch(exec) == 8 && host[2] == 16);
  copy = {};
  OK(cudaGraphMemcpyNodeGetParams(out, &copy));
  EXPECT(copy.srcPtr.ptr == device && copy.dstPtr.ptr == host + 2 && copy.extent.width == 4);
  EXPECT_EQ(copy.kind, cudaMemcpyDeviceToHost);
}

void allocations() {
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t allocate, clear, copy, release;
  cudaMemAllocNodeParams block = {
      {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice, 0}}, nullptr, 0, 64};
  OK(cudaGraphAddMemAllocNode(&allocate, graph, nullptr, 0, &block));
  cudaMemsetParams fill = {block.dptr, 0, 7, 4, 1, 1};
  OK(cudaGraphAddMemsetNode(&clear, graph, &allocate, 1, &fill));
  cudaGraphNode_t kernel = addAppend(graph, clear, (int*)block.dptr, 1);
  OK(cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, device, block.dptr, 4, cudaMemcpyDefault));
  OK(cudaGraphAddMemFreeNode(&release, graph, &copy, 1, block.dptr));
  cudaGraphExec_t exec = instantiate(graph);
  EXPECT(launch(exec) == 71 && launch(exec) == 71);
}

void capturing() {
  cudaGraph_t graph = newGraph(), seen;
  cudaGraphNode_t first = addAppend(graph, nullptr, device, 1);
  OK(cudaStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1, cudaStreamCaptureModeRelaxed));
  append<<<1, 1, 0, stream>>>(device, 2);
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t* tail = nullptr;
  size_t count = 0;
  OK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &seen, &tail, nullptr, &count));
  EXPECT(status == cudaStreamCaptureStatusActive && seen == graph && count == 1);
  cudaGraphNode_t added = addAppend(graph, *tail, device, 3);
  OK(cudaStreamUpdateCaptureDependencies(stream, &added, nullptr, 1, cudaStreamSetCaptureDependencies));
  append<<<1, 1, 0, stream>>>(device, 4);
  seen = nullptr;
  OK(cudaStreamEndCapture(stream, &seen));
  EXPECT(seen == graph);
  EXPECT_EQ(launch(instantiate(graph)), 1234);
}

int main() {
  setUp();
  RUN(kernels);
  RUN(copies);
  RUN(allocations);
  RUN(capturing);
}
