#include "cpu/device/pool.h"

#include <set>

#include "cpu/device/allocation.h"
#include "cpu/device/context.h"
#include "cpu/device/range_allocator.h"
#include "cpu/device/stream.h"
#include "cpu/exec/observer.h"

namespace heddle::cpu {
namespace {

// Those that hold spare buffers, which queued work may still use after the program has destroyed the pool.
auto& poolsWithSpares() {
  static auto& pools = *new std::set<std::shared_ptr<Pool>>;
  return pools;
}

}  // namespace

Pool::Pool(const CUmemPoolProps& properties) : properties(properties) {
  access[properties.location.type == CU_MEM_LOCATION_TYPE_DEVICE ? properties.location.id : CU_DEVICE_CPU] =
      CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
}

std::shared_ptr<Pool> Pool::makeDefault(CUmemLocation location, CUmemAllocationType type) {
  auto pool = create<Pool>(CUmemPoolProps{.allocType = type, .location = location});
  pool->isDefault = true;
  return pool;
}

std::shared_ptr<Buffer> Pool::takeBuffer(size_t bytes, const Stream& stream) {
  if (isChecked()) trim(0);
  for (auto spare = isChecked() ? spares_.end() : spares_.lower_bound(bytes);
       spare != spares_.end() && spare->first / 2 <= std::max(bytes, kAllocationAlignment); ++spare)
    if (const TaskPtr& lastUse = spare->second.lastUse;
        isDone(lastUse) || lastUse->origin().stream == stream.id)
      return std::move(spares_.extract(spare).mapped().buffer);

  uint64_t most = properties.maxSize ? roundUp(properties.maxSize, kHugePageBytes)
                                     : Charge::limit(Charge::Account::Device);
  if (bytes > most - std::min(most, reserved) ||
      bytes > Charge::limit(Charge::Account::Device) - Charge::used(Charge::Account::Device))
    trim(0);
  require(!properties.maxSize || bytes <= most - std::min(most, used), CUDA_ERROR_OUT_OF_MEMORY,
          "{} more bytes would take the pool past its limit of {}", bytes, most);
  bool onDevice = properties.location.type == CU_MEM_LOCATION_TYPE_DEVICE;
  auto buffer = std::make_shared<Buffer>(properties.handleTypes ? Buffer::Use::Shareable
                                         : onDevice             ? Buffer::Use::Device
                                                                : Buffer::Use::Host,
                                         bytes);
  reserved += buffer->bytes();
  mostReserved = std::max(mostReserved, reserved);
  return buffer;
}

CUdeviceptr Pool::allocate(size_t bytes, const Stream& stream) {
  requireValue(!isImported, "an imported pool cannot allocate");
  auto buffer = takeBuffer(bytes, stream);
  used += bytes;
  mostUsed = std::max(mostUsed, used);
  bool onDevice = properties.location.type == CU_MEM_LOCATION_TYPE_DEVICE;
  return addAllocation({.source = Allocation::Source::Pool,
                        .start = addressOf(buffer->data()),
                        .bytes = bytes,
                        .device = onDevice ? properties.location.id : stream.context->device,
                        .managed = properties.allocType == CU_MEM_ALLOCATION_TYPE_MANAGED,
                        .buffer = buffer,
                        .pool = shared_from_this()})
      .start;
}

void Pool::reclaim(const Allocation& allocation, TaskPtr lastUse) {
  used -= allocation.bytes;
  spares_.emplace(allocation.buffer->bytes(), Spare{allocation.buffer, std::move(lastUse)});
  poolsWithSpares().insert(shared_from_this());
}

void Pool::trim(uint64_t bytesToKeep) {
  for (auto spare = spares_.begin(); spare != spares_.end() && reserved > bytesToKeep;) {
    if (isDone(spare->second.lastUse)) {
      reserved -= spare->first;
      spare = spares_.erase(spare);
    } else {
      ++spare;
    }
  }
}

void Pool::trimAllToThresholds() {
  for (const auto& pool : poolsWithSpares()) pool->trim(pool->releaseThreshold);
  std::erase_if(poolsWithSpares(), [](const auto& pool) { return pool->spares_.empty(); });
}

}  // namespace heddle::cpu
