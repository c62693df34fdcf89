#include <cxxabi.h>

#include <algorithm>
#include <cstring>
#include <future>

#include "cpu/device/context.h"
#include "cpu/device/library.h"
#include "cpu/device/limits.h"
#include "cpu/device/module.h"
#include "cpu/device/workers.h"
#include "cpu/exec/threads.h"
#include "support/occupancy.h"

namespace heddle::cpu {
namespace {

std::string text(Dim3 size) { return format("{}x{}x{}", size.x, size.y, size.z); }

bool within(Dim3 size, Dim3 most) { return size.x <= most.x && size.y <= most.y && size.z <= most.z; }

// Builds its explanation only when it is needed, since launches are frequent.
#define HEDDLE_REQUIRE(condition, status, ...) \
  if (!(condition)) throw Failure(status, "kernel `{}` {}", function.readableName(), format(__VA_ARGS__))

void checkShape(const Function& function, const LaunchShape& shape) {
  constexpr CUresult kStatus = CUDA_ERROR_INVALID_VALUE;
  Dim3 grid = shape.grid, block = shape.block, required = function.info.requiredBlock;
  HEDDLE_REQUIRE(grid.x && grid.y && grid.z, kStatus, "was given an empty grid ({} blocks)", text(grid));
  HEDDLE_REQUIRE(block.x && block.y && block.z, kStatus, "was given empty blocks ({} threads)", text(block));
  HEDDLE_REQUIRE(within(grid, limits::kGrid), kStatus, "was given a grid of {} blocks, but the limit is {}",
                 text(grid), text(limits::kGrid));
  HEDDLE_REQUIRE(block.count() <= function.mostThreads(), kStatus,
                 "was given {} threads in a block, but {} {}", block.count(),
                 function.mostThreads() < limits::kBlockThreads ? "its launch bounds allow" : "the limit is",
                 function.mostThreads());
  HEDDLE_REQUIRE(within(block, limits::kBlock), kStatus,
                 "was given blocks of {} threads, but the limit is {}", text(block), text(limits::kBlock));
  HEDDLE_REQUIRE(required.count() == 0 || block == required, kStatus,
                 "was given blocks of {} threads, but requires {}", text(block), text(required));
  HEDDLE_REQUIRE(shape.sharedBytes <= function.mostDynamicSharedBytes, kStatus,
                 "was given {} bytes of dynamic shared memory, but its limit is {}; the function attribute "
                 "for the maximum dynamic shared memory raises that to at most {}",
                 shape.sharedBytes, function.mostDynamicSharedBytes.load(),
                 limits::multiprocessor().blockSharedBytes - function.info.staticSharedBytes);
  if (!shape.cooperative) return;
  uint64_t resident =
      uint64_t{function.residentBlocks(block.count(), shape.sharedBytes)} * Workers::instance().cores();
  HEDDLE_REQUIRE(grid.count() <= resident, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE,
                 "was launched cooperatively with {} blocks, but only {} can be resident", grid.count(),
                 resident);
}

Dim3 chooseCluster(const Function& function, const LaunchShape& shape) {
  constexpr CUresult kStatus = CUDA_ERROR_INVALID_CLUSTER_SIZE;
  Dim3 required = function.requiredCluster, cluster = shape.cluster.count() ? shape.cluster : required;
  if (cluster.count() == 0) return {};
  HEDDLE_REQUIRE(limits::hasClusters(), kStatus, "was given clusters, which the {} lacks",
                 machine().card.title);
  unsigned most = function.allowsLargeClusters ? limits::kNonPortableClusterBlocks : limits::kClusterBlocks;
  HEDDLE_REQUIRE(required.count() == 0 || cluster == required, kStatus,
                 "was given clusters of {} blocks, but requires {}", text(cluster), text(required));
  HEDDLE_REQUIRE(cluster.count() <= most, kStatus, "was given {} blocks in a cluster, but the limit is {}",
                 cluster.count(), most);
  HEDDLE_REQUIRE(
      shape.grid.x % cluster.x == 0 && shape.grid.y % cluster.y == 0 && shape.grid.z % cluster.z == 0,
      kStatus, "was given a grid of {} blocks, which clusters of {} do not divide", text(shape.grid),
      text(cluster));
  return cluster;
}

}  // namespace

LaunchShape LaunchShape::of(const CUlaunchConfig& config) {
  LaunchShape shape{{config.gridDimX, config.gridDimY, config.gridDimZ},
                    {config.blockDimX, config.blockDimY, config.blockDimZ},
                    config.sharedMemBytes};
  requireValue(config.attrs || config.numAttrs == 0, "the attributes are null");
  for (unsigned i = 0; i < config.numAttrs; ++i) shape.apply(config.attrs[i].id, config.attrs[i].value);
  return shape;
}

void LaunchShape::apply(CUlaunchAttributeID attribute, const CUlaunchAttributeValue& value) {
  if (attribute == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) cooperative = value.cooperative;
  if (attribute == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
    cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
  require(within(cluster, limits::kBlock), CUDA_ERROR_INVALID_CLUSTER_SIZE, "a cluster cannot have {} blocks",
          text(cluster));
}

Function::Function(Module& module, size_t index)
    : Object(module.context),
      module(module),
      info(module.program->kernels()[index]),
      mostDynamicSharedBytes(limits::kBlockSharedBytes -
                             std::min(info.staticSharedBytes, limits::kBlockSharedBytes)),
      requiredCluster(info.requiredCluster),
      index_(index) {}

std::shared_ptr<Function> Function::named(CUfunction handle, Context* context) {
  if (auto function = find<Function>(handle)) return function;
  if (auto kernel = find<Kernel>(reinterpret_cast<CUkernel>(handle)))
    handle = handleOf(kernel->functionIn(context ? *context : Context::current()));
  return resolve<Function>(handle);
}

void Function::setAttribute(CUfunction_attribute attribute, int value) {
  auto between = [&](int least, int most) {
    requireValue(value >= least && value <= most, "the attribute takes values from {} to {}, not {}", least,
                 most, value);
    return value;
  };
  auto clusterExtent = [&] {
    require(info.requiredCluster.count() == 0, CUDA_ERROR_NOT_PERMITTED,
            "the kernel's cluster size was fixed when it was compiled");
    return between(0, limits::kNonPortableClusterBlocks);
  };
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      mostDynamicSharedBytes = between(0, limits::multiprocessor().blockSharedBytes - info.staticSharedBytes);
      return;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: carveout = between(-1, 100); return;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH: requiredCluster.x = clusterExtent(); return;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT: requiredCluster.y = clusterExtent(); return;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH: requiredCluster.z = clusterExtent(); return;
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED: allowsLargeClusters = value != 0; return;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
      clusterPolicy = between(0, CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING);
      return;
    default:
      throw Failure(CUDA_ERROR_INVALID_VALUE, "function attribute {} cannot be set",
                    static_cast<int>(attribute));
  }
}

std::string Function::readableName() const {
  if (!info.name.starts_with("_Z")) return info.name;
  std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(info.name.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : info.name;
}

unsigned Function::mostThreads() const {
  if (info.requiredBlock.count()) return info.requiredBlock.count();
  return info.maxThreads ? std::min(info.maxThreads, limits::kBlockThreads) : limits::kBlockThreads;
}

// Registers are no resource here, so a kernel claims no more than allow a full multiprocessor.
unsigned Function::registers() const {
  const unsigned fullOccupancy = limits::kRegisters / limits::multiprocessor().threads;
  return info.maxRegisters ? std::min(info.maxRegisters, fullOccupancy) : fullOccupancy;
}

unsigned Function::residentBlocks(unsigned threads, size_t dynamicSharedBytes) const {
  if (dynamicSharedBytes > mostDynamicSharedBytes) return 0;
  return computeOccupancy(limits::multiprocessor(),
                          {threads, registers(), info.staticSharedBytes + dynamicSharedBytes})
      .blocks;
}

KernelLaunch Function::shapeLaunch(const LaunchShape& shape) {
  checkShape(*this, shape);
  return {{module.shared_from_this(), this},
          {.grid = shape.grid,
           .block = shape.block,
           .cluster = chooseCluster(*this, shape),
           .dynamicSharedBytes = shape.sharedBytes,
           .stackBytes = static_cast<uint32_t>(context->limits[CU_LIMIT_STACK_SIZE]),
           .data = module.data()},
          shape.cooperative};
}

const KernelCode& Function::compile(const Launch& launch) const {
  auto code = [&]() -> const KernelCode& {
    return module.program->code(index_, launch.block, launch.isClustered());
  };
  // LLVM recurses deeply.
  return hasAmpleStack() ? code() : std::async(std::launch::async, code).get();
}

std::vector<std::byte> Function::packParameters(void** arguments, void** extra) const {
  const Function& function = *this;
  requireValue(!arguments || !extra, "the arguments were given both as pointers and as a buffer");
  std::vector<std::byte> packed(info.parameterBytes);
  if (extra) {
    const void* buffer = nullptr;
    size_t bytes = 0;
    for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
      if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
        buffer = extra[1];
      else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE)
        bytes = at(static_cast<size_t*>(extra[1]));
      else
        throw Failure(CUDA_ERROR_INVALID_VALUE, "the extra options hold an unknown key");
    }
    HEDDLE_REQUIRE(bytes <= packed.size(), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
                   "takes {} bytes of arguments, but was given {}", packed.size(), bytes);
    HEDDLE_REQUIRE(packed.empty() || (buffer && bytes), CUDA_ERROR_INVALID_VALUE, "was given no arguments");
    std::copy_n(static_cast<const std::byte*>(buffer), bytes, packed.data());
    return packed;
  }
  for (size_t i = 0; i < info.parameters.size(); ++i) {
    HEDDLE_REQUIRE(arguments && arguments[i], CUDA_ERROR_INVALID_VALUE, "was given no argument {}", i + 1);
    std::memcpy(&packed[info.parameters[i].offset], arguments[i], info.parameters[i].size);
  }
  return packed;
}

KernelLaunch Function::prepareLaunch(const LaunchShape& shape, void** arguments, void** extra) {
  KernelLaunch prepared = shapeLaunch(shape);
  prepared.launch.parameters = packParameters(arguments, extra);
  if (shape.block != lastBlock_ || prepared.launch.isClustered() != lastClustered_) {
    try {
      Unlocked unlocked;
      prepared.launch.code = &compile(prepared.launch);
    } catch (const Error& error) {
      driver::failAloud(CUDA_ERROR_INVALID_PTX, error.what());
    }
    lastBlock_ = shape.block;
    lastClustered_ = prepared.launch.isClustered();
    lastCode_ = prepared.launch.code;
  }
  prepared.launch.code = lastCode_;
  module.publishReferences();
  return prepared;
}

}  // namespace heddle::cpu
