// What the system knows of this process's pages, which tells what the host has touched without trapping it.
#pragma once

#include <cstdint>
#include <vector>

namespace heddle {

// A snapshot of the pages that a range touches. Where the system does not tell, none seems to have been used.
class PageMap {
 public:
  PageMap(uint64_t start, uint64_t end);

  static bool isAvailable();
  static uint64_t pageBytes();

  // Whether any page of the range is in memory or in swap.
  bool anyUsed(uint64_t start, uint64_t bytes) const;
  bool startsShared() const;

 private:
  uint64_t first_;
  std::vector<uint64_t> entries_;
};

}  // namespace heddle
