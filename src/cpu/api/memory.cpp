#include <sys/mman.h>
#include <unistd.h>

#include "cpu/api/entry.h"
#include "cpu/device/allocation.h"
#include "cpu/device/capture.h"
#include "cpu/device/device.h"
#include "cpu/device/graph_memory.h"
#include "cpu/device/pool.h"
#include "cpu/device/range_allocator.h"
#include "support/rounding.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

using Source = Allocation::Source;

Allocation& allocate(Source source, Buffer::Use use, size_t bytes, bool managed = false) {
  Context& context = Context::current();
  Capture::checkUnsafeCall("allocating memory");
  requireValue(bytes > 0, "the size is zero");
  auto buffer = Pool::makeBuffer(use, bytes);
  return addAllocation({.source = source,
                        .start = addressOf(buffer->data()),
                        .bytes = bytes,
                        .context = &context,
                        .device = context.device,
                        .managed = managed,
                        .buffer = buffer});
}

// As on a GPU, freeing first waits for the work that may use the memory. `check` throws if it is the wrong
// kind.
template <class Check>
Allocation& quiesce(CUdeviceptr start, Check check) {
  Context& context = Context::current();
  Capture::checkUnsafeCall("freeing memory");
  check(allocationStartingAt(start));
  std::vector<Context*> users{&context};
  if (Context* owner = allocationStartingAt(start).context) users.push_back(owner);
  for (const Device& device : Device::all())
    if (!device.primary->peers.empty() || allocationStartingAt(start).onHost() ||
        allocationStartingAt(start).managed)
      users.push_back(device.primary);
  for (Context* user : users) user->drain();
  context.synchronize();
  // Another thread may have freed it in the meantime.
  Allocation& allocation = allocationStartingAt(start);
  check(allocation);
  return allocation;
}

Allocation& hostAllocationAt(void* pointer) {
  Context::current();
  Allocation* allocation = findAllocation(addressOf(pointer));
  requireValue(allocation && (allocation->onHost() || allocation->managed),
               "{} is not pinned or registered memory", pointer);
  return *allocation;
}

// Memory that the device does not know has all its attributes zero, but for its ordinal and its host pointer.
void getAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr pointer, const Allocation* known) {
  static const Allocation& kUnknown = *new Allocation{.device = CU_DEVICE_INVALID, .accessible = false};
  const Allocation& allocation = known ? *known : kUnknown;
  bool onHost = allocation.onHost() || (allocation.pool && !allocation.pool->isOnDevice());
  auto [rangeStart, rangeBytes] =
      allocation.reservation.value_or(std::pair(allocation.start, allocation.bytes));
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return store(value, allocation.context ? handleOf(*allocation.context) : nullptr);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      if (!known) return store<unsigned>(value, 0);
      return store<unsigned>(value, onHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return store(value, known ? pointer : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return store(value, !known || onHost || allocation.managed ? pointer : 0);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
      return store<unsigned>(value, allocation.syncMemops || allocation.managed);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID: return store(value, allocation.id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return store<unsigned>(value, allocation.managed);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return store(value, allocation.device);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
      return store<unsigned>(value, known && allocation.source == Source::Plain && !allocation.managed);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return store(value, rangeStart);
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR: return store(value, allocation.start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return store(value, rangeBytes);
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE: return store(value, allocation.bytes);
    case CU_POINTER_ATTRIBUTE_MAPPED: return store<unsigned>(value, known != nullptr);
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
      return store<uint64_t>(value, allocation.pool ? allocation.pool->properties.handleTypes
                                    : allocation.source == Source::Mapped ? allocation.flags
                                                                          : 0);
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE: return store(value, 0u);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
      if (!allocation.accessible) return store(value, CU_MEM_ACCESS_FLAGS_PROT_NONE);
      return store(value,
                   allocation.readOnly ? CU_MEM_ACCESS_FLAGS_PROT_READ : CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return store(value, allocation.pool ? handleOf(*allocation.pool) : nullptr);
    case CU_POINTER_ATTRIBUTE_P2P_TOKENS: unsupported("peer-to-peer tokens");
  }
  throw Failure(CUDA_ERROR_INVALID_VALUE, "{} is not a pointer attribute", static_cast<int>(attribute));
}

}  // namespace

CUresult cuMemGetInfo_v2(size_t* freeBytes, size_t* totalBytes) {
  return entry([&] {
    Context::current();
    setIfWanted(freeBytes, Charge::available(Charge::Account::Device));
    setIfWanted(totalBytes, Charge::limit(Charge::Account::Device));
  });
}

CUresult cuMemAlloc_v2(CUdeviceptr* pointer, size_t bytes) {
  return entry([&] {
    CUdeviceptr& result = at(pointer);
    result = allocate(Source::Plain, Buffer::Use::Device, bytes).start;
  });
}

CUresult cuMemAllocPitch_v2(CUdeviceptr* pointer, size_t* pitch, size_t widthBytes, size_t height,
                            unsigned int elementBytes) {
  return entry([&] {
    requireValue(elementBytes == 4 || elementBytes == 8 || elementBytes == 16,
                 "elements have 4, 8 or 16 bytes, not {}", elementBytes);
    CUdeviceptr& result = at(pointer);
    size_t bytes = 0;
    at(pitch) = roundUp(widthBytes, kAllocationAlignment);
    require(*pitch >= widthBytes && !__builtin_mul_overflow(*pitch, height, &bytes), CUDA_ERROR_OUT_OF_MEMORY,
            "{} rows of {} bytes do not fit in memory", height, widthBytes);
    result = allocate(Source::Plain, Buffer::Use::Device, bytes).start;
  });
}

CUresult cuMemAllocManaged(CUdeviceptr* pointer, size_t bytes, unsigned int flags) {
  return entry([&] {
    requireValue(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST,
                 "managed memory is attached globally or to the host");
    CUdeviceptr& result = at(pointer);
    // The profiler can see which pages the host touches only in a shared mapping.
    auto use = observer && observer->wishes.counts ? Buffer::Use::Shareable : Buffer::Use::Host;
    result = allocate(Source::Plain, use, bytes, true).start;
  });
}

CUresult cuMemFree_v2(CUdeviceptr pointer) {
  return entry([&] {
    if (pointer == 0) return Context::current().throwIfFailed();
    Allocation& allocation = quiesce(pointer, [](const Allocation& freed) {
      requireValue(!freed.onHost(),
                   "the pointer is to pinned host memory, which has its own call to free it");
      requireValue(freed.source == Source::Plain || freed.pool || freed.source == Source::Graph,
                   "the pointer is to a variable or a mapping, not to an allocation");
    });
    if (allocation.source == Source::Graph) return GraphMemory::at(pointer)->free();
    if (allocation.source == Source::Pool) allocation.pool->reclaim(allocation, nullptr);
    removeAllocation(pointer);
  });
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr* base, size_t* bytes, CUdeviceptr pointer) {
  return entry([&] {
    Context::current();
    const Allocation* allocation = findAllocation(pointer);
    require(allocation, CUDA_ERROR_NOT_FOUND, "{:#x} is not in any allocation", pointer);
    setIfWanted(base, allocation->start);
    setIfWanted(bytes, allocation->bytes);
  });
}

CUresult cuMemAllocHost_v2(void** pointer, size_t bytes) { return cuMemHostAlloc(pointer, bytes, 0); }

CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED);
    at(pointer) = nullptr;
    if (bytes == 0) return;
    Allocation& allocation = allocate(Source::Pinned, Buffer::Use::Host, bytes);
    allocation.flags = flags | CU_MEMHOSTALLOC_DEVICEMAP;
    *pointer = bytesAt(allocation.start);
  });
}

