#include "cpu/exec/scheduler.h"

#include <algorithm>

#include "cpu/exec/lanes.h"
#include "support/rounding.h"

namespace heddle::cpu {
namespace {

using Strand = Scheduler::Strand;

// Polls within a block usually end in a few rounds. After that, other blocks get a turn.
constexpr unsigned kPollingRounds = 4;

void merge(std::vector<Strand>& strands, Strand strand) {
  for (Strand& existing : strands)
    if (existing.site == strand.site) {
      existing.lanes |= strand.lanes;
      return;
    }
  strands.push_back(strand);
}

void moveLanes(std::vector<Strand>& from, std::vector<Strand>& to, uint32_t lanes) {
  std::erase_if(from, [&](Strand& strand) {
    if (strand.lanes & lanes) merge(to, {strand.site, strand.lanes & lanes});
    return (strand.lanes &= ~lanes) == 0;
  });
}

uint32_t lanesRequesting(const Exchange& exchange, uint32_t request) {
  uint32_t lanes = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    lanes |= uint32_t{exchange.request[lane] == request} << lane;
  return lanes;
}

}  // namespace

void Scheduler::start(BlockState& block, uint32_t threads, Resume resume) {
  block_ = &block;
  resume_ = resume;
  warpCount_ = liveWarps_ = ceilDivide(threads, kWarpSize);
  barriers_ = {};
  for (unsigned index = 0; index < warpCount_; ++index) {
    Warp& warp = warps_[index];
    warp.alive = ~0u >> (kWarpSize - std::min(kWarpSize, threads - index * kWarpSize));
    warp.ready.assign(1, {nullptr, warp.alive});
    for (Strands* strands : {&warp.polling, &warp.atCollective, &warp.atBarrier}) strands->clear();
    warp.barrier = -1;
  }
}

void Scheduler::suspend(unsigned index, Strand strand) {
  Warp& warp = warps_[index];
  suspended_ |= strand.lanes;
  switch (strand.site->kind) {
    case Site::Kind::Step: return merge(warp.ready, strand);
    case Site::Kind::Poll:
      polledMemory_ |= Awaited{strand.site->variant} == Awaited::Memory;
      return merge(warp.polling, strand);
    case Site::Kind::Collective: return merge(warp.atCollective, strand);
    default: return merge(warp.atBarrier, strand);
  }
}

Scheduler::Status Scheduler::run() {
  polledMemory_ = false;
  for (unsigned round = 0; round < kPollingRounds;) {
    bool ran = false, polled = false;
    for (unsigned index = 0; index < warpCount_; ++index) ran |= runWarp(index);
    if (!liveWarps_) return Status::Finished;
    if (ran) continue;
    for (unsigned index = 0; index < warpCount_; ++index) {
      polled |= !warps_[index].polling.empty();
      moveLanes(warps_[index].polling, warps_[index].ready, ~0u);
    }
    if (!polled && !forceCollectives()) return Status::Deadlocked;
    round += polled;
  }
  return Status::Polling;
}

// The lanes that are furthest behind run first, which is what brings diverged lanes together again.
bool Scheduler::runWarp(unsigned index) {
  Warp& warp = warps_[index];
  if (warp.ready.empty()) return false;
  while (!warp.ready.empty()) {
    auto next = std::ranges::min_element(warp.ready, {},
                                         [](Strand each) { return each.site ? each.site->order : 0; });
    Strand strand = *next;
    warp.ready.erase(next);
    if (const Site* site = strand.site; site && site->kind == Site::Kind::Step && site->function)
      site->function(block_->exchanges[index], strand.lanes, site->variant);
    suspended_ = 0;
    resume_(*block_, index, strand);
    warp.alive &= ~strand.lanes | suspended_;
    if (!warp.atCollective.empty()) completeCollectives(index, false);
    if (!warp.atBarrier.empty()) arriveAtBarrier(index);
  }
  if (!warp.alive) {
    --liveWarps_;
    for (unsigned id = 0; id < kBarriers; ++id) releaseIfComplete(id);
  }
  return true;
}

// Lanes meet if they ask for the same operation with the same mask, at whatever site.
void Scheduler::completeCollectives(unsigned index, bool evenIfIncomplete) {
  Warp& warp = warps_[index];
  Exchange& exchange = block_->exchanges[index];
  uint32_t unseen = 0;
  for (Strand strand : warp.atCollective) unseen |= strand.lanes;
  while (unseen) {
    unsigned lane = std::countr_zero(unseen);
    const Site& site =
        *std::ranges::find_if(warp.atCollective, [&](Strand each) { return each.lanes >> lane & 1; })->site;
    uint32_t members = exchange.request[lane], present = 0;
    for (Strand strand : warp.atCollective)
      if (strand.site->function == site.function && strand.site->variant == site.variant)
        present |= strand.lanes;
    present &= lanesRequesting(exchange, members);
    unseen &= ~present;
    if ((members & warp.alive & ~present) && !evenIfIncomplete) continue;
    if (site.function) site.function(exchange, present, site.variant);
    moveLanes(warp.atCollective, warp.ready, present);
  }
}

// A mask that names lanes which never come is the program's bug, but one that GPUs usually forgive.
bool Scheduler::forceCollectives() {
  for (unsigned index = 0; index < warpCount_; ++index)
    if (!warps_[index].atCollective.empty()) {
      completeCollectives(index, true);
      return true;
    }
  return false;
}

// A barrier counts warps, and a warp arrives when all of its lanes that have not exited are there.
void Scheduler::arriveAtBarrier(unsigned index) {
  Warp& warp = warps_[index];
  uint32_t waiting = 0, passing = 0, voting = 0;
  for (Strand strand : warp.atBarrier) {
    (strand.site->kind == Site::Kind::Arrive ? passing : waiting) |= strand.lanes;
    if (strand.site->variant) voting |= strand.lanes;
  }
  if (warp.barrier >= 0 || (waiting | passing) != warp.alive) return;
  const Exchange& exchange = block_->exchanges[index];
  uint32_t request = exchange.request[std::countr_zero(warp.alive)];
  unsigned id = request % kBarriers;
  Barrier& barrier = barriers_[id];
  ++barrier.warps;
  barrier.wanted = ceilDivide(request >> kRequestCountShift, kWarpSize);
  forEachLane(voting,
              [&](unsigned lane) { barrier.truths += exchange.request[lane] >> kRequestPredicateShift & 1; });
  if (passing) moveLanes(warp.atBarrier, warp.ready, passing);
  if (waiting) warp.barrier = id;
  releaseIfComplete(id);
}

void Scheduler::releaseIfComplete(unsigned id) {
  Barrier& barrier = barriers_[id];
  if (!barrier.warps || barrier.warps < (barrier.wanted ? barrier.wanted : liveWarps_)) return;
  for (unsigned index = 0; index < warpCount_; ++index) {
    Warp& warp = warps_[index];
    if (warp.barrier != static_cast<int>(id)) continue;
    warp.barrier = -1;
    for (Strand strand : warp.atBarrier)
      if (strand.site->variant)
        forEachLane(strand.lanes,
                    [&](unsigned lane) { block_->exchanges[index].words[0][lane] = barrier.truths; });
    moveLanes(warp.atBarrier, warp.ready, ~0u);
  }
  barrier = {};
}

const Site& Scheduler::stuckSite() const {
  return *std::ranges::find_if(warps_, [](const Warp& warp) { return !warp.atBarrier.empty(); })
              ->atBarrier[0]
              .site;
}

}  // namespace heddle::cpu
