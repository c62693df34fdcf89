#include "fixture.h"

struct Graphs : Driver {
  void SetUp() override {
    Driver::SetUp();
    v = upload({0});
    OK(cuGraphCreate(&graph, 0));
  }

  // Appends a decimal digit to *v.
  CUDA_KERNEL_NODE_PARAMS appending(int digit) {
    add = digit;
    return {affineKernel, 1, 1, 1, 1, 1, 1, 0, arguments};
  }

  CUgraphNode addDigit(CUgraph to, int digit, std::vector<CUgraphNode> after = {}) {
    CUgraphNode node = nullptr;
    CUDA_KERNEL_NODE_PARAMS parameters = appending(digit);
    OK(cuGraphAddKernelNode(&node, to, after.data(), after.size(), &parameters));
    return node;
  }

  CUgraphExec instantiate(CUgraph source) {
    CUgraphExec exec = nullptr;
    OK(cuGraphInstantiate(&exec, source, 0));
    return exec;
  }

  int run(CUgraphExec exec) {
    OK(cuMemsetD32(v, 0, 1));
    OK(cuGraphLaunch(exec, stream));
    return download(v, 1)[0];
  }

  CUdeviceptr v = 0;
  int mul = 10, add = 0;
  void* arguments[3] = {&v, &mul, &add};
  CUgraph graph = nullptr;
};

TEST_F(Graphs, EdgesAndNotAgeOrderNodes) {
  CUgraphNode second = addDigit(graph, 2), first = addDigit(graph, 1), listed[3] = {first, first, first};
  addDigit(graph, 3, {second});
  OK(cuGraphAddDependencies(graph, &first, &second, 1));
  FAILS(INVALID_VALUE, cuGraphAddDependencies(graph, &first, &second, nullptr, 1));
  size_t count = 3;
  OK(cuGraphGetRootNodes(graph, listed, &count));
  EXPECT_EQ(count, 1u);
  EXPECT_EQ(std::pair(listed[0], listed[1]), std::pair(first, CUgraphNode()));
  CUgraphExec exec = instantiate(graph);
  EXPECT_EQ(run(exec), 123);
  OK(cuGraphNodeSetEnabled(exec, second, 0));
  EXPECT_EQ(run(exec), 13);
  OK(cuGraphAddDependencies(graph, &second, &first, 1));
  FAILS(INVALID_VALUE, cuGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
  OK(cuGraphDestroyNode(first));
  EXPECT_EQ(run(instantiate(graph)), 23);
}

TEST_F(Graphs, ClonesAndChildrenAreCopies) {
  CUgraphNode original = addDigit(graph, 1), twin = nullptr, child = nullptr;
  CUgraph clone = nullptr;
  OK(cuGraphClone(&clone, graph));
  OK(cuGraphNodeFindInClone(&twin, original, clone));
  CUDA_KERNEL_NODE_PARAMS parameters = appending(2);
  OK(cuGraphKernelNodeSetParams(twin, &parameters));
  OK(cuGraphKernelNodeGetParams(original, &parameters));
  EXPECT_EQ(*static_cast<int*>(parameters.kernelParams[2]), 1);
  OK(cuGraphAddChildGraphNode(&child, graph, &original, 1, clone));
  OK(cuGraphDestroy(clone));
  addDigit(graph, 3, {child});
  EXPECT_EQ(run(instantiate(graph)), 123);
}

TEST_F(Graphs, AnEdgeIsRemovedFromBothItsEnds) {
  CUgraphNode root = addDigit(graph, 1), left = addDigit(graph, 2, {root}),
              right = addDigit(graph, 3, {root, left});
  OK(cuGraphRemoveDependencies(graph, &root, &right, 1));
  FAILS(INVALID_VALUE, cuGraphRemoveDependencies(graph, &root, &right, 1));
  OK(cuGraphRemoveDependencies(graph, &root, &left, 1));
  size_t count = 9;
  OK(cuGraphNodeGetDependentNodes(root, nullptr, &count));
  EXPECT_EQ(count, 0u);
  OK(cuGraphAddDependencies(graph, &right, &root, 1));
  EXPECT_EQ(run(instantiate(graph)), 231);
}

TEST_F(Graphs, AnUpdateLeavesQueuedLaunchesAlone) {
  CUgraphNode node = addDigit(graph, 1);
  CUgraphExec exec = instantiate(graph);
  CUgraph other = nullptr;
  CUgraphExecUpdateResultInfo info{};
  OK(cuGraphCreate(&other, 0));
  CUgraphNode replacement = addDigit(other, 3);
  OK(cuGraphLaunch(exec, stream));
  CUDA_KERNEL_NODE_PARAMS parameters = appending(2);
  OK(cuGraphExecKernelNodeSetParams(exec, node, &parameters));
  OK(cuGraphLaunch(exec, stream));
  OK(cuGraphExecUpdate(exec, other, &info));
  OK(cuGraphLaunch(exec, stream));
  EXPECT_EQ(download(v, 1), Ints{123});
  addDigit(other, 4, {replacement});
  FAILS(GRAPH_EXEC_UPDATE_FAILURE, cuGraphExecUpdate(exec, other, &info));
  EXPECT_EQ(info.result, CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED);
}

TEST_F(Graphs, CaptureRefusesWhatItCannotRecord) {
  CUevent fork = newEvent(), earlier = newEvent();
  CUdeviceptr allocated = 0;
  OK(cuEventRecord(earlier, side));
  auto capture = [&](CUresult atEnd, auto body) {
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(affine(v, 1, 1, stream));
    OK(cuEventRecord(fork, stream));
    body();
    EXPECT_EQ(cuStreamEndCapture(stream, &graph), atEnd);
  };
  constexpr CUresult kInvalidated = CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
  capture(kInvalidated, [&] { FAILS(STREAM_CAPTURE_UNSUPPORTED, cuMemAlloc(&allocated, 4)); });
  capture(kInvalidated, [&] { FAILS(STREAM_CAPTURE_UNSUPPORTED, cuCtxSynchronize()); });
  capture(kInvalidated, [&] { FAILS(STREAM_CAPTURE_UNSUPPORTED, cuStreamQuery(side)); });
  capture(kInvalidated, [&] { FAILS(STREAM_CAPTURE_IMPLICIT, affine(v, 1, 1)); });
  capture(kInvalidated, [&] { FAILS(CAPTURED_EVENT, cuEventQuery(fork)); });
  capture(kInvalidated, [&] { FAILS(STREAM_CAPTURE_ISOLATION, cuStreamWaitEvent(stream, earlier, 0)); });
  capture(CUDA_ERROR_STREAM_CAPTURE_UNJOINED, [&] {
    OK(cuStreamWaitEvent(side, fork, 0));
    OK(affine(v, 1, 1, side));
  });
  FAILS(STREAM_CAPTURE_UNSUPPORTED, cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL));
  EXPECT_EQ(download(v, 1), Ints{0});
}

