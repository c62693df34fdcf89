// An instantiated graph: its own copy of the operations, in an order that they can be submitted in.
#pragma once

#include <unordered_map>

#include "cpu/device/graph.h"

namespace heddle::cpu {

struct Plan {
  struct Step {
    uint64_t node;  // the id of the node that it was made from
    Operation operation;
    std::vector<size_t> after;
    std::vector<Plan> bodies;
    bool enabled = true;
    bool isLeaf = false;
  };

  // Throws if the graph has a cycle.
  explicit Plan(const Graph& graph);

  // Returns a task that is done when all the steps are.
  TaskPtr submit(const Origin& origin, std::span<const TaskPtr> after) const;

  // Takes the other plan's parameters, or changes nothing and says how the two differ. Steps stay where they
  // are.
  CUgraphExecUpdateResultInfo update(Plan other);

  std::vector<Step> steps;
  std::vector<std::shared_ptr<Condition>> conditions;
  std::vector<std::shared_ptr<void>> resources;  // user objects, and memory that it frees
};

// Why an executable graph cannot run `fresh` in place of `old`, or null if it can. These are a GPU's limits.
const char* updateRefusal(const Operation& old, const Operation& fresh);

class GraphExec final : public Object {
 public:
  using Handle = CUgraphExec;
  static constexpr const char* kNoun = "executable graph";
  static constexpr CUresult kInvalid = CUDA_ERROR_INVALID_VALUE;

  GraphExec(Context* context, const Graph& graph, uint64_t flags);

  TaskPtr launch(const Origin& origin, std::span<const TaskPtr> after);
  // The node may be in a child graph or a conditional's body.
  Plan::Step& stepOf(CUgraphNode node);

  const uint64_t flags;
  Plan plan;
  uint64_t source;  // the id of the graph that it was last instantiated or updated from

 private:
  std::unordered_map<uint64_t, Plan::Step*> stepOfNode_;
  TaskPtr lastLaunch_;
};

}  // namespace heddle::cpu
