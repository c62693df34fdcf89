#include "support/page_map.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace heddle {
namespace {

constexpr uint64_t kPresent = 1ull << 63, kSwapped = 1ull << 62, kShared = 1ull << 61;

}  // namespace

PageMap::PageMap(uint64_t start, uint64_t end)
    : first_(start / pageBytes()), entries_((end - 1) / pageBytes() + 1 - first_) {
  int file = ::open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  if (::pread(file, entries_.data(), entries_.size() * sizeof(uint64_t), first_ * sizeof(uint64_t)) < 0)
    std::ranges::fill(entries_, 0);
  ::close(file);
}

bool PageMap::isAvailable() {
  auto stack = reinterpret_cast<uint64_t>(__builtin_frame_address(0));
  return PageMap(stack, stack + 1).anyUsed(stack, 1);
}

uint64_t PageMap::pageBytes() {
  static const uint64_t bytes = ::sysconf(_SC_PAGESIZE);
  return bytes;
}

bool PageMap::anyUsed(uint64_t start, uint64_t bytes) const {
  for (uint64_t page = start / pageBytes(); page * pageBytes() < start + bytes; ++page)
    if (entries_[page - first_] & (kPresent | kSwapped)) return true;
  return false;
}

bool PageMap::startsShared() const { return entries_[0] & kShared; }

}  // namespace heddle
