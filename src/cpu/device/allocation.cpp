#include "cpu/device/allocation.h"

#include "cpu/device/pool.h"
#include "cpu/exec/observer.h"

namespace heddle::cpu {
namespace {

auto& allocations() {
  static auto& all = *new std::map<CUdeviceptr, Allocation>;
  return all;
}

ObservedMemory::Kind observedKind(const Allocation& allocation) {
  using Source = Allocation::Source;
  using enum ObservedMemory::Kind;
  if (allocation.buffer && allocation.buffer->isShared()) return Mapped;
  switch (allocation.source) {
    case Source::Plain: return Device;
    case Source::Pinned: return Pinned;
    case Source::Registered: return Registered;
    case Source::Variable: return Variable;
    case Source::Graph: return Graph;
    case Source::Pool: return allocation.pool->isOnDevice() ? Device : Pinned;
    default: return Mapped;
  }
}

[[noreturn]] void refuseUnknown(CUdeviceptr address, const char* role, size_t bytes = 0,
                                bool written = false) {
  if (observer) observer->refused(address, bytes, written);
  requireValue(address != 0, "the {} is null", role);
  requireValue(!isInArena(bytesAt(address)),
               "the {} ({:#x}) is device memory that has been freed or was never allocated", role, address);
  throw Failure(CUDA_ERROR_INVALID_VALUE, "the {} ({:#x}) is not device memory", role, address);
}

}  // namespace

Allocation& addAllocation(Allocation allocation) {
  static uint64_t lastId = 0;
  allocation.id = ++lastId;
  CUdeviceptr start = allocation.start;
  if (observer)
    observer->allocated({observedKind(allocation), start, allocation.bytes, allocation.managed,
                         allocation.buffer && allocation.buffer->ownsPages(), allocation.name});
  return allocations().insert_or_assign(start, std::move(allocation)).first->second;
}

void removeAllocation(CUdeviceptr start, TaskNote* after) {
  if (observer) observer->freed(start, after, true);
  allocations().erase(start);
}

void removeAllocationsOf(const Context& context) {
  std::erase_if(allocations(), [&](const auto& entry) {
    bool owned = entry.second.context == &context;
    if (owned && observer) observer->freed(entry.first, nullptr, false);
    return owned;
  });
}

Allocation* findAllocation(CUdeviceptr address, size_t bytes) {
  auto next = allocations().upper_bound(address + bytes - 1);
  if (next == allocations().begin()) return nullptr;
  Allocation& allocation = std::prev(next)->second;
  return address < allocation.end() ? &allocation : nullptr;
}

Allocation& allocationStartingAt(CUdeviceptr address) {
  Allocation* allocation = findAllocation(address);
  if (!allocation) refuseUnknown(address, "pointer");
  requireValue(allocation->start == address, "the pointer is {} bytes into an allocation, not at its start",
               address - allocation->start);
  return *allocation;
}

Allocation& allocationHolding(CUdeviceptr address, size_t bytes, const char* role, bool written) {
  Allocation* first = findAllocation(address);
  if (!first) refuseUnknown(address, role, bytes, written);
  for (Allocation* last = first;;) {
    requireValue(last->accessible, "the {} is mapped, but has not been given access", role);
    requireValue(!written || !last->readOnly, "the {} is mapped for reading only", role);
    if (bytes <= last->end() - address) return *first;
    Allocation* next = last->source == Allocation::Source::Mapped ? findAllocation(last->end()) : nullptr;
    bool continues = next && next->source == last->source;
    if (!continues && observer) observer->refused(address, bytes, written);
    requireValue(continues, "the {} needs {} bytes from offset {}, but its allocation has only {} bytes",
                 role, bytes, address - first->start, last->end() - first->start);
    last = next;
  }
}

}  // namespace heddle::cpu
