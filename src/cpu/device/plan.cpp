#include "cpu/device/plan.h"

#include <algorithm>
#include <utility>

#include "cpu/device/context.h"
#include "cpu/device/graph_memory.h"
#include "cpu/device/workers.h"

namespace heddle::cpu {
namespace {

// Submits the body that the condition chooses, and for a loop runs again after it.
class ConditionalTask final : public Task {
 public:
  ConditionalTask(const Origin& origin, Conditional conditional, std::vector<Plan> bodies)
      : Task(origin, Kind::Compute), conditional_(std::move(conditional)), bodies_(std::move(bodies)) {}

  TaskPtr finish() override {
    uint32_t value = conditional_.condition->value;
    size_t chosen = conditional_.type == CU_GRAPH_COND_TYPE_SWITCH ? value : value == 0;
    bool over = std::exchange(started_, true) && conditional_.type != CU_GRAPH_COND_TYPE_WHILE;
    if (!over && chosen < bodies_.size() && origin().context->status() == CUDA_SUCCESS)
      return bodies_[chosen].submit(origin(), {});
    bodies_.clear();
    return nullptr;
  }

 private:
  Conditional conditional_;
  std::vector<Plan> bodies_;
  bool started_ = false;
};

TaskPtr submitStep(const Plan::Step& step, const Origin& origin, std::span<const TaskPtr> after) {
  if (!step.enabled) return submit(Empty{}, origin, after);
  if (std::holds_alternative<ChildGraph>(step.operation)) return step.bodies[0].submit(origin, after);
  if (const auto* conditional = std::get_if<Conditional>(&step.operation)) {
    auto task = std::make_shared<ConditionalTask>(origin, *conditional, step.bodies);
    Workers::instance().submit(task, after);
    return task;
  }
  return submit(step.operation, origin, after);
}

template <class Visit>
void forEachStep(const Plan& plan, Visit visit) {
  for (const Plan::Step& step : plan.steps) {
    visit(step);
    for (const Plan& body : step.bodies) forEachStep(body, visit);
  }
}

// Workers submit these bodies, without the lock that events and allocations need.
void checkConditionalBody(const Plan& body) {
  forEachStep(body, [](const Plan::Step& step) {
    CUgraphNodeType type = typeOf(step.operation);
    require(type != CU_GRAPH_NODE_TYPE_EVENT_RECORD && type != CU_GRAPH_NODE_TYPE_WAIT_EVENT &&
                type != CU_GRAPH_NODE_TYPE_MEM_ALLOC && type != CU_GRAPH_NODE_TYPE_MEM_FREE,
            CUDA_ERROR_NOT_SUPPORTED, "a conditional node's body cannot hold event or memory nodes");
  });
}

// Plans of the same shape have their steps in the same order.
CUgraphExecUpdateResultInfo compare(const Plan& plan, const Plan& other) {
  if (plan.steps.size() != other.steps.size()) return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED};
  for (size_t i = 0; i < plan.steps.size(); ++i) {
    const Plan::Step &mine = plan.steps[i], &theirs = other.steps[i];
    auto node = reinterpret_cast<CUgraphNode>(theirs.node);
    if (mine.after != theirs.after) return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, node};
    if (typeOf(mine.operation) != typeOf(theirs.operation))
      return {CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, node};
    if (mine.bodies.size() != theirs.bodies.size())
      return {CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED, node};
    for (size_t body = 0; body < mine.bodies.size(); ++body)
      if (auto difference = compare(mine.bodies[body], theirs.bodies[body]); difference.result)
        return difference;
  }
  return {CU_GRAPH_EXEC_UPDATE_SUCCESS};
}

}  // namespace