TEST_F(Graphs, MemoryNodesOwnTheirAddress) {
  CUdeviceptr kept = 0, scratch = 0;
  OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  OK(cuMemAllocAsync(&scratch, 4, stream));
  OK(cuMemAllocAsync(&kept, 4, stream));
  OK(cuMemsetD32Async(scratch, 8, 1, stream));
  OK(cuMemcpyDtoDAsync(kept, scratch, 4, stream));
  OK(cuMemFreeAsync(scratch, stream));
  OK(cuStreamEndCapture(stream, &graph));
  CUgraphExec exec = instantiate(graph);
  OK(cuGraphLaunch(exec, stream));
  FAILS(INVALID_VALUE, cuGraphLaunch(exec, stream));
  OK(cuMemFreeAsync(kept, stream));
  OK(cuGraphLaunch(exec, stream));
  OK(cuGraphExecDestroy(exec));
  OK(cuGraphDestroy(graph));
  EXPECT_EQ(download(kept, 1), Ints{8});
  OK(cuMemFree(kept));
}

TEST_F(Graphs, ConditionalNodesBranchAndLoop) {
  std::string ptx = kPtxHeader + R"(
.extern .func cudaGraphSetConditional(.param .b64 handle, .param .b32 value);
.visible .entry whileBelow(.param .u64 handle, .param .u64 v) {
  .reg .b32 r;  .reg .b64 a, h;
  ld.param.u64 h, [handle];  ld.param.u64 a, [v];  ld.s32 r, [a];  set.lt.u32.s32 r, r, 1000;  and.b32 r, r, 1;
  { .param .b64 p;  .param .b32 q;  st.param.b64 [p], h;  st.param.b32 [q], r;  call cudaGraphSetConditional, (p, q); }
  ret;
})";
  CUfunction whileBelow = nullptr;
  OK(cuModuleLoadData(&module, ptx.c_str()));
  OK(cuModuleGetFunction(&whileBelow, module, "whileBelow"));
  CUgraphNode last = addDigit(graph, 1);
  auto addConditional = [&](CUgraphConditionalNodeType type, unsigned bodies, unsigned initial) {
    CUgraphNodeParams parameters{.type = CU_GRAPH_NODE_TYPE_CONDITIONAL,
                                 .conditional = {0, type, bodies, nullptr, context}};
    CUgraphNode before = last;
    OK(cuGraphConditionalHandleCreate(&parameters.conditional.handle, graph, context, initial,
                                      CU_GRAPH_COND_ASSIGN_DEFAULT));
    OK(cuGraphAddNode(&last, graph, &before, 1, &parameters));
    return parameters.conditional;
  };
  auto branch = addConditional(CU_GRAPH_COND_TYPE_IF, 2, 0),
       loop = addConditional(CU_GRAPH_COND_TYPE_WHILE, 1, 1);
  ASSERT_TRUE(branch.phGraph_out && loop.phGraph_out);
  addDigit(branch.phGraph_out[0], 2);
  addDigit(branch.phGraph_out[1], 3);
  CUgraphNode digit = addDigit(loop.phGraph_out[0], 4), test = nullptr;
  void* testArguments[] = {&loop.handle, &v};
  CUDA_KERNEL_NODE_PARAMS parameters{whileBelow, 1, 1, 1, 1, 1, 1, 0, testArguments};
  OK(cuGraphAddKernelNode(&test, loop.phGraph_out[0], &digit, 1, &parameters));
  addDigit(graph, 5, {last});
  CUgraphExec exec = instantiate(graph);
  for (int i = 0; i < 2; ++i) EXPECT_EQ(run(exec), 13445);
}

TEST_F(Graphs, AUserObjectLivesAsLongAsItsGraphs) {
  static std::atomic<bool> destroyed;
  CUuserObject object = nullptr;
  destroyed = false;
  OK(cuUserObjectCreate(
      &object, &destroyed, [](void*) { destroyed = true; }, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
  OK(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
  addDigit(graph, 1);
  CUgraphExec exec = instantiate(graph);
  OK(cuGraphDestroy(graph));
  EXPECT_EQ(run(exec), 1);
  EXPECT_FALSE(destroyed);
  OK(cuGraphExecDestroy(exec));
  while (!destroyed) OK(cuCtxSynchronize());
}
