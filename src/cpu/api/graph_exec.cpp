#include "cpu/api/entry.h"
#include "cpu/device/graph_memory.h"
#include "cpu/device/plan.h"
#include "cpu/device/stream.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

CUgraphExec instantiate(CUgraph graph, uint64_t flags) {
  requireFlags(flags, 2 * CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY - 1);
  if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) unsupported("launching graphs from device code");
  return handleOf(*create<GraphExec>(&Context::current(), *resolve<Graph>(graph),
                                     flags & ~uint64_t{CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD}));
}

bool& enabledFlag(CUgraphExec exec, CUgraphNode node) {
  Plan::Step& step = resolve<GraphExec>(exec)->stepOf(node);
  requireValue(typeOf(step.operation) <= CU_GRAPH_NODE_TYPE_MEMSET,
               "only kernel, copy and fill nodes can be disabled");
  return step.enabled;
}

}  // namespace

CUresult cuGraphInstantiate_v2(CUgraphExec* exec, CUgraph graph, CUgraphNode* errorNode, char* log,
                               size_t logBytes) {
  setIfWanted(errorNode, nullptr);
  CUresult status = cuGraphInstantiateWithFlags(exec, graph, 0);
  if (log && logBytes > 0) log[status ? driver::recordedFailure().copy(log, logBytes - 1) : 0] = '\0';
  return status;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* exec, CUgraph graph, unsigned long long flags) {
  return entry([&] {
    CUgraphExec& result = at(exec);
    result = instantiate(graph, flags);
  });
}

CUresult cuGraphInstantiateWithParams(CUgraphExec* exec, CUgraph graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS* parameters) {
  return entry([&] {
    CUgraphExec& result = at(exec);
    at(parameters).hErrNode_out = nullptr;
    parameters->result_out = CUDA_GRAPH_INSTANTIATE_ERROR;
    result = instantiate(graph, parameters->flags);
    parameters->result_out = CUDA_GRAPH_INSTANTIATE_SUCCESS;
  });
}

// It is already where it runs.
CUresult cuGraphUpload(CUgraphExec exec, CUstream stream) {
  return entry([&] {
    resolve<GraphExec>(exec);
    Stream::named(stream);
  });
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) {
  return entry([&] {
    auto launched = resolve<GraphExec>(exec);
    auto ordered = Stream::named(stream);
    ordered->forbidCapture("launching a graph");
    ordered->enqueueTasks([&](const Origin& origin, auto after) { return launched->launch(origin, after); });
    // A large graph counts as several launches, since each of its nodes becomes a task.
    ordered->throttle(1 + launched->plan.steps.size() / 64);
  });
}

CUresult cuGraphExecDestroy(CUgraphExec exec) {
  return entry([&] {
    removeHandle(*resolve<GraphExec>(exec));
    GraphMemory::collect();
  });
}

CUresult cuGraphExecGetFlags(CUgraphExec exec, cuuint64_t* flags) {
  return entry([&] { at(flags) = resolve<GraphExec>(exec)->flags; });
}

CUresult cuGraphExecUpdate_v1(CUgraphExec exec, CUgraph graph, CUgraphNode* errorNode,
                              CUgraphExecUpdateResult* result) {
  CUgraphExecUpdateResultInfo info{};
  CUresult status = cuGraphExecUpdate_v2(exec, graph, &info);
  setIfWanted(errorNode, info.errorNode);
  setIfWanted(result, info.result);
  return status;
}

CUresult cuGraphExecUpdate_v2(CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo* info) {
  return entry([&] {
    at(info) = {CU_GRAPH_EXEC_UPDATE_ERROR};
    *info = resolve<GraphExec>(exec)->plan.update(Plan(*resolve<Graph>(graph)));
    require(info->result == CU_GRAPH_EXEC_UPDATE_SUCCESS, CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE,
            "the graph has other nodes or edges than the one that was instantiated");
  });
}

CUresult cuGraphNodeGetEnabled(CUgraphExec exec, CUgraphNode node, unsigned int* enabled) {
  return entry([&] { at(enabled) = enabledFlag(exec, node); });
}

CUresult cuGraphNodeSetEnabled(CUgraphExec exec, CUgraphNode node, unsigned int enabled) {
  return entry([&] { enabledFlag(exec, node) = enabled != 0; });
}
