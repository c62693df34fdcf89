#include "cpu/device/stream.h"

#include <algorithm>
#include <utility>

#include "cpu/device/capture.h"
#include "cpu/device/context.h"
#include "cpu/device/event.h"
#include "cpu/device/kernel_output.h"
#include "cpu/device/thread_state.h"
#include "cpu/device/workers.h"
#include "cpu/exec/observer.h"
#include "support/settings.h"

namespace heddle::cpu {
namespace {

uint64_t sequence = 0;

std::shared_ptr<Stream> ownStream(Context& context) {
  auto& streams = ThreadState::get().streams;
  std::erase_if(streams, [](const auto& stream) { return stream->isStale(); });
  for (const auto& stream : streams)
    if (stream->context == &context) return stream;
  return streams.emplace_back(std::make_shared<Stream>(&context, CU_STREAM_DEFAULT, 0));
}

}  // namespace

Stream::Stream(Context* context, unsigned flags, int priority)
    : Object(context), flags(flags), priority(priority), incarnation_(context->incarnation) {}

std::shared_ptr<Stream> Stream::named(CUstream handle) {
  requireOutsideCallback();
  if (handle == CU_STREAM_PER_THREAD || (!handle && ThreadState::get().defaultsToOwnStream))
    return ownStream(Context::current());
  if (handle == CU_STREAM_LEGACY || !handle) return Context::current().legacyStream;
  auto stream = resolve<Stream>(handle);
  stream->context->throwIfFailed();
  return stream;
}

bool Stream::isLegacy() const { return context->legacyStream.get() == this; }

bool Stream::isStale() const { return !context->active() || context->incarnation != incarnation_; }

Origin Stream::nextOrigin() { return {context, id, ++sequence, priority}; }
uint64_t Stream::lastSequence() { return sequence; }

void Stream::requireUsable() const {
  require(!isStale(), CUDA_ERROR_CONTEXT_IS_DESTROYED,
          "another thread destroyed the context during the call");
  checkImplicitCapture();
}

std::vector<TaskPtr> Stream::predecessors() {
  requireUsable();
  if (isLegacy()) return context->earlierWork(true);
  if (blocking() && (observer || !isDone(context->legacyStream->last_)))
    return {last_, context->legacyStream->last_};
  return {};
}

void Stream::noteWork() { context->noteWork(*this); }

void Stream::enqueue(Operation operation) {
  if (capture) return capture->add(*this, std::move(operation));
  enqueueTasks([&](const Origin& origin, auto after) { return submit(std::move(operation), origin, after); });
}

void Stream::record(std::shared_ptr<Event> event) {
  if (capture) return capture->record(*this, *event);
  enqueue(RecordEvent{std::move(event)});
}

void Stream::wait(std::shared_ptr<Event> event) {
  if (capture || event->capture) return Capture::wait(*this, *event);
  enqueue(WaitEvent{std::move(event)});
}

void Stream::throttle(size_t launches) {
  constexpr size_t kMostAhead = 4096;
  static const bool blocksAlways = setting("CUDA_LAUNCH_BLOCKING") == "1";
  if (capture) return;
  if (blocksAlways) return synchronizeWith(last_, *context);
  sinceMilestone_ += launches;
  if (sinceMilestone_ < kMostAhead) return;
  sinceMilestone_ = 0;
  await(std::exchange(milestone_, last_));
}

bool Stream::idle() {
  requireUsable();
  if (isLegacy()) return context->areBlockingStreamsIdle();
  return isDone(last_) && (!blocking() || isDone(context->legacyStream->last_));
}

void Stream::synchronize() {
  forbidCapture("waiting for a stream");
  Capture::checkUnsafeCall("waiting for a stream");
  if (isLegacy()) {
    // It stands for the blocking streams too.
    for (const TaskPtr& task : context->earlierWork(true)) synchronizeWith(task, *context);
    return synchronizeWith(nullptr, *context);
  }
  synchronizeWith(last_, *context);
}

Capture* Stream::implicitCapture() const {
  return isLegacy() ? Capture::ofBlockingStreamIn(*context) : nullptr;
}

void Stream::checkImplicitCapture() const {
  if (Capture* disturbed = implicitCapture())
    disturbed->invalidate(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
                          "the default stream cannot be used while a blocking stream is being captured");
}

void Stream::forbidCapture(const char* action) const {
  checkImplicitCapture();
  if (capture) capture->refuse(action);
}

void await(const TaskPtr& task) {
  if (isDone(task)) return;
  requireOutsideCallback();
  Unlocked unlocked;
  Workers::instance().wait(*task, HelpScope::before(*task));
}

void synchronizeWith(TaskPtr task, Context& context) {
  await(task);
  noteSynchronized(task);
  flushKernelOutput();
  context.throwIfFailed();
}

}  // namespace heddle::cpu
