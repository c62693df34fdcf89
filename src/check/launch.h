// What the checks of one launch share.
#pragma once

#include "check/state.h"
#include "check/thread_order.h"

namespace heddle::check {

struct Launch {
  // The number in Sites.
  uint32_t numberOf(const cpu::ProbeSite& site) {
    uint32_t& number = numbers[site.index];
    return number ? number : number = state.sites.numberOf(site);
  }
  const Site& siteOf(const cpu::ProbeSite& site) { return state.sites[numberOf(site)]; }

  // "thread (1,0,0) of block (2,0,0)"
  std::string describeThread(uint32_t thread, uint64_t block) const;
  std::string describeThread(uint32_t thread) const { return describeThread(thread, order.block().index); }

  // Reports::add, for something that a thread of the running block did at the site.
  Report* report(Cause cause, const cpu::ProbeSite& site, uint32_t thread, unsigned rank = 0);
  Report* report(Kind kind, const cpu::ProbeSite& site, uint32_t thread, unsigned rank = 0) {
    return report({kind, siteOf(site).line}, site, thread, rank);
  }

  State& state;
  Task& task;
  const cpu::KernelCode& code;
  ThreadOrder order{state.tasks, task};
  std::vector<uint32_t> numbers = std::vector<uint32_t>(code.probes->sites.size());
  // For each site, the times of the last earlier kernel whose accesses it met.
  std::vector<Period> lastMet = std::vector<Period>(code.probes->sites.size());
  const cpu::BlockState* block = nullptr;
};

// Lanes of an access that all go to one region.
struct RegionAccess {
  uint64_t offset(unsigned lane) const { return access.address(lane) - region.start; }
  uint32_t thread(unsigned lane) const { return access.warp * cpu::kWarpSize + lane; }
  bool isShared() const { return access.space == cpu::MemorySpace::Shared; }

  const cpu::Access& access;
  Region& region;
  uint32_t lanes;
  uint32_t bytes;   // of each lane
  bool contiguous;  // 32 lanes in a row, of whole words
};

}  // namespace heddle::check
