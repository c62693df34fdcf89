// Graphs' structure. What their nodes do is in graph_node.cpp.
#include <climits>
#include <ranges>

#include "cpu/api/entry.h"
#include "cpu/device/device.h"
#include "cpu/device/graph.h"
#include "cpu/device/graph_memory.h"
#include "cpu/device/module.h"
#include "cpu/device/pruning.h"
#include "support/files.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

// The API's way to return a list: its length if there is no buffer, or else what fits, padded with nulls.
template <class Edges>
void answerList(const Edges& list, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count) {
  requireValue(nodes ? at(count) > 0 : !edges, "the list has no room for a node");
  auto next = list.begin();
  for (size_t i = 0; nodes && i < at(count); ++i) {
    Node::Edge edge = next == list.end() ? Node::Edge{} : *next++;
    nodes[i] = edge.node ? handleOf(*edge.node) : nullptr;
    if (edges) edges[i] = edge.data;
  }
  at(count) = nodes ? std::min(*count, list.size()) : list.size();
}

// An edge's data changes its meaning, so a caller that cannot take it is not told of the edge.
template <class Edges>
void answerEdges(const Edges& list, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count) {
  answerList(list, nodes, edges, count);
  auto hasData = [](const Node::Edge& edge) { return edge.data.from_port || edge.data.type; };
  require(edges || !nodes || std::ranges::none_of(list | std::views::take(*count), hasData),
          CUDA_ERROR_LOSSY_QUERY, "an edge has data, and there is no list for it");
}

void answerNodes(CUgraph graph, bool rootsOnly, CUgraphNode* nodes, size_t* count) {
  std::vector<Node::Edge> chosen;
  for (const auto& node : resolve<Graph>(graph)->nodes)
    if (!rootsOnly || node->dependencies.empty()) chosen.push_back({node.get()});
  answerList(chosen, nodes, nullptr, count);
}

std::string toDot(const Graph& graph) {
  constexpr const char* kTypes[] = {"KERNEL",    "MEMCPY",     "MEMSET",       "HOST",       "GRAPH",
                                    "EMPTY",     "EVENT_WAIT", "EVENT_RECORD", "",           "",
                                    "MEM_ALLOC", "MEM_FREE",   "BATCH_MEM_OP", "CONDITIONAL"};
  std::string text = format("subgraph cluster_{} {{\n", graph.id);
  for (const auto& node : graph.nodes) {
    const auto* launch = std::get_if<KernelLaunch>(&node->operation);
    text += format("n{} [label=\"{}{}\"];\n", node->id, kTypes[typeOf(node->operation)],
                   launch ? "\\n" + launch->function->info.name : "");
    for (const Node::Edge& edge : node->dependencies)
      text += format("n{} -> n{};\n", edge.node->id, node->id);
    for (const auto& body : node->bodies) text += toDot(*body);
  }
  return text + "}\n";
}

void checkNewReferences(unsigned count) {
  requireValue(count > 0 && count <= INT_MAX, "{} is not a valid number of references", count);
}

void releaseUserObject(UserObject& object, unsigned count) {
  requireValue(count > 0 && count <= object.references, "the program holds {} references to the object",
               object.references);
  object.references -= count;
  if (object.references == 0) object.held.reset();
}

// A worker may drop the last reference, and cannot remove the handle.
bool forgetIfDestroyed(const std::shared_ptr<UserObject>& object) {
  if (!object->resource.expired()) return false;
  removeHandle(*object);
  return true;
}

std::shared_ptr<void> resourceOf(const UserObject& object) {
  auto resource = object.resource.lock();
  requireValue(resource != nullptr, "the user object has been destroyed");
  return resource;
}

}  // namespace

CUresult cuGraphCreate(CUgraph* graph, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, 0);
    CUgraph& result = at(graph);
    result = handleOf(*create<Graph>());
  });
}

CUresult cuGraphClone(CUgraph* clone, CUgraph original) {
  return entry([&] {
    CUgraph& result = at(clone);
    result = handleOf(*resolve<Graph>(original)->clone());
  });
}

CUresult cuGraphDestroy(CUgraph graph) {
  return entry([&] {
    auto destroyed = resolve<Graph>(graph);
    requireValue(!destroyed->parent, "the graph belongs to a node");
    destroyed->destroy();
    GraphMemory::collect();
  });
}

CUresult cuGraphDebugDotPrint(CUgraph graph, const char* path, unsigned int) {
  return entry([&] {
    std::string text = "digraph dot {\n" + toDot(*resolve<Graph>(graph)) + "}\n";
    std::string_view file = &at(path);
    try {
      writeFile(file, text);
    } catch (const Error& error) {
      throw Failure(CUDA_ERROR_OPERATING_SYSTEM, "{}", error.what());
    }
  });
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return entry([&] { answerNodes(graph, false, nodes, count); });
}

CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return entry([&] { answerNodes(graph, true, nodes, count); });
}

CUresult cuGraphGetEdges_v1(CUgraph graph, CUgraphNode* from, CUgraphNode* to, size_t* count) {
  return cuGraphGetEdges_v2(graph, from, to, nullptr, count);
}

CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* edges,
                            size_t* count) {
  return entry([&] {
    requireValue(!from == !to, "only one of the two lists is null");
    std::vector<Node::Edge> starts, ends;
    for (const auto& node : resolve<Graph>(graph)->nodes) {
      starts.insert(starts.end(), node->dependencies.begin(), node->dependencies.end());
      ends.resize(starts.size(), {node.get()});
    }
    size_t capacity = at(count);
    answerEdges(starts, from, edges, &capacity);
    answerList(ends, to, nullptr, count);
  });
}

