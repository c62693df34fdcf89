// Buffers and variables, with their shadow memory. The device keeps them far apart and does not reuse their
// addresses, so the nearest one to a bad address is the one that its pointer came from.
#pragma once

#include "check/definedness.h"
#include "check/task_order.h"

namespace heddle::check {

// For each word: its last write, and two of the reads or atomics that no later one is known to follow. The
// second of those is used only when accesses are concurrent.
struct Shadow {
  ZeroedArray<int64_t> writes, reads, otherReads;
  ZeroedArray<Time> releases;      // when a thread that had passed a fence last wrote a flag here
  ZeroedArray<uint16_t> arriving;  // the site of a cp.async that has not been waited for
  bool hasAtomics = false;
};

// What a task did to a region. A kernel's range only bounds its accesses, and the shadow has the rest.
struct Use {
  std::shared_ptr<Task> task;
  cpu::ObservedRange range;
};

uint64_t endOf(const cpu::ObservedRange& range);
bool overlaps(const cpu::ObservedRange& range, uint64_t start, uint64_t bytes);

// Calls visit(start) for each row, until that returns true; and returns whether it did.
template <class Visit>
bool anyRow(const cpu::ObservedRange& range, Visit visit) {
  for (uint64_t slice = 0; slice < range.slices; ++slice)
    for (uint64_t row = 0; row < range.rows; ++row)
      if (visit(range.start + slice * range.slicePitch + row * range.rowPitch)) return true;
  return false;
}

struct Region {
  using Kind = cpu::ObservedMemory::Kind;

  Region(uint64_t first, uint64_t size) : start(first), bytes(size), defined(size) {}

  bool holds(uint64_t address, uint64_t size) const {
    return address - start < bytes && size <= bytes - (address - start);
  }
  uint64_t distanceTo(uint64_t address) const {
    return static_cast<int64_t>(address - start) < 0 ? start - address
                                                     : address - start - std::min(address - start, bytes);
  }
  bool isLiveFor(const Task& task) const { return !freed || task.serial <= lastUser; }
  bool isForHost() const { return managed || kind == Kind::Pinned || kind == Kind::Registered; }
  bool isOnlyForDevice() const { return !managed && (kind == Kind::Device || kind == Kind::Graph); }

  // "a buffer", "the shared array `tile`"
  std::string describe() const;
  void mentionIn(Report& report) const;
  void prepareShadow();
  void clearShadow();
  // The host's writes to managed memory cannot be seen, so a page counts as written once anything has touched
  // it. Call this before asking what is defined in a range.
  void defineTouchedPages(uint64_t offset, uint64_t size);

  uint64_t start, bytes;
  cpu::MemorySpace space = cpu::MemorySpace::Global;
  Kind kind = Kind::Device;
  bool managed = false, ownsPages = false;
  bool dynamic = false;  // shared memory that the launch sized
  std::string name;
  Place allocatedAt, freedAt;
  bool freed = false;
  uint64_t lastUser = 0;  // the serial of the last task that was queued before an asynchronous free

  Definedness defined;
  Shadow shadow;
  std::vector<Use> uses;  // recent ones, that the host has not waited for
  bool closed = false;    // some of its pages are protected
};

using RegionPtr = std::shared_ptr<Region>;

// Global memory.
class Regions {
 public:
  RegionPtr add(const cpu::ObservedMemory& memory, Place where);
  void retire(const RegionPtr& region, Place where);

  // The region, live or freed, that the address is in or was probably meant for. Null for host memory.
  RegionPtr nearest(uint64_t address) const;
  RegionPtr startingAt(uint64_t address) const;

  const auto& all() const { return regions_; }

 private:
  std::map<uint64_t, RegionPtr> regions_;
  std::deque<RegionPtr> retired_;
};

}  // namespace heddle::check
