#include "profile/collect/managed_memory.h"

#include <sys/mman.h>

#include <algorithm>

#include "profile/collect/device_driver.h"
#include "profile/collect/footprint.h"
#include "profile/collect/recorder.h"
#include "support/page_map.h"

namespace heddle::profile {
namespace {

constexpr uint64_t kGranule = Footprint::kGranuleBytes;

// Only for a shared mapping, whose data stays in its file.
void dropPages(uint64_t start, uint64_t end) {
  start -= start % PageMap::pageBytes();
  ::madvise(reinterpret_cast<void*>(start), end - start, MADV_DONTNEED);
}

}  // namespace

ManagedMemory& ManagedMemory::instance() {
  static auto& memory = *new ManagedMemory;
  return memory;
}

WorkRecord ManagedMemory::migration(uint64_t bytes, bool toHost, WorkRecord::Kind kind) {
  return {.kind = kind,
          .bytes = bytes,
          .from = toHost ? Memory::Device : Memory::Pinned,
          .to = toHost ? Memory::Pinned : Memory::Device};
}

// Calls visit(granule, start, bytes), with the granule's part of its allocation.
template <class Visit>
void ManagedMemory::forEachGranule(uint64_t start, uint64_t bytes, Visit visit) {
  auto found = allocations_.upper_bound(start);
  if (found != allocations_.begin()) --found;
  for (; found != allocations_.end() && found->first < start + bytes; ++found) {
    auto& [base, allocation] = *found;
    uint64_t from = std::max(start, base), to = std::min(start + bytes, allocation.end);
    for (uint64_t number = from / kGranule; from < to && number * kGranule < to; ++number) {
      uint64_t first = std::max(number * kGranule, base);
      visit(allocation.granules[number - base / kGranule], first,
            std::min((number + 1) * kGranule, allocation.end) - first);
    }
  }
}

uint64_t ManagedMemory::move(Granule& granule, uint64_t bytes, bool toHost) {
  bool &here = toHost ? granule.onHost : granule.onDevice,
       &there = toHost ? granule.onDevice : granule.onHost;
  bool migrates = !here && there;
  here = true;
  there &= granule.readMostly;
  return migrates ? bytes : 0;
}

void ManagedMemory::add(uint64_t start, uint64_t bytes) {
  *reinterpret_cast<volatile char*>(start) = 0;
  bool watchable = PageMap(start, start + 1).startsShared();
  if (watchable) dropPages(start, start + bytes);
  // If the host cannot be watched, it is taken to fill the memory once.
  size_t granules = (start + bytes - 1) / kGranule + 1 - start / kGranule;
  std::lock_guard lock(mutex_);
  allocations_[start] = {start + bytes, watchable, std::vector(granules, Granule{.onHost = !watchable})};
}

void ManagedMemory::remove(uint64_t start) {
  std::unique_lock lock(mutex_);
  if (!allocations_.contains(start)) return;
  lock.unlock();
  noteHostUse();
  lock.lock();
  allocations_.erase(start);
}

void ManagedMemory::advise(uint64_t start, uint64_t bytes, CUmem_advise advice, bool ofHost) {
  std::lock_guard lock(mutex_);
  forEachGranule(start, bytes, [&](Granule& granule, uint64_t, uint64_t) {
    if (advice == CU_MEM_ADVISE_SET_READ_MOSTLY || advice == CU_MEM_ADVISE_UNSET_READ_MOSTLY)
      granule.readMostly = advice == CU_MEM_ADVISE_SET_READ_MOSTLY;
    if (advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice == CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION)
      granule.prefersHost = advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION && ofHost;
  });
}

void ManagedMemory::queuePrefetch(CUstream stream, uint64_t start, uint64_t bytes, bool toHost) {
  struct Prefetch {
    std::shared_ptr<Activity> activity;
    uint64_t start, bytes;
    bool toHost;
  };
  auto perform = [](void* pointer) {
    std::unique_ptr<Prefetch> prefetch(static_cast<Prefetch*>(pointer));
    for (WorkRecord& migration : instance().useStarted())
      Recorder::instance().addWork(prefetch->activity.get(), std::move(migration));
    instance().useEnded();
    uint64_t moved = 0;
    std::unique_lock lock(instance().mutex_);
    instance().forEachGranule(
        prefetch->start, prefetch->bytes,
        [&](Granule& granule, uint64_t, uint64_t size) { moved += move(granule, size, prefetch->toHost); });
    lock.unlock();
    if (moved)
      Recorder::instance().addWork(prefetch->activity.get(),
                                   migration(moved, prefetch->toHost, WorkRecord::Kind::Prefetch));
  };
  auto* prefetch = new Prefetch{*currentActivity, start, bytes, toHost};
  if (HEDDLE_DEVICE(cuLaunchHostFunc)(stream, perform, prefetch)) delete prefetch;
}

void ManagedMemory::watchHost() {
  std::lock_guard lock(mutex_);
  if (watching_ || users_) return;
  watching_ = true;
  for (auto& [start, allocation] : allocations_) {
    if (!allocation.watchable) continue;
    uint64_t runStart = 0, runEnd = 0;
    forEachGranule(start, allocation.end - start, [&](Granule& granule, uint64_t first, uint64_t size) {
      if (!granule.onDevice || granule.onHost) return;
      if (first != runEnd) dropPages(std::exchange(runStart, first), runEnd);
      runEnd = first + size;
    });
    dropPages(runStart, runEnd);
  }
}

std::vector<WorkRecord> ManagedMemory::findHostUse() {
  bool watched = std::exchange(watching_, false);
  auto isWatched = [&](const Granule& granule) { return !granule.onHost && (watched || !granule.onDevice); };
  uint64_t moved = 0;
  for (auto& [start, allocation] : allocations_) {
    if (!allocation.watchable || std::ranges::none_of(allocation.granules, isWatched)) continue;
    PageMap pages(start, allocation.end);
    forEachGranule(start, allocation.end - start, [&](Granule& granule, uint64_t first, uint64_t size) {
      if (isWatched(granule) && pages.anyUsed(first, size)) moved += move(granule, size, true);
    });
  }
  return moved ? std::vector{migration(moved, true)} : std::vector<WorkRecord>();
}

void ManagedMemory::noteHostUse() {
  std::vector<WorkRecord> migrations = useStarted();
  useEnded();
  if (!migrations.empty()) Recorder::instance().note({.blocks = true}, std::move(migrations));
}

std::vector<WorkRecord> ManagedMemory::useStarted() {
  std::lock_guard lock(mutex_);
  return users_++ ? std::vector<WorkRecord>() : findHostUse();
}

void ManagedMemory::useEnded() {
  std::lock_guard lock(mutex_);
  --users_;
}

uint64_t ManagedMemory::useOnDevice(uint64_t start, uint64_t bytes) {
  std::lock_guard lock(mutex_);
  uint64_t moved = 0;
  forEachGranule(start, bytes, [&](Granule& granule, uint64_t, uint64_t size) {
    if (!granule.prefersHost) moved += move(granule, size, false);
  });
  return moved;
}

}  // namespace heddle::profile