CUresult cuGraphAddDependencies_v1(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                   size_t count) {
  return cuGraphAddDependencies_v2(graph, from, to, nullptr, count);
}

CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                   const CUgraphEdgeData* edges, size_t count) {
  return entry([&] {
    auto changed = resolve<Graph>(graph);
    for (size_t i = 0; i < count; ++i)
      Graph::connect(changed->nodeNamed((&at(from))[i]), changed->nodeNamed((&at(to))[i]),
                     edges ? edges[i] : CUgraphEdgeData{});
  });
}

CUresult cuGraphRemoveDependencies_v1(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                      size_t count) {
  return cuGraphRemoveDependencies_v2(graph, from, to, nullptr, count);
}

CUresult cuGraphRemoveDependencies_v2(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                      const CUgraphEdgeData*, size_t count) {
  return entry([&] {
    auto changed = resolve<Graph>(graph);
    for (size_t i = 0; i < count; ++i)
      changed->disconnect(changed->nodeNamed((&at(from))[i]), changed->nodeNamed((&at(to))[i]));
  });
}

CUresult cuGraphNodeGetDependencies_v1(CUgraphNode node, CUgraphNode* nodes, size_t* count) {
  return cuGraphNodeGetDependencies_v2(node, nodes, nullptr, count);
}

CUresult cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges,
                                       size_t* count) {
  return entry([&] { answerEdges(resolve<Node>(node)->dependencies, nodes, edges, count); });
}

CUresult cuGraphNodeGetDependentNodes_v1(CUgraphNode node, CUgraphNode* nodes, size_t* count) {
  return cuGraphNodeGetDependentNodes_v2(node, nodes, nullptr, count);
}

CUresult cuGraphNodeGetDependentNodes_v2(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges,
                                         size_t* count) {
  return entry([&] { answerEdges(resolve<Node>(node)->dependents, nodes, edges, count); });
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  return entry([&] { at(type) = typeOf(resolve<Node>(node)->operation); });
}

CUresult cuGraphNodeFindInClone(CUgraphNode* node, CUgraphNode original, CUgraph clone) {
  return entry([&] {
    auto found = resolve<Graph>(clone)->cloneOf(*resolve<Node>(original));
    requireValue(found != nullptr, "the graph has no clone of that node");
    at(node) = handleOf(*found);
  });
}

CUresult cuGraphDestroyNode(CUgraphNode node) {
  return entry([&] {
    auto destroyed = resolve<Node>(node);
    destroyed->graph.remove(*destroyed);
  });
}

CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle* handle, CUgraph graph, CUcontext context,
                                        unsigned int defaultValue, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, CU_GRAPH_COND_ASSIGN_DEFAULT);
    Context::current(context);
    CUgraphConditionalHandle& result = at(handle);
    auto& conditions = resolve<Graph>(graph)->conditions;
    auto condition = std::make_shared<Condition>();
    if (flags) condition->initial = defaultValue;
    result = addressOf(&condition->value);
    conditions.emplace(result, condition);
  });
}

CUresult cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute, void* value) {
  return entry([&] {
    requireAtMost(attribute, CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH, "attribute");
    bool highest =
        attribute == CU_GRAPH_MEM_ATTR_USED_MEM_HIGH || attribute == CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH;
    store(value, highest ? Device::at(device).mostGraphBytes : Device::at(device).graphBytes);
  });
}

CUresult cuDeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute, void* value) {
  return entry([&] {
    requireValue(
        (attribute == CU_GRAPH_MEM_ATTR_USED_MEM_HIGH || attribute == CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH) &&
            load<uint64_t>(value) == 0,
        "only the high-water marks can be set, and only to zero");
    Device::at(device).mostGraphBytes = Device::at(device).graphBytes;
  });
}

CUresult cuDeviceGraphMemTrim(CUdevice device) {
  return entry([&] {
    Device::at(device);
    GraphMemory::collect();
  });
}

CUresult cuUserObjectCreate(CUuserObject* object, void* pointer, CUhostFn destroy, unsigned int references,
                            unsigned int flags) {
  return entry([&] {
    CUuserObject& result = at(object);
    requireValue(
        destroy && references > 0 && flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC,
        "a user object needs a destructor, a reference, and the flag for no destructor synchronization");
    auto made = create<UserObject>();
    static auto& all = *new std::vector<std::shared_ptr<UserObject>>;
    appendPruning(all, made, forgetIfDestroyed);
    made->resource = made->held = releasedByWorker(pointer, destroy);
    made->references = references;
    result = handleOf(*made);
  });
}

CUresult cuUserObjectRetain(CUuserObject object, unsigned int count) {
  return entry([&] {
    auto retained = resolve<UserObject>(object);
    checkNewReferences(count);
    retained->held = resourceOf(*retained);
    retained->references += count;
  });
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned int count) {
  return entry([&] { releaseUserObject(*resolve<UserObject>(object), count); });
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned int count, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, CU_GRAPH_USER_OBJECT_MOVE);
    checkNewReferences(count);
    auto retained = resolve<UserObject>(object);
    auto resource = resourceOf(*retained);
    auto& held = resolve<Graph>(graph)->userObjects;
    if (flags) releaseUserObject(*retained, count);
    held[resource] += count;
  });
}

CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned int count) {
  return entry([&] {
    auto& held = resolve<Graph>(graph)->userObjects;
    auto found = held.find(resourceOf(*resolve<UserObject>(object)));
    requireValue(found != held.end() && count > 0 && count <= found->second,
                 "the graph does not hold that many references to the object");
    found->second -= count;
    if (found->second == 0) held.erase(found);
  });
}
