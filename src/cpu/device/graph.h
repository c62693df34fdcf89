// Graphs as the program builds them. Instantiating one makes a Plan (plan.h).
#pragma once

#include <list>
#include <unordered_map>
#include <unordered_set>

#include "cpu/device/launch_attributes.h"
#include "cpu/device/object.h"
#include "cpu/device/operation.h"

namespace heddle::cpu {

class Graph;

// The value behind a conditional handle. The handle is its address, through which kernels set it.
struct Condition {
  std::atomic<uint32_t> value{0};
  std::optional<uint32_t> initial;  // at each launch
  bool used = false;
};

struct UserObject final : Object {
  using Handle = CUuserObject;
  static constexpr const char* kNoun = "user object";
  static constexpr CUresult kInvalid = CUDA_ERROR_INVALID_VALUE;

  std::weak_ptr<void> resource;
  std::shared_ptr<void> held;  // while the program has references of its own
  uint64_t references = 0;
};

class Node final : public Object {
 public:
  using Handle = CUgraphNode;
  static constexpr const char* kNoun = "node";
  static constexpr CUresult kInvalid = CUDA_ERROR_INVALID_VALUE;

  struct Edge {
    Node* node;
    CUgraphEdgeData data;
    std::list<Edge>::iterator reverse;  // in the other node's list
  };

  Node(Graph& graph, Operation operation) : graph(graph), operation(std::move(operation)) {}

  Graph& graph;
  Operation operation;
  std::vector<std::shared_ptr<Graph>> bodies;  // of a child graph or a conditional
  std::list<Edge> dependencies, dependents;
  LaunchAttributes attributes;
  std::list<std::shared_ptr<Node>>::iterator place;  // in the graph's list

  // What the program reads back, which must stay valid after the call.
  std::vector<CUgraph> bodyHandles;
  std::vector<void*> argumentPointers;
};

class Graph final : public Object {
 public:
  using Handle = CUgraph;
  static constexpr const char* kNoun = "graph";
  static constexpr CUresult kInvalid = CUDA_ERROR_INVALID_VALUE;

  // Removes its handle, and those of all that it holds.
  void destroy();
  std::shared_ptr<Graph> clone() const;
  // Whether it has memory or conditions, which neither a clone nor a second executable graph could share.
  bool isUnique() const { return hasMemoryNodes_ || !conditions.empty(); }

  Node& nodeNamed(CUgraphNode handle) const;
  Node& add(Operation operation, std::span<const CUgraphNode> dependencies,
            const CUgraphEdgeData* edges = nullptr);
  void addBody(Node& node, std::shared_ptr<Graph> body);
  void remove(Node& node);
  static void connect(Node& from, Node& to, CUgraphEdgeData data);
  void disconnect(Node& from, Node& to);

  // Null unless this graph was cloned from the node's, and still has its copy.
  std::shared_ptr<Node> cloneOf(const Node& original) const;

  std::list<std::shared_ptr<Node>> nodes;  // oldest first
  std::map<CUgraphConditionalHandle, std::shared_ptr<Condition>> conditions;
  std::map<std::shared_ptr<void>, uint64_t> userObjects;  // their resources, and how many references
  Graph* parent = nullptr;
  CUgraphExec instance = nullptr;  // the last that was instantiated or updated from it

 private:
  void claimMemoryOf(const Operation& operation);
  void requireShrinkable() const;

  bool hasMemoryNodes_ = false;
  std::unordered_set<const GraphMemory*> freed_;
  std::unordered_map<uint64_t, CUgraphNode> clones_;  // by the ids of their originals
};

CUgraphNodeType typeOf(const Operation& operation);

}  // namespace heddle::cpu
