// Wrappers for the Driver API calls that queue work or wait for it. The forwarder offers each of the device's
// functions to heddleTraceFunction(), on either device.
#include <heddle/driver/extensions.h>

#include <numeric>
#include <unordered_map>

#include "profile/collect/device_driver.h"
#include "profile/collect/kernel_counts.h"
#include "profile/collect/managed_memory.h"
#include "profile/collect/progress.h"
#include "profile/collect/recorder.h"

namespace heddle::profile {
namespace {

using Call = CallRecord::Kind;

// What a wrapper makes of its arguments.
struct Request {
  void as(Call kind, const void* object = nullptr) {
    call.kind = kind;
    call.object = reinterpret_cast<uintptr_t>(object);
  }

  CallRecord call;
  CUstream stream = nullptr;
  bool namesStream = false;
  std::optional<WorkRecord> work;
  bool isGraph = false;
  CUfunction function = nullptr;
  std::function<void(CUstream)> succeeded;
};

// On a GPU, kernels are known by the names that the program looked up.
class KernelNames {
 public:
  static KernelNames& instance() {
    static auto& names = *new KernelNames;
    return names;
  }

  void name(const void* handle, const std::string& name) {
    std::lock_guard lock(mutex_);
    names_[handle] = name;
  }

  std::string nameOf(const void* handle) {
    std::lock_guard lock(mutex_);
    return names_.try_emplace(handle, "unnamed kernel").first->second;
  }

