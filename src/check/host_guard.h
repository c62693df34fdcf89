// Watches the host's accesses with page protection. A call returns only once the device is idle, so while the
// program runs, device memory can be closed, and so can the pinned and managed memory that belongs to work it
// has not yet waited for. While a task runs, a fault only opens the memory.
#pragma once

#include <set>

#include "check/regions.h"

namespace heddle::check {

struct State;

constexpr uint64_t kPageBytes = 4096;

class HostGuard {
 public:
  explicit HostGuard(State& state) : state_(state) {}

  void taskStarted();
  void taskFinished() { --running_; }
  bool isDeviceIdle() const { return !running_; }
  void returning();

  // Lets the device at the region, until the next return to the program.
  void open(const RegionPtr& region);
  // The region has a new Use.
  void watch(const RegionPtr& region);
  // Lets a bad access near a region go on, so that the run can find more.
  static void openStray(const Region& region, uint64_t address, uint64_t bytes);

  using Resume = cpu::Observer::Resume;
  Resume trapped(uint64_t address, bool written, const void* code);
  void stepped();

 private:
  void closeForPendingUses(Region& region);
  const Use* findConflict(const Region& region, uint64_t address, bool written, uint32_t& site) const;
  Resume checkPendingUses(const RegionPtr& region, uint64_t address, bool written, const void* code);
  void reportStray(const Region& region, uint64_t address, bool written, const CallSite& site);

  State& state_;
  unsigned running_ = 0;
  std::set<RegionPtr> opened_, watched_;
  // A harmless access to a closed page is stepped over, which is slow, so only so many are.
  RegionPtr stepping_;
  unsigned stepsLeft_ = 0, stepsEver_ = 0;

  uint64_t lastTrap_ = 0;
  unsigned repeatedTraps_ = 0;
};

}  // namespace heddle::check
