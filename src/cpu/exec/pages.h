#pragma once

#include <cstddef>

namespace heddle::cpu {

// Address space that costs memory only where it is touched, between guards that fault.
class Pages {
 public:
  Pages() = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  // At least `bytes`, with readable slack on both sides. Growing loses the contents.
  std::byte* reserve(size_t bytes);

  // The first of `count` such ranges, each a shared window after the last. The arguments must never change.
  std::byte* reserveWindows(unsigned count, size_t bytes);

 private:
  void map(size_t usable);
  void open(size_t offset, size_t bytes);
  void swap(Pages& other) noexcept;

  std::byte* mapping_ = nullptr;
  size_t usable_ = 0;
};

}  // namespace heddle::cpu
