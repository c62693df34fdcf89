#include "cpu/device/context.h"

#include <algorithm>

#include "cpu/device/allocation.h"
#include "cpu/device/capture.h"
#include "cpu/device/kernel_heap.h"
#include "cpu/device/kernel_output.h"
#include "cpu/device/stream.h"
#include "cpu/device/thread_state.h"
#include "cpu/device/workers.h"
#include "cpu/exec/observer.h"
#include "support/log.h"

namespace heddle::cpu {

namespace {

auto& activeContexts() {
  static auto& contexts = *new std::set<Context*>;
  return contexts;
}

bool hasEnded(const std::shared_ptr<Stream>& stream) { return stream->abandoned && isDone(stream->last()); }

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
  limits = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
  cacheConfig = CU_FUNC_CACHE_PREFER_NONE;
  heap = std::make_unique<KernelHeap>();
  status_ = CUDA_SUCCESS;
  activeContexts().insert(this);
  legacyStream = addStream(CU_STREAM_DEFAULT, 0);
}

void Context::destroy() {
  do drain();
  while (!pendingWork(false).empty());
  flushKernelOutput();
  for (const auto& stream : streams) {
    if (stream->capture) stream->capture->abandon();
    stream->abandoned = true;
  }
  activeContexts().erase(this);
  streams.clear();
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

std::vector<TaskPtr> Context::pendingWork(bool blockingStreamsOnly) {
  std::vector<TaskPtr> tasks;
  bool anyFinished = false;
  for (const auto& stream : streams) {
    if (isDone(stream->last()))
      anyFinished |= stream->abandoned;
    else if (!blockingStreamsOnly || stream->blocking())
      tasks.push_back(stream->last());
  }
  if (anyFinished && !observer) std::erase_if(streams, hasEnded);
  return tasks;
}

std::vector<TaskPtr> Context::earlierWork(bool blockingStreamsOnly) {
  if (!observer) return pendingWork(blockingStreamsOnly);
  std::vector<TaskPtr> tasks;
  for (const auto& stream : streams)
    if (stream->last() && (!blockingStreamsOnly || stream->blocking())) tasks.push_back(stream->last());
  return tasks;
}

void Context::drain() {
  std::vector<TaskPtr> tasks = earlierWork(false);
  if (observer) std::erase_if(streams, hasEnded);
  if (tasks.empty()) return;
  HelpScope scope{.context = this, .lastSequence = Stream::lastSequence()};
  Unlocked unlocked;
  for (const TaskPtr& task : tasks) {
    Workers::instance().wait(*task, scope);
    noteSynchronized(task);
  }
}

void Context::drainAll() {
  auto isBusy = [](Context* context) { return !context->pendingWork(false).empty(); };
  // Other threads may queue more while this one waits.
  for (auto busy = activeContexts().begin();
       (busy = std::ranges::find_if(activeContexts(), isBusy)) != activeContexts().end();)
    (*busy)->drain();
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

std::shared_ptr<Stream> Context::addStream(unsigned streamFlags, int priority) {
  // Also forgets the streams that have ended.
  if (streams.size() == streams.capacity()) pendingWork(false);
  return streams.emplace_back(std::make_shared<Stream>(this, streamFlags, priority));
}

}  // namespace heddle::cpu
