// Hands out parts of address ranges, best fit first. It keeps nothing in the ranges themselves, so a kernel
// that overruns a buffer cannot damage it.
#pragma once

#include <cstddef>
#include <map>
#include <set>

namespace heddle::cpu {

class RangeAllocator {
 public:
  // Null if nothing fits. Results are as aligned as all the starts and sizes that it is given.
  std::byte* take(size_t bytes);

  // Adds a new range, or returns one that was taken.
  void give(std::byte* start, size_t bytes);

  // Removes the free range that starts here.
  void forget(std::byte* start) { erase(byStart_.find(start)); }

 private:
  void erase(std::map<std::byte*, size_t>::iterator range);

  std::map<std::byte*, size_t> byStart_;
  std::set<std::pair<size_t, std::byte*>> bySize_;
};

}  // namespace heddle::cpu
