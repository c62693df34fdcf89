#include <sys/mman.h>

#include "cpu/api/entry.h"
#include "cpu/device/allocation.h"
#include "cpu/device/device.h"
#include "cpu/device/range_allocator.h"
#include "support/rounding.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

constexpr size_t kGranularity = kHugePageBytes;

struct Physical final : Object {
  using Handle = CUmemGenericAllocationHandle;
  static constexpr const char* kNoun = "allocation";
  static constexpr CUresult kInvalid = CUDA_ERROR_INVALID_VALUE;

  // The file ends with the properties, for the process that imports it.
  Physical(size_t bytes, const CUmemAllocationProp& properties)
      : charge(Charge::Account::Device, bytes),
        file(bytes + sizeof properties),
        bytes(bytes),
        properties(properties) {
    file.write(bytes, &properties, sizeof properties);
  }

  explicit Physical(const SharedFile::Reference& reference)
      : charge(Charge::Account::Device, 0),
        file(reference),
        bytes(file.bytes() / kGranularity * kGranularity) {
    requireValue(bytes > 0 && file.bytes() == bytes + sizeof properties,
                 "the descriptor is not an allocation's");
    file.read(bytes, &properties, sizeof properties);
  }

  Charge charge;
  SharedFile file;
  size_t bytes;
  CUmemAllocationProp properties{};
  unsigned references = 1;
};

struct Mapping {
  std::shared_ptr<Physical> physical;
  std::map<CUdevice, CUmemAccess_flags> access;
};

auto& reservations() {
  static auto& sizes = *new std::map<CUdeviceptr, size_t>;
  return sizes;
}

void requireGranular(size_t value, const char* noun) {
  requireValue(value % kGranularity == 0, "the {} is not a multiple of the granularity, {}", noun,
               kGranularity);
}

void checkProperties(const CUmemAllocationProp& properties) {
  Device::at(properties.location);
  requireValue(properties.type == CU_MEM_ALLOCATION_TYPE_PINNED, "the allocation type is not valid");
  if (properties.requestedHandleTypes > CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)
    unsupported("handles other than file descriptors");
}

Allocation& mappedAt(CUdeviceptr pointer) {
  Allocation* allocation = findAllocation(pointer);
  requireValue(allocation && allocation->source == Allocation::Source::Mapped, "nothing is mapped at {:#x}",
               pointer);
  return *allocation;
}

Mapping& mappingOf(const Allocation& allocation) { return *static_cast<Mapping*>(allocation.keeper.get()); }

// The whole mappings that make up a range.
std::vector<Allocation*> mappingsIn(CUdeviceptr pointer, size_t bytes) {
  std::vector<Allocation*> found{&mappedAt(pointer)};
  while (found.back()->end() - pointer < bytes) found.push_back(&mappedAt(found.back()->end()));
  requireValue(found.front()->start == pointer && found.back()->end() - pointer == bytes,
               "the range splits a mapping");
  return found;
}

}  // namespace

CUresult cuMemGetAllocationGranularity(size_t* granularity, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags option) {
  return entry([&] {
    checkProperties(at(properties));
    requireAtMost(option, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED, "kind of granularity");
    at(granularity) = kGranularity;
  });
}

CUresult cuMemAddressReserve(CUdeviceptr* pointer, size_t bytes, size_t alignment, CUdeviceptr hint,
                             unsigned long long flags) {
  return entry([&] {
    requireFlags(flags, 0);
    CUdeviceptr& result = at(pointer);
    requireValue(bytes > 0 && (alignment & (alignment - 1)) == 0,
                 "the size is zero, or the alignment is not a power of two");
    requireGranular(bytes, "size");
    alignment = std::max(alignment, kGranularity);
    void* wanted = hint % alignment == 0 ? bytesAt(hint) : nullptr;
    if (wanted && reserveAddresses(bytes, wanted, MAP_FIXED_NOREPLACE) == wanted) {
      result = hint;
    } else {
      void* loose = bytes + alignment > bytes ? reserveAddresses(bytes + alignment) : nullptr;
      require(loose, CUDA_ERROR_OUT_OF_MEMORY, "the process has no room for {} more bytes of addresses",
              bytes);
      result = roundUp(addressOf(loose), alignment);
      size_t before = result - addressOf(loose);
      if (before > 0) munmap(loose, before);
      munmap(bytesAt(result + bytes), alignment - before);
    }
    reservations()[result] = bytes;
  });
}

