// What graphs' nodes do. Every call for one type of node is the general call with a CUgraphNodeParams.
#include <cstring>

#include "cpu/api/entry.h"
#include "cpu/device/event.h"
#include "cpu/device/graph_memory.h"
#include "cpu/device/limits.h"
#include "cpu/device/module.h"
#include "cpu/device/plan.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

Operation kernelFrom(const CUDA_KERNEL_NODE_PARAMS& p) {
  Context* context = p.ctx && !p.func ? &Context::current(p.ctx) : nullptr;
  auto function = Function::named(p.func ? p.func : reinterpret_cast<CUfunction>(p.kern), context);
  return function->prepareLaunch(
      {{p.gridDimX, p.gridDimY, p.gridDimZ}, {p.blockDimX, p.blockDimY, p.blockDimZ}, p.sharedMemBytes},
      p.kernelParams, p.extra);
}

template <class Transfer>
Transfer nonEmpty(Transfer transfer) {
  requireValue(transfer.bytes() > 0, "a node cannot copy or fill zero bytes");
  return transfer;
}

std::shared_ptr<Event> eventFrom(CUevent event) {
  requireValue(event, "the event is null");
  return resolve<Event>(event);
}

// For the types whose parameters can be changed.
Operation operationFrom(const CUgraphNodeParams& p) {
  switch (p.type) {
    case CU_GRAPH_NODE_TYPE_EMPTY: return Empty{};
    case CU_GRAPH_NODE_TYPE_KERNEL: return kernelFrom(p.kernel);
    case CU_GRAPH_NODE_TYPE_MEMCPY: return nonEmpty(Copy(p.memcpy.copyParams));
    case CU_GRAPH_NODE_TYPE_MEMSET:
      return nonEmpty(Fill({p.memset.dst, p.memset.pitch, p.memset.value, p.memset.elementSize,
                            p.memset.width, p.memset.height}));
    case CU_GRAPH_NODE_TYPE_HOST:
      requireValue(p.host.fn, "the function is null");
      return HostCall{p.host.fn, p.host.userData};
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD: return RecordEvent{eventFrom(p.eventRecord.event)};
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT: return WaitEvent{eventFrom(p.eventWait.event)};
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT:
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
      unsupported("nodes for external semaphores or batches of memory operations");
    default:
      throw Failure(CUDA_ERROR_INVALID_VALUE, "nodes of type {} take no such parameters",
                    static_cast<int>(p.type));
  }
}

// Clusters of several blocks have code of their own, which is then compiled when the node runs.
void setCluster(Launch& launch, Dim3 cluster) {
  if (launch.isClustered() != (cluster.count() > 1)) launch.code = nullptr;
  launch.cluster = cluster;
}

// How the node is launched is an attribute, which outlasts its parameters.
void replace(Operation& old, Operation fresh) {
  requireValue(typeOf(old) == typeOf(fresh), "the node is of another type");
  if (auto* launch = std::get_if<KernelLaunch>(&fresh)) {
    launch->cooperative = std::get<KernelLaunch>(old).cooperative;
    if (launch->launch.cluster == Dim3()) {
      LaunchShape shape{launch->launch.grid, launch->launch.block, launch->launch.dynamicSharedBytes,
                        std::get<KernelLaunch>(old).launch.cluster};
      if (shape.cluster.count() > 1)
        setCluster(launch->launch, launch->function->shapeLaunch(shape).launch.cluster);
    }
  }
  old = std::move(fresh);
}

std::shared_ptr<Condition> conditionNamed(const Graph* graph, CUgraphConditionalHandle handle) {
  for (; graph; graph = graph->parent)
    if (auto found = graph->conditions.find(handle); found != graph->conditions.end()) return found->second;
  throw Failure(CUDA_ERROR_INVALID_VALUE, "the conditional handle is not this graph's");
}

