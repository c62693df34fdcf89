#include "cpu/device/graph.h"

#include <algorithm>

#include "cpu/device/graph_memory.h"

namespace heddle::cpu {
namespace {

struct NodeType {
  auto operator()(const KernelLaunch&) const { return CU_GRAPH_NODE_TYPE_KERNEL; }
  auto operator()(const Copy&) const { return CU_GRAPH_NODE_TYPE_MEMCPY; }
  auto operator()(const Fill&) const { return CU_GRAPH_NODE_TYPE_MEMSET; }
  auto operator()(const HostCall&) const { return CU_GRAPH_NODE_TYPE_HOST; }
  auto operator()(const HostWork&) const { return CU_GRAPH_NODE_TYPE_HOST; }
  auto operator()(const RecordEvent&) const { return CU_GRAPH_NODE_TYPE_EVENT_RECORD; }
  auto operator()(const WaitEvent&) const { return CU_GRAPH_NODE_TYPE_WAIT_EVENT; }
  auto operator()(const WaitValue&) const { return CU_GRAPH_NODE_TYPE_BATCH_MEM_OP; }
  auto operator()(const WriteValue&) const { return CU_GRAPH_NODE_TYPE_BATCH_MEM_OP; }
  auto operator()(const Allocate&) const { return CU_GRAPH_NODE_TYPE_MEM_ALLOC; }
  auto operator()(const Free&) const { return CU_GRAPH_NODE_TYPE_MEM_FREE; }
  auto operator()(const ChildGraph&) const { return CU_GRAPH_NODE_TYPE_GRAPH; }
  auto operator()(const Conditional&) const { return CU_GRAPH_NODE_TYPE_CONDITIONAL; }
  auto operator()(const auto&) const { return CU_GRAPH_NODE_TYPE_EMPTY; }
};

// Every edge is a full dependency here, but it may say only what a GPU would accept.
void checkEdge(const Operation& from, const Operation& to, CUgraphEdgeData data) {
  requireValue(data.from_port <= CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER && data.to_port == 0 &&
                   data.type <= CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC &&
                   std::ranges::none_of(data.reserved, std::identity()),
               "the edge has an unknown port or type, or its reserved bytes are not zero");
  requireValue(data.from_port == 0 || std::holds_alternative<KernelLaunch>(from),
               "only kernel nodes have ports");
  if (data.type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC)
    requireValue(data.from_port != 0 && std::holds_alternative<KernelLaunch>(to),
                 "a programmatic edge must lead from a kernel's port to another kernel");
  else
    requireValue(data.from_port != CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC,
                 "the programmatic port needs a programmatic edge");
}

void addEdge(Node& from, Node& to, CUgraphEdgeData data) {
  auto forward = from.dependents.insert(from.dependents.end(), {&to, data});
  forward->reverse = to.dependencies.insert(to.dependencies.end(), {&from, data, forward});
}

// Among the dependencies of `to`. It searches the shorter of the two lists, since one node may have very many
// edges.
std::list<Node::Edge>::iterator findEdge(Node& from, Node& to) {
  if (to.dependencies.size() <= from.dependents.size())
    return std::ranges::find(to.dependencies, &from, &Node::Edge::node);
  auto forward = std::ranges::find(from.dependents, &to, &Node::Edge::node);
  return forward == from.dependents.end() ? to.dependencies.end() : forward->reverse;
}

void destroyNode(const Node& node) {
  for (const auto& body : node.bodies) body->destroy();
  removeHandle(node);
}

}  // namespace

void Graph::destroy() {
  for (const auto& node : nodes) destroyNode(*node);
  nodes.clear();
  userObjects.clear();
  parent = nullptr;
  removeHandle(*this);
}

std::shared_ptr<Graph> Graph::clone() const {
  require(!isUnique(), CUDA_ERROR_NOT_SUPPORTED, "a graph with memory or conditional nodes cannot be cloned");
  auto copy = create<Graph>();
  copy->userObjects = userObjects;
  for (const auto& node : nodes) {
    Node& twin = copy->add(node->operation, {});
    twin.attributes = node->attributes;
    copy->clones_[node->id] = handleOf(twin);
    for (const auto& body : node->bodies) copy->addBody(twin, body->clone());
  }
  for (const auto& node : nodes)
    for (const Node::Edge& edge : node->dependencies)
      addEdge(*copy->cloneOf(*edge.node), *copy->cloneOf(*node), edge.data);
  return copy;
}

Node& Graph::nodeNamed(CUgraphNode handle) const {
  Node& node = *resolve<Node>(handle);
  requireValue(&node.graph == this, "the node belongs to another graph");
  return node;
}

Node& Graph::add(Operation operation, std::span<const CUgraphNode> dependencies,
                 const CUgraphEdgeData* edges) {
  std::vector<Node*> before;
  for (CUgraphNode handle : dependencies) before.push_back(&nodeNamed(handle));
  std::vector<Node*> sorted = before;
  std::ranges::sort(sorted);
  requireValue(std::ranges::adjacent_find(sorted) == sorted.end(), "a dependency is listed twice");
  for (size_t i = 0; edges && i < before.size(); ++i) checkEdge(before[i]->operation, operation, edges[i]);
  claimMemoryOf(operation);
  Node& node = *nodes.emplace_back(create<Node>(*this, std::move(operation)));
  node.place = std::prev(nodes.end());
  for (size_t i = 0; i < before.size(); ++i) addEdge(*before[i], node, edges ? edges[i] : CUgraphEdgeData{});
  return node;
}

// An allocation is freed either by its own graph or by others, and by each at most once.
void Graph::claimMemoryOf(const Operation& operation) {
  if (const auto* allocate = std::get_if<Allocate>(&operation)) {
    allocate->memory->owner = id;
    hasMemoryNodes_ = true;
  } else if (const auto* free = std::get_if<Free>(&operation)) {
    GraphMemory& memory = *free->memory;
    bool owns = memory.owner == id;
    requireValue(memory.freedByOwner.value_or(owns) == owns && freed_.insert(&memory).second,
                 "another node already frees the allocation");
    memory.freedByOwner = owns;
    hasMemoryNodes_ = true;
  }
}

void Graph::requireShrinkable() const {
  require(!hasMemoryNodes_, CUDA_ERROR_NOT_SUPPORTED,
          "nodes and edges cannot be removed from a graph with memory nodes");
}

void Graph::addBody(Node& node, std::shared_ptr<Graph> body) {
  body->parent = this;
  node.bodyHandles.push_back(handleOf(*body));
  node.bodies.push_back(std::move(body));
}

void Graph::remove(Node& node) {
  requireShrinkable();
  for (const Node::Edge& edge : node.dependencies) edge.node->dependents.erase(edge.reverse);
  for (const Node::Edge& edge : node.dependents) edge.node->dependencies.erase(edge.reverse);
  destroyNode(node);
  nodes.erase(node.place);
}

void Graph::connect(Node& from, Node& to, CUgraphEdgeData data) {
  requireValue(&from != &to, "a node cannot depend on itself");
  requireValue(findEdge(from, to) == to.dependencies.end(), "the dependency already exists");
  checkEdge(from.operation, to.operation, data);
  addEdge(from, to, data);
}

void Graph::disconnect(Node& from, Node& to) {
  requireShrinkable();
  auto edge = findEdge(from, to);
  requireValue(edge != to.dependencies.end(), "there is no such dependency");
  from.dependents.erase(edge->reverse);
  to.dependencies.erase(edge);
}

std::shared_ptr<Node> Graph::cloneOf(const Node& original) const {
  auto found = clones_.find(original.id);
  return found == clones_.end() ? nullptr : find<Node>(found->second);
}

CUgraphNodeType typeOf(const Operation& operation) { return std::visit(NodeType(), operation); }

}  // namespace heddle::cpu
