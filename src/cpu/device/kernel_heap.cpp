#include "cpu/device/kernel_heap.h"

#include "cpu/device/object.h"
#include "cpu/exec/observer.h"
#include "support/rounding.h"

namespace heddle::cpu {

void* KernelHeap::allocate(size_t bytes, size_t capacity) {
  // The checker's gap after each allocation takes none of the program's share.
  constexpr size_t kCheckedSpread = 3;
  size_t spread = isChecked() ? kCheckedSpread : 1, asked = bytes;
  std::lock_guard lock(mutex_);
  if (!buffer_) {
    try {
      buffer_.emplace(Buffer::Use::Device, std::min(capacity, SIZE_MAX / 4) * spread);
    } catch (const driver::Failure&) {
      return nullptr;
    }
    ranges_.give(buffer_->data(), buffer_->bytes());
  }
  if (bytes > buffer_->bytes()) return nullptr;
  bytes = roundUp(std::max<size_t>(bytes, 1), 16) * spread;
  std::byte* pointer = ranges_.take(bytes);
  if (pointer) sizes_.emplace(pointer, bytes);
  if (pointer && observer) observer->allocated({ObservedMemory::Kind::Heap, addressOf(pointer), asked});
  return pointer;
}

bool KernelHeap::release(void* pointer) {
  std::lock_guard lock(mutex_);
  auto entry = sizes_.extract(pointer);
  if (entry) ranges_.give(static_cast<std::byte*>(pointer), entry.mapped());
  if (entry && observer) observer->freed(addressOf(pointer), nullptr, true);
  return !entry.empty();
}

bool KernelHeap::inUse() {
  std::lock_guard lock(mutex_);
  return buffer_.has_value();
}

}  // namespace heddle::cpu
