// Finds reads of memory that nothing has written. Copying such memory is no mistake in itself: the copy is
// undefined too, and is reported, with its origin, once it is computed with or reaches the host as a number.
#pragma once

#include "check/launch.h"

namespace heddle::check {

class UndefinedReads {
 public:
  explicit UndefinedReads(Launch& launch) : launch_(launch) {}

  void start() { copies_.clear(); }

  void read(const RegionAccess& part);
  void write(const RegionAccess& part);

 private:
  struct Copy {
    uint32_t lanes = 0;
    std::shared_ptr<const UndefinedSource> source;
  };

  void readLane(const RegionAccess& part, unsigned lane);
  std::shared_ptr<const UndefinedSource> describe(const RegionAccess& part, unsigned lane);
  static uint32_t keyOf(const cpu::Access& access) { return access.site.use.copy * 32 + access.warp; }

  Launch& launch_;
  std::unordered_map<uint32_t, Copy> copies_;  // undefined values on their way from a load to a store
};

}  // namespace heddle::check
