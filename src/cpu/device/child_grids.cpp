#include "cpu/device/child_grids.h"

#include <driver_types.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "cpu/device/context.h"
#include "cpu/device/device.h"
#include "cpu/device/kernel_heap.h"
#include "cpu/device/limits.h"
#include "cpu/device/module.h"
#include "cpu/device/pruning.h"
#include "cpu/device/workers.h"
#include "cpu/exec/observer.h"
#include "support/log.h"

namespace heddle::cpu {
namespace {

using Refusal = ApiError<cudaError_t>;

// The handles of the streams that always exist. The block's own is 0 or 1.
constexpr uint64_t kThreadStream = 2, kTailStream = 3, kFireAndForgetStream = 4;
std::atomic<uint64_t> lastDeviceHandle{16};

struct ErrorText {
  cudaError_t status;
  const char* name;
  const char* text;
};

// All that device code can be given.
const ErrorText& errorText(int status) {
  static constexpr ErrorText kTexts[] = {
      {cudaSuccess, "cudaSuccess", "no error"},
      {cudaErrorInvalidValue, "cudaErrorInvalidValue", "invalid argument"},
      {cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation", "out of memory"},
      {cudaErrorInvalidConfiguration, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
      {cudaErrorSyncDepthExceeded, "cudaErrorSyncDepthExceeded",
       "cudaDeviceSynchronize was called too deep in nested launches"},
      {cudaErrorLaunchPendingCountExceeded, "cudaErrorLaunchPendingCountExceeded",
       "too many launches from the device are pending"},
      {cudaErrorInvalidDeviceFunction, "cudaErrorInvalidDeviceFunction", "invalid device function"},
      {cudaErrorInvalidResourceHandle, "cudaErrorInvalidResourceHandle", "invalid resource handle"},
      {cudaErrorUnknown, "cudaErrorUnknown", "unknown error"},
  };
  return *std::find_if(kTexts, std::end(kTexts) - 1,
                       [&](const ErrorText& each) { return each.status == status; });
}

struct DeviceTransfer {
  void* to;
  const void* from;  // null for a fill
  int value;
  size_t bytes;

  static CUresult run(void* self, size_t) {
    auto [to, from, value, bytes] = *static_cast<DeviceTransfer*>(self);
    if (from)
      std::memmove(to, from, bytes);
    else
      std::memset(to, value, bytes);
    return CUDA_SUCCESS;
  }
};

// Pointers from the kernel are never followed under the lock, since a fault would not release it.
class Children final : public ChildGrids {
 public:
  // Children go before their parents' peers, which bounds the work that is pending at once.
  Children(Module& module, const Origin& parent) : module_(module), origin_(parent) {
    --origin_.priority;
    ++origin_.depth;
  }

  void start() override {
    std::unique_lock lock(mutex_);
    TaskPtr gate = std::move(gate_);
    lock.unlock();  // an observer's lock comes first
    if (gate) Workers::instance().submit(gate, {});
  }

  TaskPtr finish() override {
    start();
    std::vector<TaskPtr> all;
    for (auto& [block, tasks] : pending_) all.insert(all.end(), tasks.begin(), tasks.end());
    TaskPtr last = submit(Empty{}, origin_, all);
    // A tail launch takes its parent's place, so a chain of them may be of any length.
    Origin sequel = origin_;
    --sequel.depth;
    for (Operation& operation : tail_) last = submit(std::move(operation), sequel, {&last, 1});
    return last;
  }

  void* getParameterBuffer(Caller caller, size_t, size_t bytes) override {
    void* buffer = nullptr;
    call(caller, [&] {
      if (bytes > limits::kParameterBytes)
        throw Refusal(cudaErrorInvalidValue, "a kernel takes at most {} bytes of arguments",
                      limits::kParameterBytes);
      std::vector<std::byte> storage(std::max<size_t>(bytes, 1));
      buffer = storage.data();
      if (observer) observer->allocated({ObservedMemory::Kind::Arguments, addressOf(buffer), bytes});
      parameterBuffers_.emplace(buffer, std::move(storage));
    });
    return buffer;
  }

  Status launch(Caller caller, uint64_t kernel, void* parameters, Dim3 grid, Dim3 block, uint32_t sharedBytes,
                Handle stream) override {
    return call(caller, [&] {
      auto buffer = parameterBuffers_.extract(parameters);
      if (buffer && observer) observer->freed(addressOf(parameters), nullptr, true);
      Function& function = functionAt(kernel);
      if (!buffer && function.info.parameterBytes > 0)
        throw Refusal(cudaErrorInvalidValue, "the arguments are not in a parameter buffer");
      if (stream != kTailStream && origin_.depth > limits::kLaunchDepth)
        throw Refusal(cudaErrorLaunchPendingCountExceeded, "launches are nested more than {} deep",
                      limits::kLaunchDepth);
      KernelLaunch child;
      try {
        child = function.shapeLaunch({grid, block, sharedBytes});
      } catch (const Failure& failure) {
        throw Refusal(cudaErrorInvalidConfiguration, "{}", failure.what());
      }
      if (buffer) child.launch.parameters = std::move(buffer.mapped());
      child.launch.parameters.resize(function.info.parameterBytes);
      enqueue(caller, stream, std::move(child));
    });
  }

  Status synchronize(Caller caller) override {
    std::vector<TaskPtr> tasks;
    Status status = call(caller, [&] {
      if (origin_.depth > limits::kSynchronizingDepth)
        throw Refusal(cudaErrorSyncDepthExceeded,
                      "a grid that is nested more than {} deep cannot wait for its children",
                      limits::kSynchronizingDepth);
      tasks.swap(pending_[caller.block]);
    });
    if (status != cudaSuccess) return status;
    start();
    for (const TaskPtr& task : tasks) {
      if (task->done()) continue;
      Workers::instance().releaseCore();
      Workers::instance().wait(*task, {});
    }
    return cudaSuccess;
  }

  Status getLastError(Caller caller) override {
    std::lock_guard lock(mutex_);
    auto error = errors_.extract(caller);
    return error ? error.mapped() : cudaSuccess;
  }

  Status peekAtLastError(Caller caller) override {
    std::lock_guard lock(mutex_);
    auto error = errors_.find(caller);
    return error != errors_.end() ? error->second : cudaSuccess;
  }

  const char* getErrorName(Caller, Status status) override { return errorText(status).name; }
  const char* getErrorString(Caller, Status status) override { return errorText(status).text; }

  Status getVersion(Caller caller, int* version) override {
    return answer(caller, version, [] { return CUDA_VERSION; });
  }
  Status getDevice(Caller caller, int* device) override {
    return answer(caller, device, [&] { return context().device; });
  }
  Status getDeviceCount(Caller caller, int* count) override {
    return answer(caller, count, [] { return static_cast<int>(Device::all().size()); });
  }

  Status getAttribute(Caller caller, int* value, int attribute, int device) override {
    return answer(caller, value,
                  [&] { return Device::at(device).attribute(static_cast<CUdevice_attribute>(attribute)); });
  }

  Status getLimit(Caller caller, size_t* value, int limit) override {
    return answer(caller, value, [&] {
      requireValue(static_cast<size_t>(limit) < context().limits.size(), "the device has no limit {}", limit);
      return context().limits[limit].load();
    });
  }

  Status getFunctionAttributes(Caller caller, void* attributes, uint64_t kernel) override {
    return answer(caller, static_cast<cudaFuncAttributes*>(attributes), [&] {
      const Function& function = functionAt(kernel);
      cudaFuncAttributes result{};
      result.sharedSizeBytes = function.info.staticSharedBytes;
      result.localSizeBytes = function.info.localBytes;
      result.maxThreadsPerBlock = function.mostThreads();
      result.numRegs = function.registers();
      result.ptxVersion = function.info.architecture;
      result.binaryVersion = limits::architecture();
      result.maxDynamicSharedSizeBytes = function.mostDynamicSharedBytes;
      return result;
    });
  }

  Status createStream(Caller caller, Handle* stream, unsigned flags) override {
    return createPlace(caller, stream, flags == CU_STREAM_NON_BLOCKING,
                       "a stream made in device code must be non-blocking");
  }

  Status createEvent(Caller caller, Handle* event, unsigned flags) override {
    return createPlace(caller, event, flags == CU_EVENT_DISABLE_TIMING,
                       "an event made in device code must have timing disabled");
  }

  Status destroy(Caller caller, Handle handle) override {
    return call(caller, [&] {
      place(handle);
      places_.erase(handle);
    });
  }

  Status record(Caller caller, Handle event, Handle stream) override {
    return call(caller, [&] { place(event) = lastIn(caller, stream); });
  }

  Status wait(Caller caller, Handle stream, Handle event, unsigned) override {
    return call(caller, [&] {
      TaskPtr& last = lastIn(caller, stream);
      TaskPtr both[] = {last, place(event)};
      last = submit(Empty{}, origin_, both);
    });
  }

  Status allocate(Caller caller, void** pointer, size_t bytes) override {
    return answer(caller, pointer, [&] {
      void* result = context().heap->allocate(bytes, context().limits[CU_LIMIT_MALLOC_HEAP_SIZE]);
      if (!result)
        throw Refusal(cudaErrorMemoryAllocation, "the device heap has no room for {} bytes", bytes);
      return result;
    });
  }

  Status release(Caller caller, void* pointer) override {
    return call(caller, [&] {
      requireValue(!pointer || context().heap->release(pointer), "{} was not allocated in device code",
                   pointer);
    });
  }

  Status copy(Caller caller, void* to, const void* from, size_t bytes, int, Handle stream) override {
    if (!from && bytes > 0) return call(caller, [] { requireValue(false, "the source is null"); });
    return transfer(caller, {to, from, 0, bytes}, stream);
  }

  Status fill(Caller caller, void* to, int value, size_t bytes, Handle stream) override {
    return transfer(caller, {to, nullptr, value, bytes}, stream);
  }

 private:
  Context& context() const { return *origin_.context; }

  template <class Body>
  Status call(Caller caller, Body body) {
    std::lock_guard lock(mutex_);
    try {
      body();
      return cudaSuccess;
    } catch (const Error& error) {
      static std::atomic_flag reported;
      if (!reported.test_and_set() || logs(Log::Api))
        report({.headline = format("a call from device code failed: {}", error.what())});
      const auto* refusal = dynamic_cast<const Refusal*>(&error);
      return errors_[caller] = refusal ? refusal->status() : cudaErrorInvalidValue;
    }
  }

  template <class T, class Body>
  Status answer(Caller caller, T* result, Body body) {
    T value{};
    Status status = call(caller, [&] {
      at(result);
      value = body();
    });
    if (status == cudaSuccess) *result = value;
    return status;
  }

  Function& functionAt(uint64_t address) const {
    for (const auto& function : module_.functions)
      if (function->info.address == address) return *function;
    throw Refusal(cudaErrorInvalidDeviceFunction, "{:#x} is not the address of a kernel in this module",
                  address);
  }

  Status createPlace(Caller caller, Handle* handle, bool allowed, const char* rule) {
    return answer(caller, handle, [&] {
      requireValue(allowed, "{}", rule);
      return places_.try_emplace(++lastDeviceHandle).first->first;
    });
  }

  TaskPtr& place(Handle handle) {
    auto found = places_.find(handle);
    if (found == places_.end())
      throw Refusal(cudaErrorInvalidResourceHandle, "the stream or event was not made by this grid");
    return found->second;
  }

  TaskPtr& lastIn(Caller caller, Handle stream) {
    if (stream > kThreadStream) return place(stream);
    return implicitStreams_[{caller.block, stream == kThreadStream ? caller.thread : UINT32_MAX}];
  }

  void enqueue(Caller caller, Handle stream, Operation operation) {
    if (stream == kTailStream) return tail_.push_back(std::move(operation));
    TaskPtr unordered;
    TaskPtr& last = stream == kFireAndForgetStream ? unordered : lastIn(caller, stream);
    if (!gate_) gate_ = std::make_shared<Task>(origin_);
    TaskPtr both[] = {last, gate_};
    last = submit(std::move(operation), origin_, both);
    appendPruning(pending_[caller.block], last, isDone);
  }

  Status transfer(Caller caller, const DeviceTransfer& description, Handle stream) {
    if (description.bytes == 0) return cudaSuccess;
    // The worker that runs it could not survive a wild pointer, so the kernel takes the fault now.
    for (const void* start :
         {static_cast<const void*>(description.to), description.from ? description.from : description.to})
      for (size_t offset : {size_t{0}, description.bytes - 1})
        static_cast<void>(char{static_cast<const volatile char*>(start)[offset]});
    std::vector<HeddleMemoryRange> ranges = {{addressOf(description.to), description.bytes, true}};
    if (description.from) ranges.push_back({addressOf(description.from), description.bytes, false});
    return call(caller, [&] {
      enqueue(caller, stream,
              HostWork{"a transfer from device code", DeviceTransfer::run, 1,
                       std::make_shared<DeviceTransfer>(description), ranges});
    });
  }

  Module& module_;
  Origin origin_;
  std::mutex mutex_;
  TaskPtr gate_;  // precedes the work that is being held
  std::map<void*, std::vector<std::byte>> parameterBuffers_;
  std::map<Handle, TaskPtr> places_;  // the last task of each stream, and each event's
  std::map<Caller, TaskPtr> implicitStreams_;
  std::map<Dim3, std::vector<TaskPtr>> pending_;  // by the block that queued them
  std::vector<Operation> tail_;
  std::map<Caller, cudaError_t> errors_;
};

}  // namespace

std::unique_ptr<ChildGrids> ChildGrids::make(Module& module, const Origin& parent) {
  return std::make_unique<Children>(module, parent);
}

}  // namespace heddle::cpu
