#include "check/task_order.h"

#include <algorithm>

#include "support/format.h"

namespace heddle::check {

void Clock::join(const Clock& other) {
  followsAll |= other.followsAll;
  positions.resize(std::max(positions.size(), other.positions.size()));
  for (size_t chain = 0; chain < positions.size(); ++chain)
    positions[chain] = std::max(positions[chain], other.at(chain));
}

std::string Task::describe() const {
  switch (kind) {
    case Kind::Kernel: return format("kernel `{}`", name);
    case Kind::Copy: return "a copy";
    case Kind::Fill: return "a memset";
    case Kind::HostWork: return name.find(' ') == std::string::npos ? format("`{}`", name) : name;
    default: return "a stream's write of a value";
  }
}

uint32_t TaskOrder::chooseChain(const Clock& clock, const Task* preferred) {
  auto continues = [&](size_t chain) { return clock.at(chain) == chains_[chain].length; };
  if (preferred && continues(preferred->chain)) return preferred->chain;
  for (size_t chain = 0; chain < chains_.size(); ++chain)
    if (continues(chain)) return chain;
  chains_.emplace_back();
  return chains_.size() - 1;
}

std::shared_ptr<Task> TaskOrder::add(const cpu::ObservedTask& observed) {
  auto task = std::make_shared<Task>();
  task->kind = observed.kind;
  task->name = observed.name;
  task->kernel = observed.kernel;
  task->kernel.parameters = {};
  if (observed.parent) {
    const Task& parent = taskOf(*observed.parent);
    std::tie(task->site, task->serial, task->chain, task->position, task->clock) =
        std::tie(parent.site, parent.serial, parent.chain, parent.position, parent.clock);
    return task;
  }
  if (task->kind != Task::Kind::Marker) task->site = CallSite::here();
  task->serial = ++lastSerial_;
  task->clock = host_;
  for (cpu::TaskNote* before : observed.after) task->clock.join(taskOf(*before).clock);
  task->clock.followsAll |= task->kind == Task::Kind::WaitValue;
  task->chain = chooseChain(task->clock, observed.after.empty() ? nullptr : &taskOf(*observed.after[0]));
  task->clock.positions.resize(chains_.size());
  task->position = task->clock.positions[task->chain] = ++chains_[task->chain].length;
  return task;
}

void TaskOrder::hostFollows(const Task& task) {
  host_.join(task.clock);
  auto isSettled = [&](const std::shared_ptr<Task>& each) { return each->finished && precedesHost(*each); };
  for (Chain& chain : chains_)
    while (!chain.kernels.empty() && isSettled(chain.kernels.front())) chain.kernels.pop_front();
  if (spans_.size() < 2 * spansAfterPruning_) return;
  std::erase_if(spans_, [&](const Span& span) { return isSettled(span.task); });
  spansAfterPruning_ = spans_.size();
}

Time TaskOrder::tick(Task& task) {
  now_ += !isOutOfTime();
  if (task.firstTime == kNever) {
    task.firstTime = now_;
    chains_[task.chain].kernels.push_back(task.shared_from_this());
  }
  if (spans_.empty() || spans_.back().task.get() != &task)
    spans_.push_back({now_, now_, task.shared_from_this()});
  return spans_.back().last = now_;
}

void TaskOrder::rewind() {
  for (Chain& chain : chains_) chain.kernels.clear();
  spans_.clear();
  now_ = 0;
}

const TaskOrder::Span* TaskOrder::spanAt(Time time) const {
  auto span = std::ranges::lower_bound(spans_, time, {}, &Span::last);
  return span != spans_.end() && span->first <= time ? &*span : nullptr;
}

const Task* TaskOrder::taskAt(Time time) const {
  const Span* span = spanAt(time);
  return span ? span->task.get() : nullptr;
}

Period TaskOrder::periodBefore(const Task& task, Time time) const {
  const Span* span = spanAt(time);
  if (!span || span->task.get() == &task || !span->task->precedes(task.clock)) return {};
  return {span->first, span->last + 1};
}

Time TaskOrder::horizonOf(const Task& task) const {
  Time horizon = task.firstTime;
  for (const Chain& chain : chains_) {
    auto unordered =
        std::ranges::partition_point(chain.kernels, [&](auto& each) { return each->precedes(task.clock); });
    if (unordered != chain.kernels.end()) horizon = std::min(horizon, (*unordered)->firstTime);
  }
  return horizon;
}

}  // namespace heddle::check
