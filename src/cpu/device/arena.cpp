#include "cpu/device/arena.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "cpu/device/machine.h"
#include "cpu/device/range_allocator.h"
#include "cpu/exec/observer.h"
#include "driver/boundary/failure.h"

namespace heddle::cpu {

using driver::require;

namespace {

constexpr size_t kPageBytes = 4096;
constexpr size_t kSlackBytes = 64 << 10;
constexpr size_t kSlabBytes = 8 << 20;
constexpr size_t kLargestInSlab = 1 << 20;
constexpr unsigned kColours = 16;

// For the checker. The first buffers are further apart than an int can index; each costs two mappings, of
// which a process may have 65530.
constexpr size_t kCheckedBytes = size_t{32} << 40, kWidestGap = size_t{16} << 30, kMostIsolated = 12000;
constexpr int kReservation = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

std::atomic<uint64_t> usedBytes[2];

struct Arena {
  Arena() {
    // The margins are out of reach of most indices that have gone wrong.
    size_t usable = isChecked() ? kCheckedBytes : 4 * machine().memoryBytes, margin = size_t{32} << 30;
    if (rlimit limit; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      usable = std::min<size_t>(usable, limit.rlim_cur / 3);
      margin = kHugePageBytes;
    }
    for (;; usable /= 2, margin = std::max(margin / 2, kHugePageBytes)) {
      require(usable >= kSlabBytes, CUDA_ERROR_OUT_OF_MEMORY, "the process has no address space left");
      bytes = usable + 2 * margin;
      start = static_cast<std::byte*>(mmap(nullptr, bytes, PROT_NONE, kReservation, -1, 0));
      if (start != MAP_FAILED) break;
    }
    auto first = roundUp(reinterpret_cast<uintptr_t>(start + margin), kHugePageBytes);
    addresses.give(reinterpret_cast<std::byte*>(first), usable / kHugePageBytes * kHugePageBytes);
  }

  std::byte* start;
  size_t bytes;
  std::mutex mutex;
  RangeAllocator addresses;
  std::vector<std::shared_ptr<Region>> slabs;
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
    if (mmap(start, bytes, PROT_NONE, kReservation | MAP_FIXED, -1, 0) == MAP_FAILED) return;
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
  std::optional<RangeAllocator> parts;  // of a slab, which small buffers share
};

Charge::Charge(Account account, size_t bytes) : account_(account), bytes_(bytes) {
  auto& used = usedBytes[static_cast<int>(account)];
  uint64_t before = used.load();
  do {
    require(bytes <= limit(account) - before, CUDA_ERROR_OUT_OF_MEMORY,
            "{} bytes were asked for, but only {} of {} are free", bytes, limit(account) - before,
            limit(account));
  } while (!used.compare_exchange_weak(before, before + bytes));
}

Charge::~Charge() { usedBytes[static_cast<int>(account_)] -= bytes_; }

// A program that takes all the device's memory still needs some of its own.
uint64_t Charge::limit(Account account) {
  uint64_t pages = machine().memoryBytes / kHugePageBytes;
  return account == Account::Host ? pages * kHugePageBytes
                                  : std::min(pages * 3 / 4 * kHugePageBytes, machine().mostDeviceBytes);
}

uint64_t Charge::used(Account account) { return usedBytes[static_cast<int>(account)]; }

Buffer::Buffer(Use use, size_t bytes)
    : charge_(use == Use::Host ? Charge::Account::Host : Charge::Account::Device, bytes),
      bytes_(roundUp(std::max<size_t>(bytes, 1), kAllocationAlignment)) {
  std::lock_guard lock(arena().mutex);
  auto newRegion = [&](size_t regionBytes, bool isolated = false) {
    auto region = std::make_shared<Region>(use, regionBytes, isolated);
    if (use == Use::Shareable) region->moveToFile(false);
    return region;
  };

  if (isChecked() && arena().isolated < kMostIsolated) {
    region_ = newRegion(bytes_, true);
    data_ = region_->start;
    return;
  }

  if (bytes_ > kLargestInSlab) {
    // Huge pages would put element i of every buffer in the same cache sets. Pinned memory stays
    // page-aligned.
    size_t offset = kSlackBytes + arena().colour++ % kColours *
                                      (kPageBytes + (use == Use::Host ? 0 : kAllocationAlignment));
    region_ = newRegion(offset + bytes_ + kSlackBytes);
    data_ = region_->start + offset;
    return;
  }

  for (const auto& slab : arena().slabs) {
    data_ = slab->use == use ? slab->parts->take(bytes_) : nullptr;
    if (!data_) continue;
    region_ = slab;
    return;
  }
  region_ = arena().slabs.emplace_back(newRegion(kSlabBytes));
  region_->parts.emplace().give(region_->start + kSlackBytes, kSlabBytes - kSlackBytes - kLargestInSlab);
  data_ = region_->parts->take(bytes_);
}

Buffer::~Buffer() {
  std::lock_guard lock(arena().mutex);
  if (region_->parts) {
    region_->parts->give(data_, bytes_);
    // One empty slab of each use is kept, so that a loop of allocating and freeing makes no system call.
    auto isSpare = [&](auto& slab) { return slab->use == region_->use && slab.use_count() == 1; };
    if (region_.use_count() == 2 && std::ranges::any_of(arena().slabs, isSpare))
      std::erase(arena().slabs, region_);
  }
  region_.reset();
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

}  // namespace heddle::cpu
