// Checks that the threads of one block meet where they should: at the same barrier, and as their masks say.
#pragma once

#include <optional>

#include "check/launch.h"

namespace heddle::check {

class Convergence {
 public:
  explicit Convergence(Launch& launch) : launch_(launch) {}

  void start();

  void reachBarrier(const cpu::Probe& probe);
  bool isAtBarrier(const cpu::Probe& probe) const { return warps_[probe.warp].atBarrier & probe.lanes; }
  // Whether these lanes are the first to leave it.
  bool passBarrier(const cpu::Probe& probe);

  void reachCollective(const cpu::Probe& probe);
  // Orders the lanes that have met.
  void passCollective(const cpu::Probe& probe);

  // Of global or shared memory.
  void access(const cpu::Probe& probe) {
    Warp& warp = warps_[probe.warp];
    warp.lastAccess = &probe.site;
    warp.lastLanes = probe.lanes;
    if (probe.lanes & warp.missing) reportMissing(probe, false);
    if (&probe.site == skipped_.rejoined) reportSkipped();
  }

  // For the report of a deadlock.
  void mentionBarriers(Report& report) const;

 private:
  struct Warp {
    uint32_t atBarrier = 0, atCollective = 0;
    std::array<uint32_t, cpu::kWarpSize> masks;
    const cpu::ProbeSite* lastAccess = nullptr;
    uint32_t lastLanes = 0;

    // Lanes that a collective named, and that were not there. That is allowed if they have exited.
    uint32_t missing = 0, missedMask = 0, missedBy = 0;
    const cpu::ProbeSite* missed = nullptr;
  };
  struct Arrival {
    const cpu::ProbeSite* site = nullptr;
    uint32_t thread = 0;
  };
  // Threads that did not come to a barrier ran this access later in the code, and then exited.
  struct Skip {
    const cpu::ProbeSite* rejoined = nullptr;
    Arrival waiter;
    uint32_t skipper = 0;
  };

  void reportDivergence();
  void checkAbsentees();
  void findSkippers();
  void reportSkipped();
  void reportMissing(const cpu::Probe& later, bool waits);

  Launch& launch_;
  std::array<Warp, 32> warps_;
  uint32_t warpCount_ = 0, arrived_ = 0;
  Arrival first_, other_;
  Skip skipped_;
  bool diverged_ = false;
  std::optional<bool> mayReturnEarly_;
};

}  // namespace heddle::check
