#include "cpu/api/entry.h"
#include "cpu/device/allocation.h"
#include "cpu/device/capture.h"
#include "cpu/device/device.h"
#include "cpu/device/graph_memory.h"
#include "cpu/device/pool.h"
#include "cpu/device/stream.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

CUdeviceptr allocateFrom(Pool& pool, size_t bytes, Stream& stream) {
  if (bytes == 0) return 0;
  stream.checkImplicitCapture();
  if (!stream.capture) return pool.allocate(bytes, stream);
  auto memory = GraphMemory::make({.poolProps = pool.properties, .bytesize = bytes});
  stream.enqueue(Allocate{memory});
  return memory->parameters.dptr;
}

}  // namespace

CUresult cuMemAllocAsync(CUdeviceptr* pointer, size_t bytes, CUstream stream) {
  return entry([&] {
    CUdeviceptr& result = at(pointer);
    auto ordered = Stream::named(stream);
    result = allocateFrom(*Device::at(ordered->context->device).currentPool, bytes, *ordered);
  });
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* pointer, size_t bytes, CUmemoryPool pool, CUstream stream) {
  return entry([&] {
    CUdeviceptr& result = at(pointer);
    result = allocateFrom(*resolve<Pool>(pool), bytes, *Stream::named(stream));
  });
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream) {
  return entry([&] {
    auto ordered = Stream::named(stream);
    if (pointer == 0) return;
    const Allocation& allocation = allocationStartingAt(pointer);
    if (ordered->capture) return ordered->enqueue(Free{GraphMemory::at(pointer)});
    if (allocation.source == Allocation::Source::Graph) {
      auto memory = GraphMemory::at(pointer);
      memory->free();
      return ordered->enqueue(Hold{memory});
    }
    if (allocation.source == Allocation::Source::Pool) {
      ordered->enqueue(Empty{});
      allocation.pool->reclaim(allocation, ordered->last());
    } else {
      requireValue(allocation.source == Allocation::Source::Plain || allocation.pool,
                   "the pointer is not to an allocation of device memory");
      ordered->enqueue(Hold{allocation.buffer ? allocation.buffer : allocation.keeper});
    }
    removeAllocation(pointer, ordered->last()->note());
  });
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice device) {
  return entry([&] { at(pool) = handleOf(*Device::at(device).defaultPool); });
}

CUresult cuDeviceGetMemPool(CUmemoryPool* pool, CUdevice device) {
  return entry([&] { at(pool) = handleOf(*Device::at(device).currentPool); });
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
  return entry([&] {
    auto chosen = resolve<Pool>(pool);
    requireValue(Device::at(chosen->properties.location) == &Device::at(device) && !chosen->isImported,
                 "the pool cannot allocate on that device");
    Device::at(device).currentPool = chosen;
  });
}

CUresult cuMemGetDefaultMemPool(CUmemoryPool* pool, CUmemLocation* location, CUmemAllocationType type) {
  return entry([&] {
    static auto& others = *new std::map<std::pair<CUdevice, CUmemAllocationType>, std::shared_ptr<Pool>>;
    requireValue(type == CU_MEM_ALLOCATION_TYPE_PINNED || type == CU_MEM_ALLOCATION_TYPE_MANAGED,
                 "the allocation type is not valid");
    CUmemLocation place =
        at(location).type == CU_MEM_LOCATION_TYPE_NONE ? CUmemLocation{CU_MEM_LOCATION_TYPE_HOST} : *location;
    Device* device = Device::at(place);
    auto& found = device && type == CU_MEM_ALLOCATION_TYPE_PINNED ? device->defaultPool
                                                                  : others[{Device::ordinalAt(place), type}];
    if (!found) found = Pool::makeDefault(place, type);
    at(pool) = handleOf(*found);
  });
}

CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* properties) {
  return entry([&] {
    CUmemoryPool& result = at(pool);
    Device::at(at(properties).location);
    requireValue(properties->allocType == CU_MEM_ALLOCATION_TYPE_PINNED ||
                     properties->allocType == CU_MEM_ALLOCATION_TYPE_MANAGED,
                 "the allocation type is not valid");
    if (properties->handleTypes > CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)
      unsupported("handles other than file descriptors");
    result = handleOf(*create<Pool>(*properties));
  });
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  return entry([&] {
    auto destroyed = resolve<Pool>(pool);
    requireValue(!destroyed->isDefault, "a default pool cannot be destroyed");
    for (Device& device : Device::all())
      if (device.currentPool == destroyed) device.currentPool = device.defaultPool;
    destroyed->releaseThreshold = 0;
    removeHandle(*destroyed);
    Pool::trimAllToThresholds(true);
  });
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t bytesToKeep) {
  return entry([&] { resolve<Pool>(pool)->trim(bytesToKeep); });
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return entry([&] {
    const Pool& asked = *resolve<Pool>(pool);
    switch (attribute) {
      case CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES:
      case CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC:
      case CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES:
        return store(value, asked.reusePolicies[attribute - 1]);
      case CU_MEMPOOL_ATTR_RELEASE_THRESHOLD: return store(value, asked.releaseThreshold);
      case CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT: return store(value, asked.reserved);
      case CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH: return store(value, asked.mostReserved);
      case CU_MEMPOOL_ATTR_USED_MEM_CURRENT: return store(value, asked.used);
      case CU_MEMPOOL_ATTR_USED_MEM_HIGH: return store(value, asked.mostUsed);
    }
    throw Failure(CUDA_ERROR_INVALID_VALUE, "{} is not a pool attribute", static_cast<int>(attribute));
  });
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return entry([&] {
    Pool& changed = *resolve<Pool>(pool);
    if (attribute >= CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES &&
        attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) {
      changed.reusePolicies[attribute - 1] = load<int>(value) != 0;
    } else if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) {
      changed.releaseThreshold = load<uint64_t>(value);
    } else {
      requireValue(
          (attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH || attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH) &&
              load<uint64_t>(value) == 0,
          "of a pool's statistics, only the high-water marks can be set, and only to zero");
      if (attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH)
        changed.mostUsed = changed.used;
      else
        changed.mostReserved = changed.reserved;
    }
  });
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags* flags, CUmemoryPool pool, CUmemLocation* location) {
  return entry([&] { at(flags) = resolve<Pool>(pool)->access[Device::ordinalAt(at(location))]; });
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc* access, size_t count) {
  return entry([&] {
    auto changed = resolve<Pool>(pool);
    for (const CUmemAccessDesc& grant : listAt(access, count)) {
      require(grant.flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE ||
                  Device::ordinalAt(grant.location) != Device::ordinalAt(changed->properties.location),
              CUDA_ERROR_INVALID_DEVICE, "a pool's own device cannot lose access to it");
      changed->access[Device::ordinalAt(grant.location)] = grant.flags;
    }
  });
}
