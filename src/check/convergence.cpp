#include "check/convergence.h"

#include <algorithm>
#include <fstream>
#include <utility>

#include "ptx/module.h"
#include "support/format.h"
#include "support/rounding.h"

namespace heddle::check {
namespace {

using cpu::kWarpSize;

constexpr const char* kBarrierHelp =
    "every thread of the block must reach the same __syncthreads(): move it out of the branch, or make the "
    "loop's length the same for all";

// barrier.sync, which cooperative groups use, may be reached in different places.
bool mustBeAligned(const cpu::ProbeSite& site) {
  return site.instruction->opcode == "bar" || site.instruction->has("aligned");
}

// Whether the access comes later in the barrier's function, and after any loop that the barrier is in.
bool liesBeyond(const cpu::ProbeSite& access, const cpu::ProbeSite& barrier) {
  if (access.function != barrier.function || access.index < barrier.index) return false;
  const std::vector<ptx::Instruction>& body = barrier.function->body;
  return std::none_of(access.instruction, body.data() + body.size(), [&](const ptx::Instruction& each) {
    const ptx::Label* target = each.opcode == "bra" ? each.operands[0].label : nullptr;
    return target && body.data() + target->position <= barrier.instruction;
  });
}

// Compiled, a return looks like a branch around the rest of the kernel, so only the source can tell.
bool mayReturnEarly(const ptx::Function& kernel) {
  auto last = std::ranges::find(kernel.body.rbegin(), kernel.body.rend(), "ret", &ptx::Instruction::opcode);
  SourceLocation end = last == kernel.body.rend() ? SourceLocation{} : kernel.locate(*last);
  std::ifstream source(end.file);
  bool returns = true;
  std::string line;
  for (uint32_t number = 1; number <= end.line; ++number) {
    if (!std::getline(source, line)) return true;
    if (line.find("__global__") != std::string::npos) returns = false;
    returns |= line.find("return") != std::string::npos || line.find("exit") != std::string::npos;
  }
  return returns;
}

uint32_t lanesWith(const std::array<uint32_t, kWarpSize>& masks, uint32_t mask) {
  uint32_t lanes = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) lanes |= uint32_t{masks[lane] == mask} << lane;
  return lanes;
}

}  // namespace

void Convergence::start() {
  warpCount_ = ceilDivide(launch_.task.kernel.block.count(), kWarpSize);
  for (Warp& warp : std::span(warps_).first(warpCount_))
    warp.atBarrier = warp.atCollective = warp.lastLanes = warp.missing = 0;
  arrived_ = 0;
  first_ = other_ = {};
  skipped_ = {};
  diverged_ = false;
}

void Convergence::reachBarrier(const cpu::Probe& probe) {
  Warp& warp = warps_[probe.warp];
  if (probe.lanes & warp.missing) reportMissing(probe, true);
  warp.atBarrier |= probe.lanes;
  arrived_ += std::popcount(probe.lanes);
  if (&probe.site == first_.site) return;
  Arrival arrival{&probe.site, firstThread(probe.warp, probe.lanes)};
  if (!first_.site)
    first_ = arrival;
  else if (!other_.site)
    other_ = arrival;
}

bool Convergence::passBarrier(const cpu::Probe& probe) {
  if (!isAtBarrier(probe)) return false;
  if (other_.site) reportDivergence();
  if (arrived_ < launch_.task.kernel.block.count() && !diverged_ && mustBeAligned(*first_.site))
    checkAbsentees();
  for (Warp& warp : std::span(warps_).first(warpCount_)) warp.atBarrier = warp.lastLanes = 0;
  arrived_ = 0;
  first_ = other_ = {};
  return true;
}

void Convergence::reportDivergence() {
  if (other_.site->index < first_.site->index) std::swap(first_, other_);
  const Site &first = launch_.siteOf(*first_.site), &other = launch_.siteOf(*other_.site);
  // The optimiser may have made two of one.
  if (!mustBeAligned(*first_.site) || !mustBeAligned(*other_.site) ||
      (launch_.code.probes->optimized && &first == &other))
    return;
  if (std::exchange(diverged_, true)) return;
  Report* report =
      launch_.report({Kind::BarrierDivergence, first.line, other.line}, *first_.site, first_.thread);
  if (!report) return;
  report->headline = format("threads of {} wait at different barriers", launch_.task.describe());
  report->label = "only some of the block's threads are here";
  report->notes = {
      format("{} is at the barrier at {}", launch_.describeThread(other_.thread), spell(other.location))};
  report->related = {other.location};
  report->help = kBarrierHelp;
}

void Convergence::checkAbsentees() {
  if (!launch_.code.probes->optimized) findSkippers();
  if (!mayReturnEarly_) mayReturnEarly_ = mayReturnEarly(*launch_.code.probes->kernel);
  Report* report =
      *mayReturnEarly_ ? nullptr : launch_.report(Kind::BarrierDivergence, *first_.site, first_.thread);
  if (!report) return;
  report->setWarning(true);
  report->headline = format("only some threads of {} reach a barrier", launch_.task.describe());
  report->label =
      format("{} of the block's {} threads are here", arrived_, launch_.task.kernel.block.count());
  report->notes = {"GPUs since Volta let it pass, because the others have ended by then"};
  report->help = kBarrierHelp;
}

