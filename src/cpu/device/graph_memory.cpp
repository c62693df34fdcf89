#include "cpu/device/graph_memory.h"

#include <utility>

#include "cpu/device/allocation.h"
#include "cpu/device/device.h"

namespace heddle::cpu {
namespace {

// Those whose lease has ended since the last collection. Workers end leases too.
struct Unleased {
  std::mutex mutex;
  std::vector<std::weak_ptr<GraphMemory>> memories;
};

Unleased& unleased() {
  static auto& instance = *new Unleased;
  return instance;
}

}  // namespace

std::shared_ptr<GraphMemory> GraphMemory::make(const CUDA_MEM_ALLOC_NODE_PARAMS& parameters) {
  Device* device = Device::at(parameters.poolProps.location);
  requireValue(device && parameters.bytesize > 0, "an allocation node needs a device and a size");
  requireValue(parameters.accessDescs || parameters.accessDescCount == 0, "the access descriptions are null");
  requireValue(parameters.accessDescCount <= Device::all().size(),
               "there are not {} devices to give access to", parameters.accessDescCount);
  collect();
  auto buffer = std::make_shared<Buffer>(Buffer::Use::Device, parameters.bytesize);
  auto memory = std::make_shared<GraphMemory>();
  memory->access.assign(parameters.accessDescs, parameters.accessDescs + parameters.accessDescCount);
  memory->parameters = parameters;
  memory->parameters.accessDescs = memory->access.data();
  memory->parameters.dptr = addressOf(buffer->data());
  addAllocation({.source = Allocation::Source::Graph,
                 .start = memory->parameters.dptr,
                 .bytes = parameters.bytesize,
                 .device = device->ordinal,
                 .buffer = buffer,
                 .keeper = memory});
  return at(memory->parameters.dptr);
}

std::shared_ptr<GraphMemory> GraphMemory::at(CUdeviceptr address) {
  const Allocation& allocation = allocationStartingAt(address);
  requireValue(allocation.source == Allocation::Source::Graph,
               "a graph can free only what a graph allocated");
  auto memory = std::static_pointer_cast<GraphMemory>(allocation.keeper);
  if (auto lease = memory->lease_.lock()) return lease;
  std::shared_ptr<GraphMemory> lease(memory.get(), [ended = std::weak_ptr(memory)](GraphMemory*) {
    std::lock_guard lock(unleased().mutex);
    unleased().memories.push_back(ended);
  });
  memory->lease_ = lease;
  return lease;
}

void GraphMemory::collect() {
  std::unique_lock lock(unleased().mutex);
  auto ended = std::exchange(unleased().memories, {});
  lock.unlock();
  for (const auto& candidate : ended)
    if (auto memory = candidate.lock(); memory && memory->lease_.expired() && !memory->live)
      removeAllocation(memory->parameters.dptr);
}

void GraphMemory::free() {
  requireValue(live, "the graph's allocation has been freed, or the graph has not been launched");
  setLive(false);
}

void GraphMemory::setLive(bool nowLive) {
  if (std::exchange(live, nowLive) == nowLive) return;
  Device& device = *Device::at(parameters.poolProps.location);
  device.graphBytes += nowLive ? parameters.bytesize : -parameters.bytesize;
  device.mostGraphBytes = std::max(device.mostGraphBytes, device.graphBytes);
}

}  // namespace heddle::cpu
