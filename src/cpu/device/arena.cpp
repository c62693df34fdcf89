#include "cpu/device/arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "cpu/device/machine.h"
#include "cpu/device/range_allocator.h"
#include "cpu/exec/observer.h"
#include "driver/boundary/failure.h"
#include "support/rounding.h"

namespace heddle::cpu {

using driver::require;

namespace {

constexpr size_t kSlackBytes = 64 << 10;
constexpr size_t kSlabBytes = 8 << 20;
constexpr size_t kLargestInSlab = 1 << 20;
constexpr unsigned kColours = 16;

// For the checker. The first buffers are further apart than an int can index; each costs two mappings, of
// which a process may have 65530.
constexpr size_t kCheckedBytes = size_t{32} << 40, kWidestGap = size_t{16} << 30, kMostIsolated = 12000;

// Small buffers share slabs. The ends of each are left as slack, which also keeps its free ranges apart from
// others'.
constexpr size_t kSlabRoom = kSlabBytes - kSlackBytes - kLargestInSlab;

struct Slabs {
  RangeAllocator free;
  Region* empty = nullptr;  // one is kept, so that a loop of allocating and freeing makes no system call
};

struct Arena {
  Arena() {
    // The margins are out of reach of most indices that have gone wrong.
    size_t usable = isChecked() ? kCheckedBytes : 4 * machine().memoryBytes, margin = size_t{32} << 30;
    if (machine().addressBytes != UINT64_MAX) {
      usable = std::min(usable, machine().addressBytes / 3);
      margin = kHugePageBytes;
    }
    for (;; usable /= 2, margin = std::max(margin / 2, kHugePageBytes)) {
      require(usable >= kSlabBytes, CUDA_ERROR_OUT_OF_MEMORY, "the process has no address space left");
      bytes = usable + 2 * margin;
      start = reserveAddresses(bytes);
      if (start) break;
    }
    auto first = roundUp(reinterpret_cast<uintptr_t>(start + margin), kHugePageBytes);
    addresses.give(reinterpret_cast<std::byte*>(first), usable / kHugePageBytes * kHugePageBytes);
  }

  std::byte* start;
  size_t bytes;
  std::mutex mutex;
  RangeAllocator addresses;
  std::map<std::byte*, std::shared_ptr<Region>> regions;
  Slabs slabs[3];  // for each Buffer::Use
  unsigned colour = 0;
  size_t isolated = 0, gapBytes = 0;
  std::vector<std::pair<std::byte*, size_t>> retired;  // addresses that are used again only if all others are

  std::byte* take(size_t wanted) {
    if (std::byte* found = addresses.take(wanted)) return found;
    for (auto [first, length] : std::exchange(retired, {})) addresses.give(first, length);
    return addresses.take(wanted);
  }

  // Gaps halve as they use up the addresses.
  size_t nextGap() {
    size_t gap = std::min(kWidestGap, (bytes / 2 - std::min(gapBytes, bytes / 2)) / 512) / kHugePageBytes *
                 kHugePageBytes;
    gapBytes += gap;
    return gap + kHugePageBytes;
  }
};

Arena& arena() {
  static Arena& instance = *new Arena;
  return instance;
}

}  // namespace

// Whole huge pages, followed by one that is inaccessible; or if isolated, whole pages and a wide gap. Created
// and destroyed under the arena's lock.
struct Region {
  Region(Buffer::Use use, size_t least, bool isolated)
      : use(use),
        isolated(isolated),
        bytes(roundUp(least, isolated ? kPageBytes : kHugePageBytes)),
        span(roundUp(bytes, kHugePageBytes) + (isolated ? arena().nextGap() : kHugePageBytes)),
        start(arena().take(span)) {
    if (start && mprotect(start, bytes, PROT_READ | PROT_WRITE) != 0)
      arena().addresses.give(std::exchange(start, nullptr), span);
    require(start, CUDA_ERROR_OUT_OF_MEMORY, "the system refused {} more bytes", bytes);
    madvise(start, bytes, MADV_HUGEPAGE);
    arena().isolated += isolated;
  }

  ~Region() {
    arena().isolated -= isolated;
    if (!reserveAddresses(bytes, start, MAP_FIXED)) return;
    if (isolated)
      arena().retired.emplace_back(start, span);
    else
      arena().addresses.give(start, span);
  }

