#include "profile/collect/stream_timer.h"

#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "profile/collect/device_driver.h"
#include "profile/trace/records.h"

namespace heddle::profile {
namespace {

// Makes a context current, and lets the thread use events while some stream is being captured.
class EventScope {
 public:
  explicit EventScope(CUcontext context)
      : pushed_(HEDDLE_DEVICE(cuCtxPushCurrent_v2)(context) == CUDA_SUCCESS) {
    HEDDLE_DEVICE(cuThreadExchangeStreamCaptureMode)(&mode_);
  }
  EventScope(const EventScope&) = delete;
  ~EventScope() {
    HEDDLE_DEVICE(cuThreadExchangeStreamCaptureMode)(&mode_);
    CUcontext popped;
    if (pushed_) HEDDLE_DEVICE(cuCtxPopCurrent_v2)(&popped);
  }

 private:
  bool pushed_;
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

struct ContextEvents {
  CUevent take() {
    CUevent event = nullptr;
    if (spare.empty()) {
      HEDDLE_DEVICE(cuEventCreate)(&event, CU_EVENT_DEFAULT);
    } else {
      event = spare.back();
      spare.pop_back();
    }
    return event;
  }

  // Ties the device's clock to the host's, on a stream that waits for nothing.
  void setAnchor() {
    CUstream stream = nullptr;
    if (HEDDLE_DEVICE(cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING)) return;
    anchor = take();
    // The first use of a stream is slow.
    for (int round = 0; round < 2; ++round) {
      HEDDLE_DEVICE(cuEventRecord)(anchor, stream);
      HEDDLE_DEVICE(cuEventSynchronize)(anchor);
    }
    anchorTime = now();
    HEDDLE_DEVICE(cuStreamDestroy_v2)(stream);
  }

  std::vector<CUevent> spare;
  // Elapsed times are floats, so each start is measured from the last one.
  CUevent anchor = nullptr;
  double anchorTime = 0;
};

struct EventPool {
  std::mutex mutex;
  std::map<CUcontext, ContextEvents> contexts;
};

EventPool& eventPool() {
  static auto& pool = *new EventPool;
  return pool;
}

}  // namespace

void StreamTimer::start(CUstream stream, bool measures) {
  if (HEDDLE_DEVICE(cuStreamGetCtx)(stream, &context_)) return;
  EventScope scope(context_);
  std::unique_lock lock(eventPool().mutex);
  ContextEvents& events = eventPool().contexts[context_];
  stop_ = events.take();
  if (!measures) return;
  if (!events.anchor) events.setAnchor();
  start_ = events.take();
  lock.unlock();
  HEDDLE_DEVICE(cuEventRecord)(start_, stream);
}

void StreamTimer::stop(CUstream stream) {
  if (stop_) HEDDLE_DEVICE(cuEventRecord)(stop_, stream);
}

bool StreamTimer::isDone(bool waits) const {
  if (!stop_) return true;
  EventScope scope(context_);
  return (waits ? HEDDLE_DEVICE(cuEventSynchronize) : HEDDLE_DEVICE(cuEventQuery))(stop_) !=
         CUDA_ERROR_NOT_READY;
}

std::optional<StreamTimer::Times> StreamTimer::read() {
  if (!stop_) return std::nullopt;
  std::lock_guard lock(eventPool().mutex);
  ContextEvents& events = eventPool().contexts[context_];
  std::optional<Times> times;
  if (start_) {
    EventScope scope(context_);
    float since = 0, duration = 0;
    auto elapsed = HEDDLE_DEVICE(cuEventElapsedTime);
    if (!elapsed(&since, events.anchor, start_) && !elapsed(&duration, start_, stop_)) {
      std::swap(events.anchor, start_);
      events.anchorTime += 1e6 * since;
      times = {static_cast<uint64_t>(events.anchorTime), static_cast<uint64_t>(1e6 * duration)};
    }
    events.spare.push_back(std::exchange(start_, nullptr));
  }
  events.spare.push_back(std::exchange(stop_, nullptr));
  return times;
}

void StreamTimer::releaseEvents() {
  std::lock_guard lock(eventPool().mutex);
  for (auto& [context, events] : eventPool().contexts) {
    if (events.anchor) events.spare.push_back(events.anchor);
    for (CUevent event : events.spare) HEDDLE_DEVICE(cuEventDestroy_v2)(event);
  }
  eventPool().contexts.clear();
}

}  // namespace heddle::profile
