#include "cpu/device/pool.h"

#include <set>

#include "cpu/device/allocation.h"
#include "cpu/device/context.h"
#include "cpu/device/range_allocator.h"
#include "cpu/device/stream.h"
#include "cpu/exec/observer.h"
#include "support/rounding.h"

namespace heddle::cpu {
namespace {

// At spares that are still in use, for each call.
constexpr size_t kMostLooks = 64;

// Those that hold spare buffers, which queued work may still use after the program has destroyed the pool.
auto& poolsWithSpares() {
  static auto& pools = *new std::set<std::shared_ptr<Pool>>;
  return pools;
}

}  // namespace

Pool::Pool(const CUmemPoolProps& properties) : properties(properties) {
  access[isOnDevice() ? properties.location.id : CU_DEVICE_CPU] = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
}

std::shared_ptr<Pool> Pool::makeDefault(CUmemLocation location, CUmemAllocationType type) {
  auto pool = create<Pool>(CUmemPoolProps{.allocType = type, .location = location});
  pool->isDefault = true;
  return pool;
}

std::shared_ptr<Buffer> Pool::makeBuffer(Buffer::Use use, size_t bytes) {
  try {
    return std::make_shared<Buffer>(use, bytes);
  } catch (const Failure&) {
    for (const auto& pool : poolsWithSpares()) pool->trim(0);
    return std::make_shared<Buffer>(use, bytes);
  }
}

std::shared_ptr<Buffer> Pool::takeBuffer(size_t bytes, const Stream& stream) {
  if (isChecked()) trim(0);
  auto spare = isChecked() ? spares_.end() : spares_.lower_bound(bytes);
  for (size_t looks = 0; looks < kMostLooks && spare != spares_.end() &&
                         spare->first / 2 <= std::max(bytes, kAllocationAlignment);
       ++spare, ++looks)
    if (const TaskPtr& lastUse = spare->second.lastUse;
        isDone(lastUse) || lastUse->origin().stream == stream.id)
      return std::move(spares_.extract(spare).mapped().buffer);

  uint64_t most = Charge::limit(Charge::Account::Device);
  if (properties.maxSize) most = roundUp(std::min(properties.maxSize, most), kHugePageBytes);
  if (bytes > most - std::min(most, reserved)) trim(0);
  require(!properties.maxSize || bytes <= most - std::min(most, used), CUDA_ERROR_OUT_OF_MEMORY,
          "{} more bytes would take the pool past its limit of {}", bytes, most);
  auto use = properties.handleTypes ? Buffer::Use::Shareable
             : isOnDevice()         ? Buffer::Use::Device
                                    : Buffer::Use::Host;
  auto buffer = makeBuffer(use, bytes);
  reserved += buffer->bytes();
  mostReserved = std::max(mostReserved, reserved);
  return buffer;
}

CUdeviceptr Pool::allocate(size_t bytes, const Stream& stream) {
  requireValue(!isImported, "an imported pool cannot allocate");
  auto buffer = takeBuffer(bytes, stream);
  used += bytes;
  mostUsed = std::max(mostUsed, used);
  return addAllocation({.source = Allocation::Source::Pool,
                        .start = addressOf(buffer->data()),
                        .bytes = bytes,
                        .device = isOnDevice() ? properties.location.id : stream.context->device,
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

void Pool::trimAllToThresholds(bool thoroughly) {
  for (const auto& pool : poolsWithSpares()) {
    if (!thoroughly && pool->trimsToSkip_ > 0) {
      --pool->trimsToSkip_;
      continue;
    }
    pool->trim(pool->releaseThreshold);
    pool->trimsToSkip_ = pool->reserved > pool->releaseThreshold ? pool->spares_.size() / kMostLooks : 0;
  }
  std::erase_if(poolsWithSpares(), [](const auto& pool) { return pool->spares_.empty(); });
}

}  // namespace heddle::cpu
