#include "cpu/device/stream.h"
#include "cpu/api/entry.h"
#include "cpu/device/allocation.h"
#include "cpu/device/capture.h"
#include "cpu/device/event.h"
#include "cpu/device/limits.h"
#include "cpu/device/pool.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

int clampPriority(int priority) {
  return std::clamp(priority, limits::kGreatestPriority, limits::kLeastPriority);
}

CUstreamAttrID ofStreams(CUstreamAttrID attribute) {
  constexpr CUstreamAttrID kAll[] = {CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW,
                                     CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, CU_LAUNCH_ATTRIBUTE_PRIORITY,
                                     CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP,
                                     CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN};
  requireValue(std::ranges::count(kAll, attribute), "{} is not an attribute of streams",
               static_cast<int>(attribute));
  return attribute;
}

void* wordAt(CUdeviceptr address, unsigned bytes) {
  allocationHolding(address, bytes, "address");
  requireValue(address % bytes == 0, "the address is not a multiple of {}", bytes);
  return bytesAt(address);
}

void waitValue(CUstream stream, CUdeviceptr address, unsigned bytes, uint64_t value, unsigned flags) {
  requireFlags(flags, CU_STREAM_WAIT_VALUE_NOR);
  Stream::named(stream)->enqueue(
      WaitValue{wordAt(address, bytes), bytes, value, static_cast<CUstreamWaitValue_flags>(flags)});
}

void writeValue(CUstream stream, CUdeviceptr address, unsigned bytes, uint64_t value, unsigned flags) {
  requireFlags(flags, CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER);
  Stream::named(stream)->enqueue(WriteValue{wordAt(address, bytes), bytes, value});
}

}  // namespace

CUresult cuStreamCreate(CUstream* stream, unsigned int flags) {
  return cuStreamCreateWithPriority(stream, flags, 0);
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned int flags, int priority) {
  return entry([&] {
    requireFlags(flags, CU_STREAM_NON_BLOCKING);
    CUstream& result = at(stream);
    result = handleOf(*create<Stream>(&Context::current(), flags, clampPriority(priority)));
  });
}

CUresult cuStreamDestroy_v2(CUstream stream) {
  return entry([&] {
    auto destroyed = resolve<Stream>(stream);
    if (destroyed->capture && destroyed->capture->beganIn(*destroyed)) destroyed->capture->abandon();
    removeHandle(*destroyed);
  });
}

CUresult cuStreamQuery(CUstream stream) {
  return entry([&] {
    auto queried = Stream::named(stream);
    queried->forbidCapture("querying a stream");
    Capture::checkUnsafeCall("querying a stream");
    if (!(queried->isLegacy() ? queried->idle() : isDone(queried->last()))) return CUDA_ERROR_NOT_READY;
    if (queried->isLegacy())
      for (const TaskPtr& task : queried->context->earlierWork(true)) noteSynchronized(task);
    synchronizeWith(queried->last(), *queried->context);
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return entry([&] {
    Stream::named(stream)->synchronize();
    Pool::trimAllToThresholds(false);
  });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, CU_EVENT_WAIT_EXTERNAL);
    auto waiting = Stream::named(stream);
    if (flags == CU_EVENT_WAIT_DEFAULT) return waiting->wait(resolve<Event>(event));
    require(waiting->capture != nullptr, CUDA_ERROR_ILLEGAL_STATE,
            "an external wait needs a stream that is being captured");
    waiting->enqueue(WaitEvent{resolve<Event>(event)});
  });
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* userData, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, 0);
    requireValue(callback, "the callback is null");
    auto called = Stream::named(stream);
    called->forbidCapture("adding a callback");
    called->enqueue(StreamCallback{callback, stream, userData});
  });
}

CUresult cuStreamGetFlags(CUstream stream, unsigned int* flags) {
  return entry([&] { at(flags) = Stream::named(stream)->flags; });
}

CUresult cuStreamGetPriority(CUstream stream, int* priority) {
  return entry([&] { at(priority) = Stream::named(stream)->priority; });
}

CUresult cuStreamGetId(CUstream stream, unsigned long long* id) {
  return entry([&] { at(id) = Stream::named(stream)->id; });
}

CUresult cuStreamGetDevice(CUstream stream, CUdevice* device) {
  return entry([&] { at(device) = Stream::named(stream)->context->device; });
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return cuStreamGetCtx_v2(stream, context, nullptr);
}

CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext* context, CUgreenCtx* greenContext) {
  return entry([&] {
    at(context) = handleOf(*Stream::named(stream)->context);
    setIfWanted(greenContext, nullptr);
  });
}

CUresult cuStreamGetAttribute(CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue* value) {
  return entry([&] {
    auto asked = Stream::named(stream);
    at(value) = asked->attributes.get(ofStreams(attribute));
    if (attribute == CU_LAUNCH_ATTRIBUTE_PRIORITY) value->priority = asked->priority;
  });
}

CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID attribute, const CUstreamAttrValue* value) {
  return entry([&] {
    auto changed = Stream::named(stream);
    requireValue(attribute != CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY ||
                     (at(value).syncPolicy >= CU_SYNC_POLICY_AUTO &&
                      value->syncPolicy <= CU_SYNC_POLICY_BLOCKING_SYNC),
                 "the synchronisation policy is not valid");
    changed->attributes.set(ofStreams(attribute), at(value));
    if (attribute == CU_LAUNCH_ATTRIBUTE_PRIORITY) changed->priority = clampPriority(value->priority);
  });
}

CUresult cuStreamCopyAttributes(CUstream to, CUstream from) {
  return entry([&] {
    auto changed = Stream::named(to), model = Stream::named(from);
    changed->attributes = model->attributes;
    changed->priority = model->priority;
  });
}

CUresult cuStreamWaitValue32_v2(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned int flags) {
  return entry([&] { waitValue(stream, address, sizeof value, value, flags); });
}

CUresult cuStreamWaitValue64_v2(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned int flags) {
  return entry([&] { waitValue(stream, address, sizeof value, value, flags); });
}

CUresult cuStreamWriteValue32_v2(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned int flags) {
  return entry([&] { writeValue(stream, address, sizeof value, value, flags); });
}

CUresult cuStreamWriteValue64_v2(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned int flags) {
  return entry([&] { writeValue(stream, address, sizeof value, value, flags); });
}
