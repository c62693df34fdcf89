#include "cpu/device/context.h"

#include <algorithm>
#include <utility>

#include "cpu/device/allocation.h"
#include "cpu/device/capture.h"
#include "cpu/device/kernel_heap.h"
#include "cpu/device/kernel_output.h"
#include "cpu/device/pruning.h"
#include "cpu/device/stream.h"
#include "cpu/device/thread_state.h"
#include "cpu/device/workers.h"
#include "cpu/exec/observer.h"
#include "support/log.h"

namespace heddle::cpu {

namespace {

// In the order of CUlimit.
constexpr size_t kDefaultLimits[] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};

auto& activeContexts() {
  static auto& contexts = *new std::set<Context*>;
  return contexts;
}

bool unlistIfIdle(const std::shared_ptr<Stream>& stream) {
  stream->isListed = observer || !isDone(stream->last());
  return !stream->isListed;
}

}  // namespace

Context& Context::make(CUdevice device, unsigned flags) { return *create<Context>(device, flags); }

Context::Context(CUdevice device, unsigned flags) : device(device), flags(flags) {}
Context::~Context() = default;

Context& Context::bound() {
  const auto& stack = ThreadState::get().contexts;
  require(!stack.empty(), CUDA_ERROR_INVALID_CONTEXT, "the calling thread has no current context");
  return *stack.back();
}

Context& Context::live(CUcontext handle) {
  Context& context = handle ? *resolve<Context>(handle) : bound();
  require(context.active(), CUDA_ERROR_CONTEXT_IS_DESTROYED, "the context has been destroyed or reset");
  return context;
}

Context& Context::current(CUcontext handle) {
  Context& context = live(handle);
  context.throwIfFailed();
  return context;
}

void Context::activate() {
  static uint64_t lastIncarnation = 0;
  if (active()) return;
  incarnation = ++lastIncarnation;
  std::ranges::copy(kDefaultLimits, limits.begin());
  cacheConfig = CU_FUNC_CACHE_PREFER_NONE;
  heap = std::make_unique<KernelHeap>();
  status_ = CUDA_SUCCESS;
  activeContexts().insert(this);
  legacyStream = std::make_shared<Stream>(this, CU_STREAM_DEFAULT, 0);
}

void Context::destroy() {
  do drain();
  while (!pendingWork(false).empty());
  flushKernelOutput();
  Capture::abandonAllIn(*this);
  activeContexts().erase(this);
  blocking_.clear();
  nonBlocking_.clear();
  legacyStream.reset();
  peers.clear();
  removeHandlesOf(*this);
  removeAllocationsOf(*this);
  heap.reset();
}

void Context::fail(CUresult status, const Diagnostic& diagnostic, TaskNote* failed) {
  std::lock_guard lock(failureMutex_);
  if (status_ != CUDA_SUCCESS) return;
  if (!observer || !observer->failed(failed, diagnostic)) report(diagnostic);
  failure_ = diagnostic.headline;
  status_ = status;
}

void Context::throwIfFailed() const {
  if (status() != CUDA_SUCCESS) throw driver::PrintedFailure(status(), "earlier work failed: {}", failure_);
}

void Context::noteWork(Stream& stream) {
  // New work in the legacy stream follows all that is in the blocking streams, and so can stand for it.
  if (stream.isLegacy() && !observer) {
    for (const auto& other : blocking_) other->isListed = false;
    blocking_.clear();
  }
  if (!std::exchange(stream.isListed, true))
    appendPruning(stream.blocking() ? blocking_ : nonBlocking_, stream.shared_from_this(), unlistIfIdle);
}

std::vector<TaskPtr> Context::pendingWork(bool blockingStreamsOnly) {
  std::vector<TaskPtr> tasks = earlierWork(blockingStreamsOnly);
  std::erase_if(tasks, isDone);
  return tasks;
}

std::vector<TaskPtr> Context::pendingWorkOfAll() {
  std::vector<TaskPtr> tasks;
  for (Context* context : activeContexts())
    std::ranges::copy(context->pendingWork(false), std::back_inserter(tasks));
  return tasks;
}

bool Context::areBlockingStreamsIdle() {
  while (!blocking_.empty() && unlistIfIdle(blocking_.back())) blocking_.pop_back();
  return std::all_of(blocking_.rbegin(), blocking_.rend(),
                     [](const auto& stream) { return isDone(stream->last()); });
}

std::vector<TaskPtr> Context::earlierWork(bool blockingStreamsOnly) {
  std::vector<TaskPtr> tasks;
  for (auto* streams : {&blocking_, &nonBlocking_}) {
    std::erase_if(*streams, unlistIfIdle);
    for (const auto& stream : *streams) tasks.push_back(stream->last());
    if (blockingStreamsOnly) break;
  }
  return tasks;
}

void Context::drain() {
  requireOutsideCallback();
  std::vector<TaskPtr> tasks = earlierWork(false);
  if (observer) {
    // It is about to hear the last of the streams that the program has destroyed.
    for (auto* streams : {&blocking_, &nonBlocking_})
      std::erase_if(*streams,
                    [](const auto& stream) { return stream.use_count() == 1 && isDone(stream->last()); });
  }
  if (tasks.empty()) return;
  HelpScope scope{.context = this, .lastSequence = Stream::lastSequence()};
  Unlocked unlocked;
  for (const TaskPtr& task : tasks) {
    Workers::instance().wait(*task, scope);
    noteSynchronized(task);
  }
}

void Context::drainAll() {
  // Other threads may queue more while this one waits.
  for (std::vector<TaskPtr> tasks; !(tasks = pendingWorkOfAll()).empty();)
    tasks[0]->origin().context->drain();
}

void Context::synchronize() {
  drain();
  flushKernelOutput();
  throwIfFailed();
}

void Context::releaseWhenIdle(std::shared_ptr<void> resource) {
  std::vector<TaskPtr> tasks = pendingWork(false);
  if (!tasks.empty()) submit(Hold{std::move(resource)}, {.context = this}, tasks);
}

}  // namespace heddle::cpu
