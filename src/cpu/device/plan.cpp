#include "cpu/device/plan.h"

#include <algorithm>
#include <unordered_set>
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

void forEachStep(auto& plan, auto visit) {
  for (auto& step : plan.steps) {
    visit(step);
    for (auto& body : step.bodies) forEachStep(body, visit);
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

const char* copyRefusal(const Copy& old, const Copy& fresh) {
  const CUDA_MEMCPY3D &was = old.description(), &is = fresh.description();
  if (was.srcMemoryType != is.srcMemoryType || was.dstMemoryType != is.dstMemoryType)
    return "an executable graph's copy cannot change its direction";
  auto isRow = [](const Extent& extent) { return extent.rows == 1 && extent.slices == 1; };
  auto place = [](const Copy::Side& side) { return std::tuple(side.start, side.rowPitch, side.slicePitch); };
  auto whole = [&](const Copy& copy) {
    auto [rowBytes, rows, slices] = copy.extent();
    return std::tuple(place(copy.to()), place(copy.from()), rowBytes, rows, slices);
  };
  bool allowed = (isRow(old.extent()) && isRow(fresh.extent())) || whole(old) == whole(fresh);
  return allowed ? nullptr : "an executable graph's copy can change only from one row to one row";
}

const char* fillRefusal(const CUDA_MEMSET_NODE_PARAMS& was, const CUDA_MEMSET_NODE_PARAMS& is) {
  bool sameRows = was.width == is.width && was.elementSize == is.elementSize && was.pitch == is.pitch;
  bool allowed = was.height == is.height && (is.height == 1 || sameRows);
  return allowed ? nullptr : "an executable graph's fill can change its shape only from one row to one row";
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
    if (mine.bodies.size() != theirs.bodies.size() || updateRefusal(mine.operation, theirs.operation))
      return {CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED, node};
    for (size_t body = 0; body < mine.bodies.size(); ++body)
      if (auto difference = compare(mine.bodies[body], theirs.bodies[body]); difference.result)
        return difference;
  }
  return {CU_GRAPH_EXEC_UPDATE_SUCCESS};
}

void takeParameters(Plan& plan, Plan& other) {
  for (size_t i = 0; i < plan.steps.size(); ++i) {
    Plan::Step &mine = plan.steps[i], &theirs = other.steps[i];
    mine.operation = std::move(theirs.operation);
    for (size_t body = 0; body < mine.bodies.size(); ++body)
      takeParameters(mine.bodies[body], theirs.bodies[body]);
  }
  plan.conditions = std::move(other.conditions);
  plan.resources = std::move(other.resources);
}

// Throws, and changes nothing, unless each allocation finds its memory free and each free finds it allocated.
void allocateAndFree(const Plan& plan, bool freesFirst) {
  std::unordered_set<GraphMemory*> allocated;
  std::vector<GraphMemory*> freed;
  forEachStep(plan, [&](const Plan::Step& step) {
    if (const auto* allocate = std::get_if<Allocate>(&step.operation))
      allocated.insert(allocate->memory.get());
    if (const auto* free = std::get_if<Free>(&step.operation)) freed.push_back(free->memory.get());
  });
  requireValue(freesFirst || std::ranges::none_of(allocated, &GraphMemory::live),
               "memory from the graph's last launch has not been freed");
  for (GraphMemory* memory : freed)
    requireValue(memory->live || allocated.contains(memory), "the graph frees memory that is not allocated");
  if (allocated.empty() && freed.empty()) return;
  // In order, since the high-water mark depends on it.
  forEachStep(plan, [](const Plan::Step& step) {
    if (const auto* allocate = std::get_if<Allocate>(&step.operation)) allocate->memory->setLive(true);
    if (const auto* free = std::get_if<Free>(&step.operation)) free->memory->setLive(false);
  });
}

}  // namespace

const char* updateRefusal(const Operation& old, const Operation& fresh) {
  if (typeOf(old) != typeOf(fresh)) return "the node is of another type";
  if (const auto* copy = std::get_if<Copy>(&old)) return copyRefusal(*copy, std::get<Copy>(fresh));
  if (const auto* fill = std::get_if<Fill>(&old))
    return fillRefusal(fill->description(), std::get<Fill>(fresh).description());
  return nullptr;
}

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
  if (!difference.result) takeParameters(*this, other);
  return difference;
}

GraphExec::GraphExec(Context* context, const Graph& graph, uint64_t flags)
    : Object(context), flags(flags), plan(graph), source(graph.id) {
  forEachStep(plan, [&](Plan::Step& step) { stepOfNode_[step.node] = &step; });
}

TaskPtr GraphExec::launch(const Origin& origin, std::span<const TaskPtr> after) {
  allocateAndFree(plan, flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH);

  // Launches of one graph never overlap.
  std::vector<TaskPtr> all(after.begin(), after.end());
  all.push_back(lastLaunch_);
  return lastLaunch_ = plan.submit(origin, all);
}

Plan::Step& GraphExec::stepOf(CUgraphNode node) {
  auto found = stepOfNode_.find(resolve<Node>(node)->id);
  requireValue(found != stepOfNode_.end(), "the node was not in the graph when it was instantiated");
  return *found->second;
}

}  // namespace heddle::cpu