Plan::Plan(const Graph& graph) {
  for (const auto& [handle, condition] : graph.conditions) conditions.push_back(condition);
  struct Progress {
    size_t waitingFor, step;
  };
  std::unordered_map<const Node*, Progress> progress;
  std::vector<const Node*> order;
  for (const auto& node : graph.nodes) {
    progress[node.get()].waitingFor = node->dependencies.size();
    if (node->dependencies.empty()) order.push_back(node.get());
  }
  for (size_t i = 0; i < order.size(); ++i) {
    const Node& node = *order[i];
    progress[&node].step = i;
    for (const Node::Edge& edge : node.dependents)
      if (--progress[edge.node].waitingFor == 0) order.push_back(edge.node);

    Step& step = steps.emplace_back(
        Step{.node = node.id, .operation = node.operation, .isLeaf = node.dependents.empty()});
    for (const Node::Edge& edge : node.dependencies) step.after.push_back(progress[edge.node].step);
    std::ranges::sort(step.after);
    for (const auto& body : node.bodies) {
      const Plan& planned = step.bodies.emplace_back(*body);
      if (std::holds_alternative<Conditional>(node.operation)) checkConditionalBody(planned);
    }
    if (const auto* allocate = std::get_if<Allocate>(&node.operation)) resources.push_back(allocate->memory);
    if (const auto* free = std::get_if<Free>(&node.operation)) resources.push_back(free->memory);
  }
  requireValue(steps.size() == graph.nodes.size(), "the graph has a cycle");
  for (const auto& [resource, references] : graph.userObjects) resources.push_back(resource);
}

TaskPtr Plan::submit(const Origin& origin, std::span<const TaskPtr> after) const {
  std::vector<TaskPtr> start(after.begin(), after.end());
  for (const auto& condition : conditions)
    if (condition->initial)
      start = {cpu::submit(WriteValue{&condition->value, 4, *condition->initial, condition}, origin, start)};

  // Or each root would get an edge from each of them.
  if (start.size() > 2) start = {cpu::submit(Empty{}, origin, start)};

  std::vector<TaskPtr> tasks, before, leaves;
  tasks.reserve(steps.size());
  for (const Step& step : steps) {
    before.clear();
    for (size_t index : step.after) before.push_back(tasks[index]);
    tasks.push_back(submitStep(step, origin, before.empty() ? start : before));
    if (step.isLeaf) leaves.push_back(tasks.back());
  }
  if (steps.empty()) leaves = start;
  if (!resources.empty())
    return cpu::submit(Hold{std::make_shared<decltype(resources)>(resources)}, origin, leaves);
  return steps.empty() || leaves.size() > 1 ? cpu::submit(Empty{}, origin, leaves) : leaves[0];
}

CUgraphExecUpdateResultInfo Plan::update(Plan other) {
  CUgraphExecUpdateResultInfo difference = compare(*this, other);
  if (difference.result) return difference;
  for (size_t i = 0; i < steps.size(); ++i) {
    other.steps[i].node = steps[i].node;
    other.steps[i].enabled = steps[i].enabled;
  }
  *this = std::move(other);
  return difference;
}

GraphExec::GraphExec(Context* context, const Graph& graph, uint64_t flags)
    : Object(context), flags(flags), plan(graph) {
  for (size_t i = 0; i < plan.steps.size(); ++i) stepOfNode_[plan.steps[i].node] = i;
}

TaskPtr GraphExec::launch(const Origin& origin, std::span<const TaskPtr> after) {
  if (!(flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH)) {
    forEachStep(plan, [](const Plan::Step& step) {
      const auto* allocate = std::get_if<Allocate>(&step.operation);
      requireValue(!allocate || !allocate->memory->live,
                   "memory from the graph's last launch has not been freed");
    });
  }
  forEachStep(plan, [](const Plan::Step& step) {
    if (const auto* allocate = std::get_if<Allocate>(&step.operation)) allocate->memory->setLive(true);
    if (const auto* free = std::get_if<Free>(&step.operation)) free->memory->setLive(false);
  });

  // Launches of one graph never overlap.
  std::vector<TaskPtr> all(after.begin(), after.end());
  all.push_back(lastLaunch_);
  return lastLaunch_ = plan.submit(origin, all);
}

Plan::Step& GraphExec::stepOf(CUgraphNode node) {
  auto found = stepOfNode_.find(resolve<Node>(node)->id);
  requireValue(found != stepOfNode_.end(), "the node was not in the graph when it was instantiated");
  return plan.steps[found->second];
}

}  // namespace heddle::cpu
