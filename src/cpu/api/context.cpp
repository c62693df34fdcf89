#include <bit>

#include "cpu/api/entry.h"
#include "cpu/device/capture.h"
#include "cpu/device/device.h"
#include "cpu/device/kernel_heap.h"
#include "cpu/device/limits.h"
#include "cpu/device/pool.h"
#include "cpu/device/range_allocator.h"
#include "cpu/device/thread_state.h"
#include "support/rounding.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

void checkFlags(unsigned flags) {
  requireFlags(flags, CU_CTX_FLAGS_MASK);
  requireValue(std::popcount(flags & CU_CTX_SCHED_MASK) <= 1,
               "the flags name more than one way of scheduling");
}

// A primary context always maps host memory.
void setPrimaryFlags(Device& device, unsigned flags) {
  device.primaryFlags = flags;
  device.primary->flags = flags | CU_CTX_MAP_HOST;
}

bool isPrimary(const Context& context) { return Device::at(context.device).primary == &context; }

// The handle of a destroyed context is refused from then on, though a primary one can be retained again.
Context& named(CUcontext handle) {
  Context& context = *resolve<Context>(handle);
  require(context.active() || isPrimary(context), CUDA_ERROR_INVALID_CONTEXT,
          "the context has been destroyed");
  return context;
}

void destroy(Context& context) {
  require(!isPrimary(context), CUDA_ERROR_INVALID_CONTEXT,
          "a primary context is released or reset, not destroyed");
  context.destroy();
  auto& stack = ThreadState::get().contexts;
  if (!stack.empty() && stack.back() == &context) stack.pop_back();
}

std::atomic<size_t>& limitOf(Context& context, CUlimit limit) {
  require(static_cast<size_t>(limit) < context.limits.size(),
          limit < CU_LIMIT_MAX ? CUDA_ERROR_UNSUPPORTED_LIMIT : CUDA_ERROR_INVALID_VALUE,
          "the device has no limit {}", static_cast<int>(limit));
  return context.limits[limit];
}

}  // namespace

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return entry([&] {
    Device& owner = Device::at(device);
    at(context) = handleOf(*owner.primary);
    if (!owner.primary->active()) setPrimaryFlags(owner, owner.primaryFlags);
    owner.primary->activate();
    ++owner.primaryUsers;
  });
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  return entry([&] {
    Device& owner = Device::at(device);
    require(owner.primaryUsers > 0, CUDA_ERROR_INVALID_CONTEXT, "the primary context has not been retained");
    if (--owner.primaryUsers == 0) owner.primary->destroy();
  });
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) {
  return entry([&] {
    Device& owner = Device::at(device);
    owner.primary->destroy();
    owner.primaryFlags = 0;
  });
}

CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned int flags) {
  return entry([&] {
    checkFlags(flags);
    requireValue(!(flags & CU_CTX_MAP_HOST),
                 "a primary context always maps host memory, and takes no flag for it");
    setPrimaryFlags(Device::at(device), flags);
  });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned int* flags, int* active) {
  return entry([&] {
    const Device& owner = Device::at(device);
    at(flags) = owner.primaryFlags;
    at(active) = owner.primary->active();
  });
}

CUresult cuCtxCreate_v2(CUcontext* context, unsigned int flags, CUdevice device) {
  return cuCtxCreate_v4(context, nullptr, flags, device);
}

CUresult cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam* affinities, int count, unsigned int flags,
                        CUdevice device) {
  CUctxCreateParams parameters{affinities, count};
  return cuCtxCreate_v4(context, &parameters, flags, device);
}

CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* parameters, unsigned int flags,
                        CUdevice device) {
  return entry([&] {
    checkFlags(flags);
    if (parameters && (parameters->numExecAffinityParams || parameters->cigParams))
      unsupported("contexts with an affinity or for graphics");
    CUcontext& result = at(context);
    Context& made = Context::make(Device::at(device).ordinal, flags);
    made.activate();
    ThreadState::get().contexts.push_back(&made);
    result = handleOf(made);
  });
}

CUresult cuCtxDestroy_v2(CUcontext context) {
  return entry([&] {
    requireValue(context, "the context is null");
    destroy(named(context));
  });
}

CUresult cuCtxAttach(CUcontext* context, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, 0);
    at(context) = handleOf(Context::live());
    ++Context::live().users;
  });
}

CUresult cuCtxDetach(CUcontext context) {
  return entry([&] {
    Context& detached = named(context);
    require(&detached == &Context::bound(), CUDA_ERROR_INVALID_CONTEXT, "the context is not current");
    if (detached.users > 1)
      --detached.users;
    else
      destroy(detached);
  });
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
  return entry([&] {
    requireValue(context, "the context is null");
    ThreadState::get().contexts.push_back(&named(context));
  });
}

