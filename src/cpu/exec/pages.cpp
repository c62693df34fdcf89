#include "cpu/exec/pages.h"

#include <sys/mman.h>

#include <bit>
#include <new>
#include <utility>

#include "cpu/abi/block.h"

namespace heddle::cpu {
namespace {

constexpr size_t kGuard = kSharedWindowBytes, kSlack = 64 << 10;

}  // namespace

Pages::~Pages() {
  if (mapping_) munmap(mapping_, usable_ + 2 * (kGuard + kSlack));
}

std::byte* Pages::reserve(size_t bytes) {
  if (!mapping_ || bytes > usable_) {
    Pages fresh;
    fresh.map(std::bit_ceil(bytes + kSlack));
    fresh.open(0, fresh.usable_);
    swap(fresh);
  }
  return mapping_ + kGuard + kSlack;
}

std::byte* Pages::reserveWindows(unsigned count, size_t bytes) {
  if (!mapping_) {
    Pages fresh;
    fresh.map(count * size_t{kSharedWindowBytes});
    for (size_t window = 0; window < count; ++window) fresh.open(window * kSharedWindowBytes, bytes);
    swap(fresh);
  }
  return mapping_ + kGuard + kSlack;
}

void Pages::map(size_t usable) {
  void* start = mmap(nullptr, usable + 2 * (kGuard + kSlack), PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  mapping_ = static_cast<std::byte*>(start);
  usable_ = usable;
}

void Pages::open(size_t offset, size_t bytes) {
  if (mprotect(mapping_ + kGuard + offset, bytes + 2 * kSlack, PROT_READ | PROT_WRITE) != 0)
    throw std::bad_alloc();
}

void Pages::swap(Pages& other) noexcept {
  std::swap(mapping_, other.mapping_);
  std::swap(usable_, other.usable_);
}

}  // namespace heddle::cpu