Node& addConditional(Graph& graph, std::span<const CUgraphNode> after, const CUgraphEdgeData* edges,
                     CUDA_CONDITIONAL_NODE_PARAMS& p) {
  requireAtMost(p.type, CU_GRAPH_COND_TYPE_SWITCH, "type of conditional");
  unsigned most = p.type == CU_GRAPH_COND_TYPE_SWITCH ? limits::kSwitchBodies
                  : p.type == CU_GRAPH_COND_TYPE_IF   ? 2
                                                      : 1;
  requireValue(p.size > 0 && p.size <= most, "that type of conditional cannot have {} bodies", p.size);
  auto condition = conditionNamed(&graph, p.handle);
  requireValue(!condition->used, "the conditional handle belongs to another node");
  Node& node = graph.add(Conditional{p.type, condition}, after, edges);
  condition->used = true;
  for (unsigned i = 0; i < p.size; ++i) graph.addBody(node, create<Graph>());
  p.phGraph_out = node.bodyHandles.data();
  return node;
}

// The child itself or a clone, to be embedded in `graph`.
std::shared_ptr<Graph> childFrom(const CUDA_CHILD_GRAPH_NODE_PARAMS& p, const Graph& graph) {
  auto child = resolve<Graph>(p.graph);
  if (p.ownership != CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE) return child->clone();
  for (const Graph* outer = &graph; outer; outer = outer->parent)
    requireValue(outer != child.get() && !child->parent, "the child graph cannot move there");
  return child;
}

Node& addChild(Graph& graph, std::span<const CUgraphNode> after, const CUgraphEdgeData* edges,
               const CUDA_CHILD_GRAPH_NODE_PARAMS& p) {
  for (CUgraphNode dependency : after) graph.nodeNamed(dependency);
  auto child = childFrom(p, graph);
  Node& node = graph.add(ChildGraph{}, after, edges);
  graph.addBody(node, child);
  return node;
}

Node& addNode(Graph& graph, std::span<const CUgraphNode> after, const CUgraphEdgeData* edges,
              CUgraphNodeParams& p) {
  switch (p.type) {
    case CU_GRAPH_NODE_TYPE_GRAPH: return addChild(graph, after, edges, p.graph);
    case CU_GRAPH_NODE_TYPE_CONDITIONAL: return addConditional(graph, after, edges, p.conditional);
    case CU_GRAPH_NODE_TYPE_MEM_FREE: return graph.add(Free{GraphMemory::at(p.free.dptr)}, after, edges);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC: {
      auto memory = GraphMemory::make(p.alloc);
      p.alloc.dptr = memory->parameters.dptr;
      return graph.add(Allocate{memory}, after, edges);
    }
    default: return graph.add(operationFrom(p), after, edges);
  }
}

// The general parameters for each type's own.
CUgraphNodeParams general(const CUDA_KERNEL_NODE_PARAMS& p) {
  return {.type = CU_GRAPH_NODE_TYPE_KERNEL, .kernel = p};
}
CUgraphNodeParams general(const CUDA_MEMCPY3D& p) {
  return {.type = CU_GRAPH_NODE_TYPE_MEMCPY, .memcpy = {.copyParams = p}};
}
CUgraphNodeParams general(const CUDA_HOST_NODE_PARAMS& p) {
  return {.type = CU_GRAPH_NODE_TYPE_HOST, .host = p};
}
CUgraphNodeParams general(const CUDA_MEM_ALLOC_NODE_PARAMS& p) {
  return {.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC, .alloc = p};
}
CUgraphNodeParams general(CUgraph child) { return {.type = CU_GRAPH_NODE_TYPE_GRAPH, .graph = {child}}; }
CUgraphNodeParams recording(CUevent event) {
  return {.type = CU_GRAPH_NODE_TYPE_EVENT_RECORD, .eventRecord = {event}};
}
CUgraphNodeParams awaiting(CUevent event) {
  return {.type = CU_GRAPH_NODE_TYPE_WAIT_EVENT, .eventWait = {event}};
}

