#include "cpu/api/entry.h"
#include "cpu/device/device.h"
#include "cpu/device/library.h"
#include "cpu/device/limits.h"
#include "cpu/device/machine.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

int constantBytes(const Module& module) {
  uint64_t bytes = 0;
  for (const VariableInfo& variable : module.program->variables())
    if (variable.kind == VariableInfo::Kind::Constant) bytes += variable.size;
  return static_cast<int>(bytes);
}

int getAttribute(const Function& function, CUfunction_attribute attribute) {
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return function.mostThreads();
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return function.info.staticSharedBytes;
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return constantBytes(function.module);
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return function.info.localBytes;
    case CU_FUNC_ATTRIBUTE_NUM_REGS: return function.registers();
    case CU_FUNC_ATTRIBUTE_PTX_VERSION: return function.info.architecture;
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return limits::architecture();
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return function.mostDynamicSharedBytes;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return function.carveout;
    case CU_FUNC_ATTRIBUTE_CACHE_MODE_CA: return 0;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET: return function.info.requiredCluster.count() != 0;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH: return function.requiredCluster.x;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT: return function.requiredCluster.y;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH: return function.requiredCluster.z;
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED: return function.allowsLargeClusters;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE: return function.clusterPolicy;
    default:
      throw Failure(CUDA_ERROR_INVALID_VALUE, "{} is not a function attribute", static_cast<int>(attribute));
  }
}

// The kernel as it is on a device, without what has been set for any context's function. Any module of the
// library will do.
std::unique_ptr<Function> plainFunction(const Kernel& kernel, CUdevice device) {
  CUcontext current = nullptr;
  cuCtxGetCurrent(&current);
  Context* primary = Device::at(device).primary;
  auto function = std::make_unique<Function>(kernel.library.moduleIn(current ? Context::bound() : *primary),
                                             kernel.index);
  kernel.passAttributesTo(*function, device);
  return function;
}

}  // namespace

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return entry([&] { at(value) = getAttribute(*Function::named(function), attribute); });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return entry([&] {
    auto changed = Function::named(function);
    changed->setAttribute(attribute, value);
    changed->ownAttributes.insert(attribute);
  });
}

// A CPU's caches cannot be divided, so this is only a preference, as it is on a GPU.
CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  return entry([&] {
    Function::named(function);
    requireAtMost(config, CU_FUNC_CACHE_PREFER_EQUAL, "cache configuration");
  });
}

CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config) {
  return entry([&] {
    Function::named(function);
    requireAtMost(config, CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE, "bank size");
  });
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  return entry([&] {
    requireValue(function, "the function is null");
    at(module) = handleOf(Function::named(function)->module);
  });
}

CUresult cuFuncGetName(const char** name, CUfunction function) {
  return entry([&] { at(name) = Function::named(function)->info.name.c_str(); });
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t* offset, size_t* bytes) {
  return entry([&] {
    const auto& parameters = Function::named(function)->info.parameters;
    requireValue(index < parameters.size(), "the kernel has only {} parameters", parameters.size());
    at(offset) = parameters[index].offset;
    setIfWanted(bytes, parameters[index].size);
  });
}

// Its machine code depends on the block's shape, so there is nothing more to load before a launch.
CUresult cuFuncLoad(CUfunction function) {
  return entry([&] { Function::named(function); });
}

CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device) {
  return entry(
      [&] { at(value) = getAttribute(*plainFunction(*resolve<Kernel>(kernel), device), attribute); });
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device) {
  return entry([&] {
    auto changed = resolve<Kernel>(kernel);
    plainFunction(*changed, device)->setAttribute(attribute, value);  // throws if it cannot be set
    changed->attributes[{device, attribute}] = value;
    for (auto [context, handle] : changed->library.modules)
      if (auto module = find<Module>(handle); module && context->device == device)
        changed->passAttributesTo(*module->functions[changed->index], device);
  });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int blockSize,
                                                     size_t sharedBytes) {
  return cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, blockSize, sharedBytes, 0);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, CUfunction function, int blockSize,
                                                              size_t sharedBytes, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
    requireValue(blockSize > 0, "a block cannot have {} threads", blockSize);
    at(blocks) = Function::named(function)->residentBlocks(blockSize, sharedBytes);
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* minGridSize, int* blockSize, CUfunction function,
                                          CUoccupancyB2DSize sharedBytesFor, size_t sharedBytes,
                                          int blockSizeLimit) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, function, sharedBytesFor,
                                                   sharedBytes, blockSizeLimit, 0);
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* minGridSize, int* blockSize, CUfunction function,
                                                   CUoccupancyB2DSize sharedBytesFor, size_t sharedBytes,
                                                   int blockSizeLimit, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
    requireValue(blockSizeLimit >= 0, "a block cannot have {} threads", blockSizeLimit);
    auto kernel = Function::named(function);
    int most = blockSizeLimit ? std::min<int>(blockSizeLimit, kernel->mostThreads()) : kernel->mostThreads();
    int bestSize = 0, bestBlocks = 0;
    Unlocked unlocked;
    for (int size = most; size > 0; size = (size - 1) / limits::kWarp * limits::kWarp) {
      int blocks = kernel->residentBlocks(size, sharedBytesFor ? sharedBytesFor(size) : sharedBytes);
      if (blocks * size > bestBlocks * bestSize) bestSize = size, bestBlocks = blocks;
    }
    at(blockSize) = bestSize;
    at(minGridSize) = bestBlocks * machine().cores;
  });
}

CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, CUfunction function, int blocks,
                                                 int blockSize) {
  return entry([&] {
    auto kernel = Function::named(function);
    requireValue(
        blocks > 0 && blockSize > 0 && static_cast<int>(kernel->residentBlocks(blockSize, 0)) >= blocks,
        "{} blocks of {} threads cannot be resident together", blocks, blockSize);
    // NVIDIA's driver does not count the reserved kilobyte here.
    size_t each = limits::multiprocessor().sharedBytes / blocks / limits::multiprocessor().sharedGranule *
                  limits::multiprocessor().sharedGranule;
    at(sharedBytes) = std::min<size_t>(each - kernel->info.staticSharedBytes, kernel->mostDynamicSharedBytes);
  });
}

CUresult cuOccupancyMaxPotentialClusterSize(int* clusterSize, CUfunction function,
                                            const CUlaunchConfig* config) {
  return entry([&] {
    auto kernel = Function::named(function);
    at(config);
    at(clusterSize) = kernel->requiredCluster.count() ? kernel->requiredCluster.count()
                      : kernel->allowsLargeClusters   ? limits::kNonPortableClusterBlocks
                                                      : limits::kClusterBlocks;
  });
}

CUresult cuOccupancyMaxActiveClusters(int* clusters, CUfunction function, const CUlaunchConfig* config) {
  return entry([&] {
    auto kernel = Function::named(function);
    LaunchShape shape = LaunchShape::of(at(config));
    uint64_t size = (shape.cluster.count() ? shape.cluster : kernel->requiredCluster).count();
    require(size > 0, CUDA_ERROR_INVALID_CLUSTER_SIZE,
            "neither the kernel nor the launch has a cluster size");
    requireValue(shape.block.count() > 0, "the blocks have no threads");
    uint64_t blocks =
        uint64_t{kernel->residentBlocks(shape.block.count(), shape.sharedBytes)} * machine().cores;
    at(clusters) = blocks ? std::max<uint64_t>(blocks / size, 1) : 0;
  });
}
