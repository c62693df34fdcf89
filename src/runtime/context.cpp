#include "runtime/context.h"

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/arrays.h"
#include "runtime/modules.h"
#include "support/fork.h"

namespace heddle::runtime {
namespace {

std::atomic<bool> initialized;

void refuseForkedChild() {
  if (isForkedChild) throw Failure(cudaErrorInitializationError, kForkedChildReason);
}

struct Devices {
  Devices() {
    int count = 0;
    CUresult result = cuInit(0);
    if (result == CUDA_SUCCESS) result = cuDeviceGetCount(&count);
    if (result != CUDA_SUCCESS) failure = driverFailure(result);
    primary.resize(count);
    initialized = true;
  }

  std::unique_lock<std::mutex> lock() {
    refuseForkedChild();
    return std::unique_lock(mutex);
  }

  // The device whose primary context this is or was: a reset keeps the handle.
  std::optional<int> ownerOf(CUcontext context) {
    auto held = lock();
    for (size_t device = 0; context && device < primary.size(); device++)
      if (primary[device] == context) return static_cast<int>(device);
    return {};
  }

  std::optional<Failure> failure;
  std::mutex mutex;
  std::vector<CUcontext> primary;  // null until retained
};

Devices& devices() {
  static auto& instance = *new Devices;
  return instance;
}

std::atomic<uint64_t> epoch;

}  // namespace

// As in CUDA, a forked child can still count the devices, unless its parent was only starting to.
void initializeDriver() {
  if (!initialized) {
    watchForks();
    refuseForkedChild();
  }
  if (devices().failure) throw Failure(*devices().failure);
}

int deviceCount() { return static_cast<int>(devices().primary.size()); }

void checkDevice(int device) {
  if (device < 0 || device >= deviceCount())
    throw Failure(cudaErrorInvalidDevice, "there is no device {}: the last is device {}", device,
                  deviceCount() - 1);
}

CUcontext primaryContext(int device) {
  checkDevice(device);
  auto held = devices().lock();
  CUcontext& context = devices().primary[device];
  unsigned flags = 0;
  int active = 0;
  if (context) check(cuDevicePrimaryCtxGetState(device, &flags, &active));
  if (!active) check(cuDevicePrimaryCtxRetain(&context, device));
  return context;
}

void selectDevice(int device) {
  check(cuCtxSetCurrent(primaryContext(device)));
  thisThread.device = device;
}

CUcontext currentContext() {
  CUcontext context = nullptr;
  check(cuCtxGetCurrent(&context));
  return context;
}

void bindContext() {
  initializeDriver();
  ThreadState& thread = thisThread;
  uint64_t now = cacheEpoch();
  if (thread.epochSeen == now && cuCtxGetId(nullptr, &thread.context) == CUDA_SUCCESS) return;

  CUcontext context = currentContext();
  std::optional<int> owner = devices().ownerOf(context);
  if (!context || owner) selectDevice(owner.value_or(thread.device));
  thread.epochSeen = now;
  check(cuCtxGetId(nullptr, &thread.context));
}

int currentDevice() {
  CUcontext context = currentContext();
  if (!context) return thisThread.device;
  if (std::optional<int> owner = devices().ownerOf(context)) return *owner;
  CUdevice device = 0;
  check(cuCtxGetDevice(&device));
  return device;
}

int currentDeviceAttribute(cudaDeviceAttr attribute) {
  int value = 0;
  check(forward(cuDeviceGetAttribute, &value, attribute, currentDevice()));
  return value;
}

void resetDevice() {
  if (!currentContext()) return;  // as in CUDA, a thread that has not used a device resets none
  int device = currentDevice();
  CUcontext primary = nullptr;
  {
    auto held = devices().lock();
    primary = devices().primary[device];
  }
  unsigned long long id = 0;
  if (primary && cuCtxGetId(primary, &id) == CUDA_SUCCESS) {
    forgetModulesIn(id);
    forgetArraysIn(id);
  }
  check(cuDevicePrimaryCtxReset_v2(device));
  thisThread.device = device;
  expireCaches();
}

uint64_t cacheEpoch() { return epoch.load(std::memory_order_acquire); }

void expireCaches() { ++epoch; }

}  // namespace heddle::runtime