CUgraphNodeParams general(const CUDA_MEMSET_NODE_PARAMS& p) {
  return {.type = CU_GRAPH_NODE_TYPE_MEMSET,
          .memset = {p.dst, p.pitch, p.value, p.elementSize, p.width, p.height}};
}

CUgraphNodeParams general(const CUDA_KERNEL_NODE_PARAMS_v1& p) {
  CUDA_KERNEL_NODE_PARAMS longer{};
  std::memcpy(&longer, &p, sizeof p);
  return general(longer);
}

CUgraphNodeParams add(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                      CUgraphNodeParams p, const CUgraphEdgeData* edges = nullptr) {
  CUgraphNode& result = at(node);
  result = handleOf(addNode(*resolve<Graph>(graph), listAt(dependencies, count), edges, p));
  return p;
}

CUgraphNodeParams& checked(CUgraphNodeParams* p) {
  requireValue(std::ranges::none_of(at(p).reserved0, std::identity()) && p->reserved2 == 0,
               "the reserved fields of the node's parameters are not zero");
  return *p;
}

void setChild(Node& node, const CUDA_CHILD_GRAPH_NODE_PARAMS& p) {
  requireValue(std::holds_alternative<ChildGraph>(node.operation), "the node is of another type");
  auto child = childFrom(p, node.graph);
  node.bodies[0]->destroy();
  node.bodies.clear();
  node.bodyHandles.clear();
  node.graph.addBody(node, child);
}

void set(CUgraphNode handle, const CUgraphNodeParams& p) {
  if (p.type == CU_GRAPH_NODE_TYPE_GRAPH) return setChild(*resolve<Node>(handle), p.graph);
  Operation fresh = operationFrom(p);
  replace(resolve<Node>(handle)->operation, std::move(fresh));
}

void set(CUgraphExec exec, CUgraphNode node, const CUgraphNodeParams& p) {
  if (p.type == CU_GRAPH_NODE_TYPE_GRAPH) {
    Plan::Step& step = resolve<GraphExec>(exec)->stepOf(node);
    requireValue(typeOf(step.operation) == p.type, "the node is of another type");
    return require(
        step.bodies[0].update(Plan(*resolve<Graph>(p.graph.graph))).result == CU_GRAPH_EXEC_UPDATE_SUCCESS,
        CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE, "the child graph has another shape");
  }
  Operation fresh = operationFrom(p);
  Operation& old = resolve<GraphExec>(exec)->stepOf(node).operation;
  if (const char* refusal = updateRefusal(old, fresh)) throw Failure(CUDA_ERROR_INVALID_VALUE, "{}", refusal);
  replace(old, std::move(fresh));
}

template <class T>
T& operationOf(CUgraphNode node) {
  T* operation = std::get_if<T>(&resolve<Node>(node)->operation);
  requireValue(operation, "the node is of another type");
  return *operation;
}

CUDA_KERNEL_NODE_PARAMS kernelParametersOf(CUgraphNode node) {
  auto& [function, launch, cooperative] = operationOf<KernelLaunch>(node);
  auto& pointers = resolve<Node>(node)->argumentPointers;
  pointers.clear();
  for (const auto& parameter : function->info.parameters)
    pointers.push_back(&launch.parameters[parameter.offset]);
  return {handleOf(*function), launch.grid.x,  launch.grid.y,  launch.grid.z,
          launch.block.x,      launch.block.y, launch.block.z, launch.dynamicSharedBytes,
          pointers.data()};
}

// The others belong to streams or to single launches.
void checkNodeAttribute(CUkernelNodeAttrID attribute) {
  constexpr CUlaunchAttributeID kOthers[] = {
      CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
      CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT, CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION,
      CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT};
  requireValue(std::ranges::count(kOthers, attribute) == 0, "{} is not an attribute of a kernel node",
               static_cast<int>(attribute));
}

