#include "cpu/device/operation.h"

#include <algorithm>
#include <thread>

#include "cpu/device/context.h"
#include "cpu/device/event.h"
#include "cpu/device/kernel_output.h"
#include "cpu/device/kernel_task.h"
#include "cpu/device/thread_state.h"
#include "cpu/device/workers.h"
#include "cpu/exec/faults.h"
#include "cpu/exec/observer.h"

namespace heddle::cpu {
namespace {

using namespace std::chrono_literals;

bool failed(const Origin& origin) { return origin.context && origin.context->status() != CUDA_SUCCESS; }

// Each operation below is made of parts, which may run at the same time.

template <class T>
size_t countParts(const T& operation) {
  if constexpr (requires { operation.parts(); }) return operation.parts();
  return 1;
}

size_t countParts(const HostWork& work) { return work.parts; }

void perform(const Hold&, size_t, const Origin&) {}
void perform(const Copy& copy, size_t part, const Origin&) { copy.perform(part); }
void perform(const Fill& fill, size_t part, const Origin&) { fill.perform(part); }

// The release of a user object belongs to no context, and may make any call.
template <class Function, class... Arguments>
void callProgram(const Origin& origin, Function function, Arguments... arguments) {
  flushKernelOutput();
  ThreadState::get().isInCallback = origin.context != nullptr;
  function(arguments...);
  ThreadState::get().isInCallback = false;
}

void perform(const HostCall& call, size_t, const Origin& origin) {
  callProgram(origin, call.function, call.userData);
}

void perform(const StreamCallback& callback, size_t, const Origin& origin) {
  callProgram(origin, callback.function, callback.stream, origin.context->status(), callback.userData);
}

Diagnostic explainBadAddress(const HostWork& work, const void* address) {
  return {
      .kind = "illegal-address",
      .headline = format("`{}` accessed memory outside every allocation", work.name),
      .notes = {format("at address {}", address)},
      .help = "check the sizes and strides, and that each pointer came from cudaMalloc and was not freed"};
}

void perform(const HostWork& work, size_t part, const Origin& origin) {
  FaultScope scope;
  scope.runsHostWork = true;
  if (sigsetjmp(scope.exit, 0))
    origin.context->fail(CUDA_ERROR_ILLEGAL_ADDRESS, explainBadAddress(work, scope.address));
  else if (CUresult status = work.run(work.arguments.get(), part))
    origin.context->fail(
        status, {.headline = format("`{}` failed with error {}", work.name, static_cast<int>(status))});
}

template <class Word>
bool holds(const WaitValue& wait) {
  Word seen = std::atomic_ref(*static_cast<Word*>(wait.address)).load(), value = wait.value;
  switch (wait.test) {
    case CU_STREAM_WAIT_VALUE_EQ: return seen == value;
    case CU_STREAM_WAIT_VALUE_AND: return (seen & value) != 0;
    case CU_STREAM_WAIT_VALUE_NOR: return ~(seen | value) != 0;
    default: return static_cast<std::make_signed_t<Word>>(seen - value) >= 0;
  }
}

void perform(const WaitValue& wait, size_t, const Origin& origin) {
  for (auto pause = 1us;
       !(wait.bytes == 4 ? holds<uint32_t>(wait) : holds<uint64_t>(wait)) && !failed(origin);
       pause = std::min(2 * pause, 500us))
    std::this_thread::sleep_for(pause);
}

void perform(const WriteValue& write, size_t, const Origin&) {
  if (write.bytes == 4)
    std::atomic_ref(*static_cast<uint32_t*>(write.address)).store(write.value);
  else
    std::atomic_ref(*static_cast<uint64_t*>(write.address)).store(write.value);
}

using Observed = ObservedTask::Kind;

ObservedRange rangeOf(const void* start, const Extent& extent, bool written, size_t rowPitch,
                      size_t slicePitch) {
  return {addressOf(start), extent.rowBytes, written, extent.rows, rowPitch, extent.slices, slicePitch};
}

void describeOperation(const Hold&, ObservedTask& task) { task.kind = Observed::HostWork; }
void describeOperation(const HostCall&, ObservedTask& task) { task.kind = Observed::HostCall; }
void describeOperation(const StreamCallback&, ObservedTask& task) { task.kind = Observed::HostCall; }
void describeOperation(const WaitValue&, ObservedTask& task) { task.kind = Observed::WaitValue; }

void describeOperation(const WriteValue& write, ObservedTask& task) {
  task.kind = Observed::WriteValue;
  task.ranges = {{addressOf(write.address), write.bytes, true}};
}

void describeOperation(const Copy& copy, ObservedTask& task) {
  task.kind = Observed::Copy;
  for (const Copy::Side* side : {&copy.to(), &copy.from()})
    task.ranges.push_back(
        rangeOf(side->start, copy.extent(), side == &copy.to(), side->rowPitch, side->slicePitch));
}

void describeOperation(const Fill& fill, ObservedTask& task) {
  task.kind = Observed::Fill;
  task.ranges = {rangeOf(bytesAt(fill.description().dst), fill.extent(), true, fill.description().pitch, 0)};
}

void describeOperation(const HostWork& work, ObservedTask& task) {
  task.kind = Observed::HostWork;
  task.name = work.name;
  for (const HeddleMemoryRange& range : work.ranges)
    task.ranges.push_back({range.start, range.bytes, range.written != 0});
}

template <class T>
class OperationTask final : public Task {
 public:
  static constexpr bool kBlocks =
      std::is_same_v<T, HostCall> || std::is_same_v<T, StreamCallback> || std::is_same_v<T, WaitValue>;

