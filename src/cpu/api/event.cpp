#include "cpu/device/event.h"
#include "cpu/api/entry.h"
#include "cpu/device/capture.h"
#include "cpu/device/pool.h"
#include "cpu/device/stream.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

std::shared_ptr<Event> observed(CUevent handle) {
  auto event = resolve<Event>(handle);
  event->context->throwIfFailed();
  if (event->capture) {
    constexpr const char* kReason = "the event was last recorded in a stream that was being captured";
    requireValue(!event->capture->ended(), kReason);
    event->capture->invalidate(CUDA_ERROR_CAPTURED_EVENT, kReason);
  }
  return event;
}

}  // namespace

CUresult cuEventCreate(CUevent* event, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS);
    requireValue(!(flags & CU_EVENT_INTERPROCESS) || flags & CU_EVENT_DISABLE_TIMING,
                 "an event for use between processes must have timing disabled");
    CUevent& result = at(event);
    result = handleOf(*create<Event>(&Context::current(), flags));
  });
}

CUresult cuEventDestroy_v2(CUevent event) {
  return entry([&] { removeHandle(*resolve<Event>(event)); });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_DEFAULT);
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, CU_EVENT_RECORD_EXTERNAL);
    auto recorded = resolve<Event>(event);
    auto recording = Stream::named(stream);
    require(recorded->context == recording->context, CUDA_ERROR_INVALID_HANDLE,
            "the event and the stream belong to different contexts");
    if (flags == CU_EVENT_RECORD_DEFAULT) return recording->record(recorded);
    require(recording->capture != nullptr, CUDA_ERROR_ILLEGAL_STATE,
            "an external record needs a stream that is being captured");
    recording->enqueue(RecordEvent{recorded});
  });
}

CUresult cuEventQuery(CUevent event) {
  return entry([&] {
    auto queried = observed(event);
    Capture::checkUnsafeCall("querying an event");
    if (!queried->reached()) return CUDA_ERROR_NOT_READY;
    noteSynchronized(queried->marker());
    synchronizeWith(nullptr, *queried->context);
    return CUDA_SUCCESS;
  });
}

CUresult cuEventSynchronize(CUevent event) {
  return entry([&] {
    auto awaited = observed(event);
    Capture::checkUnsafeCall("waiting for an event");
    synchronizeWith(awaited->completion({.context = awaited->context}), *awaited->context);
    Pool::trimAllToThresholds(false);
  });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return cuEventElapsedTime_v2(milliseconds, start, end);
}

CUresult cuEventElapsedTime_v2(float* milliseconds, CUevent start, CUevent end) {
  return entry([&] {
    auto first = observed(start), second = observed(end);
    require(!((first->flags | second->flags) & CU_EVENT_DISABLE_TIMING), CUDA_ERROR_INVALID_HANDLE,
            "an event was created with timing disabled");
    require(first->marker() && second->marker(), CUDA_ERROR_INVALID_HANDLE, "an event has not been recorded");
    if (!first->reached() || !second->reached()) return CUDA_ERROR_NOT_READY;
    at(milliseconds) =
        std::chrono::duration<float, std::milli>(second->marker()->doneAt() - first->marker()->doneAt())
            .count();
    return CUDA_SUCCESS;
  });
}
