// All that the checker knows of the process.
#pragma once

#include <mutex>

#include "check/host_guard.h"

namespace heddle::check {

struct State {
  // Lists a task's use of a region, for later tasks and the host to be compared with.
  void addUse(const RegionPtr& region, Use use);

  std::recursive_mutex mutex;  // guards the rest. A block holds it for as long as it runs.
  Reports reports;
  Sites sites;
  Regions regions;
  TaskOrder tasks;
  HostGuard guard{*this};
  Place heapCall;        // of malloc or free, in the running block
  Report lastWaits;      // mentions the barriers at which the last kernel's threads were left
  bool faulted = false;  // a kernel has, after which nothing can be freed
  bool inBlock = false;  // the lock's holder is running one, perhaps on a small stack
};

// A pointer that leads to no live memory of the device's.
struct BadAddress {
  BadAddress(const Region* nearest, uint64_t first, uint64_t size, bool isWritten);

  // Gives the headline and the label, and says where the region came from. `subject` did it.
  void explain(Report& report, const std::string& subject) const;

  const Region* region;  // null if there is none near
  uint64_t address, bytes;
  bool written;
  Kind kind = Kind::OutOfBounds;
};

}  // namespace heddle::check