  // Asking for attributes also makes the driver load the kernel, which would otherwise be timed with it.
  uint32_t numberOf(CUfunction function) {
    std::string name = nameOf(function);
    std::lock_guard lock(mutex_);
    auto [known, isNew] = numbers_.try_emplace(name);
    auto attribute = [&](CUfunction_attribute which) {
      int value = 0;
      HEDDLE_DEVICE(cuFuncGetAttribute)(&value, which, function);
      return static_cast<uint32_t>(value);
    };
    if (isNew)
      known->second = Recorder::instance().addKernel({name, attribute(CU_FUNC_ATTRIBUTE_NUM_REGS),
                                                      attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
                                                      attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)});
    return known->second;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<const void*, std::string> names_;
  std::unordered_map<std::string, uint32_t> numbers_;
};

// False if the stream is bad, or is being captured, so that nothing runs.
bool describeStream(CUstream stream, CallRecord& call) {
  CUstreamCaptureStatus capture{};
  if (HEDDLE_DEVICE(cuStreamIsCapturing)(stream, &capture) || capture != CU_STREAM_CAPTURE_STATUS_NONE)
    return false;
  unsigned long long id = 0;
  unsigned flags = 0;
  CUdevice device = 0;
  HEDDLE_DEVICE(cuStreamGetId)(stream, &id);
  HEDDLE_DEVICE(cuStreamGetFlags)(stream, &flags);
  HEDDLE_DEVICE(cuCtxGetDevice)(&device);
  call.stream = id;
  call.device = device;
  call.streamKind = !stream || stream == CU_STREAM_LEGACY ? CallRecord::StreamKind::Legacy
                    : flags & CU_STREAM_NON_BLOCKING      ? CallRecord::StreamKind::Independent
                                                          : CallRecord::StreamKind::Blocking;
  return true;
}

void afterWaiting() {
  if (!Recorder::instance().retire()) return;
  ManagedMemory::instance().watchHost();
  Progress::instance().clear();
}

CUresult traceWork(Request& request, const std::function<CUresult()>& call) {
  Recorder& recorder = Recorder::instance();
  auto activity = std::make_shared<Activity>(Activity{.call = request.call, .isGraph = request.isGraph});
  if (request.function && request.work)
    request.work->kernel = KernelNames::instance().numberOf(request.function);

  if (request.work) activity->work.push_back(std::move(*request.work));
  recorder.open(activity);
  activity->timer.start(request.stream, recorder.measures());
  currentActivity = &activity;
  CUresult status = call();
  if (status == CUDA_SUCCESS && request.succeeded) request.succeeded(request.stream);
  currentActivity = nullptr;
  if (status == CUDA_SUCCESS) activity->timer.stop(request.stream);
  recorder.close(*activity, status == CUDA_SUCCESS);
  if (status == CUDA_SUCCESS && request.call.blocks) afterWaiting();
  return status;
}

CUresult trace(Request& request, const std::function<CUresult()>& call) {
  Call kind = request.call.kind;
  if ((request.namesStream || kind == Call::Queue) && !describeStream(request.stream, request.call))
    return call();
  if (kind == Call::Queue) return traceWork(request, call);

  CUresult status = call();
  if (status == CUDA_SUCCESS && request.succeeded) request.succeeded(request.stream);
  if (status != CUDA_SUCCESS) request.call.kind = status == CUDA_ERROR_NOT_READY ? Call::Poll : Call::Setup;
  Recorder::instance().note(request.call);
  if (status == CUDA_SUCCESS && kind >= Call::SynchronizeEvent && kind <= Call::SynchronizeDevice)
    afterWaiting();
  return status;
}

// `Describe` is a lambda of a Request and the function's arguments. Each wrapper has its own, and so its own
// slots.
template <class Describe, class... Arguments>
void* wrap(Describe, CUresult (*function)(Arguments...), bool perThread) {
  static std::atomic<CUresult (*)(Arguments...)> functions[2];
  static constexpr auto kTraced = [](bool ownStream, Arguments... arguments) {
    Request request{.call = {.begin = now()}};
    auto findStream = [&](auto argument) {
      if constexpr (std::is_same_v<decltype(argument), CUstream>) {
        request.stream = argument;
        request.namesStream = true;
      }
    };
    (findStream(arguments), ...);
    (void)findStream;
    Describe{}(request, arguments...);
    if (ownStream && !request.stream) request.stream = CU_STREAM_PER_THREAD;
    return trace(request, [&] { return functions[ownStream].load()(arguments...); });
  };
  functions[perThread] = function;
  return reinterpret_cast<void*>(perThread
                                     ? +[](Arguments... arguments) { return kTraced(true, arguments...); }
                                     : +[](Arguments... arguments) { return kTraced(false, arguments...); });
}

Memory memoryAt(CUdeviceptr address) {
  CUpointer_attribute both[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
  unsigned type = 0, managed = 0;
  void* values[] = {&type, &managed};
  HEDDLE_DEVICE(cuPointerGetAttributes)(2, both, values, address);
  return managed || type == CU_MEMORYTYPE_DEVICE ? Memory::Device : type ? Memory::Pinned : Memory::Pageable;
}

Memory memoryAt(const void* address) { return memoryAt(reinterpret_cast<CUdeviceptr>(address)); }
Memory memoryAt(CUarray) { return Memory::Device; }

template <class To, class From>
void copy(Request& request, To to, From from, size_t bytes) {
  request.work = {.kind = WorkRecord::Kind::Copy, .bytes = bytes, .from = memoryAt(from), .to = memoryAt(to)};
  Memory host = std::min(request.work->from, request.work->to);
  request.call.blocks = host == Memory::Pageable || (host == Memory::Pinned && !request.namesStream);
}

template <class Description>
void copyRows(Request& request, const Description* rows) {
  if (!rows) return;
  auto address = [](CUmemorytype type, const void* host, CUdeviceptr device) {
    return type == CU_MEMORYTYPE_HOST ? reinterpret_cast<CUdeviceptr>(host) : device;
  };
  size_t bytes = rows->WidthInBytes * rows->Height;
  if constexpr (requires { rows->Depth; }) bytes *= rows->Depth;
  CUdeviceptr to = address(rows->dstMemoryType, rows->dstHost, rows->dstDevice);
  CUdeviceptr from = address(rows->srcMemoryType, rows->srcHost, rows->srcDevice);
  bool toArray = rows->dstMemoryType == CU_MEMORYTYPE_ARRAY,
       fromArray = rows->srcMemoryType == CU_MEMORYTYPE_ARRAY;
  if (toArray && fromArray) return copy(request, rows->dstArray, rows->srcArray, bytes);
  if (toArray) return copy(request, rows->dstArray, from, bytes);
  if (fromArray) return copy(request, to, rows->srcArray, bytes);
  copy(request, to, from, bytes);
}

void fill(Request& request, size_t bytes) { request.work = {.kind = WorkRecord::Kind::Fill, .bytes = bytes}; }

// The CPU device describes kernels itself, when they have run.
void launch(Request& request, CUfunction function, std::array<uint32_t, 3> grid,
            std::array<uint32_t, 3> block, uint32_t sharedBytes) {
  request.function = function;
  if (Recorder::instance().measures())
    request.work = {.grid = grid, .block = block, .dynamicSharedBytes = sharedBytes};
}

void prefetch(Request& request, CUdeviceptr start, size_t bytes, bool toHost) {
  if (Recorder::instance().measures())
    request.work = {.kind = WorkRecord::Kind::Prefetch,
                    .bytes = bytes,
                    .from = toHost ? Memory::Device : Memory::Pinned,
                    .to = toHost ? Memory::Pinned : Memory::Device};
  else
    request.succeeded = [=](CUstream stream) {
      ManagedMemory::instance().queuePrefetch(stream, start, bytes, toHost);
    };
}

void advise(Request& request, CUdeviceptr start, size_t bytes, CUmem_advise advice, bool ofHost) {
  request.as(Call::Setup);
  request.succeeded = [=](CUstream) { ManagedMemory::instance().advise(start, bytes, advice, ofHost); };
}

template <class Handle>
void lookUp(Request& request, Handle* handle, const char* name) {
  request.as(Call::Setup);
  if (Recorder::instance().measures())
    request.succeeded = [=](CUstream) { KernelNames::instance().name(*handle, name); };
}

void endContext(Request& request) {
  request.as(Call::Setup);
  if (Recorder::instance().retire(true)) StreamTimer::releaseEvents();
  KernelCounts::forgetAll();
}

#define HEDDLE_TRACE(function, ...) \
  if (symbol == #function) return wrap(__VA_ARGS__, reinterpret_cast<decltype(&::function)>(own), perThread)
// The lambda's own type keeps apart the functions that are described alike.
#define HEDDLE_TRACE_AS(function, describe) \
  HEDDLE_TRACE(function, [](Request& request, auto... arguments) { describe(request, arguments...); })

constexpr auto kLinear = [](Request& r, auto to, auto from, size_t bytes, auto...) {
  copy(r, to, from, bytes);
};
constexpr auto kPeer = [](Request& r, auto to, CUcontext, auto from, CUcontext, size_t bytes, auto...) {
  copy(r, to, from, bytes);
};
constexpr auto kToArray = [](Request& r, auto to, size_t, auto from, size_t bytes, auto...) {
  copy(r, to, from, bytes);
};
constexpr auto kFromArray = [](Request& r, auto to, auto from, size_t, size_t bytes, auto...) {
  copy(r, to, from, bytes);
};
constexpr auto kRows = [](Request& r, auto* rows, auto...) { copyRows(r, rows); };
constexpr auto kFill = [](Request& r, CUdeviceptr, auto value, size_t count, auto...) {
  fill(r, count * sizeof value);
};
constexpr auto kFillRows = [](Request& r, CUdeviceptr, size_t, auto value, size_t width, size_t height,
                              auto...) { fill(r, width * height * sizeof value); };

void* wrapTransfer(std::string_view symbol, void* own, bool perThread) {
  HEDDLE_TRACE_AS(cuMemcpy, kLinear);
  HEDDLE_TRACE_AS(cuMemcpyAsync, kLinear);
  HEDDLE_TRACE_AS(cuMemcpyHtoD_v2, kLinear);
  HEDDLE_TRACE_AS(cuMemcpyHtoDAsync_v2, kLinear);
  HEDDLE_TRACE_AS(cuMemcpyDtoH_v2, kLinear);
  HEDDLE_TRACE_AS(cuMemcpyDtoHAsync_v2, kLinear);
  HEDDLE_TRACE_AS(cuMemcpyDtoD_v2, kLinear);
  HEDDLE_TRACE_AS(cuMemcpyDtoDAsync_v2, kLinear);
  HEDDLE_TRACE_AS(cuMemcpyPeer, kPeer);
  HEDDLE_TRACE_AS(cuMemcpyPeerAsync, kPeer);
  HEDDLE_TRACE_AS(cuMemcpyDtoA_v2, kToArray);
  HEDDLE_TRACE_AS(cuMemcpyHtoA_v2, kToArray);
  HEDDLE_TRACE_AS(cuMemcpyHtoAAsync_v2, kToArray);
  HEDDLE_TRACE_AS(cuMemcpyAtoD_v2, kFromArray);
  HEDDLE_TRACE_AS(cuMemcpyAtoH_v2, kFromArray);
  HEDDLE_TRACE_AS(cuMemcpyAtoHAsync_v2, kFromArray);
  HEDDLE_TRACE(cuMemcpyAtoA_v2, [](Request& r, CUarray to, size_t, CUarray from, size_t, size_t bytes) {
    copy(r, to, from, bytes);
  });
  HEDDLE_TRACE_AS(cuMemcpy2D_v2, kRows);
  HEDDLE_TRACE_AS(cuMemcpy2DUnaligned_v2, kRows);
  HEDDLE_TRACE_AS(cuMemcpy2DAsync_v2, kRows);
  HEDDLE_TRACE_AS(cuMemcpy3D_v2, kRows);
  HEDDLE_TRACE_AS(cuMemcpy3DAsync_v2, kRows);
  HEDDLE_TRACE_AS(cuMemcpy3DPeer, kRows);
  HEDDLE_TRACE_AS(cuMemcpy3DPeerAsync, kRows);
  // A batch counts as one copy, in the direction of its first.
  HEDDLE_TRACE(cuMemcpyBatchAsync_v2,
               [](Request& r, auto* to, auto* from, size_t* bytes, size_t count, auto...) {
                 if (to && from && bytes && count)
                   copy(r, *to, *from, std::accumulate(bytes, bytes + count, size_t{0}));
               });
  HEDDLE_TRACE_AS(cuMemsetD8_v2, kFill);
  HEDDLE_TRACE_AS(cuMemsetD16_v2, kFill);
  HEDDLE_TRACE_AS(cuMemsetD32_v2, kFill);
  HEDDLE_TRACE_AS(cuMemsetD8Async, kFill);
  HEDDLE_TRACE_AS(cuMemsetD16Async, kFill);
  HEDDLE_TRACE_AS(cuMemsetD32Async, kFill);
  HEDDLE_TRACE_AS(cuMemsetD2D8_v2, kFillRows);
  HEDDLE_TRACE_AS(cuMemsetD2D16_v2, kFillRows);
  HEDDLE_TRACE_AS(cuMemsetD2D32_v2, kFillRows);
  HEDDLE_TRACE_AS(cuMemsetD2D8Async, kFillRows);
  HEDDLE_TRACE_AS(cuMemsetD2D16Async, kFillRows);
  HEDDLE_TRACE_AS(cuMemsetD2D32Async, kFillRows);
  HEDDLE_TRACE(cuMemPrefetchAsync_v2,
               [](Request& r, CUdeviceptr start, size_t bytes, CUmemLocation to, auto...) {
                 prefetch(r, start, bytes, to.type != CU_MEM_LOCATION_TYPE_DEVICE);
               });
  HEDDLE_TRACE(cuMemAdvise_v2,
               [](Request& r, CUdeviceptr start, size_t bytes, CUmem_advise advice, CUmemLocation of) {
                 advise(r, start, bytes, advice, of.type != CU_MEM_LOCATION_TYPE_DEVICE);
               });
  // These two are declared under other names than they are exported.
  symbol = symbol == "cuMemPrefetchAsync" ? "cuMemPrefetchAsync_v1"
           : symbol == "cuMemAdvise"      ? "cuMemAdvise_v1"
                                          : "";
  HEDDLE_TRACE(cuMemPrefetchAsync_v1, [](Request& r, CUdeviceptr start, size_t bytes, CUdevice to, CUstream) {
    prefetch(r, start, bytes, to == CU_DEVICE_CPU);
  });
  HEDDLE_TRACE(cuMemAdvise_v1, [](Request& r, CUdeviceptr start, size_t bytes, CUmem_advise advice,
                                  CUdevice of) { advise(r, start, bytes, advice, of == CU_DEVICE_CPU); });
  return nullptr;
}

constexpr auto kLaunch = [](Request& r, CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                            unsigned x, unsigned y, unsigned z, unsigned sharedBytes,
                            auto...) { launch(r, function, {gridX, gridY, gridZ}, {x, y, z}, sharedBytes); };
constexpr auto kLaunchGrid = [](Request& r, CUfunction function, unsigned width, unsigned height, auto...) {
  launch(r, function, {width, height, 1}, {}, 0);
};

void* wrapLaunch(std::string_view symbol, void* own, bool perThread) {
  HEDDLE_TRACE_AS(cuLaunchKernel, kLaunch);
  HEDDLE_TRACE_AS(cuLaunchCooperativeKernel, kLaunch);
  HEDDLE_TRACE_AS(cuLaunchGrid, kLaunchGrid);
  HEDDLE_TRACE_AS(cuLaunchGridAsync, kLaunchGrid);
  HEDDLE_TRACE(cuLaunch, [](Request& r, CUfunction function) { kLaunchGrid(r, function, 1, 1); });
  HEDDLE_TRACE(cuLaunchKernelEx, [](Request& r, const CUlaunchConfig* c, CUfunction function, auto...) {
    if (!c) return;
    r.stream = c->hStream;
    kLaunch(r, function, c->gridDimX, c->gridDimY, c->gridDimZ, c->blockDimX, c->blockDimY, c->blockDimZ,
            c->sharedMemBytes);
  });
  HEDDLE_TRACE(cuGraphLaunch, [](Request& r, auto...) {
    r.isGraph = true;
    if (Recorder::instance().measures()) r.work = {.kind = WorkRecord::Kind::Opaque, .name = "graph"};
  });
  HEDDLE_TRACE(heddleLaunchHostWork, [](Request&, auto...) {});
  HEDDLE_TRACE(cuModuleGetFunction,
               [](Request& r, auto* handle, auto, const char* name) { lookUp(r, handle, name); });
  HEDDLE_TRACE(cuLibraryGetKernel,
               [](Request& r, auto* handle, auto, const char* name) { lookUp(r, handle, name); });
  HEDDLE_TRACE(cuKernelGetFunction, [](Request& r, CUfunction* function, CUkernel kernel) {
    r.as(Call::Setup);
    r.succeeded = [=](CUstream) {
      KernelNames::instance().name(*function, KernelNames::instance().nameOf(kernel));
    };
  });
  return nullptr;
}

constexpr auto kRecord = [](Request& r, CUevent event, auto...) { r.as(Call::RecordEvent, event); };
constexpr auto kAwaitEvent = [](Request& r, CUevent event) { r.as(Call::SynchronizeEvent, event); };
constexpr auto kAwaitStream = [](Request& r, CUstream) { r.as(Call::SynchronizeStream); };
constexpr auto kAwaitDevice = [](Request& r, auto...) { r.as(Call::SynchronizeDevice); };
constexpr auto kSetUp = [](Request& r, auto...) { r.as(Call::Setup); };
constexpr auto kUnload = [](Request& r, auto) {
  r.as(Call::Setup);
  r.succeeded = [](CUstream) { KernelCounts::forgetAll(); };
};
constexpr auto kEndContext = [](Request& r, auto) { endContext(r); };

void* wrapOrdering(std::string_view symbol, void* own, bool perThread) {
  HEDDLE_TRACE_AS(cuEventRecord, kRecord);
  HEDDLE_TRACE_AS(cuEventRecordWithFlags, kRecord);
  HEDDLE_TRACE(cuStreamWaitEvent,
               [](Request& r, CUstream, CUevent event, unsigned) { r.as(Call::WaitEvent, event); });
  HEDDLE_TRACE_AS(cuEventSynchronize, kAwaitEvent);
  HEDDLE_TRACE_AS(cuEventQuery, kAwaitEvent);
  HEDDLE_TRACE_AS(cuStreamSynchronize, kAwaitStream);
  HEDDLE_TRACE_AS(cuStreamQuery, kAwaitStream);
  HEDDLE_TRACE_AS(cuCtxSynchronize, kAwaitDevice);
  HEDDLE_TRACE_AS(cuCtxSynchronize_v2, kAwaitDevice);
  HEDDLE_TRACE_AS(cuMemFree_v2, kAwaitDevice);
  HEDDLE_TRACE_AS(cuMemFreeHost, kAwaitDevice);
  HEDDLE_TRACE_AS(cuModuleLoadData, kSetUp);
  HEDDLE_TRACE_AS(cuModuleLoadDataEx, kSetUp);
  HEDDLE_TRACE_AS(cuLibraryLoadData, kSetUp);
  HEDDLE_TRACE_AS(cuModuleUnload, kUnload);
  HEDDLE_TRACE_AS(cuLibraryUnload, kUnload);
  HEDDLE_TRACE_AS(cuCtxDestroy_v2, kEndContext);
  HEDDLE_TRACE_AS(cuDevicePrimaryCtxReset_v2, kEndContext);
  HEDDLE_TRACE_AS(cuDevicePrimaryCtxRelease_v2, kEndContext);
  return nullptr;
}

void connect(void* (*resolve)(const char*), bool onGpu) {
  deviceFunction = resolve;
  Recorder::instance().connect(onGpu, [] {
    ManagedMemory::instance().noteHostUse();
    KernelCounts::writeAllLines();
    Progress::instance().clear(true);
  });
  if (!onGpu) return;
  char name[256] = "";
  HEDDLE_DEVICE(cuDeviceGetName)(name, sizeof name, 0);
  Recorder::instance().write(GpuRecord{name});
}

}  // namespace
}  // namespace heddle::profile

// Returns what to call in place of the device's `own` function.
extern "C" [[gnu::visibility("default")]] void* heddleTraceFunction(const char* exported, void* own,
                                                                    void* (*resolve)(const char*),
                                                                    bool onGpu) {
  using namespace heddle::profile;
  static std::once_flag connected;
  std::call_once(connected, connect, resolve, onGpu);
  std::string_view symbol = exported;
  bool perThread = symbol.ends_with("_ptds") || symbol.ends_with("_ptsz");
  if (perThread) symbol.remove_suffix(5);
  for (auto* family : {wrapTransfer, wrapLaunch, wrapOrdering})
    if (void* wrapper = family(symbol, own, perThread)) return wrapper;
  return own;
}