// A thread that returns early holds up no barrier. One that goes around it looks the same, until those that
// waited come to code that it has run. The optimiser merges such code, so it is left alone.
void Convergence::findSkippers() {
  auto warps = std::span(warps_).first(warpCount_);
  for (const Warp& warp : warps) {
    const cpu::ProbeSite* access = warp.lastAccess;
    if (!warp.lastLanes || (warp.lastLanes & warp.atBarrier) || !liesBeyond(*access, *first_.site)) continue;
    auto ranItToo = [&](const Warp& each) {
      return each.lastAccess == access && (each.lastLanes & each.atBarrier);
    };
    if (std::ranges::any_of(warps, ranItToo)) continue;
    skipped_ = {access, first_, firstThread(&warp - warps_.data(), warp.lastLanes)};
    return;
  }
}

void Convergence::reportSkipped() {
  Skip skip = std::exchange(skipped_, {});
  diverged_ = true;
  Report* report = launch_.report(Kind::BarrierDivergence, *skip.waiter.site, skip.waiter.thread, 1);
  if (!report) return;
  const SourceLocation& rejoined = launch_.siteOf(*skip.rejoined).location;
  report->headline =
      format("some threads of {} skip a barrier that the others wait at", launch_.task.describe());
  report->label = "only some of the block's threads are here";
  report->notes = {
      format("{} went on to {} without it", launch_.describeThread(skip.skipper), spell(rejoined))};
  report->related = {rejoined};
  report->help = kBarrierHelp;
}

void Convergence::reachCollective(const cpu::Probe& probe) {
  Warp& warp = warps_[probe.warp];
  uint32_t omitted = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    uint32_t own = probe.lanes & 1u << lane, mask = probe.operands[0][lane];
    warp.masks[lane] = own ? mask : warp.masks[lane];
    omitted |= own & ~mask;
  }
  warp.atCollective |= probe.lanes;
  if (uint32_t late = probe.lanes & warp.missing) {
    // Lanes may meet from different places, though the wide schedule does not always make them wait.
    bool belated = !(probe.lanes & warp.missedBy) && !(late & ~lanesWith(warp.masks, warp.missedMask)) &&
                   probe.site.instruction->opcode == warp.missed->instruction->opcode;
    if (!belated) reportMissing(probe, true);
    warp.missing &= ~late;
    if (belated) warp.atCollective &= ~late;
  }
  if (!omitted) return;
  if (Report* report = launch_.report(Kind::BadMask, probe.site, firstThread(probe.warp, omitted), 2)) {
    unsigned lane = std::countr_zero(omitted);
    report->headline = format("{} passed a mask that omits the calling lane", launch_.task.describe());
    report->label = format("lane {} is not in {:#010x}", lane, warp.masks[lane]);
    report->help =
        "the mask must name every lane that makes the call, and all of them must pass the same one";
  }
}

void Convergence::passCollective(const cpu::Probe& probe) {
  Warp& warp = warps_[probe.warp];
  uint32_t waiting = warp.atCollective;
  while (uint32_t leaving = probe.lanes & warp.atCollective) {
    uint32_t mask = warp.masks[std::countr_zero(leaving)],
             present = warp.atCollective & lanesWith(warp.masks, mask);
    warp.atCollective &= ~present;
    launch_.order.passCollective(probe.warp, mask | present);
    if (!(mask & ~present)) continue;
    warp.missing = mask & ~present;
    warp.missedMask = mask;
    warp.missedBy = present;
    warp.missed = &probe.site;
    if (uint32_t elsewhere = warp.missing & (warp.atBarrier | (waiting & probe.lanes)))
      reportMissing({probe.site, probe.warp, elsewhere}, true);
  }
}

void Convergence::reportMissing(const cpu::Probe& later, bool waits) {
  Warp& warp = warps_[later.warp];
  unsigned lane = std::countr_zero(later.lanes & std::exchange(warp.missing, 0));
  // The lanes that wait go on once the others exit, and __syncwarp has no result to spoil.
  bool harmless = !waits && warp.missed->instruction->opcode == "bar";
  if (harmless && launch_.siteOf(*warp.missed).inLibrary) return;
  Report* report =
      launch_.report(Kind::BadMask, *warp.missed, firstThread(later.warp, warp.missedBy), !harmless);
  if (!report) return;
  report->setWarning(harmless);
  report->headline =
      format("{} passed a mask that names a lane which does not make the call", launch_.task.describe());
  report->label =
      format("the mask is {:#010x}, but the lanes here with it are {:#010x}", warp.missedMask, warp.missedBy);
  if (&later.site != warp.missed)
    report->mention(format("lane {} is instead", lane), launch_.siteOf(later.site).location);
  report->help = "take the mask from __ballot_sync before the branch, or let the whole warp make the call";
}

void Convergence::mentionBarriers(Report& report) const {
  for (const Arrival& arrival : {first_, other_})
    if (arrival.site)
      report.mention(launch_.describeThread(arrival.thread) + " waits",
                     launch_.siteOf(*arrival.site).location);
}

}  // namespace heddle::check