CUresult cuCtxPopCurrent_v2(CUcontext* context) {
  return entry([&] {
    setIfWanted(context, handleOf(Context::bound()));
    ThreadState::get().contexts.pop_back();
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return entry([&] {
    Context* next = context ? &named(context) : nullptr;
    auto& stack = ThreadState::get().contexts;
    if (!stack.empty()) stack.pop_back();
    if (next) stack.push_back(next);
  });
}

// The runtime asks on every call, so this takes no lock.
CUresult cuCtxGetCurrent(CUcontext* context) {
  return driver::guard([&] {
    const auto& stack = ThreadState::get().contexts;
    at(context) = stack.empty() ? nullptr : handleOf(*stack.back());
  });
}

CUresult cuCtxGetDevice(CUdevice* device) { return cuCtxGetDevice_v2(device, nullptr); }

CUresult cuCtxGetDevice_v2(CUdevice* device, CUcontext context) {
  return entry([&] { at(device) = (context ? named(context) : Context::bound()).device; });
}

CUresult cuCtxGetFlags(unsigned int* flags) {
  return entry([&] { at(flags) = Context::live().flags; });
}

CUresult cuCtxSetFlags(unsigned int flags) {
  return entry([&] {
    checkFlags(flags);
    Context& context = Context::live();
    context.flags = (context.flags & CU_CTX_MAP_HOST) | (flags & ~CU_CTX_MAP_HOST);
  });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return entry([&] { at(id) = Context::live(context).incarnation; });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned int* version) {
  return entry([&] {
    Context::live(context);
    at(version) = 3020;
  });
}

CUresult cuCtxSynchronize() { return cuCtxSynchronize_v2(nullptr); }

CUresult cuCtxSynchronize_v2(CUcontext context) {
  return entry([&] {
    Context& waited = Context::live(context);
    Capture::checkWaitFor(waited);
    waited.synchronize();
    Pool::trimAllToThresholds(true);
  });
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return entry([&] { at(value) = limitOf(Context::current(), limit); });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return entry([&] {
    Context& context = Context::current();
    auto& place = limitOf(context, limit);
    if (limit == CU_LIMIT_STACK_SIZE) {
      requireValue(value <= limits::kStackBytes, "a thread's stack has at most {} bytes",
                   limits::kStackBytes);
      value = roundUp(value, 16);
    } else if (limit == CU_LIMIT_MALLOC_HEAP_SIZE) {
      value = std::max<size_t>(value, 4 << 20);
      requireValue(!context.heap->inUse(), "the heap's size cannot change once a kernel has used it");
      // As on a GPU, a heap that cannot be had becomes one that can.
      if (uint64_t available = Charge::available(Charge::Account::Device); value > available)
        value = available / 2;
    } else if (limit == CU_LIMIT_PRINTF_FIFO_SIZE) {
      value = std::min(value, limits::kPrintfBytes);
    }
    place = value;
  });
}

CUresult cuCtxGetCacheConfig(CUfunc_cache* config) {
  return entry([&] { at(config) = Context::current().cacheConfig; });
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
  return entry([&] {
    requireAtMost(config, CU_FUNC_CACHE_PREFER_EQUAL, "cache configuration");
    Context::current().cacheConfig = config;
  });
}

CUresult cuCtxGetSharedMemConfig(CUsharedconfig* config) {
  return entry([&] {
    Context::current();
    at(config) = CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE;
  });
}

// As on every GPU since Maxwell, the banks' size is fixed.
CUresult cuCtxSetSharedMemConfig(CUsharedconfig config) {
  return entry([&] {
    Context::current();
    requireAtMost(config, CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE, "bank size");
  });
}

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return entry([&] {
    Context::current();
    setIfWanted(least, limits::kLeastPriority);
    setIfWanted(greatest, limits::kGreatestPriority);
  });
}

// Nothing persists in a CPU's caches.
CUresult cuCtxResetPersistingL2Cache() {
  return entry([&] { Context::current(); });
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, 0);
    Context& context = Context::current();
    require(named(peer).device != context.device, CUDA_ERROR_PEER_ACCESS_UNSUPPORTED,
            "a device is not its own peer");
    require(context.peers.insert(named(peer).incarnation).second, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED,
            "access to that peer is already enabled");
  });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return entry([&] {
    require(Context::current().peers.erase(named(peer).incarnation), CUDA_ERROR_PEER_ACCESS_NOT_ENABLED,
            "access to that peer is not enabled");
  });
}

// These mark a range for a profiler, and as on a GPU they succeed when none is attached.
CUresult cuProfilerStart() {
  return entry([&] { Context::current(); });
}

CUresult cuProfilerStop() {
  return entry([&] { Context::current(); });
}