  void moveToFile(bool keepContents) {
    static constexpr std::byte kZeros[kSlackBytes] = {};
    auto moved = std::make_unique<SharedFile>(bytes);
    for (size_t offset = 0; keepContents && offset < bytes; offset += sizeof kZeros)
      if (size_t length = std::min(sizeof kZeros, bytes - offset);
          std::memcmp(start + offset, kZeros, length) != 0)
        moved->write(offset, start + offset, length);
    moved->map(start, bytes, 0, PROT_READ | PROT_WRITE);
    madvise(start, bytes, MADV_HUGEPAGE);
    file = std::move(moved);
  }

  Buffer::Use use;
  bool isolated;
  size_t bytes, span;
  std::byte* start;
  std::unique_ptr<SharedFile> file;
  size_t sharers = 0;  // the buffers in it, if it is a slab
};

namespace {

Region* addRegion(Buffer::Use use, size_t bytes, bool isolated = false) {
  auto region = std::make_shared<Region>(use, bytes, isolated);
  if (use == Buffer::Use::Shareable) region->moveToFile(false);
  return arena().regions.emplace(region->start, region).first->second.get();
}

void removeRegion(const Region& region) { arena().regions.erase(arena().regions.find(region.start)); }

}  // namespace

Buffer::Buffer(Use use, size_t bytes)
    : charge_(use == Use::Host ? Charge::Account::Host : Charge::Account::Device, bytes),
      bytes_(roundUp(std::max<size_t>(bytes, 1), kAllocationAlignment)) {
  std::lock_guard lock(arena().mutex);
  if (isChecked() && arena().isolated < kMostIsolated) {
    region_ = addRegion(use, bytes_, true);
    data_ = region_->start;
    return;
  }

  if (bytes_ > kLargestInSlab) {
    // Huge pages would put element i of every buffer in the same cache sets. Pinned memory stays
    // page-aligned.
    size_t offset = kSlackBytes + arena().colour++ % kColours *
                                      (kPageBytes + (use == Use::Host ? 0 : kAllocationAlignment));
    region_ = addRegion(use, offset + bytes_ + kSlackBytes);
    data_ = region_->start + offset;
    return;
  }

  Slabs& slabs = arena().slabs[static_cast<int>(use)];
  while (!(data_ = slabs.free.take(bytes_)))
    slabs.free.give(addRegion(use, kSlabBytes)->start + kSlackBytes, kSlabRoom);
  region_ = std::prev(arena().regions.upper_bound(data_))->second.get();
  ++region_->sharers;
  if (slabs.empty == region_) slabs.empty = nullptr;
}

Buffer::~Buffer() {
  std::lock_guard lock(arena().mutex);
  if (region_->sharers > 0) {
    Slabs& slabs = arena().slabs[static_cast<int>(region_->use)];
    slabs.free.give(data_, bytes_);
    if (--region_->sharers > 0) return;
    if (!slabs.empty) {
      slabs.empty = region_;
      return;
    }
    slabs.free.forget(region_->start + kSlackBytes);
  }
  removeRegion(*region_);
}

std::pair<const SharedFile&, size_t> Buffer::share() const {
  std::lock_guard lock(arena().mutex);
  if (!region_->file) region_->moveToFile(true);
  return {*region_->file, data_ - region_->start};
}

bool Buffer::isShared() const {
  std::lock_guard lock(arena().mutex);
  return region_->file != nullptr;
}

bool Buffer::ownsPages() const { return region_->isolated; }

bool isInArena(const void* address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(arena().start) < arena().bytes;
}

uint64_t residentArenaBytes() {
  const size_t pageBytes = getpagesize();
  uint64_t pages = 0;
  std::vector<unsigned char> states;
  std::lock_guard lock(arena().mutex);
  for (const auto& [start, region] : arena().regions) {
    states.assign(ceilDivide(region->bytes, pageBytes), 0);
    mincore(start, region->bytes, states.data());
    pages += std::ranges::count_if(states, [](unsigned char state) { return state & 1; });
  }
  return pages * pageBytes;
}

std::byte* reserveAddresses(size_t bytes, void* address, int placement) {
  void* start =
      mmap(address, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement, -1, 0);
  return start == MAP_FAILED ? nullptr : static_cast<std::byte*>(start);
}

}  // namespace heddle::cpu