// A captured launch has its attributes only in its shape.
CUkernelNodeAttrValue attributeOf(CUgraphNode node, CUkernelNodeAttrID attribute) {
  checkNodeAttribute(attribute);
  const auto& [function, launch, cooperative] = operationOf<KernelLaunch>(node);
  CUkernelNodeAttrValue value = resolve<Node>(node)->attributes.get(attribute);
  if (attribute == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) value.cooperative = cooperative;
  if (attribute == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION && launch.isClustered() &&
      launch.cluster != function->requiredCluster)
    value.clusterDim = {launch.cluster.x, launch.cluster.y, launch.cluster.z};
  return value;
}

void setAttribute(CUgraphNode node, CUkernelNodeAttrID attribute, const CUkernelNodeAttrValue& value) {
  checkNodeAttribute(attribute);
  KernelLaunch& kernel = operationOf<KernelLaunch>(node);
  LaunchShape shape{kernel.launch.grid, kernel.launch.block, kernel.launch.dynamicSharedBytes,
                    kernel.launch.cluster, kernel.cooperative};
  shape.apply(attribute, value);
  setCluster(kernel.launch, kernel.function->shapeLaunch(shape).launch.cluster);
  kernel.cooperative = shape.cooperative;
  resolve<Node>(node)->attributes.set(attribute, value);
}

}  // namespace

CUresult cuGraphAddNode_v1(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                           CUgraphNodeParams* parameters) {
  return cuGraphAddNode_v2(node, graph, dependencies, nullptr, count, parameters);
}

CUresult cuGraphAddNode_v2(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                           const CUgraphEdgeData* edges, size_t count, CUgraphNodeParams* parameters) {
  return entry([&] {
    CUgraphNodeParams& given = checked(parameters);
    given = add(node, graph, dependencies, count, given, edges);
  });
}

CUresult cuGraphAddEmptyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                             size_t count) {
  return entry([&] { add(node, graph, dependencies, count, {CU_GRAPH_NODE_TYPE_EMPTY}); });
}

CUresult cuGraphAddKernelNode_v1(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                 size_t count, const CUDA_KERNEL_NODE_PARAMS_v1* parameters) {
  return entry([&] { add(node, graph, dependencies, count, general(at(parameters))); });
}

CUresult cuGraphAddKernelNode_v2(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                 size_t count, const CUDA_KERNEL_NODE_PARAMS* parameters) {
  return entry([&] { add(node, graph, dependencies, count, general(at(parameters))); });
}

CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                              const CUDA_MEMCPY3D* parameters, CUcontext) {
  return entry([&] { add(node, graph, dependencies, count, general(at(parameters))); });
}

CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                              const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext) {
  return entry([&] { add(node, graph, dependencies, count, general(at(parameters))); });
}

CUresult cuGraphAddHostNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                            const CUDA_HOST_NODE_PARAMS* parameters) {
  return entry([&] { add(node, graph, dependencies, count, general(at(parameters))); });
}

CUresult cuGraphAddChildGraphNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                  size_t count, CUgraph child) {
  return entry([&] { add(node, graph, dependencies, count, general(child)); });
}

CUresult cuGraphAddEventRecordNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                   size_t count, CUevent event) {
  return entry([&] { add(node, graph, dependencies, count, recording(event)); });
}

CUresult cuGraphAddEventWaitNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                 size_t count, CUevent event) {
  return entry([&] { add(node, graph, dependencies, count, awaiting(event)); });
}

CUresult cuGraphAddMemFreeNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                               size_t count, CUdeviceptr pointer) {
  return entry([&] {
    add(node, graph, dependencies, count, {.type = CU_GRAPH_NODE_TYPE_MEM_FREE, .free = {pointer}});
  });
}

CUresult cuGraphAddMemAllocNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                size_t count, CUDA_MEM_ALLOC_NODE_PARAMS* parameters) {
  return entry(
      [&] { parameters->dptr = add(node, graph, dependencies, count, general(at(parameters))).alloc.dptr; });
}

CUresult cuGraphKernelNodeGetParams_v1(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS_v1* parameters) {
  return entry([&] {
    CUDA_KERNEL_NODE_PARAMS longer = kernelParametersOf(node);
    std::memcpy(&at(parameters), &longer, sizeof *parameters);
  });
}