CUresult cuMemFreeHost(void* pointer) {
  return entry([&] {
    if (!pointer) return;
    quiesce(addressOf(pointer), [](const Allocation& freed) {
      requireValue(freed.source == Source::Pinned, "the pointer is not to pinned host memory");
    });
    removeAllocation(addressOf(pointer));
  });
}

CUresult cuMemHostRegister_v2(void* pointer, size_t bytes, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP |
                            CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY);
    Context& context = Context::current();
    Capture::checkUnsafeCall("registering memory");
    CUdeviceptr start = addressOf(pointer);
    requireValue(pointer && start + bytes > start && !isInArena(pointer),
                 "the range is empty, or is not the program's own memory");
    require(bytes <= Charge::limit(Charge::Account::Host), CUDA_ERROR_OUT_OF_MEMORY,
            "{} bytes are more than the host's memory", bytes);
    size_t inPage = start % getpagesize();
    requireValue(msync(bytesAt(start - inPage), inPage + bytes, MS_ASYNC) == 0,
                 "part of the range is not mapped");
    require(!findAllocation(start, bytes), CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED,
            "part of the range is already registered");
    addAllocation({.source = Source::Registered,
                   .start = start,
                   .bytes = bytes,
                   .context = &context,
                   .device = context.device,
                   .flags = flags | CU_MEMHOSTREGISTER_DEVICEMAP});
  });
}

CUresult cuMemHostUnregister(void* pointer) {
  return entry([&] {
    requireValue(pointer, "the pointer is null");
    require(findAllocation(addressOf(pointer)), CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, "{} is not registered",
            pointer);
    quiesce(addressOf(pointer), [](const Allocation& range) {
      requireValue(range.source == Source::Registered, "the memory was allocated, not registered");
    });
    removeAllocation(addressOf(pointer));
  });
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr* devicePointer, void* pointer, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, 0);
    hostAllocationAt(pointer);
    at(devicePointer) = addressOf(pointer);
  });
}

CUresult cuMemHostGetFlags(unsigned int* flags, void* pointer) {
  return entry([&] { at(flags) = hostAllocationAt(pointer).flags; });
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  return entry([&] {
    const Allocation* allocation = findAllocation(pointer);
    requireValue(allocation, "{:#x} is not in any allocation", pointer);
    getAttribute(value, attribute, pointer, allocation);
    requireValue(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || load<void*>(value),
                 "device memory has no host pointer");
  });
}

CUresult cuPointerGetAttributes(unsigned int count, CUpointer_attribute* attributes, void** values,
                                CUdeviceptr pointer) {
  return entry([&] {
    for (unsigned i = 0; i < count; ++i)
      getAttribute((&at(values))[i], (&at(attributes))[i], pointer, findAllocation(pointer));
  });
}

CUresult cuPointerSetAttribute(const void* value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  return entry([&] {
    requireValue(attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, "pointer attribute {} cannot be set",
                 static_cast<int>(attribute));
    Allocation& allocation = allocationHolding(pointer, 1, "pointer");
    require(allocation.source != Source::Mapped, CUDA_ERROR_NOT_SUPPORTED,
            "a mapping's attributes cannot be set");
    allocation.syncMemops = load<unsigned>(value) != 0;
  });
}
