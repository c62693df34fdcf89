#include "cpu/api/entry.h"
#include "cpu/device/graph_memory.h"
#include "cpu/device/plan.h"
#include "cpu/device/stream.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

bool usesAllConditions(const Graph& graph) {
  for (const auto& node : graph.nodes)
    for (const auto& body : node->bodies)
      if (!usesAllConditions(*body)) return false;
  return std::ranges::all_of(graph.conditions, [](const auto& named) { return named.second->used; });
}

// If it throws, `result` says at which stage.
CUgraphExec instantiate(CUgraph handle, uint64_t flags, CUgraphInstantiateResult& result) {
  result = CUDA_GRAPH_INSTANTIATE_ERROR;
  requireFlags(flags, 2 * CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY - 1);
  if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) unsupported("launching graphs from device code");
  Context& context = Context::current();
  auto graph = resolve<Graph>(handle);
  require(!graph->parent, CUDA_ERROR_NOT_SUPPORTED, "the graph belongs to a node");
  auto earlier = find<GraphExec>(graph->instance);
  require(!graph->isUnique() || !earlier || earlier->source != graph->id, CUDA_ERROR_NOT_SUPPORTED,
          "a graph with memory or conditional nodes can have only one executable graph at a time");
  result = CUDA_GRAPH_INSTANTIATE_CONDITIONAL_HANDLE_UNUSED;
  requireValue(usesAllConditions(*graph), "a conditional handle has no node");
  result = CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE;
  // As on a GPU, the other flags cannot be read back.
  graph->instance =
      handleOf(*create<GraphExec>(&context, *graph, flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH));
  result = CUDA_GRAPH_INSTANTIATE_SUCCESS;
  return graph->instance;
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
    requireValue(!(flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD),
                 "an upload needs the call that takes a stream");
    CUgraphInstantiateResult ignored;
    result = instantiate(graph, flags, ignored);
  });
}

CUresult cuGraphInstantiateWithParams(CUgraphExec* exec, CUgraph graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS* parameters) {
  return entry([&] {
    CUgraphExec& result = at(exec);
    at(parameters).hErrNode_out = nullptr;
    result = instantiate(graph, parameters->flags, parameters->result_out);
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
    auto updated = resolve<GraphExec>(exec);
    auto source = resolve<Graph>(graph);
    *info = updated->plan.update(Plan(*source));
    require(info->result == CU_GRAPH_EXEC_UPDATE_SUCCESS, CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE,
            "the graph has other nodes or edges than the one that was instantiated, or a copy or fill of "
            "another shape");
    updated->source = source->id;
    source->instance = exec;
  });
}

CUresult cuGraphNodeGetEnabled(CUgraphExec exec, CUgraphNode node, unsigned int* enabled) {
  return entry([&] { at(enabled) = enabledFlag(exec, node); });
}

CUresult cuGraphNodeSetEnabled(CUgraphExec exec, CUgraphNode node, unsigned int enabled) {
  return entry([&] { enabledFlag(exec, node) = enabled != 0; });
}