CUresult cuMemAddressFree(CUdeviceptr pointer, size_t bytes) {
  return entry([&] {
    auto reservation = reservations().find(pointer);
    requireValue(reservation != reservations().end() && reservation->second == bytes,
                 "the range is not one that was reserved");
    requireValue(!findAllocation(pointer, bytes), "part of the range is still mapped");
    munmap(bytesAt(pointer), bytes);
    reservations().erase(reservation);
  });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t bytes,
                     const CUmemAllocationProp* properties, unsigned long long flags) {
  return entry([&] {
    requireFlags(flags, 0);
    CUmemGenericAllocationHandle& result = at(handle);
    checkProperties(at(properties));
    requireValue(bytes > 0, "the size is zero");
    requireGranular(bytes, "size");
    auto physical = create<Physical>(bytes, *properties);
    physical->properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
    result = handleOf(*physical);
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return entry([&] {
    auto physical = resolve<Physical>(handle);
    if (--physical->references == 0) removeHandle(*physical);
  });
}

CUresult cuMemMap(CUdeviceptr pointer, size_t bytes, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags) {
  return entry([&] {
    requireFlags(flags, 0);
    auto physical = resolve<Physical>(handle);
    requireGranular(pointer | bytes | offset, "address, size or offset");
    requireValue(bytes > 0 && offset <= physical->bytes && bytes <= physical->bytes - offset,
                 "the allocation has only {} bytes", physical->bytes);
    for (CUdeviceptr next = pointer; next < pointer + bytes;) {
      auto after = reservations().upper_bound(next);
      CUdeviceptr end =
          after == reservations().begin() ? 0 : std::prev(after)->first + std::prev(after)->second;
      requireValue(next < end, "the range has not been reserved");
      next = end;
    }
    requireValue(!findAllocation(pointer, bytes), "part of the range is already mapped");
    physical->file.map(bytesAt(pointer), bytes, offset, PROT_NONE);
    addAllocation({.source = Allocation::Source::Mapped,
                   .start = pointer,
                   .bytes = bytes,
                   .device = physical->properties.location.id,
                   .accessible = false,
                   .flags = physical->properties.requestedHandleTypes,
                   .keeper = std::make_shared<Mapping>(Mapping{physical}),
                   .reservation = *std::prev(reservations().upper_bound(pointer))});
  });
}

CUresult cuMemUnmap(CUdeviceptr pointer, size_t bytes) {
  return entry([&] {
    mappingsIn(pointer, bytes);
    CUcontext current = nullptr;
    cuCtxGetCurrent(&current);
    if (current) Context::bound().drain();
    for (const Allocation* allocation : mappingsIn(pointer, bytes)) removeAllocation(allocation->start);
    require(reserveAddresses(bytes, bytesAt(pointer), MAP_FIXED), CUDA_ERROR_OPERATING_SYSTEM,
            "the system could not unmap the range");
  });
}

// All devices share the pages, which allow what any of them may do.
CUresult cuMemSetAccess(CUdeviceptr pointer, size_t bytes, const CUmemAccessDesc* access, size_t count) {
  return entry([&] {
    requireValue(count > 0, "no access is described");
    for (Allocation* allocation : mappingsIn(pointer, bytes)) {
      auto& granted = mappingOf(*allocation).access;
      for (const CUmemAccessDesc& grant : listAt(access, count))
        granted[Device::ordinalAt(grant.location)] = grant.flags;
      int protection = PROT_NONE;
      for (auto [device, allowed] : granted)
        protection |= allowed == CU_MEM_ACCESS_FLAGS_PROT_READWRITE ? PROT_READ | PROT_WRITE
                      : allowed                                     ? PROT_READ
                                                                    : PROT_NONE;
      require(mprotect(bytesAt(allocation->start), allocation->bytes, protection) == 0,
              CUDA_ERROR_OUT_OF_MEMORY, "the system could not change the range's access");
      allocation->accessible = protection != PROT_NONE;
      allocation->readOnly = protection == PROT_READ;
    }
  });
}

CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location, CUdeviceptr pointer) {
  return entry([&] {
    CUdevice device = Device::ordinalAt(at(location));
    const Allocation* allocation = findAllocation(pointer);
    requireValue(allocation, "nothing is mapped at {:#x}", pointer);
    at(flags) = allocation->source == Allocation::Source::Mapped ? mappingOf(*allocation).access[device]
                                                                 : CU_MEM_ACCESS_FLAGS_PROT_NONE;
  });
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* pointer) {
  return entry([&] {
    const auto& physical = mappingOf(mappedAt(addressOf(pointer))).physical;
    at(handle) = handleOf(*physical);
    if (physical->references++ == 0) addHandle(physical);
  });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                CUmemGenericAllocationHandle handle) {
  return entry([&] { at(properties) = resolve<Physical>(handle)->properties; });
}

CUresult cuMemExportToShareableHandle(void* shareable, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long flags) {
  return entry([&] {
    requireFlags(flags, 0);
    auto physical = resolve<Physical>(handle);
    requireValue(shareable && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR &&
                     physical->properties.requestedHandleTypes == type,
                 "the allocation was not created for that type of handle");
    store(shareable, physical->file.duplicateDescriptor());
  });
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* handle, void* shareable,
                                        CUmemAllocationHandleType type) {
  return entry([&] {
    CUmemGenericAllocationHandle& result = at(handle);
    if (type != CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR) unsupported("handles other than file descriptors");
    result = handleOf(*create<Physical>(SharedFile::referenceTo(static_cast<int>(addressOf(shareable)))));
  });
}
