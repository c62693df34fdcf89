#include "check/host_guard.h"

#include <sys/mman.h>

#include <utility>

#include "check/state.h"
#include "support/format.h"
#include "support/rounding.h"

namespace heddle::check {
namespace {

constexpr int kOpen = PROT_READ | PROT_WRITE;

uint64_t pageBefore(uint64_t address) { return address / kPageBytes * kPageBytes; }
uint64_t pageAfter(uint64_t address) { return roundUp(address, kPageBytes); }

bool protect(uint64_t first, uint64_t end, int protection) {
  return first < end && mprotect(reinterpret_cast<void*>(first), end - first, protection) == 0;
}

// The pages that hold nothing else.
std::pair<uint64_t, uint64_t> pagesOf(const Region& region) {
  uint64_t end = region.start + region.bytes;
  bool apart = region.ownsPages || region.kind == Region::Kind::Variable;
  return {pageAfter(region.start), apart ? pageAfter(end) : pageBefore(end)};
}

void reopen(Region& region) {
  if (std::exchange(region.closed, false)) protect(pagesOf(region).first, pagesOf(region).second, kOpen);
}

}  // namespace

void HostGuard::taskStarted() {
  ++running_;
  for (const RegionPtr& region : watched_) reopen(*region);
}

void HostGuard::open(const RegionPtr& region) {
  reopen(*region);
  if (region->isOnlyForDevice() && region->ownsPages) opened_.insert(region);
}

void HostGuard::watch(const RegionPtr& region) {
  if (region->isForHost()) watched_.insert(region);
}

void HostGuard::openStray(const Region& region, uint64_t address, uint64_t bytes) {
  if (region.kind != Region::Kind::Mapped) protect(pageBefore(address), pageAfter(address + bytes), kOpen);
}

void HostGuard::returning() {
  constexpr unsigned kStepsBetweenCalls = 4096, kMostSteps = 100'000;
  stepsLeft_ = stepsEver_ < kMostSteps ? kStepsBetweenCalls : 0;
  repeatedTraps_ = 0;
  if (running_) return;
  for (const RegionPtr& region : std::exchange(opened_, {}))
    if (region->isOnlyForDevice() && !region->freed)
      region->closed = protect(pagesOf(*region).first, pagesOf(*region).second, PROT_NONE);
  std::erase_if(watched_, [&](const RegionPtr& region) {
    if (std::erase_if(region->uses, [&](const Use& use) { return state_.tasks.precedesHost(*use.task); }))
      reopen(*region);
    if (!region->closed) closeForPendingUses(*region);
    return region->uses.empty();
  });
}

void HostGuard::closeForPendingUses(Region& region) {
  // A system call fails on a closed page, so one that a large use shares with the next chunk stays open.
  constexpr uint64_t kLarge = 16 * kPageBytes;
  auto [firstPage, endPage] = pagesOf(region);
  for (bool written : {false, true})
    for (const Use& use : region.uses) {
      if (use.range.written != written) continue;
      uint64_t start = use.range.start, end = endOf(use.range);
      bool large = end - start >= kLarge;
      start = large ? pageAfter(start) : pageBefore(start);
      end = large && end < region.start + region.bytes ? pageBefore(end) : pageAfter(end);
      region.closed |=
          protect(std::max(start, firstPage), std::min(end, endPage), written ? PROT_NONE : PROT_READ);
    }
}

const Use* HostGuard::findConflict(const Region& region, uint64_t address, bool written,
                                   uint32_t& site) const {
  const Shadow& shadow = region.shadow;
  uint64_t offset = address - region.start;
  for (const Use& use : region.uses) {
    if (!(written || use.range.written) || !overlaps(use.range, address, 1)) continue;
    if (use.task->kind != Task::Kind::Kernel) return &use;
    for (const auto* records : {&shadow.writes, &shadow.reads, &shadow.otherReads}) {
      Record record{(*records)[offset / 4]};
      bool writes = records == &shadow.writes || record.isAtomic();
      // A kernel's volatile read is there to meet the host's write.
      if (!(record.bytes() >> offset % 4 & 1) || writes != use.range.written ||
          (!writes && state_.sites[record.site()].strong) ||
          state_.tasks.taskAt(record.time()) != use.task.get())
        continue;
      site = record.site();
      return &use;
    }
  }
  return nullptr;
}

HostGuard::Resume HostGuard::checkPendingUses(const RegionPtr& region, uint64_t address, bool written,
                                              const void* code) {
  uint32_t deviceSite = 0;
  const Use* use = region->holds(address, 1) ? findConflict(*region, address, written, deviceSite) : nullptr;
  if (!use) {
    protect(pageBefore(address), pageBefore(address) + kPageBytes, kOpen);
    if (!stepsLeft_) return Resume::Retry;
    --stepsLeft_;
    ++stepsEver_;
    stepping_ = region;
    return Resume::Step;
  }
  CallSite site = CallSite::here(code);
  if (Report* report = state_.reports.add({Kind::Race, site.key()})) {
    const Task& task = *use->task;
    report->headline =
        format("the host {} {} that {} may still be {}", written ? "wrote" : "read", region->describe(),
               task.describe(), use->range.written ? "writing" : "reading");
    report->place = site;
    report->label = format("offset {} of {}", address - region->start, counted(region->bytes, "byte"));
    if (task.kind == Task::Kind::Kernel) report->kernel = task.name;
    report->mention(task.kind == Task::Kind::Kernel ? "launched" : "queued", task.site);
    report->mention(use->range.written ? "written" : "read", state_.sites[deviceSite].location);
    region->mentionIn(*report);
    report->help = "wait for it first, with cudaStreamSynchronize or cudaDeviceSynchronize";
  }
  reopen(*region);
  region->uses.clear();
  return Resume::Retry;
}

void HostGuard::stepped() {
  repeatedTraps_ = 0;
  if (RegionPtr region = std::exchange(stepping_, {}); region && !running_) closeForPendingUses(*region);
}

void HostGuard::reportStray(const Region& region, uint64_t address, bool written, const CallSite& site) {
  BadAddress bad(&region, address, 1, written);
  bool wrongSide = !region.isForHost() && !region.freed;
  Report* report = state_.reports.add({wrongSide ? Kind::DevicePointer : bad.kind, site.key()});
  if (!report) return;
  report->place = site;
  bad.explain(*report, "the host");
  if (!wrongSide) return;
  report->headline = format("the host {} device memory, which only kernels and copies can reach",
                            written ? "wrote" : "read");
  report->help = "use cudaMemcpy, or allocate with cudaMallocManaged; only cudaFree can free it";
}

HostGuard::Resume HostGuard::trapped(uint64_t address, bool written, const void* code) {
  constexpr unsigned kMostRepeats = 64;
  repeatedTraps_ = std::exchange(lastTrap_, address) == address ? repeatedTraps_ + 1 : 0;
  RegionPtr region = state_.regions.nearest(address);
  if (!region || region->kind == Region::Kind::Mapped || repeatedTraps_ > kMostRepeats) return Resume::Fail;
  bool inside = address >= pagesOf(*region).first && address < pagesOf(*region).second;
  if (running_) {
    if (inside) open(region);
    return inside ? Resume::Retry : Resume::Fail;
  }
  if (inside && !region->freed && region->isForHost())
    return checkPendingUses(region, address, written, code);
  CallSite site = CallSite::here(code);
  if (site.caller != CallSite::Caller::Library) reportStray(*region, address, written, site);
  open(region);
  openStray(*region, address, 1);
  return Resume::Retry;
}

}  // namespace heddle::check
