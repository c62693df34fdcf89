#include <heddle/runtime/hooks.h>

#include <algorithm>
#include <cstring>

#include "runtime/explain.h"
#include "runtime/launch.h"
#include "runtime/references.h"

namespace heddle::runtime {
namespace {

// A stack, because a launch's arguments may call functions that launch.
struct Configurations {
  static constexpr unsigned kDepth = 16;
  cudaLaunchConfig_t pending[kDepth] = {};
  unsigned count = 0;
};
constinit thread_local Configurations configurations;

// What cudaSetupArgument gathers.
struct ArgumentBuffer {
  static constexpr size_t kCapacity = 4096;
  std::byte bytes[kCapacity] = {};
  size_t size = 0;
};
constinit thread_local ArgumentBuffer argumentBuffer;

cudaError_t pushConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
  if (configurations.count == Configurations::kDepth) {
    // An exception in a launch's arguments leaves its configuration behind, so the oldest is likely stale.
    std::shift_left(std::begin(configurations.pending), std::end(configurations.pending), 1);
    configurations.count--;
  }
  configurations.pending[configurations.count++] = {grid, block, sharedBytes, convert<CUstream>(stream)};
  return cudaSuccess;
}

cudaLaunchConfig_t popConfiguration() {
  return configurations.count ? configurations.pending[--configurations.count]
                              : cudaLaunchConfig_t{dim3(0, 0, 0), dim3(0, 0, 0)};
}

Failure unconfigured() {
  return Failure(cudaErrorMissingConfiguration, "the kernel was called without <<<...>>>");
}

void launch(const cudaLaunchConfig_t& config, const void* func, void** arguments, void** extra = nullptr,
            bool cooperative = false) {
  Kernel kernel = prepareKernel(func);
  CUlaunchConfig c = driverConfig(config);
  CUresult result = CUDA_SUCCESS;
  if (c.numAttrs)
    result = cuLaunchKernelEx(&c, kernel.function, arguments, extra);
  else if (cooperative)
    result = cuLaunchCooperativeKernel(kernel.function, c.gridDimX, c.gridDimY, c.gridDimZ, c.blockDimX,
                                       c.blockDimY, c.blockDimZ, c.sharedMemBytes, c.hStream, arguments);
  else
    result = cuLaunchKernel(kernel.function, c.gridDimX, c.gridDimY, c.gridDimZ, c.blockDimX, c.blockDimY,
                            c.blockDimZ, c.sharedMemBytes, c.hStream, arguments, extra);
  if (result != CUDA_SUCCESS) explainLaunch(result, kernel, config);
}

}  // namespace

Kernel prepareKernel(const void* func) {
  Kernel kernel = findKernel(func);
  if (kernel.symbol && !kernel.symbol->module->textures.empty()) refreshTextures(*kernel.symbol->module);
  return kernel;
}

CUlaunchConfig driverConfig(const cudaLaunchConfig_t& config) {
  dim3 grid = config.gridDim, block = config.blockDim;
  auto sharedBytes = static_cast<unsigned>(std::min<size_t>(config.dynamicSmemBytes, UINT32_MAX));
  return {grid.x,
          grid.y,
          grid.z,
          block.x,
          block.y,
          block.z,
          sharedBytes,
          convert<CUstream>(config.stream),
          convert<CUlaunchAttribute*>(config.attrs),
          config.numAttrs};
}

}  // namespace heddle::runtime

using namespace heddle::runtime;

unsigned __cudaPushCallConfiguration(dim3 gridDim, dim3 blockDim, size_t sharedMem, cudaStream_t stream) {
  return pushConfiguration(gridDim, blockDim, sharedMem, stream);
}

__HEDDLE_RUNTIME_BEGIN
unsigned __cudaPushCallConfiguration_ptsz(dim3 gridDim, dim3 blockDim, size_t sharedMem,
                                          cudaStream_t stream) {
  return pushConfiguration(gridDim, blockDim, sharedMem, stream ? stream : cudaStreamPerThread);
}
__HEDDLE_RUNTIME_END

// The stub ignores the result and launches, so a missing configuration becomes an empty one.
cudaError_t __cudaPopCallConfiguration(dim3* gridDim, dim3* blockDim, size_t* sharedMem, void* stream) {
  cudaError_t status =
      configurations.count ? cudaSuccess : watchedEntry([] { throw unconfigured(); }, "a launch");
  cudaLaunchConfig_t config = popConfiguration();
  *gridDim = config.gridDim;
  *blockDim = config.blockDim;
  *sharedMem = config.dynamicSmemBytes;
  *static_cast<cudaStream_t*>(stream) = config.stream;
  return status;
}

// Most programs come here through <<<...>>>, so a report does not use this function's name.
cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args, size_t sharedMem,
                             cudaStream_t stream) {
  return watchedEntry([&] { launch({gridDim, blockDim, sharedMem, stream}, func, args); }, "a launch");
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  return watchedEntry([&] { launch(required(config, "config"), func, args); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                        size_t sharedMem, cudaStream_t stream) {
  return watchedEntry([&] { launch({gridDim, blockDim, sharedMem, stream}, func, args, nullptr, true); });
}

cudaError_t cudaConfigureCall(dim3 gridDim, dim3 blockDim, size_t sharedMem, cudaStream_t stream) {
  argumentBuffer.size = 0;
  return pushConfiguration(gridDim, blockDim, sharedMem, stream);
}

cudaError_t cudaSetupArgument(const void* arg, size_t size, size_t offset) {
  return watchedEntry([&] {
    if (!arg) refuseNull("arg");
    if (size > ArgumentBuffer::kCapacity || offset > ArgumentBuffer::kCapacity - size)
      throw Failure(cudaErrorInvalidValue, "the arguments take more than {} bytes",
                    ArgumentBuffer::kCapacity);
    std::memcpy(argumentBuffer.bytes + offset, arg, size);
    argumentBuffer.size = std::max(argumentBuffer.size, offset + size);
  });
}

cudaError_t cudaLaunch(const void* func) {
  return watchedEntry([&] {
    if (!configurations.count) throw unconfigured();
    void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, argumentBuffer.bytes, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &argumentBuffer.size, CU_LAUNCH_PARAM_END};
    launch(popConfiguration(), func, nullptr, argumentBuffer.size ? extra : nullptr);
  });
}