  OperationTask(const Origin& origin, size_t parts, T&& operation)
      : Task(origin, kBlocks ? Kind::Blocking : Kind::Compute,
             std::clamp<size_t>(parts, 1, Workers::instance().cores())),
        operation_(std::move(operation)),
        parts_(parts) {}

  void run() override {
    for (size_t part; (part = next_.fetch_add(1, std::memory_order_relaxed)) < parts_;)
      if (std::is_same_v<T, StreamCallback> || !failed(origin())) perform(*operation_, part, origin());
  }

  void describe(ObservedTask& task) const override { describeOperation(*operation_, task); }

  TaskPtr finish() override {
    operation_.reset();
    return nullptr;
  }

 private:
  std::optional<T> operation_;
  size_t parts_;
  std::atomic<size_t> next_{0};
};

template <class T>
TaskPtr makeTask(T&& operation, const Origin& origin) {
  if constexpr (std::is_same_v<T, KernelLaunch>) {
    return makeKernelTask(std::forward<T>(operation), origin);
  } else if constexpr (requires { perform(operation, 0, origin); }) {
    size_t parts = countParts(operation);
    return std::make_shared<OperationTask<T>>(origin, parts, std::forward<T>(operation));
  } else {
    return std::make_shared<Task>(origin);
  }
}

}  // namespace

TaskPtr submit(Operation operation, const Origin& origin, std::span<const TaskPtr> after) {
  if (auto* record = std::get_if<RecordEvent>(&operation)) return record->event->record(origin, after);
  if (auto* wait = std::get_if<WaitEvent>(&operation)) {
    std::vector<TaskPtr> all(after.begin(), after.end());
    all.push_back(wait->event->completion(origin));
    return submit(Empty{}, origin, all);
  }
  TaskPtr task = std::visit([&](auto& chosen) { return makeTask(std::move(chosen), origin); }, operation);
  Workers::instance().submit(task, after);
  return task;
}

std::shared_ptr<void> releasedByWorker(void* pointer, CUhostFn release) {
  return {pointer, [release](void* released) {
            if (release) submit(HostCall{release, released}, {}, {});
          }};
}

}  // namespace heddle::cpu