CUresult cuGraphKernelNodeGetParams_v2(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* parameters) {
  return entry([&] { at(parameters) = kernelParametersOf(node); });
}

CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D* parameters) {
  return entry([&] { at(parameters) = operationOf<Copy>(node).description(); });
}

CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* parameters) {
  return entry([&] { at(parameters) = operationOf<Fill>(node).description(); });
}

CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS* parameters) {
  return entry(
      [&] { at(parameters) = {operationOf<HostCall>(node).function, operationOf<HostCall>(node).userData}; });
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph* child) {
  return entry([&] {
    operationOf<ChildGraph>(node);
    at(child) = resolve<Node>(node)->bodyHandles[0];
  });
}

CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent* event) {
  return entry([&] { at(event) = handleOf(*operationOf<RecordEvent>(node).event); });
}

CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent* event) {
  return entry([&] { at(event) = handleOf(*operationOf<WaitEvent>(node).event); });
}

CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS* parameters) {
  return entry([&] { at(parameters) = operationOf<Allocate>(node).memory->parameters; });
}

CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr* pointer) {
  return entry([&] { at(pointer) = operationOf<Free>(node).memory->parameters.dptr; });
}

CUresult cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       CUkernelNodeAttrValue* value) {
  return entry([&] { at(value) = attributeOf(node, attribute); });
}

CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       const CUkernelNodeAttrValue* value) {
  return entry([&] { setAttribute(node, attribute, at(value)); });
}

CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode to, CUgraphNode from) {
  return entry([&] {
    for (auto shaping : {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, CU_LAUNCH_ATTRIBUTE_COOPERATIVE})
      setAttribute(to, shaping, attributeOf(from, shaping));
    resolve<Node>(to)->attributes = resolve<Node>(from)->attributes;
  });
}

CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams* parameters) {
  return entry([&] { set(node, checked(parameters)); });
}

CUresult cuGraphKernelNodeSetParams_v1(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS_v1* parameters) {
  return entry([&] { set(node, general(at(parameters))); });
}

CUresult cuGraphKernelNodeSetParams_v2(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* parameters) {
  return entry([&] { set(node, general(at(parameters))); });
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* parameters) {
  return entry([&] { set(node, general(at(parameters))); });
}

CUresult cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* parameters) {
  return entry([&] { set(node, general(at(parameters))); });
}

CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS* parameters) {
  return entry([&] { set(node, general(at(parameters))); });
}

CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event) {
  return entry([&] { set(node, recording(event)); });
}

CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event) {
  return entry([&] { set(node, awaiting(event)); });
}

CUresult cuGraphExecNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraphNodeParams* parameters) {
  return entry([&] { set(exec, node, checked(parameters)); });
}

CUresult cuGraphExecKernelNodeSetParams_v1(CUgraphExec exec, CUgraphNode node,
                                           const CUDA_KERNEL_NODE_PARAMS_v1* parameters) {
  return entry([&] { set(exec, node, general(at(parameters))); });
}

CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec exec, CUgraphNode node,
                                           const CUDA_KERNEL_NODE_PARAMS* parameters) {
  return entry([&] { set(exec, node, general(at(parameters))); });
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node, const CUDA_MEMCPY3D* parameters,
                                        CUcontext) {
  return entry([&] { set(exec, node, general(at(parameters))); });
}

CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext) {
  return entry([&] { set(exec, node, general(at(parameters))); });
}

CUresult cuGraphExecHostNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                      const CUDA_HOST_NODE_PARAMS* parameters) {
  return entry([&] { set(exec, node, general(at(parameters))); });
}

CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event) {
  return entry([&] { set(exec, node, recording(event)); });
}

CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event) {
  return entry([&] { set(exec, node, awaiting(event)); });
}

CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraph child) {
  return entry([&] { set(exec, node, general(child)); });
}
