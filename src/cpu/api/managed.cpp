// Managed memory is always where both sides can reach it, so advice and prefetches are only remembered.
#include "cpu/api/entry.h"
#include "cpu/device/allocation.h"
#include "cpu/device/device.h"
#include "cpu/device/range_allocator.h"
#include "cpu/device/stream.h"
#include "support/rounding.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

CUmemLocation locationOf(CUdevice device) {
  return device == CU_DEVICE_CPU ? CUmemLocation{CU_MEM_LOCATION_TYPE_HOST, 0}
                                 : CUmemLocation{CU_MEM_LOCATION_TYPE_DEVICE, device};
}

// Calls `visit` on the advice for each run of the pages that the range touches.
template <class Visit>
void forEachAdvice(CUdeviceptr pointer, size_t bytes, Visit visit) {
  requireValue(bytes > 0, "the range is empty");
  Allocation& allocation = allocationHolding(pointer, bytes, "range");
  requireValue(allocation.managed, "the range is not managed memory");
  auto& runs = allocation.advice;
  runs.try_emplace(0);
  auto split = [&](size_t offset) {
    return runs.emplace(offset, std::prev(runs.upper_bound(offset))->second).first;
  };
  size_t offset = pointer - allocation.start;
  auto end = split(roundUp(offset + bytes, kPageBytes));
  for (auto run = split(offset / kPageBytes * kPageBytes); run != end; ++run) visit(run->second);
}

// What holds for the whole range.
Advice commonAdvice(CUdeviceptr pointer, size_t bytes) {
  std::optional<Advice> common;
  forEachAdvice(pointer, bytes, [&](const Advice& advice) {
    if (!common) common = advice;
    common->readMostly &= advice.readMostly;
    common->accessors &= advice.accessors;
    if (common->preferred != advice.preferred) common->preferred = CU_DEVICE_INVALID;
    if (common->prefetched != advice.prefetched) common->prefetched = CU_DEVICE_INVALID;
  });
  return *common;
}

void getAttribute(void* value, size_t valueBytes, CUmem_range_attribute attribute, const Advice& advice) {
  bool isList = attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY;
  requireValue(isList ? valueBytes > 0 && valueBytes % sizeof(int) == 0 : valueBytes == sizeof(int),
               "the attribute does not have {} bytes", valueBytes);
  auto typeOf = [](CUdevice device) {
    return device == CU_DEVICE_INVALID ? CU_MEM_LOCATION_TYPE_INVALID : locationOf(device).type;
  };
  switch (attribute) {
    case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY: return store<int>(value, advice.readMostly);
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION:
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID: return store(value, advice.preferred);
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE: return store(value, typeOf(advice.preferred));
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION:
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID: return store(value, advice.prefetched);
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE: return store(value, typeOf(advice.prefetched));
    case CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY: {
      uint64_t left = advice.accessors;
      for (CUdevice& device : listAt(static_cast<CUdevice*>(value), valueBytes / sizeof(int))) {
        device = left ? __builtin_ctzll(left) - 1 : CU_DEVICE_INVALID;
        left &= left - 1;
      }
      return;
    }
  }
  throw Failure(CUDA_ERROR_INVALID_VALUE, "{} is not an attribute of a range", static_cast<int>(attribute));
}

}  // namespace

CUresult cuMemPrefetchAsync_v1(CUdeviceptr pointer, size_t bytes, CUdevice device, CUstream stream) {
  return cuMemPrefetchAsync_v2(pointer, bytes, locationOf(device), 0, stream);
}

CUresult cuMemPrefetchAsync_v2(CUdeviceptr pointer, size_t bytes, CUmemLocation location, unsigned int flags,
                               CUstream stream) {
  return entry([&] {
    requireFlags(flags, 0);
    Stream::named(stream);
    CUdevice device = Device::ordinalAt(location);
    forEachAdvice(pointer, bytes, [&](Advice& run) { run.prefetched = device; });
  });
}

CUresult cuMemAdvise_v1(CUdeviceptr pointer, size_t bytes, CUmem_advise advice, CUdevice device) {
  return cuMemAdvise_v2(pointer, bytes, advice, locationOf(device));
}

CUresult cuMemAdvise_v2(CUdeviceptr pointer, size_t bytes, CUmem_advise advice, CUmemLocation location) {
  return entry([&] {
    Context::current();
    forEachAdvice(pointer, bytes, [&](Advice& run) {
      switch (advice) {
        case CU_MEM_ADVISE_SET_READ_MOSTLY: run.readMostly = true; return;
        case CU_MEM_ADVISE_UNSET_READ_MOSTLY: run.readMostly = false; return;
        case CU_MEM_ADVISE_SET_PREFERRED_LOCATION: run.preferred = Device::ordinalAt(location); return;
        case CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION: run.preferred = CU_DEVICE_INVALID; return;
        case CU_MEM_ADVISE_SET_ACCESSED_BY:
          run.accessors |= uint64_t{1} << (Device::ordinalAt(location) + 1);
          return;
        case CU_MEM_ADVISE_UNSET_ACCESSED_BY:
          run.accessors &= ~(uint64_t{1} << (Device::ordinalAt(location) + 1));
          return;
      }
      throw Failure(CUDA_ERROR_INVALID_VALUE, "{} is not advice", static_cast<int>(advice));
    });
  });
}

CUresult cuMemRangeGetAttribute(void* value, size_t valueBytes, CUmem_range_attribute attribute,
                                CUdeviceptr pointer, size_t bytes) {
  return entry([&] { getAttribute(value, valueBytes, attribute, commonAdvice(pointer, bytes)); });
}

CUresult cuMemRangeGetAttributes(void** values, size_t* valueBytes, CUmem_range_attribute* attributes,
                                 size_t count, CUdeviceptr pointer, size_t bytes) {
  return entry([&] {
    Advice advice = commonAdvice(pointer, bytes);
    for (size_t i = 0; i < count; ++i)
      getAttribute((&at(values))[i], (&at(valueBytes))[i], (&at(attributes))[i], advice);
  });
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr pointer, size_t bytes, unsigned int flags) {
  return entry([&] {
    Stream::named(stream);
    requireValue(
        flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST || flags == CU_MEM_ATTACH_SINGLE,
        "the flags name no kind of attachment");
    const Allocation& allocation = allocationStartingAt(pointer);
    requireValue(allocation.managed && (bytes == 0 || bytes == allocation.bytes),
                 "only a whole managed allocation can be attached");
  });
}
