#include "cpu/exec/device_runtime.h"

#include "cpu/exec/block.h"
#include "cpu/exec/runtime_functions.h"

namespace heddle::cpu {
namespace {

DeviceRuntime& runtimeOf(BlockState* block) { return Block::of(block).launch().services->deviceRuntime(); }

template <auto method>
struct Forward;

template <class Result, class... Parameters,
          Result (DeviceRuntime::*method)(DeviceRuntime::Caller, Parameters...)>
struct Forward<method> {
  static Result call(BlockState* block, uint32_t thread, Parameters... parameters) {
    return (runtimeOf(block).*method)({block->index, thread}, parameters...);
  }
};

// A structure arrives as its words.
DeviceRuntime::Status launchDevice(BlockState* block, uint32_t thread, uint64_t kernel, void* parameters,
                                   uint32_t gridX, uint32_t gridY, uint32_t gridZ, uint32_t blockX,
                                   uint32_t blockY, uint32_t blockZ, uint32_t sharedBytes,
                                   DeviceRuntime::Handle stream) {
  return runtimeOf(block).launch({block->index, thread}, kernel, parameters, {gridX, gridY, gridZ},
                                 {blockX, blockY, blockZ}, sharedBytes, stream);
}

// The children may need what the observer holds for a running block.
DeviceRuntime::Status awaitChildren(BlockState* block, uint32_t thread) {
  KernelObserver* watching = Block::of(block).observer;
  if (watching) watching->blockPaused(*block);
  DeviceRuntime::Status status = runtimeOf(block).synchronize({block->index, thread});
  if (watching) watching->blockResumed(*block);
  return status;
}

// A conditional handle is the address of its value.
void setConditional(BlockState*, uint32_t, uint32_t* handle, uint32_t value) {
  std::atomic_ref(*handle).store(value);
}

}  // namespace

std::vector<RuntimeFunction> deviceRuntimeFunctions() {
  using R = DeviceRuntime;
  return {
      {"cudaGetParameterBuffer", Forward<&R::getParameterBuffer>::call, true},
      {"cudaLaunchDevice", launchDevice, true},
      {"cudaDeviceSynchronize", awaitChildren, true},
      {"cudaGetLastError", Forward<&R::getLastError>::call, true},
      {"cudaPeekAtLastError", Forward<&R::peekAtLastError>::call, true},
      {"cudaGetErrorName", Forward<&R::getErrorName>::call, true},
      {"cudaGetErrorString", Forward<&R::getErrorString>::call, true},
      {"cudaRuntimeGetVersion", Forward<&R::getVersion>::call, true},
      {"cudaGetDevice", Forward<&R::getDevice>::call, true},
      {"cudaGetDeviceCount", Forward<&R::getDeviceCount>::call, true},
      {"cudaDeviceGetAttribute", Forward<&R::getAttribute>::call, true},
      {"cudaDeviceGetLimit", Forward<&R::getLimit>::call, true},
      {"cudaFuncGetAttributes", Forward<&R::getFunctionAttributes>::call, true},
      {"cudaStreamCreateWithFlags", Forward<&R::createStream>::call, true},
      {"cudaStreamDestroy", Forward<&R::destroy>::call, true},
      {"cudaStreamWaitEvent", Forward<&R::wait>::call, true},
      {"cudaEventCreateWithFlags", Forward<&R::createEvent>::call, true},
      {"cudaEventRecord", Forward<&R::record>::call, true},
      {"cudaEventDestroy", Forward<&R::destroy>::call, true},
      {"cudaMalloc", Forward<&R::allocate>::call, true},
      {"cudaFree", Forward<&R::release>::call, true},
      {"cudaMemcpyAsync", Forward<&R::copy>::call, true},
      {"cudaMemsetAsync", Forward<&R::fill>::call, true},
      {"cudaGraphSetConditional", setConditional, true},
  };
}

}  // namespace heddle::cpu
